package action

import (
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/input"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// PressOptions say how to press a key.
type PressOptions struct {
	Hold time.Duration
	// Count is how often, if more than once.
	Count int
}

// Press presses a chord, on a target if there is one and else wherever the focus is.
func (a *Action) Press(ctx context.Context, target locator.Target, name string, options PressOptions) error {
	a.start(Press)
	chord, err := input.ParseChord(name)
	if err != nil {
		return err
	}
	if target.IsZero() || target.Selector == "body" {
		_, err = watchFocus(ctx, a, 0)
		a.network.NoteInput(ctx, network.Input{Control: "the key " + name})
	} else {
		_, err = a.awaitActionable(ctx, target, need{Focus: "only"})
	}
	if err != nil {
		return err
	}
	seen, err := pressChord(ctx, a, chord, options)
	if err != nil {
		return err
	}
	if !chord.EndsWithEnter() {
		a.passwords.NoteFocused(ctx, a.page)
		refreshPending(ctx, a, false)
	}
	if seen != nil && !seen.Keyed {
		return errcode.Suggest(errcode.CheckPage,
			errcode.Errorf(errcode.OutcomeUnknown, "%s was sent, but the page was not seen to get it", name))
	}
	a.record(Step{Kind: Press, Outcome: Done, Key: name, Count: options.Count})
	recordValidation(a, seen)
	return nil
}

func pressChord(ctx context.Context, a *Action, chord input.Chord, options PressOptions) (seen *report, err error) {
	var focused *filledText
	if chord.EndsWithEnter() || chord.IsSpace() {
		focused, err = checkPending(ctx, a)
		if err != nil {
			return nil, err
		}
	}
	if focused != nil && chord.IsSpace() {
		a.pending = []filledText{*focused} // in a field it is no press
	} else if focused != nil {
		if err := focused.Call(ctx, nil, "holdSubmit"); err != nil {
			return nil, err
		}
	}
	for n := 1; n < options.Count; n++ {
		if err := a.deliver(ctx, "the key", a.keyboard.PressChord(ctx, chord, options.Hold)...); err != nil {
			return nil, err
		}
		if a.page.Dialog() != nil || a.page.IsLoading() || a.acted.IsGone() {
			return nil, errcode.Errorf(errcode.OutcomeUnknown,
				"the key led to a dialog or another page after %d of %d presses", n, options.Count)
		}
	}
	whileDown := func([]*cdp.Pending) { _ = clock.Sleep(ctx, options.Hold) } // the keys are released either way
	if chord.EndsWithEnter() && options.Hold == 0 {
		whileDown = func(down []*cdp.Pending) { awaitSubmission(ctx, a, down) }
	}
	seen, err = a.send(ctx, "the key", a.keyboard.PressAround(chord, whileDown)...)
	if err == nil && seen != nil && seen.HeldSubmit && focused != nil {
		return resumeSubmit(ctx, a, *focused)
	}
	return seen, err
}

// awaitSubmission lets a form begin to leave before Enter comes up. Pages that take any keyup for an edit would ask whether to leave.
func awaitSubmission(ctx context.Context, a *Action, down []*cdp.Pending) {
	const keyDownTime = 100 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, keyDownTime)
	defer cancel()
	if down[len(down)-1].Wait(ctx, nil) == nil && !a.page.MainFrame().Navigation().Requested {
		_ = a.acted.Call(ctx, nil, "nextTask")
	}
}

// TypeOptions say how to type at the caret.
type TypeOptions struct {
	Delay time.Duration
	// Whole inserts the text in one piece, as an input method does.
	Whole bool
	// OnlyInField refuses to send keys that a page could take for shortcuts.
	OnlyInField bool
}

