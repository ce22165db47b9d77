package page

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/cdp"
)

// A point is in CSS pixels from the corner of a viewport.
type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// ClickOptions say how to click.
type ClickOptions struct {
	Button    string // left if empty
	Count     int
	Hold      time.Duration
	Modifiers []string
	// Force clicks where the element is, whatever covers it.
	Force bool
}

func buttonBit(button string) int {
	return map[string]int{"left": 1, "right": 2, "middle": 4}[button]
}

func (p *Page) mouse(kind string, at point, button string, count, modifiers int) *cdp.Pending {
	switch p.pointer = at; {
	case kind == "mousePressed":
		p.buttonsDown |= buttonBit(button)
	case kind == "mouseReleased":
		p.buttonsDown &^= buttonBit(button)
	case p.buttonsDown&1 != 0:
		button = "left"
	}
	params := cdp.Params{"type": kind, "x": at.X, "y": at.Y, "button": button, "buttons": p.buttonsDown, "clickCount": count, "modifiers": modifiers}
	if p.buttonsDown != 0 {
		params["force"] = 0.5 // the pressure of a mouse, which drawing libraries check
	}
	return p.tab.Session.Send("Input.dispatchMouseEvent", params)
}

func (p *Page) moveMouse(to point, modifiers int) *cdp.Pending {
	return p.mouse("mouseMoved", to, "none", 0, modifiers)
}

// Pause waits for a time that the caller asked for.
func Pause(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(duration):
		return nil
	}
}

// clicks writes every event at once: the press flushes the move, which alone would wait for a frame.
func (p *Page) clicks(ctx context.Context, at point, options ClickOptions, modifiers int) []*cdp.Pending {
	button, sent := cmp.Or(options.Button, "left"), []*cdp.Pending{p.moveMouse(at, modifiers)}
	for n := 1; n <= max(options.Count, 1); n++ {
		sent = append(sent, p.mouse("mousePressed", at, button, n, modifiers))
		if options.Hold > 0 {
			_ = Pause(ctx, options.Hold) // the button is released either way
		}
		sent = append(sent, p.mouse("mouseReleased", at, button, n, modifiers))
	}
	return sent
}

// approach moves the pointer onto an element, and checks that the element noticed.
func (a *Action) approach(ctx context.Context, ready prepared, modifiers int) error {
	if err := a.deliver(ctx, "the mouse move", a.page.moveMouse(ready.point, modifiers)); err != nil {
		return err
	}
	var seen report
	if err := ready.doc.call(ctx, &seen, "report"); err != nil || seen.Hovered {
		return err
	}
	return obstacle{error: notActionable(ready.Title, "does not get the pointer, though nothing in its own frame covers it")}
}

// click is the whole of a click but its words.
func (a *Action) click(ctx context.Context, found match, options ClickOptions) (ready prepared, seen *report, err error) {
	modifiers, err := modifierBits(options.Modifiers)
	if err != nil {
		return ready, nil, err
	}
	if ready, err = a.prepare(ctx, found, need{Press: true, Force: options.Force}); err != nil {
		return ready, nil, err
	}
	// Between processes, the browser routes input by the last frame drawn, which may be out of date.
	if a.page.spansProcesses() && !options.Force {
		if err := a.approach(ctx, ready, modifiers); err != nil {
			return ready, nil, err
		}
	}
	seen, err = a.send(ctx, "the click on "+ready.Title, a.page.clicks(ctx, ready.point, options, modifiers)...)
	switch {
	case err != nil || seen == nil || seen.Press == "hit" || options.Force:
		return ready, seen, err
	case seen.Press == "":
		return ready, seen, errcode.Errorf(errcode.OutcomeUnknown, "a click was sent to %s, but was not seen to arrive; check with %s before trying again", ready.Title, command.Mention("snapshot"))
	default:
		return ready, seen, obstacle{error: notActionable(ready.Title, seen.Press)}
	}
}

func (p *Page) spansProcesses() bool { return locked(p, func() bool { return len(p.sessions) > 1 }) }

// clickQuietly is for the clicks that another step is made of.
func (a *Action) clickQuietly(ctx context.Context, target Target, options ClickOptions) (ready prepared, seen *report, err error) {
	err = a.find(ctx, target, "", func(found match) error {
		ready, seen, err = a.click(ctx, found, options)
		return err
	})
	return ready, seen, err
}

