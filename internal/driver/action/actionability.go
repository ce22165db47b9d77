package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// A need is what input requires of its target.
type need struct {
	Press bool `json:"press,omitzero"`
	// Focus is "all" to select the text, "end" to put the caret after it, or "only".
	Focus string `json:"focus,omitzero"`
	Hover bool   `json:"hover,omitzero"`
	Edit  bool   `json:"edit,omitzero"`
	Force bool   `json:"force,omitzero"`
	// At is the point to use, from the element's top left.
	At *page.Point `json:"at,omitzero"`
	// Keys is how many will be typed, during which the focus is kept in the element.
	Keys int `json:"keys,omitzero"`
}

// An actionable element has passed its checks, and the injected script is watching its events.
type actionable struct {
	page.Element `json:"-"`
	page.Point
	Title, Problem, Value string
	Kind                  fieldKind
	// Passing marks a problem that will end by itself, and Final one that will not.
	Passing, Final bool
	// ByPopup is set if the problem is a cover that may stay only as long as the pointer does, as a menu or a tooltip.
	ByPopup bool
	// Disabled is set if that is the problem.
	Disabled bool
	// Locked is set if it is disabled or read-only, and IsOption if it is part of a list that a field may have opened.
	Concealed, Locked, IsOption bool
	// Canvas is set if its document shows one.
	Canvas bool
}

// find waits for a target and runs use on it, again from the start while use fails with a retryable error.
func (a *Action) find(ctx context.Context, target locator.Target, intent locator.Intent, use func(locator.Match) error) error {
	if err := a.awaitNavigation(ctx); err != nil {
		return err
	}
	return a.finder.Retry(ctx, a.options.Timeout, func() error {
		found, err := a.finder.Resolve(ctx, target, intent)
		if err == nil {
			err = use(found)
		}
		if errors.Is(err, page.ErrGone) && target.Selector != "" {
			return locator.Retryable(err)
		}
		return a.finder.StaleIfGone(ctx, target, err)
	})
}

// awaitActionable waits until a target would really receive the input.
func (a *Action) awaitActionable(ctx context.Context, target locator.Target, n need) (ready actionable, err error) {
	err = a.find(ctx, target, locator.Any, func(found locator.Match) error {
		ready, err = a.prepare(ctx, found, n)
		return err
	})
	return ready, err
}

// prepare runs the actionability checks once, scrolling and focusing as needed.
func (a *Action) prepare(ctx context.Context, found locator.Match, n need) (ready actionable, err error) {
	const scrollAlignments = 3
	// A frame cannot see what covers it from outside, so it is asked to scroll in each way in turn.
	for attempt := 0; attempt <= scrollAlignments; attempt++ {
		ready = actionable{Element: found.Element}
		if err := found.Call(ctx, &ready, "prepare", n, attempt); err != nil {
			return ready, err
		}
		if found.Count > 1 {
			ready.Title += fmt.Sprintf(" (the first visible of %d matches)", found.Count)
		}
		a.watch(ctx, found.Doc)
		a.network.NoteInput(ctx, network.Input{Kind: network.Motion, Control: ready.Title})
		if ready.Final {
			return ready, errcode.Invalid("%s %s", ready.Title, ready.Problem)
		}
		if ready.Problem != "" {
			clearTheWay(a, ready)
			break
		}
		ready.Point, ready.Problem, err = found.Doc.HitThroughFrames(ctx, ready.Point, !n.Force)
		if err != nil || ready.Problem == "" {
			a.noteCanvas(ctx, ready.Canvas)
			return ready, err
		}
	}
	return ready, locator.RetryableError{Err: notActionable(ready.Title, "%s", ready.Problem), Transient: ready.Passing}
}

// clearTheWay does what a person's move towards the target would: it lets go of a hover popup, and of the field that was filled last,
// which a form may validate only then.
func clearTheWay(a *Action, ready actionable) {
	switch {
	case ready.ByPopup && a.mouse.Position() != offPage() && !a.mouse.IsDown():
		a.mouse.Move(offPage(), 0)
	case ready.Disabled && len(a.pending) > 0:
		last := a.pending[len(a.pending)-1]
		last.Doc.CallAsync("leave", last.ID)
	}
}

func notActionable(title, problem string, args ...any) error {
	return errcode.Errorf(errcode.NotActionable, "%s %s", cmp.Or(title, "the element"), fmt.Sprintf(problem, args...))
}
