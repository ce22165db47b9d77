package flow

// A flow may be edited between a failure and its resumption. A run's marks ("done", "may have happened", the round of a
// loop) are stored by position, so digests make sure that each position still holds the step that earned its mark.

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
)

// A position is a place of a run, looked up in a program.
type position struct {
	*Place
	flow *Flow
	list []*Step
}

func (p position) step() *Step { return p.list[p.Step] }

// positions returns nil unless the program has a step at each place.
func (p *Program) positions(places []*Place) (found []position) {
	f, list := p.Flow, p.Steps
	for _, place := range places {
		if place == nil || place.Step < 0 || place.Step >= len(list) {
			return nil
		}
		found = append(found, position{place, f, list})
		switch step := list[place.Step]; {
		case step.Kind == KindFlow:
			f = p.Flows[step.Flow]
			list = f.Steps
		case place.Otherwise:
			list = step.Else
		default:
			list = step.Body
		}
	}
	return found
}

// stepName is how messages and records name the step at the last of the places.
func (p *Program) stepName(places []*Place, f *Flow, step *Step) string {
	var numbers []string
	for i, place := range places {
		numbers = append(numbers, fmt.Sprint(place.Step+1))
		if place.Otherwise && i < len(places)-1 {
			numbers = append(numbers, "else")
		}
	}
	where := fmt.Sprintf("line %d", step.Line)
	if f != p.Flow {
		where += " of " + f.Name
	}
	return fmt.Sprintf("step %s (%s, %s)", strings.Join(numbers, "."), where, step.Label())
}

func digestOf(value any) string {
	data, _ := json.Marshal(value) // it came from YAML
	return fmt.Sprintf("%.8x", sha256.Sum256(data))
}

// prefixDigest covers the steps before each position. Stored records hold it, so the JSON form of a Step must not change.
func prefixDigest(positions []position) string {
	if positions == nil {
		return ""
	}
	var before [][]*Step
	for _, at := range positions {
		before = append(before, at.list[:at.Step])
	}
	return digestOf(before)
}

// actionDigest covers what a step does. Its checks, timeouts and edges are left out, since mending those is why one resumes.
func actionDigest(step *Step) string {
	action := Step{
		Command: step.Command, Kind: step.Kind, Args: map[string]any{}, Test: step.Test,
		Items: step.Items, Elements: step.Elements, As: step.As, Flow: step.Flow,
	}
	maps.Copy(action.Args, step.Args)
	switch step.Kind {
	case "":
		delete(action.Args, "timeout")
	case KindBranch:
		action.If = step.If
	}
	return digestOf(action)
}

// stepDigest also counts the later steps that do the same. If one of them comes or goes, the mark could belong to either.
func (p position) stepDigest() string {
	action, twins := actionDigest(p.step()), 0
	for later := range All(p.list[p.Step+1:]) {
		if later.Command == p.step().Command && actionDigest(later) == action {
			twins++
		}
	}
	return digestOf([]any{action, twins})
}

// An outliner digests what lists of steps do, down into their sub-flows.
type outliner struct {
	program *Program
	flows   map[string]string // each is digested once, however often it is called
}

func (o outliner) outline(steps []*Step) string {
	var parts []string
	for _, step := range steps {
		parts = append(parts, actionDigest(step), o.inside(step))
	}
	return digestOf(parts)
}

func (o outliner) inside(step *Step) string {
	switch step.Kind {
	case KindFlow:
		if o.flows[step.Flow] == "" {
			o.flows[step.Flow] = o.outline(o.program.Flows[step.Flow].Steps)
		}
		return o.flows[step.Flow]
	case KindBranch, KindForEach, KindWhile:
		return o.outline(step.Body) + o.outline(step.Else)
	}
	return ""
}

