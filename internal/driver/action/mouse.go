package action

import (
	"cmp"
	"context"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/input"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// ClickOptions say how to click.
type ClickOptions struct {
	Button    string // left if empty
	Count     int
	Hold      time.Duration
	Modifiers []string
	// Force clicks where the element is, whatever covers it.
	Force bool
	// At is a point from the element's top left, in place of its middle.
	At *page.Point
}

// Click clicks a target.
func (a *Action) Click(ctx context.Context, target locator.Target, options ClickOptions) error {
	a.start(Click)
	ready, seen, err := clickTarget(ctx, a, target, options)
	if err != nil {
		return err
	}
	a.record(Step{Kind: Click, Outcome: Done, Target: ready.Title, Button: options.Button, Count: options.Count, At: options.At})
	recordValidation(a, seen)
	return nil
}

// clickTarget waits for a target and clicks it. It records no step, since other steps are made of clicks too.
func clickTarget(ctx context.Context, a *Action, target locator.Target, options ClickOptions) (ready actionable, seen *report, err error) {
	err = a.find(ctx, target, locator.Any, func(found locator.Match) error {
		ready, seen, err = click(ctx, a, found, options)
		return err
	})
	return ready, seen, err
}

func click(ctx context.Context, a *Action, found locator.Match, options ClickOptions) (ready actionable, seen *report, err error) {
	modifiers, err := input.ParseModifiers(options.Modifiers)
	if err != nil {
		return ready, nil, err
	}
	ready, err = a.prepare(ctx, found, need{Press: true, Force: options.Force, At: options.At})
	if err != nil {
		return ready, nil, err
	}
	// Between processes, the browser routes input by the last frame drawn, which may be out of date.
	if len(a.page.Sessions()) > 1 && !options.Force {
		if err := moveOnto(ctx, a, ready, modifiers); err != nil {
			return ready, nil, err
		}
	}
	sentBefore := a.inputSent
	a.hovered = false
	events, err := sendClick(ctx, a, ready, options, modifiers)
	if err != nil {
		return ready, nil, err
	}
	seen, err = a.send(ctx, "the click on "+ready.Title, events...)
	refreshPending(ctx, a, true)
	switch {
	case err == nil && seen != nil && seen.LostClick:
		return ready, seen, notActionable(ready.Title, "was disabled as the press left a field, and got no click; click again")
	case err != nil || seen == nil || seen.Press == "hit" || options.Force:
		return ready, seen, err
	case seen.blockedPress():
		a.inputSent = sentBefore // the page's own listeners never got it
		return ready, seen, locator.Retryable(notActionable(ready.Title, "%s", seen.Press))
	}
	err = errcode.Errorf(errcode.OutcomeUnknown, "a click was sent to %s, but was not seen to arrive", ready.Title)
	return ready, seen, errcode.Suggest(errcode.CheckBeforeRetry, err)
}

// sendClick sends a click, unless a field that was filled before it has corrected its value.
func sendClick(ctx context.Context, a *Action, ready actionable, options ClickOptions, modifiers input.Modifiers) ([]*cdp.Pending, error) {
	if !ready.IsOption && cmp.Or(options.Button, "left") == "left" {
		focused, err := checkPending(ctx, a)
		if err != nil {
			return nil, err
		}
		if focused != nil && options.Count <= 1 && options.Hold == 0 && !options.Force {
			return pressPastField(ctx, a, ready, *focused, modifiers)
		}
	} else if ready.IsOption {
		a.pending = nil // a suggestion or a calendar's day is meant to change its field
	}
	return a.mouse.Click(ctx, ready.Point, options.Button, options.Count, options.Hold, modifiers), nil
}

// moveOnto moves the pointer onto an element, and checks that the element got the event.
func moveOnto(ctx context.Context, a *Action, ready actionable, modifiers input.Modifiers) error {
	if err := awaitInput(ctx, a.page, "the mouse move", a.mouse.Move(ready.Point, modifiers)); err != nil {
		return err
	}
	var seen report
	if err := ready.Doc.Call(ctx, &seen, "report"); err != nil || seen.Hovered {
		return err
	}
	return locator.Retryable(notActionable(ready.Title, "does not get the pointer, though nothing in its own frame covers it"))
}

// Hover rests the pointer on a target, or on a point from its top left.
func (a *Action) Hover(ctx context.Context, target locator.Target, at *page.Point, modifierNames []string) error {
	a.start(Hover)
	modifiers, err := input.ParseModifiers(modifierNames)
	if err != nil {
		return err
	}
	return a.find(ctx, target, locator.Any, func(found locator.Match) error {
		ready, err := a.prepare(ctx, found, need{Hover: true, At: at})
		if err != nil {
			return err
		}
		if err := moveOnto(ctx, a, ready, modifiers); err != nil {
			return err
		}
		a.hovered = true
		a.record(Step{Kind: Hover, Outcome: Done, Target: ready.Title})
		_, err = a.settle(ctx)
		return err
	})
}

// A Motion is raw mouse input.
type Motion string

// The motions.
const (
	MouseMove        Motion = "move"
	MouseDown        Motion = "down"
	MouseUp          Motion = "up"
	MouseClick       Motion = "click"
	MouseDoubleClick Motion = "dblclick"
	MouseWheel       Motion = "wheel"
)

// MouseOptions describe raw mouse input at a point of the viewport.
type MouseOptions struct {
	Motion Motion
	At     page.Point
	Button string
	// By is how far the wheel turns.
	By page.Point
	// Steps is how many moves the way is made of.
	Steps int
	// Count and Modifiers are for a click.
	Count     int
	Modifiers []string
}

// Mouse sends input to a point, whatever is there, and records what that was.
func (a *Action) Mouse(ctx context.Context, options MouseOptions) error {
	a.start(Mouse)
	modifiers, err := input.ParseModifiers(options.Modifiers)
	if err != nil {
		return err
	}
	title, err := watchPoint(ctx, a, options.At)
	if err != nil {
		return err
	}
	var sent []*cdp.Pending
	switch options.Motion {
	case MouseWheel:
		if err := turnWheel(ctx, a, options.At, options.By); err != nil {
			return err
		}
		a.scrolled = true
		a.record(Step{Kind: Mouse, Outcome: Done, Motion: MouseWheel, At: &options.At, By: &options.By, Target: title})
		return nil
	case MouseMove:
		if err := moveInSteps(ctx, a, options.At, options.Steps); err != nil {
			return err
		}
	case MouseDown:
		sent = []*cdp.Pending{a.mouse.Move(options.At, 0), a.mouse.Down(options.Button)}
	case MouseUp:
		sent = []*cdp.Pending{a.mouse.Move(options.At, 0), a.mouse.Up(options.Button)}
	case MouseDoubleClick:
		sent = a.mouse.Click(ctx, options.At, options.Button, cmp.Or(options.Count, 2), 0, modifiers)
	default:
		at := actionable{Element: a.acted.Root(), Point: options.At, Title: title}
		sent, err = sendClick(ctx, a, at, ClickOptions{Button: options.Button, Count: options.Count}, modifiers)
		if err != nil {
			return err
		}
	}
	seen, err := a.send(ctx, "the mouse input", sent...)
	refreshPending(ctx, a, options.Motion != MouseMove)
	if err != nil {
		return err
	}
	a.record(Step{Kind: Mouse, Outcome: Done, Motion: options.Motion, At: &options.At, Target: title})
	recordValidation(a, seen)
	return nil
}

// watchPoint prepares for input that has no target, and returns the title of the element at the point.
func watchPoint(ctx context.Context, a *Action, at page.Point) (title string, err error) {
	doc := a.page.MainDocument()
	if err := doc.RequireInViewport(ctx, at); err != nil {
		return "", err
	}
	if err := doc.Call(ctx, &title, "titleAt", at.X, at.Y); err != nil {
		return "", err
	}
	var watched focus
	if err := doc.Call(ctx, &watched, "watch"); err != nil {
		return "", err
	}
	a.watch(ctx, doc)
	a.noteCanvas(ctx, watched.Canvas)
	return title, nil
}

// moveInSteps waits for each move, since the browser would otherwise coalesce them.
func moveInSteps(ctx context.Context, a *Action, to page.Point, steps int) error {
	from := a.mouse.Position()
	steps = max(steps, 1)
	for n := 1; n <= steps && ctx.Err() == nil && a.page.Dialog() == nil; n++ {
		if err := a.deliver(ctx, "the mouse move", a.mouse.Move(between(from, to, float64(n)/float64(steps)), 0)); err != nil {
			return err
		}
	}
	return nil
}
