package flow

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/spelling"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/argv"
	"github.com/deckhand/deckhand/internal/session/secret"
)

// MaxBytes is the size of the largest file that is read as a flow.
const MaxBytes = 8 << 20

// maxDepth limits the nesting of steps, conditions and sub-flows, each on its own.
const maxDepth = 32

// maxFlowSteps limits the steps that one file holds.
const maxFlowSteps = 10_000

const (
	flowKeys  = "version description variables outputs max_steps timeout steps"
	stepKeys  = "id if expect save timeout retries retry_delay repeatable on_error next"
	kindKeys  = "set assert then for_each while flow"
	ownedKeys = "else as steps with"
)

// A parser keeps its first mistake, so that its methods need not return one.
type parser struct {
	registry  *command.Registry
	err       error
	depth     int
	stepCount int
}

type pair struct {
	key   string
	line  int
	value *yaml.Node
}

// Parse reads a flow, and reports the first mistake in its form with its line. [Load] checks its meaning too.
func Parse(name, text string, registry *command.Registry) (*Flow, error) {
	if len(text) > MaxBytes {
		return nil, errcode.Invalid("it is larger than the limit of %d MB", MaxBytes>>20)
	}
	var root, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(&root); errors.Is(err, io.EOF) || err == nil && len(root.Content) == 0 {
		return nil, errcode.Invalid("it is empty")
	} else if err != nil {
		hint := ""
		if regexp.MustCompile(`[{\[][^\n"']*\$\{`).MatchString(text) {
			hint = `; inside { } or [ ], a reference needs quotes, as in "${name}"`
		} else if regexp.MustCompile(`[{\[]([^\n"']*\s)?#\S`).MatchString(text) {
			hint = "; a value with a # needs quotes"
		}
		return nil, errcode.Invalid("it is not YAML: %s%s", strings.TrimPrefix(err.Error(), "yaml: "), hint)
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || second.Content[0].Tag != "!!null") {
		return nil, errcode.Invalid("it holds a second YAML document, after a line of ---")
	}
	p, f := &parser{registry: registry}, &Flow{Name: name}
	p.refuseCutValues(root.Content[0], text)
	pairs := p.pairs(root.Content[0], "a flow")
	switch at := slices.IndexFunc(pairs, func(m pair) bool { return m.key == "version" }); {
	case at < 0:
		p.fail(1, "a flow begins with version: %d", Version)
	case pairs[at].value.Value != strconv.Itoa(Version):
		p.fail(pairs[at].line, "this deckhand reads version %d of the format, and not %.20s", Version, pairs[at].value.Value)
	}
	for _, m := range pairs {
		switch m.key {
		case "version":
		case "description":
			f.Description = p.text(m)
		case "variables":
			for _, variable := range p.pairs(m.value, m.key) {
				f.Variables = append(f.Variables, p.variable(variable))
			}
		case "outputs":
			for _, output := range p.pairs(m.value, m.key) {
				f.Outputs, f.outputsLine = append(f.Outputs, command.Member{Name: output.key, Value: p.value(output.value)}), m.line
			}
		case "max_steps":
			f.MaxSteps = p.count(m, 1_000_000)
		case "timeout":
			f.Timeout = p.duration(m)
		case "steps":
			f.Steps = p.steps(m)
		default:
			p.unknown(m, strings.Fields(flowKeys))
		}
	}
	if f.Steps == nil {
		p.fail(1, "the flow has no steps")
	}
	return f, p.err
}

func (p *parser) fail(line int, format string, args ...any) {
	if p.err == nil {
		p.err = mistake(line, format, args...)
	}
}

func (p *parser) unknown(m pair, known []string) {
	if nearest := spelling.Nearest(m.key, known); nearest != "" {
		p.fail(m.line, "%q is not known here; did you mean %q?", m.key, nearest)
	}
	p.fail(m.line, "%q is not known here", m.key)
}

func (p *parser) pairs(node *yaml.Node, what string) (pairs []pair) {
	if node.Kind != yaml.MappingNode {
		if node.Tag != "!!null" {
			p.fail(node.Line, "%s must be written as name: value", what)
		}
		return nil
	}
	given := map[string]bool{}
	for i := 0; i < len(node.Content); i += 2 {
		key := node.Content[i]
		if given[key.Value] {
			p.fail(key.Line, "%q is given twice", key.Value)
		}
		given[key.Value] = true
		pairs = append(pairs, pair{key.Value, key.Line, node.Content[i+1]})
	}
	return pairs
}

// ValueOf reads YAML as a flow's values are read.
func ValueOf(node *yaml.Node) (any, error) {
	p := &parser{}
	return p.value(node), p.err
}

// value keeps a scalar as it was written, so that 01234 and 1.10 reach a field unchanged.
func (p *parser) value(node *yaml.Node) any { return p.nestedValue(node, 0) }