// Type types an entry's value into whatever has the focus. The diff shows what came of it.
func (a *Action) Type(ctx context.Context, entry Entry, options TypeOptions) error {
	const what = "the text"
	a.start(Type)
	text := strings.ReplaceAll(entry.Value, "\r\n", "\n")
	length, keys := utf8.RuneCountInString(text), utf8.RuneCountInString(text)
	if options.Whole {
		keys = 0
	}
	into, err := watchFocus(ctx, a, keys)
	if err != nil {
		return err
	}
	if !into.TakesText && (options.OnlyInField || entry.Secret != "") {
		return notActionable("the focus", "is in no text field; click one first")
	}
	if err := admitSecret(ctx, into.Element, entry); err != nil {
		return err
	}
	a.concealed = a.concealed || into.Concealed
	if firstLine, _, submits := strings.Cut(text, "\n"); submits { // after Enter the field may be gone
		a.passwords.noteValue(field{Concealed: into.Concealed}, into.Value+firstLine)
	}
	if options.Whole {
		err = a.deliver(ctx, what, a.keyboard.InsertText(text))
	} else {
		_, err = typeKeys(ctx, a, what, text, options.Delay)
	}
	a.passwords.NoteFocused(ctx, a.page)
	if err != nil {
		return err
	}
	seen, err := a.send(ctx, what)
	if err != nil {
		return err
	}
	if err := into.checkTaken(ctx, text, seen); err != nil {
		return err
	}
	refreshPending(ctx, a, false)
	a.record(Step{Kind: Type, Outcome: Done, Target: into.Title, Count: length})
	return nil
}

// A focus is the element that has the keyboard focus. Its ID is 0 if none has.
type focus struct {
	page.Element `json:"-"`
	FocusID      int `json:"id"`
	Title, Value string

	IsFrame, TakesText, IsSink, Concealed, Canvas bool
}

// checkTaken fails if typing has had no effect at all.
func (f focus) checkTaken(ctx context.Context, text string, seen *report) error {
	switch {
	case seen == nil || text == "" || f.IsSink:
		return nil
	case !f.TakesText && (seen.Edited || seen.Handled || f.Canvas):
		return nil
	case !f.TakesText:
		return errcode.Errorf(errcode.NotActionable,
			"the keys were sent, but no field took them; click the field first, or give it as the target")
	}
	var now reading
	var shown echo
	if f.Call(ctx, &now, "read") != nil || f.Call(ctx, &shown, "echo") != nil || !now.Connected || !now.Focused {
		return nil
	}
	// A field that sends on Enter empties itself, and a selection may have been replaced by the same words.
	if now.Value != f.Value || shown.Echo != "" && !shown.Refuses || strings.Contains(text, "\n") || strings.Contains(now.Value, text) {
		return nil
	}
	return notActionable(f.Title, "did not take the text")
}

// AppendRaw types at the end of a field: lead key by key, and then text whole. It reads nothing back,
// since it is for editors that turn what is typed into something else.
func (a *Action) AppendRaw(ctx context.Context, target locator.Target, lead, text string) error {
	a.start(Type)
	ready, err := a.awaitActionable(ctx, target, need{Focus: "end", Edit: true})
	if err != nil {
		return err
	}
	what := "the text for " + ready.Title
	if _, err := typeKeys(ctx, a, what, lead, 0); err != nil {
		return err
	}
	if _, err := a.send(ctx, what, a.keyboard.InsertText(text)); err != nil {
		return err
	}
	a.record(Step{Kind: Type, Outcome: Done, Target: ready.Title, Count: utf8.RuneCountInString(lead + text)})
	return nil
}

// watchFocus watches the frame that has the keyboard focus, and guards that many keys there.
func watchFocus(ctx context.Context, a *Action, keys int) (focus, error) {
	if err := a.awaitNavigation(ctx); err != nil {
		return focus{}, err
	}
	doc := a.page.MainDocument()
	for {
		var found focus
		if err := doc.Call(ctx, &found, "watch", keys); err != nil {
			return found, err
		}
		found.Element = doc.Element(found.FocusID)
		var inner *page.Document
		if found.IsFrame {
			inner = found.ContentDocument(ctx)
		}
		if inner == nil {
			a.watch(ctx, doc)
			a.noteCanvas(ctx, found.Canvas)
			return found, nil
		}
		doc = inner
	}
}
