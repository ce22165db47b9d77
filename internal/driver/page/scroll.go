package page

import (
	"context"
)

// Scroll moves the pane that holds a target, or the page's main one, by pixels plus screens.
func (a *Action) Scroll(ctx context.Context, target Target, sideways bool, pixels, screens int) (moved int, err error) {
	scope, err := a.page.scopeOf(ctx, target, a.options.Patience)
	if err != nil {
		return 0, err
	}
	if err := scope.call(ctx, &moved, "scroll", sideways, pixels, screens); err != nil {
		return 0, a.page.staleIfGone(ctx, target, err)
	}
	a.watch(scope.doc)
	if _, err := a.settle(ctx); err != nil {
		return moved, err
	}
	words, side := []string{"up", "down", "top", "bottom"}, 0
	if sideways {
		words = []string{"left", "right", "left end", "right end"}
	}
	if pixels+screens > 0 {
		side = 1
	}
	moved = max(moved, -moved)
	var room [2]int
	switch {
	case scope.doc.call(ctx, &room, "scrollRoom", sideways) != nil:
		a.say("scrolled %s %d px", words[side], moved)
	case moved == 0:
		a.say("did not scroll: already at the %s", words[2+side])
	case room[side] <= 1:
		a.say("scrolled %s %d px, to the %s", words[side], moved, words[2+side])
	default:
		a.say("scrolled %s %d px, with %d px to go", words[side], moved, room[side])
	}
	a.answers, a.reveals = true, moved > 0
	return moved, nil
}
