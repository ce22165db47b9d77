// Package chain reads several commands from one text, and decides which of them run.
//
//	script = list { newline list }      a line runs only if the one before it succeeded
//	list   = andOr { ";" andOr } [";"]  ";" always continues, also at the end of a line
//	andOr  = unit { ("&&" | "," | "+" | "->" | "||") unit }
//	unit   = command | "(" script ")"
package chain

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command/argv"
)

// The limits of a script, set far above real use.
const (
	MaxBytes = 1 << 20
	MaxSteps = 1000
	maxDepth = 32
)

// A Step is one command of a script.
type Step struct {
	Words []argv.Word
	Raw   string // as it was written
	// Offsets holds the start and the end of each word in Raw.
	Offsets [][2]int

	start int
}

// A Script is a parsed chain.
type Script struct {
	Steps []*Step // in the order in which they are written

	text string
	root node
}

// A node is a step, or a sequence of nodes that each run or not by the status before them.
type node struct {
	after    kind // and, or, or semicolon
	step     *Step
	sequence []node
}

// Parse reads a script. With pipes, a lone | separates commands too, as it does in files.
func Parse(text string, pipes bool) (*Script, error) {
	if len(text) > MaxBytes {
		return nil, errcode.Invalid("the chain is longer than the limit of %d KB", MaxBytes>>10)
	}
	s := scanner{text: strings.TrimPrefix(text, "\ufeff"), pipes: pipes}
	if err := s.scan(); err != nil {
		return nil, err
	}
	p := parser{script: &Script{text: s.text}, tokens: s.tokens}
	p.skipNewlines()
	if p.peek().kind == end {
		return nil, errcode.Invalid("the chain holds no command")
	}
	root, err := p.lines(0)
	if err != nil {
		return nil, err
	}
	if p.peek().kind != end {
		return nil, p.fail("expected a separator such as && or ; before this")
	}
	p.script.root = root
	return p.script, nil
}

// Run calls run for each step that the statuses before it select, and returns the last status.
func (s *Script) Run(run func(*Step) (succeeded bool)) bool { return s.root.run(run) }

func (n *node) run(run func(*Step) bool) bool {
	if n.step != nil {
		return run(n.step)
	}
	succeeded := true
	for i, next := range n.sequence {
		if i == 0 || next.after == semicolon || succeeded == (next.after == and) {
			succeeded = next.run(run)
		}
	}
	return succeeded
}

// Place says where a step stands, for an error about it.
func (s *Script) Place(step *Step) string { return place(s.text, step.start) }

type parser struct {
	script *Script
	tokens []token
}

func (p *parser) peek() token { return p.tokens[0] }

func (p *parser) take(kind kind) bool {
	if p.peek().kind != kind {
		return false
	}
	p.tokens = p.tokens[1:]
	return true
}

func (p *parser) skipNewlines() {
	for p.peek().kind == newline {
		p.take(newline)
	}
}

func (p *parser) atEnd() bool { return p.peek().kind == end || p.peek().kind == closing }

func (p *parser) fail(problem string) error {
	return syntaxError(p.script.text, p.peek().start, problem)
}

func (p *parser) lines(depth int) (node, error) {
	var all node
	for {
		line, err := p.list(depth)
		if err != nil {
			return all, err
		}
		line.after = and
		all.sequence = append(all.sequence, line)
		if !p.take(newline) {
			return all, nil
		}
		p.skipNewlines()
		if p.atEnd() {
			return all, nil
		}
	}
}

// list reads units up to the end of the line. Left to right, ";" needs no level of its own.
func (p *parser) list(depth int) (node, error) {
	var all node
	for after := semicolon; ; {
		unit, err := p.unit(depth)
		if err != nil {
			return all, err
		}
		unit.after = after
		all.sequence = append(all.sequence, unit)
		after = p.peek().kind
		if after != and && after != or && after != semicolon {
			return all, nil
		}
		p.take(after)
		p.skipNewlines()
		if after == semicolon && p.atEnd() {
			return all, nil
		}
	}
}

func (p *parser) unit(depth int) (node, error) {
	opening := p.peek()
	if p.take(open) {
		if depth == maxDepth {
			return node{}, p.fail(fmt.Sprintf("groups are nested deeper than the limit of %d", maxDepth))
		}
		p.skipNewlines()
		group, err := p.lines(depth + 1)
		if err == nil && !p.take(closing) {
			err = syntaxError(p.script.text, opening.start, "this parenthesis is never closed")
		}
		return group, err
	}
	if opening.kind != word {
		return node{}, p.fail("expected a command here")
	}
	if len(p.script.Steps) == MaxSteps {
		return node{}, p.fail(fmt.Sprintf("the chain has more than the limit of %d commands", MaxSteps))
	}
	step := &Step{start: opening.start}
	for next := opening; p.take(word); next = p.peek() {
		step.Words = append(step.Words, next.word)
		step.Offsets = append(step.Offsets, [2]int{next.start - step.start, next.end - step.start})
		step.Raw = p.script.text[step.start:next.end]
	}
	p.script.Steps = append(p.script.Steps, step)
	return node{step: step}, nil
}

func place(text string, at int) string {
	before := text[:at]
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	return fmt.Sprintf("line %d, column %d", strings.Count(before, "\n")+1, column)
}

// syntaxError shows only the character at fault, since the text around it may be a password.
func syntaxError(text string, at int, problem string) error {
	found := "the end"
	if r, _ := utf8.DecodeRuneInString(text[at:]); at < len(text) {
		found = fmt.Sprintf("%q", r)
	}
	return errcode.Invalid("syntax error at %s (%s): %s. Nothing ran", place(text, at), found, problem)
}
