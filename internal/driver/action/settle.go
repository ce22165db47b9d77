package action

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// The longest waits. Each ends as soon as the event that it waits for has come.
const (
	// Frames that the action did not touch are mostly advertisements.
	otherFrameTimeout = 1500 * time.Millisecond
	// Scripts often start on load, which one slow image can put off for ever.
	loadTimeout          = 500 * time.Millisecond
	idleTimeout          = 3 * time.Second
	idleTimeoutAfterLoad = 1500 * time.Millisecond
	settleTimeout        = 12 * time.Second

	maxSettleRounds = 12
	maxWatched      = 8
)

// A report is what a document's injected script saw of our input.
type report struct {
	// Press is "", "hit", or why the hit-target check blocked the press.
	Press                                                 string
	Hovered, Keyed, Dropped, TakesDrop, Edited, Downloads bool
	// Handled is set if the page cancelled a key or changed after one, and HeldSubmit if a form was kept from being sent.
	Handled, HeldSubmit bool
	// IgnoresBodies is set if the page is known to have read no response's body meanwhile.
	IgnoresBodies bool
	// LostClick is set if the target was disabled before the button came up.
	LostClick bool
	Invalid   []InvalidField
}

func (r *report) blockedPress() bool { return r != nil && r.Press != "" && r.Press != "hit" }

// settle waits until the page has finished reacting. The report is nil if the document that took the input
// could not be asked, because it was replaced, or a dialog opened, or the tab closed itself.
func (a *Action) settle(ctx context.Context) (last *report, err error) {
	err = a.awaitNavigation(ctx)
	limit := a.deadlineWithin(settleTimeout)
	for round := 0; err == nil && round < maxSettleRounds && !a.page.IsLoading(); round++ {
		before := a.observer.activity()
		var seen *report
		// Messages go both ways: the page reacts to a worker's answer, and a worker to what the page's timers post.
		a.page.AwaitWorkers(ctx)
		seen, err = awaitIdle(ctx, a)
		last = cmp.Or(seen, last)
		if err != nil || seen.blockedPress() {
			break
		}
		a.page.AwaitWorkers(ctx)
		err = awaitEffects(ctx, a, seen, limit)
		if err == nil && a.observer.activity() == before {
			var waited bool
			waited, err = awaitAnswer(ctx, a, limit.At())
			if waited {
				continue
			}
		}
		if a.observer.activity() == before || time.Now().After(limit.At()) && !a.observer.hasUnsettled() {
			break
		}
	}
	if page.IsInterruption(err) {
		err = nil
	}
	return last, err
}

// awaitEffects waits for the requests, navigations, popup and download that the input set off.
func awaitEffects(ctx context.Context, a *Action, seen *report, limit clock.Deadline) error {
	// A response brings another round, which shows whether the page has begun to read its body.
	var ignoresBodies *page.Document
	if seen != nil && seen.IgnoresBodies {
		ignoresBodies = a.acted
	}
	if seen != nil && seen.Downloads {
		a.observer.expectDownload()
	}
	return a.page.WaitUntil(ctx, func() time.Time {
		due := clock.Later(a.observer.due(), a.observer.requests.Deadline(ignoresBodies))
		return clock.Later(clock.Earlier(due, limit.At()), framesDeadline(a))
	})
}

// awaitNavigation returns at once unless a new document is coming, before which the browser would hold back any command.
func (a *Action) awaitNavigation(ctx context.Context) error {
	return a.page.WaitUntil(ctx, func() time.Time {
		if !a.page.MainFrame().Navigation().Requested && !a.observer.hasUnsettled() {
			return time.Time{}
		}
		return framesDeadline(a)
	})
}

func framesDeadline(a *Action) (deadline time.Time) {
	for _, frame := range a.page.Frames() {
		timeout := otherFrameTimeout
		if frame.IsMain() || a.acted != nil && frame == a.acted.Frame {
			timeout = page.NavigationTimeout
		}
		deadline = clock.Later(deadline, frame.LoadDeadline(timeout, loadTimeout))
	}
	return clock.Earlier(deadline, a.deadline.At())
}

// awaitIdle waits for the timers, animation frames and animations of each document that may be reacting.
func awaitIdle(ctx context.Context, a *Action) (seen *report, err error) {
	loaded := a.observer.takeUnsettled()
	for _, doc := range loaded {
		if !doc.IsGone() && !doc.IsErrorPage && !slices.Contains(a.watched, doc) {
			a.watched = append(a.watched, doc)
		}
	}
	var mu sync.Mutex
	var waiting sync.WaitGroup
	for _, doc := range a.watched {
		if doc.IsGone() || !doc.Frame.IsMain() && doc.Frame.Navigation().Requested {
			continue
		}
		waiting.Go(func() {
			matters := doc == a.acted || doc.Frame.IsMain()
			answer, failure := awaitIdleIn(ctx, doc, slices.Contains(loaded, doc), matters)
			mu.Lock()
			defer mu.Unlock()
			if doc == a.acted {
				seen = answer
			}
			if matters && failure != nil && !errors.Is(failure, page.ErrGone) && !a.page.IsLoading() {
				err = failure
			}
		})
	}
	waiting.Wait()
	if ctx.Err() != nil {
		return seen, context.Cause(ctx)
	}
	return seen, err
}

func awaitIdleIn(ctx context.Context, doc *page.Document, isNew, matters bool) (seen *report, err error) {
	timeout := idleTimeout
	if isNew || !matters {
		timeout = idleTimeoutAfterLoad
	}
	if !matters {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, page.FrameTimeout)
		defer cancel()
	}
	err = doc.Call(ctx, &seen, "rest", timeout.Milliseconds(), isNew)
	return seen, err
}

// watch names the document that takes the coming input, and has the others on show note what it sets off in them.
func (a *Action) watch(ctx context.Context, acted *page.Document) {
	switch a.running {
	case Navigate: // it has told the gate itself
	case Scroll, Hover, 0:
		a.network.NoteInput(ctx, network.Input{Kind: network.Motion})
	default:
		a.network.NoteInput(ctx, network.Input{})
	}
	a.acted = acted
	var others []*page.Document
	for frame := acted.Frame.Parent; frame != nil; frame = frame.Parent {
		others = append(others, frame.Document())
	}
	if len(a.page.Frames()) > 1 {
		for _, doc := range a.baseline.VisibleDocuments() {
			if doc != acted && len(others) < maxWatched && !slices.Contains(others, doc) {
				others = append(others, doc)
			}
		}
	}
	for _, doc := range append(others, acted) {
		if !slices.Contains(a.watched, doc) {
			a.watched = append(a.watched, doc)
		}
	}
	a.observer.requests.NoteInput()
	a.observer.requests.ExpectMessages(acted)
	for _, doc := range others {
		doc.CallAsync("watch")
	}
}
