package flow

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/page"
	"github.com/deckhand/deckhand/internal/secret"
	"github.com/deckhand/deckhand/internal/session"
)

// A password is typed text that must not reach a file.
type password string

type drafter struct {
	flow  *Flow
	notes []string
	// tabs are the numbers that the deeds knew, in the order in which they came to them.
	tabs []int
	// stayed holds the steps that did not leave their page.
	stayed map[*Step]bool
}

// FromHistory makes a flow of what a session did. Each of variables takes the place of its default,
// wherever that occurs. The notes say what a reader should know of the result.
func FromHistory(deeds []session.Deed, variables []Variable) (f *Flow, notes []string, err error) {
	d := drafter{flow: &Flow{}, stayed: map[*Step]bool{}}
	for _, deed := range deeds {
		if err := d.add(deed); err != nil {
			return nil, nil, err
		}
	}
	if !slices.ContainsFunc(d.flow.Steps, func(s *Step) bool { return !strings.HasPrefix(s.Command, "wait") }) {
		return nil, nil, command.Errorf(command.NotFound, "this session has done nothing that a flow could repeat")
	}
	if err := d.flow.generalise(variables); err != nil {
		return nil, nil, err
	}
	d.hidePasswords()
	return d.flow, d.notes, nil
}

func (d *drafter) add(deed session.Deed) error {
	cmd, given := deed.Command, map[string]any{}
	if len(deed.Args) > 0 {
		if err := FromJSON(deed.Args, &given); err != nil {
			return err
		}
	}
	escaped, _ := mapTexts("", Canonical(cmd, given), func(_, text string) (any, error) { return Escape(text), nil })
	step := &Step{Command: cmd.Name, Args: escaped.(map[string]any)}
	steps := []*Step{step}
	if d.flow.Steps == nil && cmd.Scope >= command.Page && cmd.Name != "goto" && strings.HasPrefix(deed.From, "http") {
		d.flow.Steps = []*Step{{Command: "goto", Args: map[string]any{"url": Escape(deed.From)}}}
		d.tabs = withTab(d.tabs, deed.FromTab)
	}
	defer func() { d.tabs = withTab(d.tabs, deed.Tab) }()
	switch cmd.Name {
	case "fill":
		steps = splitFill(step.Args, deed)
	case "switch-tab", "close-tab":
		if err := d.renumberTab(step); err != nil {
			return err
		}
	case "table":
		d.keepTable(step, deed)
	case "goto":
		if last := d.last(); last != nil && last.Command == "goto" && Text(last.Args["url"]) == Text(step.Args["url"]) {
			return nil
		}
	}
	for i, step := range steps {
		if takesTargets(cmd) {
			if err := describeTargets(step, deed); err != nil {
				return err
			}
		}
		d.dropAttempts(step)
		d.flow.Steps, d.stayed[step] = append(d.flow.Steps, step), i+1 < len(steps) || pathOf(deed.From) == pathOf(deed.To)
	}
	if len(steps) > 0 && !deed.Failed {
		steps[len(steps)-1].Expect = effectOf(deed, steps[len(steps)-1])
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
		return command.Errorf(command.Unsupported, "the session went to tab %d, to which none of the saved steps led", number)
	}
	step.Args["index"] = place
	return nil
}

// splitFill makes a step of each field that took its value.
func splitFill(args map[string]any, deed session.Deed) (steps []*Step) {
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
	for _, field := range fields[:min(len(fields), deed.Filled)] {
		field["clear"], field["timeout"] = args["clear"], args["timeout"]
		steps = append(steps, &Step{Command: "fill", Args: Canonical(deed.Command, field)})
	}
	if submits, _ := strconv.ParseBool(Text(args["submit"])); submits && !deed.Failed && steps != nil {
		steps[len(steps)-1].Args["submit"] = true
	} else if len(fields) > 1 {
		// Alone, a field with suggestions is only typed into; among several, it took the suggestion.
		for _, step := range steps {
			if seen, _ := sightingOf(step.Args, "", deed); seen.Role == "combobox" {
				step.Command = "select"
				delete(step.Args, "clear")
			}
		}
	}
	return steps
}

// sightingOf finds what the target with that prefix to its parameters was.
func sightingOf(args map[string]any, prefix string, deed session.Deed) (seen page.Seen, found bool) {
	key := strings.ReplaceAll(strings.TrimSpace(Text(args[prefix+"selector"])), "$${", "${")
	if number := args[prefix+"index"]; number != nil {
		key = "@" + Text(number)
	}
	seen, found = deed.Seen[key]
	return seen, found
}

