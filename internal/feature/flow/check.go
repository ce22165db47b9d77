package flow

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/spelling"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/locator"
)

// Toolset is the grant that an agent needs to save and run flows.
const Toolset = "flows"

// A Program is a flow with all its sub-flows, each parsed and checked.
type Program struct {
	*Flow
	Flows   map[string]*Flow
	Sources map[string]string
	// Commands are those that a run may call.
	Commands []*command.Command
}

// Load reads a flow and its sub-flows through source, and checks them.
func Load(name string, source func(name string) (string, error), registry *command.Registry) (*Program, error) {
	l := loader{Program: &Program{Flows: map[string]*Flow{}, Sources: map[string]string{}}, source: source, registry: registry}
	var err error
	l.Flow, err = l.load(name, nil)
	return l.Program, err
}

// Permit refuses a program of which the client may not run every step.
func (p *Program) Permit(client *command.Client) error {
	for _, cmd := range p.Commands {
		if err := client.Permit(cmd, true); err != nil {
			return fmt.Errorf("%w. Nothing ran", err)
		}
	}
	return nil
}

// Toolsets lists the grants that the steps need.
func (p *Program) Toolsets() []string {
	needed := map[string]bool{}
	for _, cmd := range p.Commands {
		needed[cmd.Toolset] = true
	}
	return slices.Sorted(maps.Keys(needed))
}

type loader struct {
	*Program
	source   func(string) (string, error)
	registry *command.Registry
}

func (l *loader) load(name string, callers []string) (*Flow, error) {
	if slices.Contains(callers, name) {
		return nil, errcode.Invalid("a flow cannot run itself: %s", strings.Join(append(callers, name), " runs "))
	}
	if len(callers) > maxDepth {
		return nil, errcode.Invalid("sub-flows are nested deeper than the limit of %d", maxDepth)
	}
	if loaded := l.Flows[name]; loaded != nil {
		return loaded, nil
	}
	text, err := l.source(name)
	if err != nil {
		return nil, err
	}
	f, err := Parse(name, text, l.registry)
	if err == nil {
		err = l.check(f, append(slices.Clone(callers), name))
	}
	if err != nil {
		return nil, fmt.Errorf("the flow %s: %w", name, err)
	}
	l.Flows[name], l.Sources[name] = f, text
	return f, nil
}

func (l *loader) check(f *Flow, callers []string) error {
	known := append(f.VariableNames(), "error")
	for step := range All(f.Steps) {
		known = append(known, step.Save, step.As)
		if step.Kind == KindSet {
			known = slices.AppendSeq(known, maps.Keys(step.Args))
		}
	}
	if err := checkEdges(f.Steps); err != nil {
		return err
	}
	for step := range All(f.Steps) {
		written := []any{step.Args, step.Items, step.Elements, step.If.generic(), step.Expect.generic(), step.Test.generic()}
		err := checkReferences(written, known)
		if step.If.readsPage() || step.Expect.readsPage() || step.Test.readsPage() || step.Elements != "" {
			l.need(l.registry.Named(waitCommand))
		}
		switch {
		case err != nil:
		case step.Kind == KindFlow:
			err = l.checkCall(step, callers)
		case step.Kind == "":
			err = l.checkCommand(step)
		}
		if err != nil {
			return lineError(step.Line, "%v", err)
		}
		if err := checkEdges(step.Body); err != nil {
			return err
		}
		if err := checkEdges(step.Else); err != nil {
			return err
		}
	}
	for _, output := range f.Outputs {
		if err := checkReferences(output.Value, known); err != nil {
			return lineError(f.outputsLine, "the output %s: %v", output.Name, err)
		}
	}
	return nil
}

func (l *loader) need(cmd *command.Command) {
	if !slices.Contains(l.Commands, cmd) {
		l.Commands = append(l.Commands, cmd)
	}
}

