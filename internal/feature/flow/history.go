package flow

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/session"
)

const (
	refusedAnswer   = "answer"
	maxMessageTexts = 4
)

type drafter struct {
	flow  *Flow
	notes []string
	// tabs are the session's tab numbers, in the order in which the entries first used them.
	tabs    []int
	facts   map[*Step]stepFacts
	mask    func(string) string
	ambient ambientWrites
	// pressed is set if a step has pressed anything since the page loaded.
	pressed bool
}

// stepFacts are what the history says of a step, beyond what the flow keeps.
type stepFacts struct {
	replay command.Replay
	// stayed is set if it did not leave its page, and refused if the page turned it down.
	stayed, refused bool
	// sent is set if a write or a message went to the site.
	sent bool
	// asked is set if any request did.
	asked bool
	// bringsView is set if it brought more texts than a message has.
	bringsView bool
	// card holds the texts in its target's row or card.
	card []string
	// isUnique is set if its target's role and name were enough to tell it.
	isUnique bool
}

func (d *drafter) is(step *Step, replay command.Replay) bool { return d.facts[step].replay == replay }

// FromHistory makes a flow of what a session did. Each of variables takes the place of its default,
// wherever that occurs. mask hides known secrets. The notes say what a reader should know of the result.
func FromHistory(entries []session.HistoryEntry, variables []Variable, mask func(string) string) (f *Flow, notes []string, err error) {
	d := drafter{flow: &Flow{}, facts: map[*Step]stepFacts{}, mask: mask, ambient: ambientWritesOf(entries)}
	d.flow.AllowResponses = d.ambient.refused
	if note := spanNote(entries); note != "" {
		d.notes = append(d.notes, note)
	}
	for _, entry := range needed(entries) {
		if err := d.add(entry); err != nil {
			return nil, nil, err
		}
	}
	if !slices.ContainsFunc(d.flow.Steps, func(s *Step) bool { return !d.is(s, command.Waits) }) {
		return nil, nil, errcode.Errorf(errcode.NotFound, "this session has done nothing that a flow could repeat")
	}
	if err := d.generalise(variables); err != nil {
		return nil, nil, err
	}
	d.relaxWaitsForNotices()
	d.hideCredentials()
	d.flow.mask(mask, func(key string) bool { return !isSent(key) })
	d.trimMessages(variables)
	d.noteUnchecked()
	return d.flow, d.notes, nil
}

func (d *drafter) add(entry session.HistoryEntry) error {
	cmd := entry.Command
	// A flow starts on the page where the session was.
	if d.flow.Steps == nil && cmd.Scope >= command.Page && cmd.Replay != command.Navigates && strings.HasPrefix(entry.From, "http") {
		start := &Step{Command: gotoCommand, Args: map[string]any{"url": Escape(entry.From)}}
		d.flow.Steps, d.facts[start] = []*Step{start}, stepFacts{replay: command.Navigates}
		d.tabs = withTab(d.tabs, entry.FromTab)
	}
	steps, err := d.stepsFor(entry)
	if err != nil {
		return err
	}
	d.tabs = withTab(d.tabs, entry.Tab)
	for i, step := range steps {
		isLast := i == len(steps)-1
		facts := stepFacts{stayed: !isLast || pathOf(entry.From) == pathOf(entry.To)}
		if step.Command == cmd.Name {
			facts.replay, facts.asked, facts.bringsView = cmd.Replay, entry.Asked, len(entry.Notices) > maxMessageTexts
		}
		if takesTargets(cmd) {
			described, _ := describedTarget(step.Args, "", entry)
			facts.card, facts.isUnique = described.Card, described.IsUnique
			if err := describeTargets(step, facts.replay, entry); err != nil {
				return err
			}
		}
		if isLast && !entry.Failed {
			entry.Refused = entry.Refused && !d.ambient.explains(entry)
			step.Expect = d.effectOf(entry, step, facts.replay)
			step.AllowErrors, facts.sent = firstError(entry.Notices, d.typed()) != "", entry.Sent || entry.Writes != nil
			facts.refused = cmd.Scope == command.Element && isRefusal(entry, step.Expect)
			if entry.Refused {
				step.Save = cmp.Or(step.Save, refusedAnswer) // with save, the same HTTP error does not stop a run
			}
		}
		if isLast && entry.Unsure {
			step.AllowErrors = true
			d.notes = append(d.notes, step.Label()+" failed after the page had had its input, and was kept; remove it if it had no effect")
		}
		d.facts[step] = facts
		d.makeOptional(step, entry)
		d.markCredentials(step, hostOf(entry.From))
		d.dropAttempts(step)
		d.flow.Steps = append(d.flow.Steps, step)
	}
	return nil
}

