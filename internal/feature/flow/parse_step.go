package flow

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/argv"
)

func (p *parser) steps(m pair) (steps []*Step) {
	if m.value.Kind != yaml.SequenceNode {
		p.fail(m.line, "%s must be a list, each step after a dash", m.key)
		return nil
	}
	p.depth++
	if p.depth > maxDepth {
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
	s := &Step{Line: node.Line, column: node.Column}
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
	case s.State != "" && s.Command != clickCommand:
		p.fail(s.Line, "only a click has a state")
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
		s.Repeatable = p.truth(m)
	case "allow_errors":
		s.AllowErrors = p.truth(m)
	case "state":
		s.State = p.text(m)
		if !slices.Contains(toggleStates, s.State) {
			p.fail(m.line, "state must be one of %s", strings.Join(toggleStates, ", "))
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
	s.Kind = m.key
	switch m.key {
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
			name = param.Name
			if isText && command.TypeName(param.Type) == "array" && FromJSON([]byte(text), &list) == nil {
				value = list
			}
		}
		if value != nil {
			named[name] = value
		}
	}
	return named
}