func checkReferences(value any, known []string) error {
	names, err := References(value)
	for _, name := range names {
		if slices.Contains(known, name) {
			continue
		}
		if nearest := spelling.Nearest(name, known); nearest != "" {
			return fmt.Errorf("nothing sets ${%s}; did you mean ${%s}?", name, nearest)
		}
		return fmt.Errorf("nothing sets ${%s}; declare it under variables", name)
	}
	return err
}

func indexOf(steps []*Step, id string) int {
	return slices.IndexFunc(steps, func(s *Step) bool { return s.ID == id })
}

func checkEdges(steps []*Step) error {
	for i, step := range steps {
		if step.ID != "" && (indexOf(steps, step.ID) != i || slices.Contains([]string{End, Stop, Continue}, step.ID)) {
			return lineError(step.Line, "the id %q is taken", step.ID)
		}
		if !slices.Contains([]string{"", End}, step.Next) && indexOf(steps, step.Next) < 0 {
			return lineError(step.Line, "next must be end, or the id of a step in the same list, and is %q", step.Next)
		}
		if !slices.Contains([]string{"", End, Stop, Continue}, step.OnError) && indexOf(steps, step.OnError) < 0 {
			return lineError(step.Line, "on_error must be stop, continue, end, or the id of a step in the same list, and is %q",
				step.OnError)
		}
	}
	return nil
}

func (l *loader) checkCall(step *Step, callers []string) error {
	called, err := l.load(step.Flow, callers)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(step.Args)) {
		if called.Variable(name) == nil {
			return fmt.Errorf("the flow %s has no variable %q", called.Name, name)
		}
	}
	for _, variable := range called.Variables {
		if variable.Default == nil && step.Args[variable.Name] == nil {
			return fmt.Errorf("the flow %s needs %s; give it under with", called.Name, variable.Name)
		}
	}
	return nil
}

func (l *loader) checkCommand(step *Step) error {
	cmd := l.registry.Named(step.Command)
	switch {
	case cmd.Toolset == "" || cmd.Local:
		return fmt.Errorf("only a person can run %s, and not inside a flow", cmd.Name)
	case cmd.Toolset == Toolset:
		return errors.New("to run another flow, write flow: NAME")
	case cmd.Role == command.RunsChains:
		return errors.New("a flow holds no chain; write each command as a step")
	}
	l.need(cmd)
	copied, _ := mapTexts("", step.Args, func(_, text string) (any, error) { return text, nil })
	args := copied.(map[string]any)
	if takesTargets(cmd) {
		if args["index"] != nil || args["to_index"] != nil {
			return errors.New("an element's number lasts only for one session; give a target or a selector (text=12 for the label 12)")
		}
		if len(args) == 0 && strings.HasPrefix(cmd.Args, "index|selector") {
			return fmt.Errorf(`%s needs a target or a selector; one that begins with # needs quotes`, cmd.Name)
		}
		if err := lowerTargets(step.Args, args, func(*locator.Description, map[string]any) error { return nil }); err != nil {
			return err
		}
	}
	varies := false
	for _, name := range slices.Sorted(maps.Keys(args)) {
		if command.FindParam(cmd.Params(), name) == nil {
			return fmt.Errorf("%s: %w", cmd.Name, command.UnknownParam(name, cmd.Params()))
		}
		// What a reference will hold is not known yet, but any text will do for these.
		references, _ := References(map[string]any{name: args[name]})
		varies = varies || references != nil && !slices.Contains([]string{"selector", "value", "text"}, name)
	}
	for _, param := range cmd.Params() {
		if param.Required && args[param.Name] == nil {
			return fmt.Errorf("%s: %s is required", cmd.Name, param.Name)
		}
	}
	if data, _ := textfmt.JSON(args); !varies {
		if _, err := cmd.Decode(data); err != nil {
			return fmt.Errorf("%s: %s", cmd.Name, strings.TrimPrefix(err.Error(), "Invalid parameters: "))
		}
	}
	return nil
}
