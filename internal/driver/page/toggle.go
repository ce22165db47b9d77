package page

import (
	"cmp"
	"context"
	"math"
	"strconv"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
)

// Check turns a checkbox, radio button or switch on or off.
func (a *Action) Check(ctx context.Context, target Target, on bool) error {
	return a.onField(ctx, target, "check", func(f field) error {
		if f.Kind != "toggle" {
			return notActionable(f.Title, "is no checkbox, radio button or switch; use "+command.Mention("click"))
		}
		return a.toggle(ctx, f, on)
	})
}

func (a *Action) toggle(ctx context.Context, f field, on bool) error {
	wanted, state := strconv.FormatBool(on), "unchecked"
	if on {
		state = "checked"
	}
	if f.Value == wanted {
		a.say("%s was already %s", f.Title, state)
		a.answers = true
		return nil
	}
	// From mixed, the first click may lead either way.
	for now, clicks := (reading{Value: f.Value}), 0; now.Value != wanted; clicks++ {
		if clicks > 1 || clicks == 1 && f.Value != "mixed" {
			return notActionable(f.Title, "was clicked, but is not "+state)
		}
		if _, _, err := a.click(ctx, f.match, ClickOptions{}); err != nil {
			return err
		}
		if f.call(ctx, &now, "read") != nil {
			a.say("clicked %s, but could not read it back", f.Title)
			return nil
		}
	}
	a.say("%s %s", state, f.Title)
	return nil
}

// slide moves a slider that the page draws itself, with the arrow keys.
func (a *Action) slide(ctx context.Context, f field, value string) error {
	const mostSteps = 500
	wanted, err := strconv.ParseFloat(value, 64)
	if err != nil {
		return errcode.Invalid("%s takes a number", f.Title)
	}
	ready, err := a.prepare(ctx, f.match, need{Focus: "only", Edit: true})
	if err != nil {
		return err
	}
	got := reading{Value: ready.Value}
	at, _ := strconv.ParseFloat(got.Value, 64)
	name, what := map[bool]string{true: "ArrowRight", false: "ArrowLeft"}[wanted > at], "the keys for "+f.Title
	for steps, gap := 0, math.Inf(1); steps < mostSteps && at != wanted && math.Abs(wanted-at) < gap; steps++ {
		gap = math.Abs(wanted - at)
		if err := cmp.Or(a.deliver(ctx, what, a.page.hit(ctx, name)...), f.call(ctx, &got, "read")); err != nil {
			return afterInput(what, err)
		}
		at, _ = strconv.ParseFloat(got.Value, 64)
	}
	if got, err = a.readSettled(ctx, f, what, got); err != nil {
		return err
	}
	return a.sayWritten(f, judge(value, got.Value, "", f.Kind), value, got)
}
