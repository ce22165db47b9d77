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
	"github.com/deckhand/deckhand/internal/driver/page"
)

// Press presses a chord, on a target if there is one and else wherever the focus is.
func (a *Action) Press(ctx context.Context, target locator.Target, name string, hold time.Duration) error {
	a.start(Press)
	chord, err := input.ParseChord(name)
	if err != nil {
		return err
	}
	if target.IsZero() || target.Selector == "body" {
		err = watchFocus(ctx, a)
	} else {
		_, err = a.awaitActionable(ctx, target, need{Focus: "only"})
	}
	if err != nil {
		return err
	}
	seen, err := a.send(ctx, "the key", a.keyboard.PressChord(ctx, chord, hold)...)
	if err != nil {
		return err
	}
	if !chord.EndsWithEnter() {
		a.passwords.NoteFocused(ctx, a.page)
	}
	if seen != nil && !seen.Keyed {
		return errcode.Suggest(errcode.CheckPage,
			errcode.Errorf(errcode.OutcomeUnknown, "%s was sent, but the page was not seen to get it", name))
	}
	a.record(Step{Kind: Press, Outcome: Done, Key: name})
	recordValidation(a, seen)
	return nil
}

// Type types text at the caret, which must be in a field. The diff shows what the field then holds.
func (a *Action) Type(ctx context.Context, text string, delay time.Duration) error {
	a.start(Type)
	if err := watchFocus(ctx, a); err != nil {
		return err
	}
	if err := typeKeys(ctx, a, "the text", text, delay); err != nil {
		return err
	}
	a.passwords.NoteFocused(ctx, a.page)
	seen, err := a.send(ctx, "the text")
	if err != nil {
		return err
	}
	if seen != nil && !seen.Edited {
		return errcode.Errorf(errcode.NotActionable,
			"the keys were sent, but no field took them; click the field first, or give it as the target")
	}
	a.record(Step{Kind: Type, Outcome: Done, Count: utf8.RuneCountInString(text)})
	return nil
}

// The first notes the field that has the focus, and the second says whether typing has left it as it was.
const (
	noteFocus = `() => { let el = document.activeElement; while (el?.shadowRoot?.activeElement) el = el.shadowRoot.activeElement;
		const read = () => el.value ?? el.textContent, isField = !!el?.matches(':read-write'), before = isField && read();
		globalThis.ignored = text => isField && el.isConnected && read() === before && !before.includes(text);
		return isField || el?.localName === 'iframe' }`
	wasIgnored = `text => globalThis.ignored?.(text) ?? false`
)

// Insert puts text where the caret is: key by key, or else whole, as an input method does.
func (a *Action) Insert(ctx context.Context, text string, byKeys bool, delay time.Duration) error {
	const what = "the text"
	a.start(Type)
	if err := watchFocus(ctx, a); err != nil {
		return err
	}
	var takesText, ignored bool
	if err := a.page.MainDocument().Probe(ctx, page.Isolated, noteFocus, &takesText); err != nil {
		return err
	}
	if !takesText {
		return notActionable("the focus", "is in no text field; click one first")
	}
	var sent []*cdp.Pending
	if !byKeys {
		sent = append(sent, a.keyboard.InsertText(text))
	} else if err := typeKeys(ctx, a, what, text, delay); err != nil {
		return err
	}
	_, err := a.send(ctx, what, sent...)
	a.passwords.NoteFocused(ctx, a.page)
	if err != nil {
		return err
	}
	// A field that sends on Enter empties itself.
	if !strings.Contains(text, "\n") {
		_ = a.page.MainDocument().Probe(ctx, page.Isolated, wasIgnored, &ignored, text) // a page that has gone cannot be asked
	}
	if ignored {
		return notActionable("the field with the focus", "did not take the text")
	}
	a.record(Step{Kind: Type, Outcome: Done, Count: utf8.RuneCountInString(text)})
	return nil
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
	if err := typeKeys(ctx, a, what, lead, 0); err != nil {
		return err
	}
	if _, err := a.send(ctx, what, a.keyboard.InsertText(text)); err != nil {
		return err
	}
	a.record(Step{Kind: Type, Outcome: Done, Target: ready.Title, Count: utf8.RuneCountInString(lead + text)})
	return nil
}

// typeKeys types one key at a time, each after the page has taken the last.
func typeKeys(ctx context.Context, a *Action, what, text string, delay time.Duration) error {
	for _, r := range text {
		if ctx.Err() != nil {
			return afterInput("part of "+what, context.Cause(ctx))
		}
		if err := a.deliver(ctx, what, a.keyboard.TypeRune(r)...); err != nil {
			return err
		}
		if delay > 0 {
			_ = clock.Sleep(ctx, delay) // the next round checks ctx
		}
	}
	return nil
}

// watchFocus watches the frame that has the keyboard focus.
func watchFocus(ctx context.Context, a *Action) error {
	if err := a.awaitNavigation(ctx); err != nil {
		return err
	}
	doc := a.page.MainDocument()
	for {
		var focusedFrame int
		if err := doc.Call(ctx, &focusedFrame, "watch"); err != nil {
			return err
		}
		var inner *page.Document
		if focusedFrame != 0 {
			inner = doc.Element(focusedFrame).ContentDocument(ctx)
		}
		if inner == nil {
			a.watch(doc)
			return nil
		}
		doc = inner
	}
}
