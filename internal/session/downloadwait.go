package session

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/browser"
)

// DefaultStallTimeout is how long a download that is waited for may receive nothing.
const DefaultStallTimeout = 30 * time.Second

// FinishDownloads waits for the downloads that began since a time, and fails at the first that does not arrive whole.
// One that stalls, or outlasts ctx, is cancelled. It returns those whose end no reply has told.
func (t *Turn) FinishDownloads(ctx context.Context, since time.Time, stallTimeout time.Duration) (finished []Download, err error) {
	t.mu.Lock()
	pending := slices.DeleteFunc(slices.Clone(t.downloads), func(d *Download) bool { return d.checked || d.CreatedAt.Before(since) })
	for _, d := range pending {
		d.checked, d.awaited = true, false // so that its end is not also announced to the next call
	}
	t.mu.Unlock()
	for _, d := range pending {
		last, waitErr := t.finishDownload(ctx, d, stallTimeout)
		switch {
		case err != nil:
		case waitErr != nil:
			err = waitErr
		case last.State != browser.Completed:
			err = errcode.Errorf(errcode.Network, "%s", last)
		case !last.reported:
			finished = append(finished, last)
		}
	}
	return finished, err
}

func (t *Turn) finishDownload(ctx context.Context, d *Download, stallTimeout time.Duration) (Download, error) {
	defer func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		d.awaited, d.reported = true, true
	}()
	stalled := time.NewTimer(stallTimeout)
	defer stalled.Stop()
	for received := int64(0); ; {
		t.mu.Lock()
		now, changed := *d, t.changed
		t.mu.Unlock()
		if now.State != browser.InProgress {
			return now, nil
		}
		if now.Bytes > received {
			received = now.Bytes
			stalled.Reset(stallTimeout)
		}
		t.call.Report(command.Progress{Done: float64(now.Bytes), Total: float64(now.total), Message: now.String()})
		var cause error
		select {
		case <-changed:
			continue
		case <-stalled.C:
			cause = errcode.Errorf(errcode.Timeout, "nothing arrived for %s", stallTimeout)
		case <-ctx.Done():
			cause = context.Cause(ctx)
		}
		if now.cancel != nil {
			now.cancel()
		}
		return now, fmt.Errorf("%w, while %s", cause, now)
	}
}
