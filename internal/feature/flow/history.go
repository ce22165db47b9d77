package flow

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/session"
	"github.com/deckhand/deckhand/internal/session/secret"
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
		if seen, _ := sightingOf(step.Args, "", entry); seen.Checked != nil && len(step.Args) == 1 && !entry.OpensDialog {
			step.Command = map[bool]string{false: "check", true: "uncheck"}[*seen.Checked]
		}
	case "dialog":
		keepQuestion(step, entry)
	case "table":
		d.keepTable(step, entry)
	case "goto":
		if last := d.last(); last != nil && last.Command == "goto" && Text(last.Args["url"]) == Text(step.Args["url"]) {
			return nil
		}
	}
	for i, step := range steps {
		if takesTargets(cmd) {
			seen, _ := sightingOf(step.Args, "", entry)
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
			if seen, _ := sightingOf(step.Args, "", entry); seen.Role == "combobox" {
				step.Command = "select"
				delete(step.Args, "clear")
			}
		}
	}
	return steps
}

// sightingOf finds what the target with that prefix to its parameters was.
func sightingOf(args map[string]any, prefix string, entry session.HistoryEntry) (seen locator.Described, found bool) {
	key := strings.ReplaceAll(strings.TrimSpace(Text(args[prefix+"selector"])), "$${", "${")
	if number := args[prefix+"index"]; number != nil {
		key = "@" + Text(number)
	}
	seen, found = entry.Seen[key]
	return seen, found
}

func isNumbered(args map[string]any, prefix string) bool {
	return args[prefix+"index"] != nil || regexp.MustCompile(`^@\d+$`).MatchString(Text(args[prefix+"selector"]))
}

func describeTargets(step *Step, entry session.HistoryEntry) error {
	for _, prefix := range []string{"", "to_"} {
		seen, found := sightingOf(step.Args, prefix, entry)
		switch numbered := isNumbered(step.Args, prefix); {
		case !found && numbered:
			return errcode.Errorf(errcode.Unsupported, "the element that %s was given by its number left the page before it could be described", step.Command)
		case !numbered && (!found || step.Command == "wait" || step.Command == "table"):
			// What was waited for may be any of several elements, and a table's selector matches its rows.
			seen.Concealed = step.Command == "fill" || step.Command == "type"
		case step.Command == "table":
			step.Args["selector"] = "css=" + Escape(seen.CSS)
		default:
			step.Args[prefix+"target"], _ = mapTexts("", Target(seen.Description), func(_, text string) (any, error) { return Escape(text), nil })
			delete(step.Args, prefix+"selector")
		}
		delete(step.Args, prefix+"index")
		for _, key := range []string{"value", "text"} {
			if typed := Text(step.Args[key]); prefix == "" && seen.Concealed && typed != "" && !strings.HasPrefix(typed, secret.Prefix) {
				step.Args[key] = credential{typed, "password", hostOf(entry.From)}
			}
		}
	}
	return nil
}

// keepQuestion has a run answer only the question that was answered.
func keepQuestion(step *Step, entry session.HistoryEntry) {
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

// effectOf is a check for what an entry led to: another page, or else new words. Figures are left out, since they change.
func effectOf(entry session.HistoryEntry, step *Step) *Condition {
	const shortest, longest = 4, 80
	if !slices.Contains([]string{"click", "dblclick", "press"}, step.Command) && step.Args["submit"] == nil {
		return nil
	}
	if pathOf(entry.To) != pathOf(entry.From) && strings.HasPrefix(entry.To, "http") {
		return ArrivalAt(entry.To)
	}
	text, passes := entry.Message, regexp.MustCompile(`(?i)^\w+ing$|…$|\.{3}$|^(loading|please wait)|正在|中$`)
	if phrase := firstPhrase(text); len(phrase) >= shortest && len(phrase) <= longest && !passes.MatchString(phrase) {
		return &Condition{Message: Escape(phrase)}
	}
	return nil
}

// firstPhrase is how a text begins, up to its first figure or masked secret.
func firstPhrase(text string) string {
	return strings.TrimRight(regexp.MustCompile(`[!-~]*\d|\*\*\*| \| |\n`).Split(text, 2)[0], " :,")
}

// ArrivalAt holds at any address with a path like this one's.
func ArrivalAt(address string) *Condition {
	path := regexp.MustCompile(`[^/]*[\d#][^/]*`).ReplaceAllStringFunc(cmp.Or(pathOf(address), "/"), func(piece string) string {
		if regexp.MustCompile(`^([a-z]+[-_]?)?\d+(\.[a-z]+)?$`).MatchString(piece) {
			return "#"
		}
		return "*" // the next such id may have no figure
	})
	return &Condition{Path: Escape(path)}
}
