package action

import (
	"context"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/locator"
)

// Check turns a checkbox, radio button or switch on or off.
func (a *Action) Check(ctx context.Context, target locator.Target, on bool) error {
	a.start(Check)
	return onField(ctx, a, target, locator.ToCheck, func(f field) error {
		if f.Kind != toggleField {
			return errcode.Suggest(errcode.UseClick, notActionable(f.Title, "is no checkbox, radio button or switch"))
		}
		return toggle(ctx, a, f, on)
	})
}

func fillToggle(ctx context.Context, a *Action, f field, value string) error {
	switch strings.ToLower(value) {
	case "true", "on", "yes", "1", "checked":
		return toggle(ctx, a, f, true)
	case "false", "off", "no", "0", "unchecked", "":
		return toggle(ctx, a, f, false)
	}
	return errcode.Invalid("%s takes true or false", f.Title)
}

func toggle(ctx context.Context, a *Action, f field, on bool) error {
	step, wanted := Step{Kind: Check, Outcome: Done, Target: f.Title, Checked: on}, strconv.FormatBool(on)
	if f.Value == wanted {
		step.Unchanged, a.selfEvident = true, true
		a.record(step)
		return nil
	}
	clicks := 1
	if f.Value == "mixed" {
		clicks = 2 // the first may lead either way
	}
	for range clicks {
		if _, _, err := click(ctx, a, f.Match, ClickOptions{}); err != nil {
			return err
		}
		now, err := f.read(ctx)
		if err != nil || !now.Connected && now.Value != wanted {
			step.Outcome = MaybeDone // a redraw has taken it away, with a state that means nothing
		}
		if step.Outcome == MaybeDone || now.Value == wanted {
			a.record(step)
			return nil
		}
	}
	if on {
		return notActionable(f.Title, "was clicked, but is not checked")
	}
	return notActionable(f.Title, "was clicked, but is not unchecked")
}