func isNumbered(args map[string]any, prefix string) bool {
	return args[prefix+"index"] != nil || regexp.MustCompile(`^@\d+$`).MatchString(Text(args[prefix+"selector"]))
}

func describeTargets(step *Step, deed session.Deed) error {
	for _, prefix := range []string{"", "to_"} {
		seen, found := sightingOf(step.Args, prefix, deed)
		switch numbered := isNumbered(step.Args, prefix); {
		case !found && numbered:
			return command.Errorf(command.Unsupported, "the element that %s was given by its number left the page before it could be described", step.Command)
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
				step.Args[key] = password(typed)
			}
		}
	}
	return nil
}

// keepTable makes the rows an output of the flow.
func (d *drafter) keepTable(step *Step, deed session.Deed) {
	if seen, found := deed.Seen["@"+strings.TrimPrefix(Text(step.Args["next"]), "@")]; found {
		step.Args["next"] = Escape(cmp.Or(seen.Name, seen.CSS))
	}
	if step.Save = "table"; d.flow.Outputs != nil {
		step.Save = fmt.Sprintf("table_%d", len(d.flow.Outputs)+1)
	}
	d.flow.Outputs = append(d.flow.Outputs, command.Member{Name: step.Save, Value: Reference(step.Save)})
}

// dropAttempts removes an earlier fill that this one corrects. A form that was submitted, stayed, and
// then got its password again was refused, so that submit goes too.
func (d *drafter) dropAttempts(step *Step) {
	if step.Command != "fill" || step.Args["clear"] != nil {
		return
	}
	_, isPassword := step.Args["value"].(password)
	now, _ := DescriptionOf(step.Args["target"])
	for i, earlier := range slices.Backward(d.flow.Steps) {
		if earlier.Command != "fill" || !d.stayed[earlier] || earlier.Args["submit"] != nil && !isPassword {
			return
		}
		if was, described := DescriptionOf(earlier.Args["target"]); described && was.Name == now.Name && was.Field == now.Field && was.ID == now.ID &&
			was.Within == now.Within && was.Frame == now.Frame && (was.CSS == now.CSS || was.Field+was.ID != "") {
			for _, later := range d.flow.Steps[i:] {
				delete(later.Args, "submit")
				later.Expect = nil
			}
			d.flow.Steps = slices.Delete(d.flow.Steps, i, i+1)
			return
		}
	}
}

// effectOf is a check for what a deed led to: another page, or else new words. Figures are left out, since they change.
func effectOf(deed session.Deed, step *Step) *Condition {
	const shortest, longest = 4, 80
	if !slices.Contains([]string{"click", "dblclick", "press"}, step.Command) && step.Args["submit"] == nil {
		return nil
	}
	if pathOf(deed.To) != pathOf(deed.From) && strings.HasPrefix(deed.To, "http") {
		return ArrivalAt(deed.To)
	}
	for _, added := range regexp.MustCompile(`(?m)^ *[+~] +(?:(?:heading|status|alert) )?("(?:\\.|[^"\\])*")$`).FindAllStringSubmatch(deed.Reply, 1) {
		text, _ := strconv.Unquote(added[1])
		phrase := strings.Trim(regexp.MustCompile(`\S*\d\S*| \| `).Split(text, 2)[0], " :,")
		if len(phrase) >= shortest && len(phrase) <= longest && !strings.Contains(phrase, "***") {
			return &Condition{Text: Escape(phrase)}
		}
	}
	return nil
}

// ArrivalAt holds at any address with a path like this one's.
func ArrivalAt(address string) *Condition {
	return &Condition{Path: Escape(regexp.MustCompile(`[^/]*\d[^/]*`).ReplaceAllString(cmp.Or(pathOf(address), "/"), "*"))}
}

// hidePasswords makes a secret variable of each, with no default.
func (d *drafter) hidePasswords() {
	names := map[password]string{}
	for _, step := range d.flow.Steps {
		for key, value := range step.Args {
			typed, is := value.(password)
			if is && names[typed] == "" {
				names[typed] = d.flow.FreeName("password")
				d.flow.Variables = append(d.flow.Variables, Variable{Name: names[typed], Type: Secret})
				d.notes = append(d.notes, fmt.Sprintf("a password was not saved; a run needs the variable %s, best as secret:NAME", names[typed]))
			}
			if is {
				step.Args[key] = Reference(names[typed])
			}
		}
	}
}

