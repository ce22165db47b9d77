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
)

// MaxBytes is the size of the largest file that is read as a flow.
const MaxBytes = 8 << 20

// maxDepth limits the nesting of steps, conditions and sub-flows, each on its own.
const maxDepth = 32

// maxFlowSteps limits the steps that one file holds.
const maxFlowSteps = 10_000

const (
	flowKeys  = "version description variables outputs max_steps timeout allow_responses steps"
	stepKeys  = "id if expect save timeout retries retry_delay repeatable allow_errors state on_error next"
	kindKeys  = "set assert then for_each while flow"
	ownedKeys = "else as steps with"
)

// A parser keeps its first error, so that its methods need not return one.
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

// Parse reads a flow, and reports the first error in its form with its line. [Load] checks its meaning too.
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
		case "allow_responses":
			f.AllowResponses = p.responses(m)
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
		p.err = lineError(line, format, args...)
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

func (p *parser) count(m pair, limit int) int {
	count, err := strconv.Atoi(m.value.Value)
	if err != nil || count < 0 || count > limit {
		p.fail(m.line, "%s must be a whole number up to %d", m.key, limit)
	}
	return count
}

func (p *parser) truth(m pair) bool {
	if m.value.Value != "true" && m.value.Value != "false" {
		p.fail(m.line, "%s must be true or false", m.key)
	}
	return m.value.Value == "true"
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

func (p *parser) responses(m pair) (responses []string) {
	isMalformed := func(response string) bool { return !responseForm.MatchString(response) }
	if m.value.Decode(&responses) != nil || slices.ContainsFunc(responses, isMalformed) {
		p.fail(m.line, "allow_responses is a list of a method, a path and an error's status each, such as POST /drafts/* 400")
	}
	return responses
}
