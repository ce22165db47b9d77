package action

import (
	"context"

	"github.com/deckhand/deckhand/internal/driver/locator"
)

// Scroll moves the pane that holds a target, or the page's main one, by pixels plus screens. It returns how far that was.
func (a *Action) Scroll(ctx context.Context, target locator.Target, sideways bool, pixels, screens int) (moved int, err error) {
	a.start(Scroll)
	scope, err := a.finder.Scope(ctx, target, a.options.Timeout)
	if err != nil {
		return 0, err
	}
	if err := scope.Call(ctx, &moved, "scroll", sideways, pixels, screens); err != nil {
		return 0, a.finder.StaleIfGone(ctx, target, err)
	}
	a.watch(scope.Doc)
	if _, err := a.send(ctx, "the scroll"); err != nil {
		return moved, err
	}
	scrolling := Scrolling{Sideways: sideways, Forward: pixels+screens > 0, Pixels: max(moved, -moved), Room: -1}
	var room [2]int // backward and forward
	if scope.Doc.Call(ctx, &room, "scrollRoom", sideways) == nil {
		scrolling.Room = room[0]
		if scrolling.Forward {
			scrolling.Room = room[1]
		}
		scrolling.Room = max(scrolling.Room, 0) // an elastic scroll can overshoot
	}
	a.record(Step{Kind: Scroll, Outcome: Done, Scroll: scrolling})
	a.selfEvident, a.scrolled = true, moved != 0
	return scrolling.Pixels, nil
}