// Click clicks a target.
func (a *Action) Click(ctx context.Context, target Target, options ClickOptions) error {
	ready, seen, err := a.clickQuietly(ctx, target, options)
	if err != nil {
		return err
	}
	a.say("%s %s", clickVerb(options), ready.Title)
	a.sayRefusal(seen)
	return nil
}

func clickVerb(options ClickOptions) string {
	switch {
	case options.Count == 2:
		return "double-clicked"
	case options.Count == 3:
		return "triple-clicked"
	case cmp.Or(options.Button, "left") != "left":
		return options.Button + "-clicked"
	}
	return "clicked"
}

// Hover rests the pointer on a target.
func (a *Action) Hover(ctx context.Context, target Target, modifierNames []string) error {
	modifiers, err := modifierBits(modifierNames)
	if err != nil {
		return err
	}
	return a.find(ctx, target, "", func(found match) error {
		ready, err := a.prepare(ctx, found, need{})
		if err == nil {
			err = a.approach(ctx, ready, modifiers)
		}
		if err != nil {
			return err
		}
		a.say("hovering over %s", ready.Title)
		_, err = a.settle(ctx)
		return err
	})
}

// MouseOptions describe raw mouse input at a point of the viewport.
type MouseOptions struct {
	Action string // move, down, up, click or dblclick
	X, Y   float64
	Button string
	Steps  int
	// Count and Modifiers are for a click.
	Count     int
	Modifiers []string
}

// Mouse sends input to a point, whatever is there, and says what that was.
func (a *Action) Mouse(ctx context.Context, options MouseOptions) error {
	p, at, button, d := a.page, point{options.X, options.Y}, cmp.Or(options.Button, "left"), a.page.mainDocument()
	size, err := p.viewport(ctx)
	if err = cmp.Or(err, size.mustHold(at)); err != nil {
		return err
	}
	modifiers, err := modifierBits(options.Modifiers)
	if err != nil {
		return err
	}
	var title string
	if err := cmp.Or(d.call(ctx, &title, "titleAt", at.X, at.Y), d.call(ctx, nil, "watch")); err != nil {
		return err
	}
	a.watch(d)
	var sent []*cdp.Pending
	verb := map[string]string{"move": "moved to", "down": "pressed at", "up": "released at", "click": "clicked at", "dblclick": "double-clicked at"}[options.Action]
	switch options.Action {
	case "move":
		if err := a.glide(ctx, at, options.Steps); err != nil {
			return err
		}
	case "down":
		sent = []*cdp.Pending{p.moveMouse(at, 0), p.mouse("mousePressed", at, button, 1, 0)}
	case "up":
		sent = []*cdp.Pending{p.moveMouse(at, 0), p.mouse("mouseReleased", at, button, 1, 0)}
	default:
		sent = p.clicks(ctx, at, ClickOptions{Button: button, Count: cmp.Or(options.Count, 1+strings.Count(options.Action, "dbl"))}, modifiers)
	}
	seen, err := a.send(ctx, "the mouse input", sent...)
	if err == nil {
		a.say("%s %g,%g, on %s", verb, at.X, at.Y, cmp.Or(title, "nothing"))
		a.sayRefusal(seen)
	}
	return err
}

func (viewport area) mustHold(at point) error {
	if at.X < 0 || at.Y < 0 || at.X >= viewport.Width || at.Y >= viewport.Height {
		return errcode.Invalid("%g,%g is outside the viewport, which is %gx%g; scroll first", at.X, at.Y, viewport.Width, viewport.Height)
	}
	return nil
}

// glide moves the pointer in steps, each of which the page gets to see.
func (a *Action) glide(ctx context.Context, to point, steps int) error {
	from := a.page.pointer
	steps = max(steps, 1)
	for n := 1; n <= steps && ctx.Err() == nil; n++ {
		share := float64(n) / float64(steps)
		if err := a.deliver(ctx, "the mouse move", a.page.moveMouse(point{from.X + (to.X-from.X)*share, from.Y + (to.Y-from.Y)*share}, 0)); err != nil {
			return err
		}
	}
	return nil
}
