package action

import (
	"context"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/driver/locator"
)

// A fieldKind says how a field takes a value. kindOf in injected/src/fields.js decides it.
type fieldKind string

const (
	singleLine     fieldKind = "line"
	multiLine      fieldKind = "lines"
	richText       fieldKind = "rich"
	codeEditor     fieldKind = "code"
	formatted      fieldKind = "format" // a date, a colour or the like
	nativeSelect   fieldKind = "select"
	customDropdown fieldKind = "dropdown"
	choiceGroup    fieldKind = "choices" // an open listbox, or radio buttons
	toggleField    fieldKind = "toggle"
	sliderField    fieldKind = "slider"
	fileInput      fieldKind = "file"
	noField        fieldKind = "other"
)

func (k fieldKind) takesText() bool {
	return k == singleLine || k == multiLine || k == richText || k == codeEditor
}

// A field is what a target means when it is given a value.
type field struct {
	locator.Match `json:"-"`
	FieldID       int `json:"id"`
	Kind          fieldKind
	Title, Value  string
	Concealed     bool
	// Suggests marks a text field with a list of options, and Searches one whose text is no more than a search among them.
	Suggests, Searches bool
	// Clamps marks a number that the page brings within its range on blur.
	Clamps, InForm bool
	// IsSink marks an input that nobody sees, IsNative an input or a textarea, and IsSpinner a spinbutton.
	IsSink, IsNative, IsSpinner bool
	// IsMultiline is set by aria-multiline, and IsRadio for a native radio button.
	IsMultiline, IsRadio bool
	// Face is the choice, or the prompt, beside a field that Searches.
	Face string
}

// A reading is a field's state when it is read back.
type reading struct {
	Value                         string
	Connected, Focused, Concealed bool
	// Limit is its maxlength.
	Limit int
}

func (f field) valueOf(text string) FieldValue {
	if f.Concealed {
		return FieldValue{Length: utf8.RuneCountInString(text), Concealed: true}
	}
	return FieldValue{Text: text, Length: utf8.RuneCountInString(text)}
}

func (f field) read(ctx context.Context) (got reading, err error) {
	err = f.Call(ctx, &got, "read")
	return got, err
}

// fieldOf returns the field that an element is, labels or wraps.
func fieldOf(ctx context.Context, found locator.Match) (field, error) {
	f := field{Match: found}
	err := found.Call(ctx, &f, "field")
	f.ID = f.FieldID
	return f, err
}

// onField waits for a target and runs use on its field.
func onField(ctx context.Context, a *Action, target locator.Target, intent locator.Intent, use func(field) error) error {
	return a.find(ctx, target, intent, func(found locator.Match) error {
		f, err := fieldOf(ctx, found)
		if err != nil {
			return err
		}
		return use(f)
	})
}

// readSettled reads a field again once the page has settled, since a script may undo the input.
// For a field that has left the page, it returns the reading from before.
func readSettled(ctx context.Context, a *Action, f field, what string, before reading) (reading, error) {
	if _, err := a.send(ctx, what); err != nil || f.Kind == codeEditor {
		return before, err
	}
	if now, err := f.read(ctx); err == nil && now.Connected {
		return now, nil
	}
	return before, nil
}

// recordFill records a fill as done, or fails if the field has lost the value.
func recordFill(a *Action, f field, wanted, before string, got reading) error {
	step, holds := Step{Kind: Fill, Outcome: Done, Target: f.Title}, f.valueOf(got.Value)
	switch verdict := judge(wanted, got.Value, before, f.Kind); {
	case verdict == reformatted, verdict == extended:
		step.Holds = &holds
	case verdict == lost && got.Limit > 0 && utf8.RuneCountInString(wanted) > got.Limit:
		return notActionable(f.Title, "takes at most %d characters, and now holds %s", got.Limit, holds)
	case verdict == lost && got.Value == before && f.Kind == singleLine:
		return notActionable(f.Title, "did not keep the text, and now holds %s, as before; some fields need a click first", holds)
	case verdict == lost:
		return notActionable(f.Title, "did not keep the text, and now holds %s", holds)
	}
	a.record(step)
	a.filled = append(a.filled, f.Element)
	return nil
}
