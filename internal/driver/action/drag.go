package action

import (
	"context"
	"fmt"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/input"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
)

const (
	// Libraries start a drag only after the pointer has gone some way, and many only after it has been held still.
	dragThreshold = 12
	minHold       = 600 * time.Millisecond
	maxHold       = time.Second
	dragSteps     = 5
)

// A Place is beside a drag's goal, in its list.
type Place string

// DragOptions say where a drag ends: at an offset, or else on a goal.
type DragOptions struct {
	By   *page.Point
	Goal locator.Target
	// At is a point from the goal's top left, and Place is "before" or "after". Either may be unset.
	At    *page.Point
	Place Place
}

// Drag drags a target, whether the page uses the browser's drag and drop or follows the pointer.
func (a *Action) Drag(ctx context.Context, from locator.Target, options DragOptions) (err error) {
	a.start(Drag)
	// With the button down it would be too late to find that the goal is missing.
	var goal actionable
	if options.By == nil {
		goal, err = a.awaitActionable(ctx, options.Goal, need{At: options.At})
		if err != nil {
			return err
		}
	}
	source, err := a.awaitActionable(ctx, from, need{Press: true})
	if err != nil {
		return err
	}
	if options.By != nil {
		goal = actionable{Element: source.Doc.Root(), Point: page.Point{X: source.X + options.By.X, Y: source.Y + options.By.Y}}
		if err := a.page.MainDocument().RequireInViewport(ctx, goal.Point); err != nil {
			return err
		}
	}
	step := Step{Kind: Drag, Outcome: Done, Target: source.Title, Goal: goal.Title, By: options.By, To: options.At, Place: options.Place}
	if problem, known := misplacement(ctx, source, goal, options.Place); known && problem == "" {
		step.Unchanged, a.selfEvident = true, true
		a.record(step)
		return nil
	}
	what := "the drag of " + source.Title
	defer interceptDrags(a)()
	if err := pickUp(ctx, a, what, source, goal.Point); err != nil {
		return err
	}
	if options.By == nil {
		goal, err = aimAtGoal(ctx, a, source, goal, options)
		if err != nil {
			return afterInput(what, err)
		}
	}
	if err := finishDrag(ctx, a, what, goal); err != nil {
		return err
	}
	if problem, _ := misplacement(ctx, source, goal, options.Place); problem != "" {
		return notActionable(source.Title, "was dropped, but %s", problem)
	}
	a.record(step)
	return nil
}

// pickUp presses on an element, holds still, and starts to move.
func pickUp(ctx context.Context, a *Action, what string, source actionable, goal page.Point) error {
	if err := a.deliver(ctx, what, a.mouse.Move(source.Point, 0), a.mouse.Down("left")); err != nil {
		return err
	}
	var seen report
	if err := source.Doc.Call(ctx, &seen, "report"); err != nil {
		return afterInput(what, err)
	}
	if source.ID != 0 && seen.Press != "hit" {
		return notActionable(source.Title, "did not get the press: it %s", seen.Press)
	}
	if err := source.Doc.Call(ctx, nil, "awaitTimers", minHold.Milliseconds(), maxHold.Milliseconds()); err != nil {
		return afterInput(what, err)
	}
	if err := moveInSteps(ctx, a, towards(source.Point, goal, dragThreshold), 3); err != nil {
		return err
	}
	if err := source.Doc.NextFrame(ctx); err != nil {
		return cutShort(what, err)
	}
	return nil
}

// aimAtGoal finds the goal again, which may have moved to make room, and which what is being dragged may now cover.
func aimAtGoal(ctx context.Context, a *Action, source, goal actionable, options DragOptions) (actionable, error) {
	goal, err := a.prepare(ctx, locator.Match{Element: goal.Element}, need{Force: true, At: options.At})
	if err != nil || options.At != nil {
		return goal, err
	}
	if source.Doc != goal.Doc {
		source.ID = 0
	}
	var inItem *page.Point
	if err := goal.Call(ctx, &inItem, "dropPoint", source.ID, options.Place); err != nil || inItem == nil {
		return goal, err
	}
	goal.Point, err = goal.Doc.ToViewport(ctx, *inItem)
	return goal, err
}

// misplacement says how the source fails to be at its place. That is not known once a redraw has replaced either element.
func misplacement(ctx context.Context, source, goal actionable, place Place) (problem string, known bool) {
	known = place != "" && source.Doc == goal.Doc && goal.Call(ctx, &problem, "misplacement", source.ID, place) == nil
	return problem, known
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
	if err := pickUp(ctx, a, what, actionable{Element: goal.Element, Point: from}, to); err != nil {
		return err
	}
	if err := finishDrag(ctx, a, what, goal); err != nil {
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

// finishDrag drops a native drag on the goal. For any other, it moves there and releases the button.
func finishDrag(ctx context.Context, a *Action, what string, goal actionable) error {
	if data := a.observer.events().dragData; data != nil {
		a.mouse.ForgetButtons() // a native drag ends with the drop, and has no mouseup
		return drop(ctx, a, what, goal, a.mouse.DragEvents(goal.Point, data))
	}
	// Sorting libraries act on the move after the one that reached an item.
	if err := moveInSteps(ctx, a, page.Point{X: goal.X, Y: goal.Y - 1}, dragSteps); err != nil {
		return err
	}
	if err := moveInSteps(ctx, a, goal.Point, 1); err != nil {
		return err
	}
	if err := goal.Doc.NextFrame(ctx); err != nil {
		return cutShort(what, err)
	}
	_, err := a.send(ctx, what, a.mouse.Up("left"))
	return err
}

// cutShort is the failure of a drag that a dialog or a navigation ended before the drop.
func cutShort(what string, cause error) error {
	failure := errcode.From(cause)
	failure.Message = fmt.Sprintf("%s was cut short before the drop: %s", what, failure.Message)
	return failure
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
			return cutShort(what, err)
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
