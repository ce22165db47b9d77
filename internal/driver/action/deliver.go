package action

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// inputTimeout is how long a page may take over one event.
const inputTimeout = 10 * time.Second

// deliver waits until the page has taken input that was sent. From here on it is never sent again,
// and a failure says that it may have had its effect. what names the input in that message.
func (a *Action) deliver(ctx context.Context, what string, sent ...*cdp.Pending) error {
	a.inputSent = true
	return awaitInput(ctx, a.page, what, sent...)
}

// send delivers input and waits for the page to settle.
func (a *Action) send(ctx context.Context, what string, sent ...*cdp.Pending) (*report, error) {
	if err := a.deliver(ctx, what, sent...); err != nil {
		return nil, err
	}
	seen, err := a.settle(ctx)
	return seen, afterInput(what, err)
}

func awaitInput(ctx context.Context, p *page.Page, what string, sent ...*cdp.Pending) error {
	for _, pending := range sent {
		limited, cancel := clock.WithTimeout(ctx, inputTimeout, page.ErrNoAnswer)
		err := pending.Wait(limited, nil)
		cancel()
		if errors.Is(err, page.ErrNoAnswer) {
			err = p.ExplainSilence()
		} else if err != nil && ctx.Err() == nil {
			err = p.Explain(err)
		}
		if page.IsInterruption(err) {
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

// final keeps a failure from being retried, once input has been sent.
func final(err error) error { return errcode.From(err) }
