package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/cdp"
)

// A need is what input requires of its target.
type need struct {
	Press bool `json:"press,omitzero"`
	// Focus is "all" to select the text, "end" to put the caret after it, or "only".
	Focus string `json:"focus,omitzero"`
	Edit  bool   `json:"edit,omitzero"`
	Force bool   `json:"force,omitzero"`
}

// A prepared element has passed its checks, and a witness is watching it.
type prepared struct {
	element `json:"-"`
	point
	Title, Problem, Kind, Value string
	Passing, Concealed          bool
}

// find waits for a target and runs use on it, again from the start if use meets an obstacle.
func (a *Action) find(ctx context.Context, target Target, intent string, use func(match) error) error {
	p := a.page
	if err := p.until(ctx, a.framesUntilIfLeaving); err != nil {
		return err
	}
	return p.persist(ctx, a.options.Patience, func() error {
		found, err := p.resolve(ctx, target, intent)
		if err == nil {
			err = use(found)
		}
		if errors.Is(err, errGone) && target.Selector != "" {
			return obstacle{error: err}
		}
		return p.staleIfGone(ctx, target, err)
	})
}

// ready waits until a target would really receive the input.
func (a *Action) ready(ctx context.Context, target Target, n need) (ready prepared, err error) {
	err = a.find(ctx, target, "", func(found match) error {
		ready, err = a.prepare(ctx, found, n)
		return err
	})
	return ready, err
}

func (a *Action) prepare(ctx context.Context, found match, n need) (prepared, error) {
	const alignments = 3
	var ready prepared
	// A frame cannot see what covers it from outside, so it is asked to scroll in each way in turn.
	for attempt := 0; attempt <= alignments; attempt++ {
		ready = prepared{element: found.element}
		if err := found.call(ctx, &ready, "prepare", n, attempt); err != nil {
			return ready, err
		}
		if found.count > 1 {
			ready.Title += fmt.Sprintf(" (the first visible of %d matches)", found.count)
		}
		a.watch(found.doc)
		if ready.Problem != "" {
			break
		}
		var err error
		if ready.point, ready.Problem, err = a.page.toViewport(ctx, found.doc, ready.point, !n.Force); err != nil || ready.Problem == "" {
			return ready, err
		}
	}
	return ready, obstacle{notActionable(ready.Title, ready.Problem), ready.Passing}
}

func notActionable(title, problem string, args ...any) error {
	if args != nil {
		problem = fmt.Sprintf(problem, args...)
	}
	return errcode.Errorf(errcode.NotActionable, "%s %s", cmp.Or(title, "the element"), problem)
}

// toViewport takes a point in a document out through its frames. With check, it says what covers it.
func (p *Page) toViewport(ctx context.Context, d *document, at point, check bool) (_ point, problem string, err error) {
	for f := d.frame; f.parent != nil; f = f.parent {
		owner, err := p.ownerOf(ctx, f)
		if err != nil {
			return at, "", err
		}
		var outer struct {
			point
			Problem string
		}
		if err := owner.call(ctx, &outer, "outOfFrame", at, check); err != nil || outer.Problem != "" {
			return at, outer.Problem, err
		}
		at = outer.point
	}
	return at, "", nil
}

// deliver waits until the page has taken input that was sent. From here on it is never sent again,
// and a failure says that it may have had its effect.
func (a *Action) deliver(ctx context.Context, what string, sent ...*cdp.Pending) error {
	for _, pending := range sent {
		limited, cancel := context.WithTimeoutCause(ctx, inputLimit, errUnanswered)
		err := pending.Wait(limited, nil)
		cancel()
		if errors.Is(err, errUnanswered) {
			err = a.page.unanswered()
		} else if err != nil && ctx.Err() == nil {
			err = cmp.Or(a.page.Ended(), err)
		}
		if isInterruption(err) {
			return nil
		}
		if err != nil {
			return afterInput(what, err)
		}
	}
	return nil
}

func afterInput(what string, err error) error {
	if err == nil {
		return nil
	}
	failure := errcode.From(err)
	failure.Message = fmt.Sprintf("%s was sent and may have had its effect, so do not just repeat it: %s", what, failure.Message)
	return failure
}

// send delivers input and waits for the page to settle.
func (a *Action) send(ctx context.Context, what string, sent ...*cdp.Pending) (*report, error) {
	if err := a.deliver(ctx, what, sent...); err != nil {
		return nil, err
	}
	seen, err := a.settle(ctx)
	return seen, afterInput(what, err)
}
