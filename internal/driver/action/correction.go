package action

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/input"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// Many fields correct their value when they are left, which the press that leaves them would then send unseen.

const (
	// maxPending bounds the reads before a press.
	maxPending = 40
	tagTimeout = 500 * time.Millisecond
)

// notePending keeps a filled field to be read again before the next press.
func (a *Action) notePending(text filledText) {
	a.pending = slices.DeleteFunc(a.pending, func(old filledText) bool { return old.Element == text.Element || old.Doc.IsGone() })
	if text.holds != "" && text.IsNative && !text.Searches && !text.IsSink {
		a.pending = append(a.pending[max(len(a.pending)-maxPending, 0):], text)
	}
}

// correction is the failure for a field that no longer holds what it was given, or nil.
func (t filledText) correction(ctx context.Context, now reading) error {
	if verdict := judge(t.holds, now.Value, "", t.Kind); !now.Connected || verdict == kept || verdict == reformatted {
		return nil
	}
	if now.Value == "" && t.isTag(ctx) {
		return nil
	}
	return notActionable(t.Title, "was given %s, but has changed that to %s, so the press was held back; ask again to go on with that",
		t.valueOf(t.holds), t.valueOf(now.Value))
}

// isTag reports whether the text has appeared beside its field.
func (t filledText) isTag(ctx context.Context) bool {
	var seen echo
	return t.Call(ctx, &seen, "echo") == nil && seen.repeats(t.holds, "")
}

// correctionAfterBlur gives a field that has just emptied itself the time to draw its tag, which a framework may do in a later task.
func (t filledText) correctionAfterBlur(ctx context.Context, now reading) error {
	for end := time.Now().Add(tagTimeout); now.Connected && now.Value == "" && time.Now().Before(end) && !t.isTag(ctx); {
		if t.Doc.Call(ctx, nil, "nextChange", time.Until(end).Milliseconds()) != nil {
			break
		}
	}
	return t.correction(ctx, now)
}

// checkPending reads the filled fields again, and forgets them. It returns the one with the focus, which has yet to be left.
func checkPending(ctx context.Context, a *Action) (focused *filledText, err error) {
	pending := a.pending
	a.pending = nil
	for i, text := range pending {
		now, failure := text.read(ctx)
		if failure != nil {
			continue // it has left the page
		}
		if err := text.correction(ctx, now); err != nil {
			a.pending = slices.Delete(pending, i, i+1)
			return nil, err
		}
		if now.Focused {
			text.holds = now.Value
			focused = &text
		}
	}
	return focused, nil
}

// pressPastField clicks with a pause after the button goes down, in which the field that loses the focus may correct itself.
func pressPastField(ctx context.Context, a *Action, ready actionable, text filledText, modifiers input.Modifiers) ([]*cdp.Pending, error) {
	what, requestsBefore := "the click on "+ready.Title, a.observer.activity()
	release := func() []*cdp.Pending { return []*cdp.Pending{a.mouse.UpWith(modifiers)} }
	if err := a.deliver(ctx, what, a.mouse.Move(ready.Point, modifiers), a.mouse.DownWith(modifiers)); err != nil {
		release()
		return nil, err
	}
	var blurred struct {
		Left          bool
		ValueWhenLeft string
	}
	// A value that differs before the blur was put there by the press itself, as by a stepper or a suggestion.
	failure := text.Call(ctx, &blurred, "afterBlur")
	if dialog := a.page.Dialog(); dialog != nil {
		release()
		return nil, fmt.Errorf("%s was cut short while its button was down: %w", what, dialog.Err())
	}
	if failure != nil || blurred.Left && blurred.ValueWhenLeft != text.holds {
		return release(), nil
	}
	if !blurred.Left {
		a.pending = []filledText{text}
		return release(), nil
	}
	if a.observer.activity() != requestsBefore {
		_, _ = a.settle(ctx) // the server may be the one that corrects; the settling after the release meets any failure again
	}
	now, err := text.read(ctx)
	if err != nil {
		return release(), nil
	}
	if correction := text.correctionAfterBlur(ctx, now); correction != nil {
		if err := ready.Call(ctx, nil, "cancelPress"); err != nil {
			return release(), nil
		}
		err := awaitInput(ctx, a.page, what, release()...)
		a.inputSent = false
		return nil, errors.Join(correction, err)
	}
	// A message that came or went with the blur may have moved the target from under the pointer, or a redraw replaced it.
	var moved *page.Point
	if ready.Call(ctx, &moved, "followTarget") == nil && moved != nil {
		if at, err := ready.Doc.ToViewport(ctx, *moved); err == nil {
			return append([]*cdp.Pending{a.mouse.Move(at, modifiers)}, release()...), nil
		}
	}
	return release(), nil
}

// resumeSubmit sends a form that was held back because its field changed under Enter, if that was a mere reformatting.
func resumeSubmit(ctx context.Context, a *Action, text filledText) (*report, error) {
	now, err := text.read(ctx)
	if err != nil {
		return nil, afterInput("Enter", err)
	}
	if err := text.correction(ctx, now); err != nil {
		a.inputSent = false
		return nil, err
	}
	return a.send(ctx, "Enter", text.Doc.CallAsync("resumeSubmit"))
}

// refreshPending takes what input has made of the field with the focus for what it was given.
// With all, it does so for any: a click that kept the focus in a field may have been on its picker.
func refreshPending(ctx context.Context, a *Action, all bool) {
	for i, text := range a.pending {
		// Whether a text has become a tag can be told only now, while the echo is known.
		if now, err := text.read(ctx); err == nil && (now.Focused || all || text.correction(ctx, now) == nil) {
			a.pending[i].holds = now.Value
		}
	}
}
