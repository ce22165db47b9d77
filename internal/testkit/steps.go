package testkit

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/command/chain"
)

// A Step is one command of a call, as the tests read it. They do not ask the product's registry, which could be wrong in the same way.
type Step struct {
	Command string
	Targets []string
	Values  []string
	Flags   map[string]string
}

var (
	switches    = strings.Fields("submit force html boxes overwrite network-idle interactive-only")
	targetFlags = strings.Fields("index selector to-index to-selector next")
	inputTools  = map[string]string{
		"browser_click": "click", "browser_hover": "hover", "browser_drag": "drag", "browser_scroll": "scroll", "browser_select": "select",
		"browser_form_input_fill": "fill", "browser_type": "type", "browser_press_key": "press", "browser_upload": "upload",
		"browser_check": "check",
	}
)

// ParseSteps reads a chain.
func ParseSteps(script string) ([]Step, error) {
	parsed, err := chain.Parse(script, false)
	if err != nil {
		return nil, err
	}
	var steps []Step
	for _, written := range parsed.Steps {
		step := Step{Command: written.Words[0].Text, Flags: map[string]string{}}
		var operands []string
		for words := written.Words[1:]; len(words) > 0; words = words[1:] {
			flag, isFlag := strings.CutPrefix(words[0].Text, "--")
			name, value, hasValue := strings.Cut(flag, "=")
			switch {
			case !isFlag || words[0].Literal:
				operands = append(operands, words[0].Text)
			case hasValue:
				step.Flags[name] = value
			case slices.Contains(switches, name) || len(words) == 1:
				step.Flags[name] = "true"
			default:
				step.Flags[name], words = words[1].Text, words[1:]
			}
		}
		step.assign(operands)
		steps = append(steps, step)
	}
	return steps, nil
}

// assign sorts the operands into targets and values.
func (s *Step) assign(operands []string) {
	for i, operand := range operands {
		isTarget := i == 0
		switch s.Command {
		case "fill":
			isTarget = i%2 == 0
		case "drag":
			isTarget = true
		case "type", "press", "upload":
			isTarget = i == 0 && len(operands) > 1
		case "goto", "scroll", "mouse", "dialog", "switch-tab", "eval":
			isTarget = false
		}
		if isTarget {
			s.Targets = append(s.Targets, operand)
		} else {
			s.Values = append(s.Values, operand)
		}
	}
	for _, name := range targetFlags {
		if target := s.Flags[name]; target != "" {
			s.Targets = append(s.Targets, target)
		}
	}
}

// stepsOf reads a tool's call. A chain that cannot be parsed sends no input, so it has no steps.
func stepsOf(tool string, args Args) []Step {
	switch tool {
	case "browser_run":
		steps, _ := ParseSteps(fmt.Sprint(args["script"]))
		return steps
	case "browser_navigate":
		return []Step{{Command: "goto", Values: []string{fmt.Sprint(args["url"])}}}
	}
	step := Step{Command: inputTools[tool], Flags: map[string]string{}}
	for name, value := range args {
		step.Flags[strings.ReplaceAll(name, "_", "-")] = fmt.Sprint(value)
		if slices.Contains([]string{"value", "text", "key"}, name) {
			step.Values = append(step.Values, fmt.Sprint(value))
		}
	}
	step.assign(nil)
	var fields []Args
	if encoded, err := json.Marshal(args["fields"]); err == nil && json.Unmarshal(encoded, &fields) == nil {
		for _, field := range fields {
			one := stepsOf(tool, field)[0]
			step.Targets, step.Values = append(step.Targets, one.Targets...), append(step.Values, one.Values...)
		}
	}
	return []Step{step}
}

func (s Step) sendsInput() bool {
	direct := strings.Fields("click dblclick hover drag scroll mouse check uncheck upload press")
	return slices.Contains(direct, s.Command) || s.entersValues()
}

// entersValues reports whether the driver chooses the presses and keys, to suit the widget.
func (s Step) entersValues() bool {
	return slices.Contains(strings.Fields("fill type select select-text"), s.Command)
}

func (s Step) count() int {
	if count, err := strconv.Atoi(s.Flags["count"]); err == nil {
		return count
	}
	if s.Command == "dblclick" || s.Command == "mouse" && slices.Contains(s.Values, "dblclick") {
		return 2
	}
	return 1
}
