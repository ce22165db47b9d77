package testkit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A pageEvent is a trusted event as observer.js saw it.
type pageEvent struct {
	Type, Key, Text, InputType string
	At                         int64
	Choice                     string // identifies the option or checkbox that it reached
	IsShortcut, IsPart         bool
	Labels                     []string
}

// An expectation is the most input that a call's steps account for.
type expectation struct {
	presses, keys, enters int
	text                  string
	// names are what the targets are called, or nil if one is given by CSS, the focus or coordinates.
	names []string
	// entersValues is set if the driver may press and use keys as a widget needs.
	entersValues, opensLists, turnsPages bool
}

func (o *Observer) expect(steps []Step) expectation {
	var e expectation
	allNamed := true
	for _, step := range steps {
		e.turnsPages = e.turnsPages || step.Flags["next"] != ""
		if !step.sendsInput() {
			continue
		}
		switch step.Command {
		case "hover", "scroll":
		case "press":
			e.keys += step.count()
			e.enters += step.count()
			e.text += strings.Repeat(strings.Join(step.Values, ""), step.count())
		case "fill", "type", "select", "select-text":
			e.entersValues = true
			e.opensLists = e.opensLists || step.Command == "select"
			e.text += strings.Join(step.Values, "")
			e.enters += len(step.Values) + strings.Count(strings.Join(step.Values, ""), "\n")
			if step.Flags["submit"] == "true" {
				e.enters++
			}
		default:
			e.presses += step.count()
		}
		allNamed = allNamed && len(step.Targets) > 0 && step.Flags["force"] == "" && step.Flags["at"] == ""
		for _, target := range step.Targets {
			name := o.nameOf(target)
			e.names, allNamed = append(e.names, name), allNamed && name != ""
		}
	}
	if !allNamed {
		e.names = nil
	}
	return e
}

var (
	quotedName = regexp.MustCompile(`^(?:\w+ )?"(.*)"$`)
	selector   = regexp.MustCompile(`^[#.\[/]|^\w+[=\[.#:]\S|^[a-z]+( [a-z]+)?$|^@?\d+$`)
)

// nameOf is "" for a target that may be no label of the page's, such as CSS, a tag or "code editor".
func (o *Observer) nameOf(target string) string {
	parts := strings.Split(target, " >> ")
	target = parts[len(parts)-1]
	if name, isRef := o.names[strings.TrimPrefix(target, "@")]; isRef {
		target = name
	} else if quoted := quotedName.FindStringSubmatch(target); quoted != nil {
		return letters(quoted[1])
	}
	target = strings.TrimPrefix(target, "text=")
	if selector.MatchString(target) {
		return ""
	}
	return letters(target)
}

// letters keeps only letters and digits, in lower case.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

func (e expectation) isElsewhere(event pageEvent) bool {
	return e.names != nil && len(event.Labels) > 0 && !slices.ContainsFunc(event.Labels, func(label string) bool {
		return !strings.HasPrefix(label, "<") && slices.ContainsFunc(e.names, func(name string) bool {
			return strings.Contains(letters(label), name) || strings.Contains(name, letters(label))
		})
	})
}

func eventFaults(e expectation, events []pageEvent) []string {
	return slices.Compact(slices.Concat(pressFaults(e, events), keyFaults(e, events), textFaults(e, events)))
}

func pressFaults(e expectation, events []pageEvent) (faults []string) {
	presses, choices, isCounted := 0, map[string]int{}, !e.entersValues && !e.turnsPages
	for _, event := range events {
		if event.Type != "pointerdown" {
			continue
		}
		presses++
		choices[event.Choice]++
		if event.Choice != "" && choices[event.Choice] > max(e.presses, 1) {
			faults = append(faults, fmt.Sprintf("the choice %.80q was pressed twice", event.Labels))
		}
		if isCounted && e.isElsewhere(event) {
			faults = append(faults, fmt.Sprintf("a press for %q arrived at another element, %.80q", e.names, event.Labels))
		}
	}
	if isCounted && presses > e.presses {
		faults = append(faults, fmt.Sprintf("%d presses arrived, for %d that were asked for", presses, e.presses))
	}
	return faults
}

func keyFaults(e expectation, events []pageEvent) (faults []string) {
	keys, enters := 0, 0
	for _, event := range events {
		if event.Type != "keydown" || slices.Contains([]string{"Shift", "Control", "Alt", "Meta"}, event.Key) {
			continue
		}
		keys++
		if event.Key == "Enter" {
			enters++
		}
	}
	// Escape cancels a drag, and closes what a failed action has opened.
	escapes := len(slices.DeleteFunc(slices.Clone(events), func(event pageEvent) bool { return event.Key != "Escape" }))
	if e.keys == 0 {
		keys -= escapes
	}
	if !e.entersValues && keys > e.keys {
		faults = append(faults, fmt.Sprintf("%d keys arrived, for %d that were asked for", keys, e.keys))
	} else if enters > e.enters {
		faults = append(faults, fmt.Sprintf("Enter arrived %d times, for at most %d", enters, e.enters))
	}
	return faults
}

// textFaults counts each character once, whether it came as a key, as inserted text or in a paste.
func textFaults(e expectation, events []pageEvent) (faults []string) {
	arrived, lastKey := "", ""
	for _, event := range events {
		text := ""
		switch {
		case event.Type == "keydown" && !event.IsShortcut && utf8.RuneCountInString(event.Key) == 1:
			text, lastKey = event.Key, event.Key
		case event.Type == "beforeinput" && event.InputType == "insertText":
			text, lastKey = strings.Replace(event.Text, lastKey, "", 1), "" // the key before it has carried it
		case event.Type == "paste" && e.keys == 0:
			text = event.Text
		}
		arrived += text
		isInput := event.Type == "beforeinput" && event.Text != ""
		if isInput && !event.IsPart && !e.opensLists && e.isElsewhere(event) {
			faults = append(faults, fmt.Sprintf("text for %q arrived at another element, %.80q", e.names, event.Labels))
		}
	}
	got, asked := letters(arrived), letters(e.text)
	isDoubled := func(r rune) bool { return strings.Count(got, string(r)) > strings.Count(asked, string(r)) }
	if strings.ContainsFunc(got, isDoubled) && !strings.Contains(e.text, "secret:") {
		faults = append(faults, fmt.Sprintf("the text %.200q arrived, for %.200q that was asked for", arrived, e.text))
	}
	return faults
}

// changedBeforeInput reports that the page was in motion, or was scrolled to the target. What differs then is no effect of the action.
func changedBeforeInput(events []pageEvent) bool {
	return len(events) > 0 && (events[0].Type == "motion" || events[0].Type == "scroll")
}
