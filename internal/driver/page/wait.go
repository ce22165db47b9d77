package page

import (
	"context"
	"errors"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/cdp"
)

// CSS and other frames change a page without a mutation, so a wait for a change also ends after this long.
const pollInterval = 200 * time.Millisecond

// Wake has the waiters check their conditions again.
func (p *Page) Wake() {
	p.mu.Lock()
	defer p.mu.Unlock()
	close(p.changed)
	p.changed = make(chan struct{})
}

// WaitUntil waits while the time that deadline returns lies ahead. deadline runs between events, again after each,
// and returns the zero time once there is nothing to wait for. It also waits while the call waits for a person.
func (p *Page) WaitUntil(ctx context.Context, deadline func() time.Time) error {
	for pause := clock.PauseOf(ctx); ; {
		p.dispatching.Lock()
		changed := locked(p, func() chan struct{} { return p.changed })
		left := time.Until(deadline())
		p.dispatching.Unlock()
		if pause.Await(ctx) && ctx.Err() == nil {
			continue
		}
		if left <= 0 {
			return context.Cause(ctx)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-changed:
		case <-time.After(left):
		}
	}
}

// WaitFor waits until done reports true. Reaching the timeout is no error.
func (p *Page) WaitFor(ctx context.Context, timeout time.Duration, done func() bool) error {
	deadline := clock.NewDeadline(ctx, time.Now().Add(timeout))
	return p.WaitUntil(ctx, func() time.Time {
		if done() {
			return time.Time{}
		}
		return deadline.At()
	})
}

// NextChange waits until the main document changes, or for a moment if it does not.
func (p *Page) NextChange(ctx context.Context) error {
	return p.Use(ctx, func(ctx context.Context) error {
		if p.IsLoading() {
			return p.WaitFor(ctx, pollInterval, func() bool { return !p.MainFrame().Navigation().Requested })
		}
		if err := p.MainDocument().Call(ctx, nil, "nextChange", pollInterval.Milliseconds()); !errors.Is(err, ErrGone) {
			return err
		}
		return nil
	})
}

// Use runs work with a context that ends as soon as a dialog opens or the tab ends, since no command is answered then.
func (p *Page) Use(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	blocked := locked(p, func() error {
		p.calls[&cancel] = true
		return blocker(p)
	})
	defer p.change(func() { delete(p.calls, &cancel) })
	if blocked != nil {
		return blocked
	}
	for _, hooks := range hooksOf(p) {
		if hooks.Use != nil {
			defer hooks.Use()()
		}
	}
	p.AwaitStart(ctx, time.Second) // the work finds out if the tab hangs, and may be what frees it
	err := work(ctx)
	if cdp.IsRefusal(err) || errors.Is(err, cdp.ErrClosed) || errors.Is(err, cdp.ErrDetached) {
		return p.Explain(err)
	}
	return err
}

// Read is [Page.Use] for work that has a result and is safe to repeat. If the document is replaced meanwhile, it reads the next.
func Read[T any](ctx context.Context, p *Page, work func(context.Context) (T, error)) (result T, err error) {
	const attempts = 3
	err = p.Use(ctx, func(ctx context.Context) (err error) {
		for range attempts {
			result, err = work(ctx)
			if !errors.Is(err, ErrGone) {
				break
			}
		}
		return err
	})
	return result, err
}

// IsInterruption reports whether err is a dialog or a closed tab, to which input may well lead.
func IsInterruption(err error) bool {
	return errcode.Of(err) == errcode.DialogOpen || errors.Is(err, ErrTabClosed)
}

// blocker is what keeps every command from being answered. It runs under the lock.
func blocker(p *Page) error {
	if p.ended == nil && p.dialog != nil {
		return p.dialog.Err()
	}
	return p.ended
}

// interrupt ends every Use. It runs under the lock.
func interrupt(p *Page) {
	for cancel := range p.calls {
		(*cancel)(blocker(p))
	}
}
