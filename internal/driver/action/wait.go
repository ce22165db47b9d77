package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// A Condition is what to wait for. Every part that is given must hold at once.
type Condition struct {
	Text string
	// Message is how a line must begin, to the letter, so that "Saved" is not found in "Not saved".
	Message string
	Target  locator.Target
	// State is visible (if empty), hidden, attached, detached or enabled. It applies to Text and Target.
	State string
	// URL is a part of the address, or with *, a pattern for the whole of it.
	URL         string
	NetworkIdle bool
}

// WaitFor waits until a condition holds.
func (a *Action) WaitFor(ctx context.Context, condition Condition, limit time.Duration) error {
	a.start(Wait)
	began := time.Now()
	err := a.finder.Retry(ctx, locator.Timeout{Limit: limit, Exact: true}, func() error {
		unmet, err := condition.unmet(ctx, a)
		if errors.Is(err, page.ErrGone) {
			unmet, err = "the page is still changing", nil
		}
		if err != nil || unmet == "" {
			return err
		}
		return locator.Retryable(errcode.Errorf(errcode.Timeout, "after %s, %s", limit, unmet))
	})
	if err != nil {
		return err
	}
	a.record(Step{Kind: Wait, Outcome: Done, Waited: time.Since(began)})
	a.selfEvident = true
	return nil
}

// unmet says which part of the condition does not hold, or returns "".
func (c Condition) unmet(ctx context.Context, a *Action) (string, error) {
	switch address := a.page.URL(); {
	case c.URL != "" && !urlmatch.Matches(c.URL, address):
		return "the address is " + textfmt.Shorten(address, 200), nil
	case c.NetworkIdle && a.network.IdleAt().After(time.Now()):
		return "the network is not idle", nil
	case a.page.IsLoading() && (c.Text+c.Message != "" || !c.Target.IsZero()):
		return "the tab is still waiting for its next page", nil
	}
	if c.Message != "" {
		if names, err := a.finder.Snapshots.NamesStartingWith(ctx, c.Message); err != nil || names == nil {
			return "no line of the page begins with " + textfmt.Quote(c.Message), err
		}
	}
	scope := a.page.ScopeFrame().Document().Root()
	if !c.Target.IsZero() {
		state, found, err := a.finder.StateOf(ctx, c.Target)
		switch isAttached := found.Doc != nil; {
		case err != nil:
			return "", err
		case c.Text != "" && isAttached:
			scope = found
		case c.holdsFor(state, isAttached):
			return "", nil
		default:
			return fmt.Sprintf("%s is not %s", c.Target, cmp.Or(c.State, "visible")), nil
		}
	}
	if c.Text == "" {
		return "", nil
	}
	shown, err := a.finder.Snapshots.ShowsText(ctx, scope, c.Text)
	switch wantsGone := c.State == "hidden" || c.State == "detached"; {
	case err != nil || shown != wantsGone:
		return "", err
	case shown:
		return "the page still shows " + textfmt.Quote(c.Text), nil
	}
	return "the page does not show " + textfmt.Quote(c.Text), nil
}

func (c Condition) holdsFor(state locator.State, isAttached bool) bool {
	switch c.State {
	case "hidden":
		return !state.Visible
	case "attached":
		return isAttached
	case "detached":
		return !isAttached
	case "enabled":
		return state.Visible && !state.Disabled
	}
	return state.Visible
}
