package action

import (
	"context"
	"slices"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/locator"
)

// An Entry is a value for a field of any kind.
type Entry struct {
	Target locator.Target
	Value  string
	// Secret, if set, names a stored value, which only frames of the domains may get.
	Secret  string
	Domains []string
}

// FillOptions say how to enter values.
type FillOptions struct {
	Append bool
	// ByKeys sends a key event for each character, Delay apart.
	ByKeys bool
	Delay  time.Duration
	Submit bool
	// HTML takes each value for markup, to be pasted into rich text.
	HTML bool
	// force types into a field that something covers.
	force bool
	// unattended is set when something follows in the same action, so that nobody can choose a suggestion in between.
	unattended bool
}

// A filledText is a value that went into a field, kept to be checked again.
type filledText struct {
	field
	holds string
}

// Fill gives each field its value, and then submits their form if asked to.
func (a *Action) Fill(ctx context.Context, entries []Entry, options FillOptions) error {
	var texts []filledText
	var last field
	options.unattended = len(entries) > 1 || options.Submit
	for i, entry := range entries {
		a.start(Fill)
		err := onField(ctx, a, entry.Target, locator.ToFill, func(f field) error {
			last = f
			f.Concealed = f.Concealed || entry.Secret != ""
			a.passwords.noteValue(last, entry.Value)
			holds, err := enterValue(ctx, a, f, entry, options)
			a.passwords.noteValue(last, holds)
			if err != nil || holds == "" {
				a.notePending(filledText{field: f})
				return err
			}
			// A lone text field keeps the focus, since a blur would close its suggestions and keep Enter from reaching it.
			isLast := i == len(entries)-1
			if f.Kind == singleLine && (!isLast || f.Clamps || options.Submit && f.InForm) {
				holds, err = blur(ctx, a, f, holds, isLast && !options.Submit)
			}
			a.notePending(filledText{f, holds})
			if err == nil && holds != "" {
				texts = slices.DeleteFunc(texts, func(text filledText) bool { return text.Element == f.Element })
				texts = append(texts, filledText{f, holds})
			}
			return err
		})
		if err != nil {
			return err
		}
		a.filledCount++
	}
	if len(a.pending) > len(texts) { // those of earlier actions, which this one may have left
		refreshPending(ctx, a, false)
	}
	// One field's change often resets another.
	for _, text := range texts {
		if text.Element != last.Element && text.isLost(ctx) {
			a.start(Fill)
			return notActionable(text.Title, "lost its value when a later field was filled; fill that one first")
		}
	}
	if options.Submit && !wasSubmittedByChoice(ctx, a, last) {
		return submit(ctx, a, last)
	}
	return nil
}

func (t filledText) isLost(ctx context.Context) bool {
	now, err := t.read(ctx)
	return err == nil && now.Connected && judge(t.holds, now.Value, "", t.Kind) == lost
}

// enterValue returns the text that the field holds afterwards, if it is one that holds text.
func enterValue(ctx context.Context, a *Action, f field, entry Entry, options FillOptions) (holds string, err error) {
	switch {
	case entry.Secret != "" && !f.Kind.takesText():
		return "", notActionable(f.Title, "is no text field, so it cannot take a secret")
	case f.Searches && entry.Value == "":
		return "", clearChoices(ctx, a, f)
	case f.Suggests && f.Kind == singleLine && !options.ByKeys && entry.Secret == "" && entry.Value != "":
		return fillCombobox(ctx, a, f, entry, options)
	case f.Kind.takesText():
		return fillText(ctx, a, f, entry, options)
	case f.Kind == formatted:
		return entry.Value, fillFormatted(ctx, a, f, entry.Value)
	case f.Kind == nativeSelect, f.Kind == customDropdown, f.Kind == choiceGroup:
		return "", selectOptions(ctx, a, f, []string{entry.Value})
	case f.Kind == sliderField:
		return "", slide(ctx, a, f, entry.Value)
	case f.Kind == fileInput:
		return "", errcode.Suggest(errcode.UseUpload, notActionable(f.Title, "takes files"))
	case f.Kind == toggleField:
		return "", fillToggle(ctx, a, f, entry.Value)
	}
	return "", notActionable(f.Title, "is no field; if it opens one, click it first")
}

// blur takes the focus from a field and reads it again: many check, correct or commit their text only then.
func blur(ctx context.Context, a *Action, f field, holds string, refocus bool) (string, error) {
	if f.Call(ctx, nil, "leave") != nil {
		return holds, nil // the next step meets what keeps the page from answering
	}
	a.start(Blur)
	got, err := readSettled(ctx, a, f, "the text for "+f.Title, reading{Value: holds})
	if refocus {
		_ = f.Call(ctx, nil, "refocus", false) // only a convenience
	}
	if err != nil {
		return "", err
	}
	switch judge(holds, got.Value, "", f.Kind) {
	case lost:
		if (filledText{f, holds}).correctionAfterBlur(ctx, got) == nil && got.Connected {
			a.start(0)
			return "", nil // it has become a tag
		}
		return "", notActionable(f.Title, "did not keep that when it was left, and now holds %s", f.valueOf(got.Value))
	case reformatted, extended:
		a.record(Step{Kind: Blur, Outcome: Done, Target: f.Title, Holds: new(f.valueOf(got.Value))})
	default:
		a.start(0)
	}
	return got.Value, nil
}

func fillFormatted(ctx context.Context, a *Action, f field, value string) error {
	if _, err := a.prepare(ctx, f.Match, need{Focus: "only", Edit: true}); err != nil {
		return err
	}
	var problem string
	if err := f.Call(ctx, &problem, "setFormatted", value); err != nil {
		return err
	}
	if problem != "" {
		return errcode.Invalid("%s %s", f.Title, problem)
	}
	got, err := readSettled(ctx, a, f, "the value for "+f.Title, reading{Value: value})
	if err != nil {
		return err
	}
	return recordFill(a, f, value, "", got)
}
