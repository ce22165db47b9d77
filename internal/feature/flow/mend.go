package flow

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/locator"
)

// A Mend has the step at which a run stopped act on another element.
type Mend struct {
	// Use is that element's ref or selector.
	Use string
	// Permit refuses a command that the caller could not aim by itself, as a published flow's may be.
	Permit func(*command.Command) error
	// Keep, unless it is nil, stores a flow's new text in place of the old.
	Keep func(name, was, text string) error
}

// A replacement is a step's new target, under the key target or to_target.
type replacement struct {
	step   *Step
	key    string
	target map[string]any
	// given stands for the element in the step's first try. Later rounds of a loop find it by target.
	given string
	// lost is a variable that chose the old target, and whose value the new one does not show.
	lost string
}

func selectorKey(targetKey string) string {
	return strings.TrimSuffix(targetKey, "target") + "selector"
}

// apply is the step's arguments with the new target.
func (p *replacement) apply() map[string]any {
	args := maps.Clone(p.step.Args)
	delete(args, p.key)
	delete(args, selectorKey(p.key))
	if p.given != "" {
		args[selectorKey(p.key)] = Escape(p.given)
	} else {
		args[p.key] = p.target
	}
	return args
}

// argsOf is a step's arguments as this run takes them.
func (r *runner) argsOf(step *Step) map[string]any {
	if r.replaced != nil && r.replaced.step == step {
		return r.replaced.apply()
	}
	return step.Args
}

// missingKey says which of a step's targets is not on the page, and gives its selector.
func (r *runner) missingKey(ctx context.Context, s *scope, step *Step) (key, selector string) {
	cmd, tab := r.Registry.Named(step.Command), r.Tab()
	args, err := s.arguments(cmd, r.argsOf(step), r.Exact)
	if err != nil || tab == nil || !takesTargets(cmd) || args["selector"] == nil {
		return "", ""
	}
	if args["to_selector"] != nil {
		if _, err := tab.Finder.DescribeTarget(ctx, locator.Target{Selector: Text(args["selector"])}); err == nil {
			return "to_target", Text(args["to_selector"])
		}
	}
	return "target", Text(args["selector"])
}

// withLikeliest adds to a target's failure what the step looked for, and which elements it may have meant.
func (r *runner) withLikeliest(ctx context.Context, s *scope, step *Step, err error) error {
	if errcode.Of(err) != errcode.SelectorNotFound || step.OnError != "" {
		return err
	}
	key, selector := r.missingKey(ctx, s, step)
	if key == "" {
		return err
	}
	wanted := locator.Description{Name: strings.TrimPrefix(selector, "text=")}
	if text, is := strings.CutPrefix(selector, locator.DescribedPrefix); is && FromJSON([]byte(text), &wanted) == nil {
		err = fmt.Errorf("%w\nit looked for %s", err, Text(Target(wanted)))
	}
	if listed, _ := r.Tab().Finder.Likeliest(ctx, wanted); listed != nil { // a page that cannot be read has none
		err = fmt.Errorf("%w\nthe likeliest: %s", err, strings.Join(listed, "; "))
	}
	return err
}

// replaceTarget describes the element that the caller chose, with the flow's variables in place of their values.
func (r *runner) replaceTarget(ctx context.Context, s *scope, step *Step) error {
	key := ""
	if step.Kind == "" {
		key, _ = r.missingKey(ctx, s, step)
	}
	if key == "" {
		return errcode.Invalid("use needs an open page and a step with one target")
	}
	if err := r.Mend.Permit(r.Registry.Named(step.Command)); err != nil {
		return err
	}
	given, target := r.Mend.Use, locator.Target{Selector: r.Mend.Use}
	if ref, err := strconv.Atoi(strings.TrimPrefix(given, "@")); err == nil {
		given, target = "@"+strconv.Itoa(ref), locator.Target{Ref: &ref}
	}
	described, err := r.Tab().Finder.DescribeTarget(ctx, target)
	if err != nil {
		return err
	}
	draft := &Step{Args: map[string]any{"target": escapeAll(Target(described.Description))}}
	lost := ""
	// Only the values that the old target held: any other is on the new element by chance.
	for _, variable := range s.valuesIn([]any{step.Args[key], step.Args[selectorKey(key)]}) {
		bindToCard(draft, described.Card, variable)
		draft.substitute(variable)
		if !strings.Contains(Text(draft.Args), Reference(variable.Name)) {
			lost = Reference(variable.Name)
		}
	}
	keepVaryingTexts(draft.Args["target"])
	(&Flow{Steps: []*Step{draft}}).mask(r.mask, func(string) bool { return true })
	r.replaced = &replacement{step: step, key: key, target: draft.Args["target"].(map[string]any), given: given, lost: lost}
	return nil
}

// valuesIn makes a variable of each reference in a value, with what it holds now as its default. The longest come first.
func (s *scope) valuesIn(written any) (variables []Variable) {
	_, _ = mapTexts("", written, func(_, text string) (any, error) {
		for _, reference := range referencesIn(text) {
			if value, err := s.values.expandText(reference, false); err == nil && Text(value) != "" {
				variables = append(variables, Variable{Name: strings.Trim(reference, "${}"), Default: Text(value)})
			}
		}
		return nil, nil
	})
	slices.SortStableFunc(variables, func(a, b Variable) int { return len(Text(b.Default)) - len(Text(a.Default)) })
	return variables
}

// confirmReplacement runs once the mended step has passed its check, and stores the change if that was asked for.
func (r *runner) confirmReplacement(s *scope, step *Step) {
	p := r.replaced
	if p == nil || p.step != step || p.given == "" {
		return
	}
	p.given = ""
	if p.lost != "" {
		r.replaced = nil
		r.notes = append(r.notes, "used that element this once, and did not change the flow: it does not show the value of "+p.lost+
			", so a run with another value would act on it too")
		return
	}
	if r.Mend.Keep == nil {
		r.notes = append(r.notes, "used "+Text(p.target)+", in this run only")
		return
	}
	old, was := step.Args[p.key], r.program.Sources[s.flow.Name]
	if old == nil {
		old = step.Args[selectorKey(p.key)]
	}
	text, err := withArguments(was, step, p, r.Registry)
	if err == nil {
		err = r.Mend.Keep(s.flow.Name, was, text)
	}
	if err != nil {
		r.notes = append(r.notes, "the step was done, but the flow was not changed: "+err.Error())
		return
	}
	r.notes = append(r.notes, fmt.Sprintf("changed the flow %s:\n- %s\n+ %s", s.flow.Name, Text(old), Text(p.target)))
	if !r.record.Published { // a later resumption compares the run with the file, and a tool's with its copy
		step.Args = p.apply()
	}
}

// withArguments rewrites one step in a flow's text, and keeps the comments around it.
func withArguments(source string, step *Step, p *replacement, registry *command.Registry) (string, error) {
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(source), &root); err != nil {
		return "", err
	}
	var rewrite func(node *yaml.Node) bool
	rewrite = func(node *yaml.Node) bool {
		if node.Kind == yaml.MappingNode && node.Line == step.Line && node.Column == step.column {
			for member := range slices.Chunk(node.Content, 2) {
				if cmd := registry.Named(member[0].Value); cmd != nil && cmd.Name == step.Command {
					member[0].LineComment += member[1].LineComment
					*member[1] = *nodeOf(p.apply())
					return true
				}
			}
		}
		return slices.ContainsFunc(node.Content, rewrite)
	}
	if !rewrite(&root) {
		return "", errcode.Invalid("its step is not at line %d", step.Line)
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(&root), encoder.Close())
	return out.String(), err
}
