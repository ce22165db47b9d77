package action

import (
	"context"
	"errors"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/driver/page"
)

const (
	// progressInterval is how often the page is asked what it shows, while an answer is awaited.
	progressInterval = 100 * time.Millisecond
	// firstContentTimeout is how long a new page may take to get its content over a WebSocket or an event stream.
	firstContentTimeout = 5 * time.Second
	// furtherContentTimeout applies instead if the page has content at the first look, since its channel may be merely busy.
	furtherContentTimeout = 1500 * time.Millisecond
)

// awaitAnswer waits for what a WebSocket or an event stream brings in answer to the input, or to fill a new page.
// It reports whether it waited, since the page may then have more to do.
func awaitAnswer(ctx context.Context, a *Action, limit time.Time) (waited bool, err error) {
	if a.observer.requests.BeginAnswer() {
		waited, err = true, awaitMessages(ctx, a, limit)
	} else if doc := a.page.MainDocument(); doc.Created.After(a.began) && doc != a.acted {
		waited, err = awaitFirstContent(ctx, a, doc, clock.Earlier(limit, doc.State().Parsed.Add(firstContentTimeout)))
	}
	if errors.Is(err, page.ErrGone) {
		err = nil
	}
	return waited, err
}

func awaitMessages(ctx context.Context, a *Action, limit time.Time) error {
	requests := a.observer.requests
	shown := network.Progress{Evident: a.running != Click && a.running != Press && a.running != Submit}
	defer func() { requests.EndAnswer(shown) }()
	for !a.page.MainFrame().Navigation().Requested {
		var seen struct {
			SinceChange   float64
			Busy, Working bool
		}
		if err := a.acted.Call(ctx, &seen, "progress"); err != nil {
			return err
		}
		shown.Busy, shown.Working, shown.Changed = seen.Busy, seen.Working, time.Time{}
		if seen.SinceChange >= 0 {
			shown.Changed = time.Now().Add(-clock.Millis(seen.SinceChange))
		}
		left := time.Until(clock.Earlier(requests.AnswerDeadline(shown), limit))
		if left <= 0 {
			break
		}
		if err := a.page.WaitFor(ctx, min(left, progressInterval), a.page.IsLoading); err != nil {
			return err
		}
	}
	return nil
}

func awaitFirstContent(ctx context.Context, a *Action, doc *page.Document, limit time.Time) (waited bool, err error) {
	for time.Now().Before(limit) && !a.page.MainFrame().Navigation().Requested {
		if _, hasChannels := a.network.LastMessage(); !hasChannels {
			return waited, nil
		}
		var isShell bool
		if err := doc.Call(ctx, &isShell, "isShell"); err != nil {
			return waited, err
		}
		// Read after the call, so that it counts the message whose content the call saw.
		last, _ := a.network.LastMessage()
		if !isShell && time.Since(last) > network.MessageGap {
			return waited, nil
		}
		if !isShell && !waited {
			limit = clock.Earlier(limit, time.Now().Add(furtherContentTimeout))
		}
		waited = true
		if err := a.page.WaitFor(ctx, progressInterval, a.page.IsLoading); err != nil {
			return waited, err
		}
	}
	// A channel that never falls silent earns no further round.
	return waited && a.page.MainFrame().Navigation().Requested, nil
}
