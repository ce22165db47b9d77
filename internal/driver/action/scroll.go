package action

import (
	"context"

	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// Scroll moves the pane that holds a target, or the page's main one, by pixels plus screens. It returns how far that was.
func (a *Action) Scroll(ctx context.Context, target locator.Target, sideways bool, pixels, screens int) (moved int, err error) {
	a.start(Scroll)
	scope, err := a.finder.Scope(ctx, target, a.options.Timeout)
	if err != nil {
		return 0, err
	}
	doc, err := beginScroll(ctx, a, scope, sideways, pixels, screens)
	if err != nil {
		return 0, a.finder.StaleIfGone(ctx, target, err)
	}
	var end struct {
		// Moved is nil where only the picture can tell, and Room where the pane's length is not known.
		Moved *int
		Room  []int
		Pane  string
	}
	_ = doc.Call(ctx, &end, "endScroll") // a document that has gone leaves it unknown
	scrolling := Scrolling{Sideways: sideways, Forward: pixels+screens > 0, Room: -1, Unmeasured: end.Moved == nil}
	if end.Moved != nil {
		scrolling.Pixels = max(*end.Moved, -*end.Moved)
		scrolling.Forward = *end.Moved > 0 || *end.Moved == 0 && scrolling.Forward
	}
	if len(end.Room) == 2 {
		scrolling.Room = max(end.Room[0], 0) // an elastic scroll can overshoot
		if scrolling.Forward {
			scrolling.Room = max(end.Room[1], 0)
		}
	}
	a.record(Step{Kind: Scroll, Outcome: Done, Target: end.Pane, Scroll: scrolling})
	a.selfEvident, a.scrolled = !scrolling.Unmeasured, scrolling.Pixels != 0
	return scrolling.Pixels, nil
}

// beginScroll scrolls a native pane directly, and any other by the wheel. It returns the document that holds the pane.
func beginScroll(ctx context.Context, a *Action, scope page.Element, sideways bool, pixels, screens int) (*page.Document, error) {
	var plan struct {
		WheelAt *page.Point
		Amount  float64
		Frame   int
		Canvas  bool
	}
	if err := scope.Call(ctx, &plan, "beginScroll", sideways, pixels, screens); err != nil {
		return nil, err
	}
	if plan.Frame != 0 {
		if inner := scope.Doc.Element(plan.Frame).ContentDocument(ctx); inner != nil {
			return beginScroll(ctx, a, inner.Root(), sideways, pixels, screens)
		}
	}
	a.watch(ctx, scope.Doc)
	if plan.WheelAt == nil {
		_, err := a.send(ctx, "the scroll")
		return scope.Doc, err
	}
	at, err := scope.Doc.ToViewport(ctx, *plan.WheelAt)
	if err != nil {
		return nil, err
	}
	by := page.Point{Y: plan.Amount}
	if sideways {
		by = page.Point{X: plan.Amount}
	}
	a.noteCanvas(ctx, plan.Canvas)
	return scope.Doc, turnWheel(ctx, a, at, by)
}

func turnWheel(ctx context.Context, a *Action, at, by page.Point) error {
	const what = "the wheel"
	if err := a.deliver(ctx, what, a.mouse.Move(at, 0), a.mouse.Wheel(by)); err != nil {
		return err
	}
	// The compositor answers for a wheel before the page has had it, and scrolls over the next frames.
	_, err := a.send(ctx, what, a.acted.CallAsync("scrollEnded"))
	return err
}