// FreeName is the name that is wanted for a variable, or one like it.
func (f *Flow) FreeName(wanted string) string {
	name := wanted
	for n := 2; f.Variable(name) != nil; n++ {
		name = fmt.Sprintf("%s_%d", wanted, n)
	}
	return name
}

// generalise puts each variable in the place of its default, and makes one of the first site.
func (f *Flow) generalise(variables []Variable) error {
	f.Variables = slices.Clone(variables)
	isAddress := func(v Variable) bool { return strings.Contains(Text(v.Default), "://") }
	if at := slices.IndexFunc(f.Steps, func(s *Step) bool { return s.Command == "goto" }); at >= 0 && !slices.ContainsFunc(variables, isAddress) {
		if first, err := url.Parse(Text(f.Steps[at].Args["url"])); err == nil && first.Host != "" && first.User == nil && strings.HasPrefix(Text(f.Steps[at].Args["url"]), "http") {
			f.Variables = slices.Insert(f.Variables, 0, Variable{Name: f.FreeName("site"), Type: String, Default: first.Scheme + "://" + first.Host})
		}
	}
	longestFirst := slices.SortedStableFunc(slices.Values(f.Variables), func(a, b Variable) int { return len(Text(b.Default)) - len(Text(a.Default)) })
	for _, variable := range longestFirst {
		uses := 0
		for _, step := range f.Steps {
			uses += step.substitute(variable)
		}
		if uses == 0 && slices.ContainsFunc(variables, func(v Variable) bool { return v.Name == variable.Name }) {
			return command.Invalid("no step holds the value of %s; give the text as it was typed, and leave passwords out", variable.Name)
		}
	}
	return nil
}

func (s *Step) substitute(variable Variable) (uses int) {
	value, reference := Text(variable.Default), Reference(variable.Name)
	replace := func(text, word string) string {
		replaced := replaceWord(text, word, reference)
		if replaced != text {
			uses++
		}
		return replaced
	}
	args, _ := mapTexts("", s.Args, func(key, text string) (any, error) {
		switch key {
		case "role", "id", "field", "css", "frame", "not", "key", "placeholder":
		case "url":
			return replace(replace(replace(text, value), url.PathEscape(value)), url.QueryEscape(value)), nil
		case "name", "within", "near", "href", "test_id", "selector", "text", "output":
			return replace(text, value), nil
		default:
			if text == Escape(value) {
				uses++
				return reference, nil
			}
		}
		return text, nil
	})
	if s.Args = args.(map[string]any); s.Expect == nil {
		return uses
	}
	if s.Expect.Text != nil {
		s.Expect.Text = replace(Text(s.Expect.Text), value)
	}
	// A site writes a name into an address in a way of its own.
	pieces := strings.Split(s.Expect.Path, "/")
	for i, piece := range pieces {
		if plain := withoutMarks(value); plain != "" && strings.Contains(withoutMarks(piece), plain) {
			pieces[i] = "*"
		}
	}
	s.Expect.Path = strings.Join(pieces, "/")
	return uses
}

func withoutMarks(text string) string {
	return regexp.MustCompile(`[^\p{L}\p{N}]`).ReplaceAllString(strings.ToLower(text), "")
}

// replaceWord leaves alone a longer word that holds this one, and the references that are there.
func replaceWord(text, word, reference string) string {
	continues := func(a, b byte) bool { return isAlphanumeric(a) && isAlphanumeric(b) }
	parts, _ := Parts(text) // it was escaped
	var out strings.Builder
	for _, part := range parts {
		if part.Path != nil {
			out.WriteString(Reference(part.Path[0]))
		}
		from, literal := 0, part.Literal
		for at := 0; at < len(literal); at++ {
			end := at + len(word)
			if at >= from && strings.HasPrefix(literal[at:], word) && (at == 0 || literal[at-1] != '$' && !continues(literal[at-1], word[0])) &&
				(end == len(literal) || !continues(literal[end-1], literal[end])) {
				out.WriteString(Escape(literal[from:at]) + reference)
				from = end
			}
		}
		out.WriteString(Escape(literal[from:]))
	}
	return out.String()
}

func isAlphanumeric(c byte) bool { return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' }

// Mask hides the stored secrets that a page showed, and that so got into a description or a check.
func (f *Flow) Mask(mask func(string) string) {
	for step := range All(f.Steps) {
		args, _ := mapTexts("", step.Args, func(_, text string) (any, error) { return mask(text), nil })
		if step.Args = args.(map[string]any); step.Expect != nil && mask(Text(step.Expect.generic())) != Text(step.Expect.generic()) {
			step.Expect = nil
		}
	}
}
