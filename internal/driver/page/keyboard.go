package page

import (
	"context"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/cdp"
)

func (p *Page) keyEvent(kind string, k key, modifiers int) *cdp.Pending {
	if k.shifted && modifiers&^withShift == 0 {
		modifiers |= withShift
	}
	params := cdp.Params{"type": kind, "key": k.name, "code": k.code, "windowsVirtualKeyCode": k.number, "location": k.location, "modifiers": modifiers}
	if kind == "keyDown" {
		if params["commands"] = editingCommands(k, modifiers); k.text == "" || modifiers&^withShift != 0 {
			params["type"] = "rawKeyDown"
		} else {
			params["text"], params["unmodifiedText"] = k.text, k.text
		}
	}
	return p.tab.Session.Send("Input.dispatchKeyEvent", params)
}

func (p *Page) strike(ctx context.Context, chord Chord, hold time.Duration) (sent []*cdp.Pending) {
	modifiers, chord := 0, slices.Clone(chord)
	for i, k := range chord {
		if modifiers&withShift != 0 {
			chord[i] = k.withShiftDown()
		}
		modifiers |= k.modifier
		sent = append(sent, p.keyEvent("keyDown", chord[i], modifiers))
	}
	if hold > 0 {
		_ = Pause(ctx, hold) // the keys are released either way
	}
	for _, k := range slices.Backward(chord) {
		modifiers &^= k.modifier
		sent = append(sent, p.keyEvent("keyUp", k, modifiers))
	}
	return sent
}

// hit presses keys that we name ourselves.
func (p *Page) hit(ctx context.Context, name string) []*cdp.Pending {
	chord, err := ParseChord(name)
	if err != nil {
		panic(err)
	}
	return p.strike(ctx, chord, 0)
}

func (p *Page) insert(text string) *cdp.Pending {
	return p.tab.Session.Send("Input.insertText", cdp.Params{"text": text})
}

// typeKeys types one key at a time, each after the page has taken the last.
func (a *Action) typeKeys(ctx context.Context, what, text string, gap time.Duration) error {
	for _, r := range text {
		if ctx.Err() != nil {
			return afterInput("part of "+what, context.Cause(ctx))
		}
		k := keyTyping(r)
		var sent []*cdp.Pending
		if k.code == "" { // as an input method would
			sent = append(sent, a.page.insert(k.text))
		} else {
			sent = a.page.strike(ctx, Chord{k}, 0)
		}
		if err := a.deliver(ctx, what, sent...); err != nil {
			return err
		}
		if gap > 0 {
			_ = Pause(ctx, gap) // the next round checks ctx
		}
	}
	return nil
}

// Type types text at the caret, which must be in a field. What changed shows what the field then holds.
func (a *Action) Type(ctx context.Context, text string, gap time.Duration) error {
	if err := a.watchFocus(ctx); err != nil {
		return err
	}
	if err := a.typeKeys(ctx, "the text", text, gap); err != nil {
		return err
	}
	a.page.maskFocusedPassword(ctx)
	seen, err := a.send(ctx, "the text")
	switch {
	case err != nil:
		return err
	case seen != nil && !seen.Edited:
		return errcode.Errorf(errcode.NotActionable, "the keys were sent, but no field took them; click the field first, or give it as the target")
	}
	a.say("typed %s", textfmt.Count(utf8.RuneCountInString(text), "character"))
	return nil
}

// watchFocus starts a witness in the frame that has the keyboard.
func (a *Action) watchFocus(ctx context.Context) error {
	if err := a.page.until(ctx, a.framesUntilIfLeaving); err != nil {
		return err
	}
	for d := a.page.mainDocument(); ; {
		holder := element{doc: d}
		if err := d.call(ctx, &holder.id, "watch"); err != nil {
			return err
		}
		var f *frame
		if holder.id != 0 {
			f = a.page.frameShownBy(ctx, holder)
		}
		if f == nil {
			a.watch(d)
			return nil
		}
		d = locked(a.page, func() *document { return f.doc })
	}
}

// Press presses a chord, on a target if there is one and else wherever the focus is.
func (a *Action) Press(ctx context.Context, target Target, name string, hold time.Duration) error {
	chord, err := ParseChord(name)
	if err != nil {
		return err
	}
	if target.IsZero() || target.Selector == "body" {
		err = a.watchFocus(ctx)
	} else {
		_, err = a.ready(ctx, target, need{Focus: "only"})
	}
	if err != nil {
		return err
	}
	seen, err := a.send(ctx, "the key", a.page.strike(ctx, chord, hold)...)
	if err != nil {
		return err
	}
	if chord[len(chord)-1].code != "Enter" {
		a.page.maskFocusedPassword(ctx)
	}
	if seen != nil && !seen.Keyed {
		return errcode.Errorf(errcode.OutcomeUnknown, "%s was sent, but the page was not seen to get it; check with %s", name, command.Mention("snapshot"))
	}
	a.say("pressed %s", name)
	a.sayRefusal(seen)
	return nil
}
