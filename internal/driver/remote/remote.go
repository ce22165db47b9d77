// Package remote lets a person steer a page from afar. It sends their input as it is, with no check before or after.
package remote

import (
	"context"
	"errors"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/input"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// inputTimeout is short, since a page that is busy, or has opened a dialog, takes input only later.
const inputTimeout = time.Second

// A Control steers one page.
type Control struct {
	Page      *page.Page
	Traffic   *network.Traffic
	Passwords action.Passwords
}

// Send sends events in order.
func (c Control) Send(ctx context.Context, events []input.Event) error {
	if err := c.Page.Ended(); err != nil {
		return err
	}
	if dialog := c.Page.Dialog(); dialog != nil {
		return dialog.Err()
	}
	if len(events) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, inputTimeout)
	defer cancel()
	var last *cdp.Pending
	for _, event := range events {
		last = event.Send(c.Page.Session())
		edits := event.Type == "text" || event.Type == "keydown" && event.Key != "Enter"
		if edits && last.Wait(ctx, nil) == nil {
			c.Passwords.NoteFocused(ctx, c.Page)
		}
	}
	if err := last.Wait(ctx, nil); err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return c.Page.Explain(err)
	}
	return nil
}

// Navigate does what the address bar does, and does not wait for the page.
func (c Control) Navigate(ctx context.Context, address string) error {
	if err := c.Traffic.Check(address); err != nil {
		return err
	}
	answer, err := protocol.PageNavigate{URL: address}.Call(ctx, c.Page.Session())
	if err != nil || answer.ErrorText == "" || answer.ErrorText == page.Aborted {
		return err
	}
	return errcode.Errorf(errcode.Network, "%s did not load: %s", textfmt.Shorten(redact.Credentials(address), 200), answer.ErrorText)
}

// Traverse does what the buttons beside it do: -1 is back, 1 forward, and 0 reloads.
func (c Control) Traverse(ctx context.Context, step int) error {
	history, err := c.Page.History(ctx)
	if err != nil {
		return err
	}
	entry, exists := history.At(step)
	if !exists {
		return errcode.Errorf(errcode.NotFound, "the tab's history has no page in that direction")
	}
	return c.Page.Traverse(ctx, step, entry)
}
