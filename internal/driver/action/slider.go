package action

import (
	"context"
	"math"
	"strconv"

	"github.com/deckhand/deckhand/internal/base/errcode"
)

const maxSliderSteps = 500

// slide moves a slider that the page draws itself, with the arrow keys.
func slide(ctx context.Context, a *Action, f field, value string) error {
	wanted, err := strconv.ParseFloat(value, 64)
	if err != nil {
		return errcode.Invalid("%s takes a number", f.Title)
	}
	ready, err := a.prepare(ctx, f.Match, need{Focus: "only", Edit: true})
	if err != nil {
		return err
	}
	got, key, what := reading{Value: ready.Value}, "ArrowLeft", "the keys for "+f.Title
	at, _ := strconv.ParseFloat(got.Value, 64)
	if wanted > at {
		key = "ArrowRight"
	}
	for steps, gap := 0, math.Inf(1); steps < maxSliderSteps && at != wanted && math.Abs(wanted-at) < gap; steps++ {
		gap = math.Abs(wanted - at)
		if err := a.deliver(ctx, what, a.keyboard.Press(key)...); err != nil {
			return err
		}
		got, err = f.read(ctx)
		if err != nil {
			return afterInput(what, err)
		}
		at, _ = strconv.ParseFloat(got.Value, 64)
	}
	got, err = readSettled(ctx, a, f, what, got)
	if err != nil {
		return err
	}
	return recordFill(a, f, value, "", got)
}