// stepsFor returns the steps that repeat an entry, with their targets still as they were given.
func (d *drafter) stepsFor(entry session.HistoryEntry) ([]*Step, error) {
	given := map[string]any{}
	if len(entry.Args) > 0 {
		if err := FromJSON(entry.Args, &given); err != nil {
			return nil, err
		}
	}
	step := &Step{Command: entry.Command.Name, Args: escapeAll(Canonical(entry.Command, given))}
	switch entry.Command.Replay {
	case command.Fills:
		return splitFill(step.Args, entry), nil
	case command.ChoosesTab:
		if err := d.renumberTab(step); err != nil {
			return nil, err
		}
	case command.Clicks:
		// In another run, the checkbox may start the other way.
		described, _ := describedTarget(step.Args, "", entry)
		if described.Checked != nil && len(step.Args) == 1 && !entry.OpensDialog {
			step.Command = checkCommand
			if *described.Checked {
				step.Command = uncheckCommand
			}
		} else if len(step.Args) == 1 {
			step.State = described.Reached
		}
	case command.AnswersDialog:
		keepDialogMessage(step, entry)
	case command.ReadsTable:
		d.keepTable(step, entry)
	case command.ReadsText:
		d.keepOutput(step, "."+step.Command)
	case command.Navigates:
		if last := d.last(); d.is(last, command.Navigates) && Text(last.Args["url"]) == Text(step.Args["url"]) {
			return nil, nil
		}
	}
	return []*Step{step}, nil
}

func escapeAll(members map[string]any) map[string]any {
	escaped, _ := mapTexts("", members, func(_, text string) (any, error) { return Escape(text), nil })
	return escaped.(map[string]any)
}

func withTab(tabs []int, number int) []int {
	if number < 0 || slices.Contains(tabs, number) {
		return tabs
	}
	return append(tabs, number)
}

func (d *drafter) last() *Step {
	if len(d.flow.Steps) == 0 {
		return nil
	}
	return d.flow.Steps[len(d.flow.Steps)-1]
}

func (d *drafter) renumberTab(step *Step) error {
	if step.Args["index"] == nil {
		return nil
	}
	number, _ := strconv.Atoi(Text(step.Args["index"]))
	place := slices.Index(d.tabs, number)
	if place < 0 {
		return errcode.Errorf(errcode.Unsupported, "the session went to tab %d, to which none of the saved steps led", number)
	}
	step.Args["index"] = place
	return nil
}

// splitFill makes a step of each field that took its value.
func splitFill(args map[string]any, entry session.HistoryEntry) (steps []*Step) {
	var fields []map[string]any
	if args["value"] != nil {
		fields = append(fields, map[string]any{"index": args["index"], "selector": args["selector"], "value": args["value"]})
	}
	more, _ := args["more"].([]any)
	for pair := range slices.Chunk(more, 2) {
		key := "selector"
		if _, err := strconv.ParseUint(Text(pair[0]), 10, 31); err == nil {
			key = "index"
		}
		fields = append(fields, map[string]any{key: pair[0], "value": pair[len(pair)-1]})
	}
	listed, isList := args["fields"].([]any)
	if !isList && args["fields"] != nil {
		listed = []any{args["fields"]}
	}
	for _, field := range listed {
		var members map[string]any
		_ = FromJSON([]byte(Text(field)), &members) // the command has read it already
		fields = append(fields, members)
	}
	for _, field := range fields[:min(len(fields), entry.Filled)] {
		field["clear"], field["timeout"], field["html"] = args["clear"], args["timeout"], args["html"]
		steps = append(steps, &Step{Command: entry.Command.Name, Args: Canonical(entry.Command, field)})
	}
	if submits, _ := strconv.ParseBool(Text(args["submit"])); submits && !entry.Failed && steps != nil {
		steps[len(steps)-1].Args["submit"] = true
	} else if len(fields) > 1 {
		// A fill of one combobox only types into it, while a fill of several fields picks the suggestion, as select does.
		for _, step := range steps {
			wasChosen := slices.ContainsFunc(entry.Chosen, func(value string) bool { return Escape(value) == Text(step.Args["value"]) })
			if seen, _ := describedTarget(step.Args, "", entry); seen.Role == "combobox" && wasChosen {
				step.Command = selectCommand
				delete(step.Args, "clear")
			}
		}
	}
	return steps
}

// keepDialogMessage makes a run answer only a dialog with the same message.
func keepDialogMessage(step *Step, entry session.HistoryEntry) {
	const maxLength = 80
	question := Text(step.Args["message"])
	if dialog := entry.Answered; dialog != nil && (dialog.Type == "confirm" || dialog.Type == "prompt") {
		question = Escape(dialog.Message)
	}
	phrase := []rune(firstPhrase(question))
	delete(step.Args, "message")
	if len(phrase) > 0 {
		step.Args["message"] = string(phrase[:min(len(phrase), maxLength)])
	}
}

// keepTable makes the rows an output of the flow.
func (d *drafter) keepTable(step *Step, entry session.HistoryEntry) {
	if seen, found := entry.Seen["@"+strings.TrimPrefix(Text(step.Args["next"]), "@")]; found {
		step.Args["next"] = Escape(cmp.Or(seen.Name, seen.CSS))
	}
	d.keepOutput(step, "")
}

// keepOutput makes an output of a step's result, or of the member at a path in it.
func (d *drafter) keepOutput(step *Step, path string) {
	step.Save = step.Command
	if slices.ContainsFunc(d.flow.Outputs, func(output command.Member) bool { return output.Name == step.Save }) {
		step.Save = fmt.Sprintf("%s_%d", step.Command, len(d.flow.Outputs)+1)
	}
	d.flow.Outputs = append(d.flow.Outputs, command.Member{Name: step.Save, Value: Reference(step.Save + path)})
}

// typed lists the texts that the steps so far have entered.
func (d *drafter) typed() (texts []string) {
	for _, step := range d.flow.Steps {
		texts = append(texts, Text(step.Args["value"]), Text(step.Args["text"]))
	}
	return texts
}
