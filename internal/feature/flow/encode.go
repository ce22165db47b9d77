package flow

import (
	"bytes"
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/deckhand/deckhand/internal/command"
)

// keyOrder is the order in which a reader wants parameters and traits; the others follow by the alphabet.
const keyOrder = "target selector role name words within exact not test_id id field href placeholder near among frame css type url path " +
	"value text"

// Encode writes a flow as YAML that [Parse] reads back.
func (f *Flow) Encode() (string, error) {
	var variables command.Object
	for _, v := range f.Variables {
		var value any = nonZero("type", v.Type, "default", v.Default, "description", v.Description, "enum", v.Enum, "pattern", v.Pattern)
		if v.Default != nil && v.Type == TypeOf(v.Default) && v.Description == "" && v.Enum == nil && v.Pattern == "" {
			value = v.Default
		}
		variables = append(variables, command.Member{Name: v.Name, Value: value})
	}
	return YAML(nonZero(
		"version", Version, "description", f.Description, "variables", variables, "outputs", f.Outputs,
		"max_steps", f.MaxSteps, "timeout", durationText(f.Timeout), "allow_responses", f.AllowResponses, "steps", encodeSteps(f.Steps),
	))
}

// YAML writes values, with the members of a [command.Object] in their order.
func YAML(value any) (string, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(nodeOf(value)); err != nil {
		return "", err
	}
	err := encoder.Close()
	return out.String(), err
}

// nonZero makes an object of alternating names and values, and omits the zero values.
func nonZero(pairs ...any) command.Object {
	return slices.DeleteFunc(command.Members(pairs...), func(m command.Member) bool {
		return m.Value == nil || m.Name != "default" && reflect.ValueOf(m.Value).IsZero()
	})
}

func durationText(d time.Duration) string {
	if d == 0 {
		return ""
	}
	return d.String()
}

func encodeSteps(steps []*Step) (list []any) {
	for _, s := range steps {
		var action command.Object
		switch s.Kind {
		case "":
			action = command.Members(s.Command, shorthand(s))
		case KindSet:
			action = command.Members(s.Kind, s.Args)
		case KindAssert, KindWhile:
			action = nonZero(s.Kind, s.Test.generic(), "steps", encodeSteps(s.Body))
		case KindBranch:
			action = append(command.Members(s.Kind, append([]any{}, encodeSteps(s.Body)...)), nonZero("else", encodeSteps(s.Else))...)
		case KindFlow:
			action = nonZero(s.Kind, s.Flow, "with", s.Args)
		case KindForEach:
			items := s.Items
			if s.Elements != "" {
				items = map[string]any{"elements": s.Elements}
			}
			action = nonZero(s.Kind, items, "as", s.As, "steps", encodeSteps(s.Body))
		}
		list = append(list, slices.Concat(nonZero("id", s.ID, "if", s.If.generic()), action, nonZero(
			"state", s.State, "allow_errors", s.AllowErrors,
			"expect", s.Expect.generic(), "save", s.Save, "timeout", durationText(s.Timeout), "retries", s.Retries,
			"retry_delay", durationText(s.RetryDelay), "repeatable", s.Repeatable, "on_error", s.OnError, "next", s.Next,
		)))
	}
	return list
}

// shorthand writes a lone URL or key without its parameter name.
func shorthand(s *Step) any {
	only := map[string]string{gotoCommand: "url", newTabCommand: "url", pressCommand: "key"}[s.Command]
	if value, is := s.Args[only].(string); is && len(s.Args) == 1 {
		return value
	}
	return s.Args
}

func nodeOf(value any) *yaml.Node {
	switch value := value.(type) {
	case command.Object:
		node := &yaml.Node{Kind: yaml.MappingNode}
		for _, member := range value {
			node.Content = append(node.Content, nodeOf(member.Name), nodeOf(member.Value))
		}
		return node
	case map[string]any:
		order := strings.Fields(keyOrder)
		place := func(key string) uint { return uint(slices.Index(order, key)) } // those not listed come last
		object := command.Object{}
		byPlace := func(a, b string) int { return cmp.Or(cmp.Compare(place(a), place(b)), cmp.Compare(a, b)) }
		for _, key := range slices.SortedFunc(maps.Keys(value), byPlace) {
			object = append(object, command.Member{Name: key, Value: value[key]})
		}
		return nodeOf(object)
	case []any:
		node := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range value {
			node.Content = append(node.Content, nodeOf(item))
		}
		return node
	case []string:
		node := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
		for _, item := range value {
			node.Content = append(node.Content, nodeOf(item))
		}
		return node
	case string:
		node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(value, "\ufffd")}
		if strings.TrimSpace(value) != value || strings.ContainsAny(value, "\r\t") {
			node.Style = yaml.DoubleQuotedStyle
		}
		return node
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: cmp.Or(Text(value), "null")}
}
