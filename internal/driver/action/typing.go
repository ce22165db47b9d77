package action

import (
	"context"
	"errors"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// typing is what the injected script's guard has seen of the keys so far.
type typing struct {
	// Keys counts those that reached the field. It is nil where there is no guard.
	Keys *int
	// LostTo names what took the focus and kept it.
	LostTo string
	// HasParts is set for a field of several boxes, and Moves counts the elements that have had keys.
	HasParts bool
	Moves    int
	// LastValue is what the field held before the page's script saw the last input.
	LastValue string
}

// typeKeys types one key at a time, each after the page has taken the last.
func typeKeys(ctx context.Context, a *Action, what, text string, delay time.Duration) (typed typing, err error) {
	runes := []rune(text)
	for i, r := range runes {
		if ctx.Err() != nil {
			return typed, afterInput("part of "+what, context.Cause(ctx))
		}
		if i > 0 && (a.page.Dialog() != nil || a.acted.IsGone() || a.page.IsLoading()) {
			return typed, errcode.Suggest(errcode.CheckPage, errcode.Errorf(errcode.OutcomeUnknown,
				"a dialog or another page came after %d of %d characters, and the rest was not typed", i, len(runes)))
		}
		a.observer.requests.NoteInput() // a search for each key is no poll
		if err := a.deliver(ctx, what, a.keyboard.TypeRune(r)...); err != nil {
			return typed, err
		}
		if i == 0 || i == len(runes)-1 || typed.HasParts || r == '\n' {
			typed, err = afterKey(ctx, a, what, i+1, len(runes))
			if err != nil {
				return typed, err
			}
		}
		if delay > 0 {
			_ = clock.Sleep(ctx, delay) // the next round checks ctx
		}
	}
	return typed, nil
}

// afterKey gives the page time to move the focus on, and fails if keys have been kept from going elsewhere.
func afterKey(ctx context.Context, a *Action, what string, sent, total int) (typed typing, err error) {
	if a.page.IsLoading() {
		return typed, nil
	}
	err = a.acted.Call(ctx, &typed, "afterKey", sent == total)
	switch {
	case page.IsInterruption(err) || errors.Is(err, page.ErrGone):
		return typed, nil
	case err != nil:
		return typed, afterInput(what, err)
	case typed.Keys == nil || typed.LostTo == "":
		return typed, nil
	case *typed.Keys == 0:
		a.inputSent = false
		return typed, errcode.Errorf(errcode.NotActionable, "%s took the focus and kept it, so nothing was typed", typed.LostTo)
	}
	return typed, errcode.Errorf(errcode.NotActionable,
		"%s took the focus and kept it after %d of %d characters, and the rest was not typed", typed.LostTo, *typed.Keys, total)
}
