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

const refusedAnswer = "answer"

type drafter struct {
	flow  *Flow
	notes []string
	// tabs are the numbers that the entries knew, in the order in which they came to them.
	tabs []int
	// stayed holds the steps that did not leave their page.
	stayed map[*Step]bool
	// refused holds those that the page turned down.
	refused map[*Step]bool
	// cards holds the texts in the row or card of each step's target.
	cards map[*Step][]string
	mask  func(string) string
}

// FromHistory makes a flow of what a session did. Each of variables takes the place of its default,
// wherever that occurs. mask hides known secrets. The notes say what a reader should know of the result.
func FromHistory(entries []session.HistoryEntry, variables []Variable, mask func(string) string) (f *Flow, notes []string, err error) {
	d := drafter{flow: &Flow{}, stayed: map[*Step]bool{}, refused: map[*Step]bool{}, cards: map[*Step][]string{}, mask: mask}
	for _, entry := range entries {
		if err := d.add(entry); err != nil {
			return nil, nil, err
		}
	}
	if !slices.ContainsFunc(d.flow.Steps, func(s *Step) bool { return !strings.HasPrefix(s.Command, "wait") }) {
		return nil, nil, errcode.Errorf(errcode.NotFound, "this session has done nothing that a flow could repeat")
	}
	if err := d.generalise(variables); err != nil {
		return nil, nil, err
	}
	d.hideCredentials()
	d.flow.mask(mask, func(key string) bool { return !isSent(key) })
	return d.flow, d.notes, nil
}

func (d *drafter) add(entry session.HistoryEntry) error {
	cmd, given := entry.Command, map[string]any{}
	if len(entry.Args) > 0 {
		if err := FromJSON(entry.Args, &given); err != nil {
			return err
		}
	}
	escaped, _ := mapTexts("", Canonical(cmd, given), func(_, text string) (any, error) { return Escape(text), nil })
	step := &Step{Command: cmd.Name, Args: escaped.(map[string]any)}
	steps := []*Step{step}
	if d.flow.Steps == nil && cmd.Scope >= command.Page && cmd.Name != "goto" && strings.HasPrefix(entry.From, "http") {
		d.flow.Steps = []*Step{{Command: "goto", Args: map[string]any{"url": Escape(entry.From)}}}
		d.tabs = withTab(d.tabs, entry.FromTab)
	}
	defer func() { d.tabs = withTab(d.tabs, entry.Tab) }()
	switch cmd.Name {
	case "fill":
		steps = splitFill(step.Args, entry)
	case "switch-tab", "close-tab":
		if err := d.renumberTab(step); err != nil {
			return err
		}
	case "click":
		// Another page may start with the box the other way.
		if seen, _ := describedTarget(step.Args, "", entry); seen.Checked != nil && len(step.Args) == 1 && !entry.OpensDialog {
			step.Command = map[bool]string{false: "check", true: "uncheck"}[*seen.Checked]
		}
	case "dialog":
		keepDialogMessage(step, entry)
	case "table":
		d.keepTable(step, entry)
	case "goto":
		if last := d.last(); last != nil && last.Command == "goto" && Text(last.Args["url"]) == Text(step.Args["url"]) {
			return nil
		}
	}
	for i, step := range steps {
		if takesTargets(cmd) {
			seen, _ := describedTarget(step.Args, "", entry)
			d.cards[step] = seen.Card
			if err := describeTargets(step, entry); err != nil {
				return err
			}
		}
		d.markCredentials(step, hostOf(entry.From))
		d.dropAttempts(step)
		d.flow.Steps, d.stayed[step] = append(d.flow.Steps, step), i+1 < len(steps) || pathOf(entry.From) == pathOf(entry.To)
	}
	if len(steps) > 0 && !entry.Failed {
		last := steps[len(steps)-1]
		if last.Expect = effectOf(entry, last); entry.Refused {
			last.Save = cmp.Or(last.Save, refusedAnswer) // so that a run goes on there too
		}
		d.refused[last] = cmd.Scope == command.Element && isRefusal(entry, last.Expect)
	}
	return nil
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
		field["clear"], field["timeout"] = args["clear"], args["timeout"]
		steps = append(steps, &Step{Command: "fill", Args: Canonical(entry.Command, field)})
	}
	if submits, _ := strconv.ParseBool(Text(args["submit"])); submits && !entry.Failed && steps != nil {
		steps[len(steps)-1].Args["submit"] = true
	} else if len(fields) > 1 {
		// Alone, a field with suggestions is only typed into; among several, it took the suggestion.
		for _, step := range steps {
			if seen, _ := describedTarget(step.Args, "", entry); seen.Role == "combobox" {
				step.Command = "select"
				delete(step.Args, "clear")
			}
		}
	}
	return steps
}

// keepDialogMessage has a run answer only the question that was answered.
func keepDialogMessage(step *Step, entry session.HistoryEntry) {
	const longest = 80
	question := Text(step.Args["message"])
	if dialog := entry.Answered; dialog != nil && (dialog.Type == "confirm" || dialog.Type == "prompt") {
		question = Escape(dialog.Message)
	}
	phrase := []rune(firstPhrase(question))
	if delete(step.Args, "message"); len(phrase) > 0 {
		step.Args["message"] = string(phrase[:min(len(phrase), longest)])
	}
}

// keepTable makes the rows an output of the flow.
func (d *drafter) keepTable(step *Step, entry session.HistoryEntry) {
	if seen, found := entry.Seen["@"+strings.TrimPrefix(Text(step.Args["next"]), "@")]; found {
		step.Args["next"] = Escape(cmp.Or(seen.Name, seen.CSS))
	}
	if step.Save = "table"; d.flow.Outputs != nil {
		step.Save = fmt.Sprintf("table_%d", len(d.flow.Outputs)+1)
	}
	d.flow.Outputs = append(d.flow.Outputs, command.Member{Name: step.Save, Value: Reference(step.Save)})
}