func (p *parser) nestedValue(node *yaml.Node, depth int) any {
	switch {
	case depth > maxValueDepth:
		p.fail(node.Line, "it is nested deeper than the limit: %d levels for a condition, and %d for a value", maxDepth, maxValueDepth)
	case node.Kind == yaml.AliasNode:
		p.fail(node.Line, "a flow has no YAML aliases; use a variable or a sub-flow, or put quotes around a text that begins with *")
	case node.Kind == yaml.MappingNode:
		members := map[string]any{}
		for _, m := range p.pairs(node, "") {
			members[m.key] = p.nestedValue(m.value, depth+1)
		}
		return members
	case node.Kind == yaml.SequenceNode:
		list := []any{}
		for _, item := range node.Content {
			list = append(list, p.nestedValue(item, depth+1))
		}
		return list
	case node.Tag == "!!null":
	case node.Tag == "!!bool" && (node.Value == "true" || node.Value == "false"):
		return node.Value == "true"
	case node.Tag != "!!str" && isNumber(node.Value):
		return json.Number(node.Value)
	default:
		return node.Value
	}
	return nil
}

func (p *parser) text(m pair) string {
	if m.value.Kind != yaml.ScalarNode {
		p.fail(m.line, "%s must be a text", m.key)
	}
	return Text(p.value(m.value))
}

func (p *parser) name(m pair) string {
	name := p.text(m)
	if !IsVariableName(name) {
		p.fail(m.line, "%s must be a name of letters, digits and _", m.key)
	}
	return name
}

func (p *parser) count(m pair, most int) int {
	count, err := strconv.Atoi(m.value.Value)
	if err != nil || count < 0 || count > most {
		p.fail(m.line, "%s must be a whole number up to %d", m.key, most)
	}
	return count
}

func (p *parser) duration(m pair) time.Duration {
	duration, err := time.ParseDuration(m.value.Value)
	if err != nil || duration <= 0 {
		p.fail(m.line, "%s must be a time such as 500ms, 30s or 5m", m.key)
	}
	return duration
}

// strictly decodes a value into a struct that must know each of its members.
func strictly(value, into any) error {
	data, _ := json.Marshal(value) // it came from JSON or YAML
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if wrong, is := errors.AsType[*json.UnmarshalTypeError](err); is && wrong.Field == "" {
		return errors.New("it must be written as name: value, as in {text: Saved}")
	} else if is {
		return fmt.Errorf("%s cannot be a %s; a text may need quotes", wrong.Field, wrong.Value)
	} else if err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}

func (p *parser) variable(m pair) Variable {
	v, value := Variable{Name: m.key}, p.value(m.value)
	members, isLong := value.(map[string]any)
	if !isLong {
		v.Default = value
	} else if allowed, has := members["enum"].([]any); has {
		for i := range allowed {
			allowed[i] = Text(allowed[i])
		}
	}
	if err := strictly(members, &v); err != nil {
		p.fail(m.line, "the variable %s: %v", m.key, err)
	}
	if v.Type == "" {
		v.Type = TypeOf(v.Default)
	}
	_, badPattern := regexp.Compile(v.Pattern)
	switch _, err := v.convert(v.Default); {
	case !IsVariableName(m.key):
		p.fail(m.line, "%q is no name for a variable; use letters, digits and _", m.key)
	case !slices.Contains([]string{String, Number, Boolean, List, Secret}, v.Type):
		p.fail(m.line, "the type of %s must be string, number, boolean, list or secret", m.key)
	case badPattern != nil:
		p.fail(m.line, "the pattern of %s: %v", m.key, badPattern)
	case v.Default == nil:
	case err != nil:
		p.fail(m.line, "the default of %v", err)
	case v.Type == Secret && !strings.HasPrefix(Text(v.Default), secret.Prefix):
		p.fail(m.line, "the default of a secret must be secret:NAME, and never the secret itself")
	}
	return v
}

// TypeOf is the type of a variable that has only a default.
func TypeOf(value any) string {
	switch value.(type) {
	case json.Number:
		return Number
	case bool:
		return Boolean
	case []any:
		return List
	}
	return String
}

func (p *parser) steps(m pair) (steps []*Step) {
	if m.value.Kind != yaml.SequenceNode {
		p.fail(m.line, "%s must be a list, each step after a dash", m.key)
		return nil
	}
	if p.depth++; p.depth > maxDepth {
		p.fail(m.line, "steps are nested deeper than the limit of %d", maxDepth)
		return nil
	}
	defer func() { p.depth-- }()
	for _, node := range m.value.Content {
		steps = append(steps, p.step(node))
	}
	return steps
}

