package page

import (
	"cmp"
	"context"

	"github.com/deckhand/deckhand/internal/driver/cdp"
)

const (
	// Libraries start a drag only after the pointer has gone some way.
	dragThreshold = 12
	dragSteps     = 5
)

// Drag drags one target onto another, whether the page uses the browser's drag and drop or follows the pointer.
func (a *Action) Drag(ctx context.Context, from, to Target) error {
	p := a.page
	// With the button down it would be too late to find that the goal is missing.
	goal, err := a.ready(ctx, to, need{})
	if err != nil {
		return err
	}
	source, err := a.ready(ctx, from, need{Press: true})
	if err != nil {
		return err
	}
	what := "the drag of " + source.Title
	p.update(func() { p.dragged = nil })
	p.tab.Session.Send("Input.setInterceptDrags", cdp.Params{"enabled": true})
	defer p.tab.Session.Send("Input.setInterceptDrags", cdp.Params{"enabled": false})
	defer func() {
		if p.buttonsDown != 0 {
			p.mouse("mouseReleased", p.pointer, "left", 1, 0)
		}
	}()
	var seen report
	if err := a.deliver(ctx, what, p.moveMouse(source.point, 0), p.mouse("mousePressed", source.point, "left", 1, 0)); err != nil {
		return err
	}
	if err := source.doc.call(ctx, &seen, "report"); err != nil {
		return afterInput(what, err)
	}
	if seen.Press != "hit" {
		return notActionable(source.Title, "did not get the press: it "+seen.Press)
	}
	if err := a.glide(ctx, source.towards(goal.point, dragThreshold), 3); err != nil {
		return err
	}
	// The goal may have moved to make room, and what is being dragged may now cover it.
	if goal, err = a.prepare(ctx, match{element: goal.element}, need{Force: true}); err != nil {
		return afterInput(what, err)
	}
	if data := locked(p, func() cdp.Raw { return p.dragged }); data != nil {
		p.buttonsDown = 0
		err = a.drop(ctx, what, goal, data)
	} else if err = cmp.Or(a.glide(ctx, goal.point, dragSteps), a.glide(ctx, point{goal.X, goal.Y + 1}, 1)); err == nil {
		_, err = a.send(ctx, what, p.mouse("mouseReleased", p.pointer, "left", 1, 0))
	}
	if err == nil {
		a.say("dragged %s to %s", source.Title, goal.Title)
	}
	return err
}

func (from point) towards(to point, distance float64) point {
	step := func(gap float64) float64 { return max(min(gap, distance), -distance) }
	if dx, dy := to.X-from.X, to.Y-from.Y; dx*dx+dy*dy > distance*distance {
		return point{from.X + step(dx), from.Y + step(dy)}
	}
	return point{from.X + distance, from.Y}
}

// A dragger sends one of the protocol's kinds of drag event.
type dragger func(kind string) *cdp.Pending

// drop lets go of dragged data, if the element says that it takes it.
func (a *Action) drop(ctx context.Context, what string, goal prepared, data any) error {
	return a.dropBy(ctx, what, goal, func(kind string) *cdp.Pending {
		return a.page.tab.Session.Send("Input.dispatchDragEvent", cdp.Params{"type": kind, "x": goal.X, "y": goal.Y, "data": data})
	})
}

func (a *Action) dropBy(ctx context.Context, what string, goal prepared, drag dragger) error {
	var seen report
	// Sorting libraries decide in a timer or a frame, and answer only the dragover after that.
	for _, kind := range []string{"dragEnter", "dragOver", "dragOver"} {
		if err := cmp.Or(a.deliver(ctx, what, drag(kind)), goal.doc.call(ctx, nil, "nextFrame")); err != nil {
			return err
		}
	}
	if err := goal.doc.call(ctx, &seen, "report"); err != nil {
		return err
	}
	if !seen.TakesDrop && goal.Kind != "line" && goal.Kind != "lines" && goal.Kind != "rich" {
		return cmp.Or(a.deliver(ctx, what, drag("dragCancel")), notActionable(goal.Title, "does not take the drop"))
	}
	after, err := a.send(ctx, what, drag("drop"))
	if err == nil && after != nil && !after.Dropped {
		return notActionable(goal.Title, "did not take the drop")
	}
	return err
}

// DragBetween drags from one point of the viewport to another, whatever is there.
func (a *Action) DragBetween(ctx context.Context, from, to Point) error {
	p, what := a.page, "the drag"
	p.update(func() { p.dragged = nil })
	p.tab.Session.Send("Input.setInterceptDrags", cdp.Params{"enabled": true})
	defer p.tab.Session.Send("Input.setInterceptDrags", cdp.Params{"enabled": false})
	size, err := p.viewport(ctx)
	if err = cmp.Or(err, size.mustHold(point(from)), size.mustHold(point(to))); err != nil {
		return err
	}
	defer func() {
		if p.buttonsDown != 0 {
			p.mouse("mouseReleased", p.pointer, "left", 1, 0)
		}
	}()
	goal := prepared{element: element{doc: p.mainDocument()}, point: point(to)}
	if err := cmp.Or(goal.doc.call(ctx, &goal.Title, "titleAt", to.X, to.Y), goal.doc.call(ctx, nil, "watch")); err != nil {
		return err
	}
	a.watch(goal.doc)
	if err := a.deliver(ctx, what, p.moveMouse(point(from), 0), p.mouse("mousePressed", point(from), "left", 1, 0)); err != nil {
		return err
	}
	if err := cmp.Or(a.glide(ctx, point(from).towards(goal.point, dragThreshold), 3), goal.doc.call(ctx, nil, "nextFrame")); err != nil {
		return err
	}
	if data := locked(p, func() cdp.Raw { return p.dragged }); data != nil {
		p.buttonsDown = 0
		err = a.drop(ctx, what, goal, data)
	} else if err = a.glide(ctx, goal.point, dragSteps); err == nil {
		_, err = a.send(ctx, what, p.mouse("mouseReleased", p.pointer, "left", 1, 0))
	}
	if err == nil {
		a.say("dragged from %g,%g to %g,%g, on %s", from.X, from.Y, to.X, to.Y, cmp.Or(goal.Title, "nothing"))
	}
	return err
}
