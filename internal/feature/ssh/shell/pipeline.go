package shell

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"
)

const (
	maxStages    = 32
	maxLineBytes = 32 << 10 // the parser recurses, so this also bounds its depth
)

// A Word is one argument, without its quotes.
type Word struct {
	Text string
	// Glob is the word as a pattern, with what was quoted escaped. It is empty unless a wildcard was unquoted.
	Glob string
}

// A Stage is a program with its arguments.
type Stage []Word

// A Pipeline is the stages that | joins.
type Pipeline []Stage

// ParseLine reads pipelines that are joined by &&. It expands nothing, and refuses all other syntax by name.
func ParseLine(line string) ([]Pipeline, error) {
	if len(line) > maxLineBytes {
		return nil, fmt.Errorf("it is %d bytes long, and the limit is %d", len(line), maxLineBytes)
	}
	if strings.ContainsAny(line, "\x00\r") {
		return nil, errors.New("it holds a NUL byte or a carriage return") // which the parser would drop
	}
	// As bash, so that its extensions are refused and do not pass for text.
	file, err := syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(line), "")
	switch {
	case err != nil:
		return nil, err
	case len(file.Stmts) == 0:
		return nil, errors.New("it is empty")
	case len(file.Stmts) > 1 && !file.Stmts[0].Background:
		return nil, &UnsupportedError{"a list of commands (; or a newline)", "join them with &&"}
	}
	p := lineParser{pipelines: []Pipeline{nil}}
	if err := p.statement(file.Stmts[0]); err != nil {
		return nil, err
	}
	return p.pipelines, nil
}

// An UnsupportedError names syntax that only a shell could carry out.
type UnsupportedError struct{ Syntax, Instead string }

func (e *UnsupportedError) Error() string { return e.Syntax + " is not allowed; " + e.Instead }

type lineParser struct {
	pipelines []Pipeline
	stages    int
}

func (p *lineParser) statement(statement *syntax.Stmt) error {
	switch {
	case len(statement.Redirs) > 0:
		return &UnsupportedError{
			"a redirection (" + statement.Redirs[0].Op.String() + ")",
			"name input files as arguments, use merge_stderr for 2>&1, and upload or edit a file to write it",
		}
	case statement.Background || statement.Coprocess:
		return &UnsupportedError{"a background command (&)", "start a job"}
	case statement.Negated:
		return &UnsupportedError{"negation (!)", "read the exit code"}
	}
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		return p.stage(command)
	case *syntax.BinaryCmd:
		if command.Op != syntax.Pipe && command.Op != syntax.AndStmt {
			return &UnsupportedError{"the operator " + command.Op.String(), "only | and && join commands"}
		}
		if err := p.statement(command.X); err != nil {
			return err
		}
		if command.Op == syntax.AndStmt {
			p.pipelines = append(p.pipelines, nil)
		}
		return p.statement(command.Y)
	case *syntax.DeclClause:
		return unsupportedVariable()
	}
	return &UnsupportedError{"a subshell, loop or other compound command", "only | and && join commands"}
}

func unsupportedVariable() error {
	return &UnsupportedError{"a variable", "write the value itself, or put a literal $ in single quotes"}
}

func (p *lineParser) stage(call *syntax.CallExpr) error {
	if len(call.Assigns) > 0 {
		return unsupportedVariable()
	}
	p.stages++
	if p.stages > maxStages {
		return fmt.Errorf("it has more than %d commands", maxStages)
	}
	var stage Stage
	for _, arg := range call.Args {
		word, err := readWord(arg)
		if err != nil {
			return err
		}
		stage = append(stage, word)
	}
	last := len(p.pipelines) - 1
	p.pipelines[last] = append(p.pipelines[last], stage)
	return nil
}

func readWord(word *syntax.Word) (Word, error) {
	var text, glob strings.Builder
	addQuoted := func(literal string) {
		text.WriteString(literal)
		glob.WriteString(pattern.QuoteMeta(literal, 0))
	}
	for i, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if i == 0 && strings.HasPrefix(part.Value, "~") {
				return Word{}, &UnsupportedError{"tilde expansion (~)", "give the absolute path"}
			}
			text.WriteString(unescape(part.Value, ""))
			glob.WriteString(part.Value)
		case *syntax.SglQuoted:
			if part.Dollar {
				return Word{}, unsupportedPart(part)
			}
			addQuoted(part.Value)
		case *syntax.DblQuoted:
			if part.Dollar {
				return Word{}, unsupportedPart(part)
			}
			for _, inner := range part.Parts {
				literal, isLiteral := inner.(*syntax.Lit)
				if !isLiteral {
					return Word{}, unsupportedPart(inner)
				}
				addQuoted(unescape(literal.Value, "$`\"\\"))
			}
		default:
			return Word{}, unsupportedPart(part)
		}
	}
	if hasBraces(word) {
		return Word{}, &UnsupportedError{"brace expansion ({a,b})", "write each word out, or quote the braces"}
	}
	if !pattern.HasMeta(glob.String(), 0) {
		return Word{Text: text.String()}, nil
	}
	return Word{text.String(), glob.String()}, nil
}

func hasBraces(word *syntax.Word) bool {
	syntax.SplitBraces(word)
	return slices.ContainsFunc(word.Parts, func(part syntax.WordPart) bool {
		_, is := part.(*syntax.BraceExp)
		return is
	})
}

func unsupportedPart(part syntax.WordPart) error {
	const runFirst = "run that command first, and pass on its output"
	switch part.(type) {
	case *syntax.ParamExp:
		return unsupportedVariable()
	case *syntax.CmdSubst:
		return &UnsupportedError{"command substitution ($(...) or `...`)", runFirst}
	case *syntax.ProcSubst:
		return &UnsupportedError{"process substitution (<(...))", runFirst}
	case *syntax.ArithmExp:
		return &UnsupportedError{"arithmetic substitution ($((...)))", "write the number"}
	case *syntax.ExtGlob:
		return &UnsupportedError{"an extended glob", "use *, ? and [...]"}
	}
	return &UnsupportedError{"quoting with $", "use plain quotes"}
}

// unescape removes the backslash before each of the special characters, or before any if none is given.
func unescape(text, special string) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (special == "" || strings.IndexByte(special, text[i+1]) >= 0) {
			i++
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

// Matcher reads one path element of a glob. If it has no wildcard, match is nil and literal is the name.
func Matcher(element string) (literal string, match func(name string) bool) {
	literal = unescape(element, "")
	if !pattern.HasMeta(element, 0) {
		return literal, nil
	}
	expression, err := pattern.Regexp(element, pattern.EntireString)
	if err != nil {
		return literal, nil // as in a shell, a malformed pattern is text
	}
	compiled, err := regexp.Compile(expression)
	if err != nil {
		return literal, nil
	}
	namesDot := strings.HasPrefix(literal, ".")
	return "", func(name string) bool {
		return (namesDot || !strings.HasPrefix(name, ".")) && compiled.MatchString(name)
	}
}