func (p *parser) step(node *yaml.Node) *Step {
	s := &Step{Line: node.Line}
	p.stepCount++
	if p.stepCount > maxFlowSteps {
		p.fail(node.Line, "the flow has more than the limit of %d steps", maxFlowSteps)
		return s
	}
	if node.Kind == yaml.ScalarNode {
		p.action(s, pair{node.Value, node.Line, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}})
		return s
	}
	pairs := p.pairs(node, "a step")
	for _, m := range pairs {
		if !p.option(s, m) && !slices.Contains(strings.Fields(ownedKeys), m.key) {
			p.action(s, m)
		}
	}
	loops := s.Kind == KindForEach || s.Kind == KindWhile
	for _, m := range pairs {
		switch {
		case m.key == "else" && s.Kind == KindBranch:
			s.Else = p.steps(m)
		case m.key == "steps" && loops:
			s.Body = p.steps(m)
		case m.key == "as" && s.Kind == KindForEach:
			s.As = p.name(m)
		case m.key == "with" && s.Kind == KindFlow:
			s.Args = p.members(m)
		case slices.Contains(strings.Fields(ownedKeys), m.key):
			p.fail(m.line, "%s does not belong in this kind of step", m.key)
		}
	}
	switch {
	case s.Kind == "" && s.Command == "":
		p.fail(s.Line, "the step has no command")
	case loops && s.Body == nil:
		p.fail(s.Line, "%s needs steps", s.Kind)
	case s.Kind == KindBranch && s.If == nil:
		p.fail(s.Line, "then needs an if")
	case s.Retries > 0 && s.Kind != "" && s.Kind != KindAssert:
		p.fail(s.Line, "only a command or an assert has retries")
	case s.Save != "" && s.Kind != "" && s.Kind != KindFlow && !loops:
		p.fail(s.Line, "only a command, a loop or a flow has a result to save")
	}
	return s
}

func (p *parser) members(m pair) map[string]any {
	p.pairs(m.value, m.key)
	members, _ := p.value(m.value).(map[string]any)
	return members
}

func (p *parser) option(s *Step, m pair) bool {
	switch m.key {
	case "id":
		s.ID = p.text(m)
	case "next":
		s.Next = p.text(m)
	case "on_error":
		s.OnError = p.text(m)
	case "if":
		s.If = p.condition(m)
	case "expect":
		s.Expect = p.condition(m)
	case "save":
		s.Save = p.name(m)
	case "timeout":
		s.Timeout = p.duration(m)
	case "retries":
		s.Retries = p.count(m, 100)
	case "retry_delay":
		s.RetryDelay = p.duration(m)
	case "repeatable":
		if s.Repeatable = m.value.Value == "true"; !s.Repeatable && m.value.Value != "false" {
			p.fail(m.line, "repeatable must be true or false")
		}
	default:
		return false
	}
	return true
}

func (p *parser) condition(m pair) *Condition {
	c := &Condition{}
	err := strictly(p.value(m.value), c)
	if err == nil {
		err = c.check(1)
	}
	if err != nil {
		p.fail(m.line, "the condition after %s: %v", m.key, err)
	}
	return c
}

func (p *parser) action(s *Step, m pair) {
	isKind, cmd := slices.Contains(strings.Fields(kindKeys), m.key), p.registry.Named(m.key)
	switch {
	case !isKind && cmd == nil:
		known := strings.Fields(stepKeys + " " + kindKeys + " " + ownedKeys)
		for _, other := range p.registry.All() {
			known = append(known, other.Name)
		}
		p.unknown(m, known)
		return
	case s.Kind != "" || s.Command != "":
		p.fail(m.line, "%s is a second command in one step; begin it with a dash, or indent it if it is a parameter", m.key)
		return
	case !isKind:
		s.Command, s.Args = cmd.Name, p.arguments(cmd, m)
		return
	}
	switch s.Kind = m.key; m.key {
	case KindSet:
		s.Args = p.members(m)
	case KindAssert, KindWhile:
		s.Test = p.condition(m)
	case KindBranch:
		s.Body = p.steps(m)
	case KindFlow:
		s.Flow = p.text(m)
	case KindForEach:
		s.Items, s.As = p.value(m.value), "item"
		if members, is := s.Items.(map[string]any); is && len(members) == 1 && members["elements"] != nil {
			s.Items, s.Elements = nil, Text(members["elements"])
		} else if is || s.Items == nil {
			p.fail(m.line, "for_each takes a list, a reference to one, or {elements: SELECTOR}")
		}
	}
}

// arguments takes parameters by name, or as the words that the command line would take.
func (p *parser) arguments(cmd *command.Command, m pair) map[string]any {
	var words []argv.Word
	switch value := p.value(m.value).(type) {
	case nil:
	case map[string]any:
		return Canonical(cmd, value)
	case []any:
		for _, word := range value {
			words = append(words, argv.Word{Text: Text(word), Literal: true})
		}
	default:
		words = append(words, argv.Word{Text: Text(value), Literal: true})
	}
	args := map[string]any{}
	bound, err := argv.Bind(cmd, words)
	if err == nil {
		err = FromJSON(bound, &args)
	}
	if err != nil {
		p.fail(m.line, "%s: %v", cmd.Name, err)
	}
	return Canonical(cmd, args)
}

// Canonical spells the names as the command declares them, and unpacks lists that came as text.
func Canonical(cmd *command.Command, args map[string]any) map[string]any {
	named := map[string]any{}
	for name, value := range args {
		if param := command.FindParam(cmd.Params(), name); param != nil && (param.Name == name || args[param.Name] == nil) {
			var list []any
			text, isText := value.(string)
			if name = param.Name; isText && command.TypeName(param.Type) == "array" && FromJSON([]byte(text), &list) == nil {
				value = list
			}
		}
		if value != nil {
			named[name] = value
		}
	}
	return named
}
