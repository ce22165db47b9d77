package action

import (
	"context"

	"github.com/deckhand/deckhand/internal/driver/input"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
)

const (
	// Libraries start a drag only after the pointer has gone some way.
	dragThreshold = 12
	dragSteps     = 5
)

// Drag drags one target onto another, whether the page uses the browser's drag and drop or follows the pointer.
func (a *Action) Drag(ctx context.Context, from, to locator.Target) error {
	a.start(Drag)
	// With the button down it would be too late to find that the goal is missing.
	goal, err := a.awaitActionable(ctx, to, need{})
	if err != nil {
		return err
	}
	source, err := a.awaitActionable(ctx, from, need{Press: true})
	if err != nil {
		return err
	}
	what := "the drag of " + source.Title
	defer interceptDrags(a)()
	if err := a.deliver(ctx, what, a.mouse.Move(source.Point, 0), a.mouse.Down("left")); err != nil {
		return err
	}
	var seen report
	if err := source.Doc.Call(ctx, &seen, "report"); err != nil {
		return afterInput(what, err)
	}
	if seen.Press != "hit" {
		return notActionable(source.Title, "did not get the press: it %s", seen.Press)
	}
	if err := moveInSteps(ctx, a, towards(source.Point, goal.Point, dragThreshold), 3); err != nil {
		return err
	}
	// The goal may have moved to make room, and what is being dragged may now cover it.
	goal, err = a.prepare(ctx, locator.Match{Element: goal.Element}, need{Force: true})
	if err != nil {
		return afterInput(what, err)
	}
	// Sorting libraries need one more move over the goal.
	if err := finishDrag(ctx, a, what, goal, page.Point{X: goal.X, Y: goal.Y + 1}); err != nil {
		return err
	}
	a.record(Step{Kind: Drag, Outcome: Done, Target: source.Title, Goal: goal.Title})
	return nil
}

// DragBetween drags from one point of the viewport to another, whatever is there.
func (a *Action) DragBetween(ctx context.Context, from, to page.Point) (err error) {
	const what = "the drag"
	a.start(Drag)
	goal := actionable{Element: a.page.MainDocument().Root(), Point: to}
	if err := goal.Doc.RequireInViewport(ctx, from); err != nil {
		return err
	}
	goal.Title, err = watchPoint(ctx, a, to)
	if err != nil {
		return err
	}
	defer interceptDrags(a)()
	if err := a.deliver(ctx, what, a.mouse.Move(from, 0), a.mouse.Down("left")); err != nil {
		return err
	}
	if err := moveInSteps(ctx, a, towards(from, to, dragThreshold), 3); err != nil {
		return err
	}
	if err := goal.Doc.NextFrame(ctx); err != nil {
		return err
	}
	if err := finishDrag(ctx, a, what, goal, to); err != nil {
		return err
	}
	a.record(Step{Kind: Drag, Outcome: Done, At: &from, To: &to, Goal: goal.Title})
	return nil
}

// interceptDrags has the browser hand a native drag to us. The function returned also releases a button that is still down.
func interceptDrags(a *Action) (end func()) {
	a.observer.update(func() { a.observer.seen.dragData = nil })
	a.mouse.InterceptDrags(true)
	return func() {
		if a.mouse.IsDown() {
			a.mouse.Up("left")
		}
		a.mouse.InterceptDrags(false)
	}
}

// finishDrag drops a native drag on the goal. For any other, it moves there and releases the button at the last point.
func finishDrag(ctx context.Context, a *Action, what string, goal actionable, last page.Point) error {
	if data := a.observer.events().dragData; data != nil {
		a.mouse.ForgetButtons() // a native drag ends with the drop, and has no mouseup
		return drop(ctx, a, what, goal, a.mouse.DragEvents(goal.Point, data))
	}
	if err := moveInSteps(ctx, a, goal.Point, dragSteps); err != nil {
		return err
	}
	if last != goal.Point {
		if err := moveInSteps(ctx, a, last, 1); err != nil {
			return err
		}
	}
	_, err := a.send(ctx, what, a.mouse.Up("left"))
	return err
}

func towards(from, to page.Point, distance float64) page.Point {
	step := func(gap float64) float64 { return max(min(gap, distance), -distance) }
	if dx, dy := to.X-from.X, to.Y-from.Y; dx*dx+dy*dy > distance*distance {
		return page.Point{X: from.X + step(dx), Y: from.Y + step(dy)}
	}
	return page.Point{X: from.X + distance, Y: from.Y}
}

// drop lets go of dragged data, if the element says that it takes it.
func drop(ctx context.Context, a *Action, what string, goal actionable, dispatch input.DragDispatcher) error {
	// Sorting libraries decide in a timer or an animation frame, and answer only the dragover after that.
	for _, kind := range []string{"dragEnter", "dragOver", "dragOver"} {
		if err := awaitInput(ctx, a.page, what, dispatch(kind)); err != nil {
			return err
		}
		if err := goal.Doc.NextFrame(ctx); err != nil {
			return err
		}
	}
	var seen report
	if err := goal.Doc.Call(ctx, &seen, "report"); err != nil {
		return err
	}
	if !seen.TakesDrop && goal.Kind != singleLine && goal.Kind != multiLine && goal.Kind != richText {
		if err := awaitInput(ctx, a.page, what, dispatch("dragCancel")); err != nil {
			return err
		}
		return notActionable(goal.Title, "does not take the drop")
	}
	after, err := a.send(ctx, what, dispatch("drop"))
	if err == nil && after != nil && !after.Dropped {
		return notActionable(goal.Title, "did not take the drop")
	}
	return err
}