// ranDigests covers, for each position, the steps that have run: those before it, and after a loop's first round those after it too.
func (p *Program) ranDigests(positions []position) (digests []string) {
	o, repeated := outliner{p, map[string]string{}}, false
	for i, at := range positions {
		ran := []string{o.outline(at.list[:at.Step])}
		if repeated {
			ran = append(ran, o.outline(at.list[at.Step+1:]))
		}
		if i == len(positions)-1 && (at.Stage != Unsent || at.Round > 0) {
			ran = append(ran, o.inside(at.step()))
		}
		digests, repeated = append(digests, digestOf(ran)), repeated || at.Round > 0
	}
	return digests
}

// stamp notes in a record where its run stands, and which steps are there.
func (p *Program) stamp(record *Record, places []*Place) {
	positions := p.positions(places)
	record.Places, record.Digest = places, prefixDigest(positions)
	for i, ran := range p.ranDigests(positions) {
		positions[i].StepDigest, positions[i].RanDigest = positions[i].stepDigest(), ran
	}
}

// checkResumable refuses to resume where that could repeat a write, or take a step for done that never ran.
func (p *Program) checkResumable(record *Record, how Resumption) error {
	positions := p.positions(record.Places)
	if positions == nil || record.Digest != prefixDigest(positions) || !p.ranAsRecorded(positions) {
		return errcode.Invalid("the steps of %s that had run have been changed since; undo that to resume, or else start a new run",
			record.Flow)
	}
	last := positions[len(positions)-1]
	name := p.stepName(record.Places, last.flow, last.step())
	isSame := last.StepDigest == last.stepDigest()
	if last.StepDigest == "" {
		isSame = record.stoppedAt(name)
	}
	// With no mark to inherit, whatever stands there now may run. --repeat drops the mark, but not a loop's progress.
	startsAfresh := last.Round == 0 && last.Items == nil && (how == Repeat || how == AsItStands && last.Stage == Unsent)
	switch {
	case !isSame && !startsAfresh:
		return errcode.Invalid("the step at which the run stopped%s has been moved, changed, copied or deleted, and %s stands there now; "+
			"undo that to resume, or add %s to run every step from there on, even one that ran", last.markInWords(), name,
			command.Option("repeat"))
	case how == AsItStands && last.Stage == Unknown:
		return errcode.Errorf(errcode.OutcomeUnknown, "%s may have had its effect; look, and then resume with %s or %s", name,
			command.Option("skip"), command.Option("repeat"))
	case how == AsItStands && last.Stage == Done && last.StepDigest == "" && !labelIdentifies(last.step()):
		return errcode.Invalid("the record is too old to show that %s is the step that was done; resume with %s if it is", name,
			command.Option("skip"))
	}
	return nil
}

// ranAsRecorded reports whether the steps that have run, and those around the one that stopped, are what they were.
func (p *Program) ranAsRecorded(positions []position) bool {
	for i, ran := range p.ranDigests(positions) {
		at, encloses := positions[i], i < len(positions)-1
		if at.StepDigest != "" && (at.RanDigest != ran || encloses && at.StepDigest != at.stepDigest()) {
			return false
		}
	}
	return true
}

func (p position) markInWords() string {
	switch p.Stage {
	case Done:
		return ", which was done,"
	case Unknown:
		return ", which may have happened,"
	}
	return ""
}

// stoppedAt compares a step's name with that in a record that has no step digests.
func (r *Record) stoppedAt(name string) bool {
	number, rest, _ := strings.Cut(name, " (")
	name = strings.ReplaceAll(number, ".else", "") + " (" + rest // such a record numbers both branches alike
	if r.Error != nil {
		return strings.HasPrefix(r.Error.Message, name+" failed: ")
	}
	return r.At == name
}

// labelIdentifies reports whether a step's label shows all that it does.
func labelIdentifies(step *Step) bool {
	return step.Kind == "" && !slices.ContainsFunc(slices.Collect(maps.Keys(step.Args)), func(param string) bool {
		return param != "selector" && param != "target" && param != "timeout"
	})
}
