package action

import (
	"context"
	"errors"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// What a navigation can wait for. By default it is a page that has settled.
const (
	// UntilCommit returns as soon as the new document has replaced the old.
	UntilCommit      = "commit"
	UntilLoad        = "load"
	UntilNetworkIdle = "networkidle"
)

// commitTimeout covers the gap between the answer to Page.navigate and the event of its commit.
const commitTimeout = 5 * time.Second

// Navigate opens an address.
func (a *Action) Navigate(ctx context.Context, address, waitUntil string) error {
	a.start(Navigate)
	p, shortAddress := a.page, textfmt.Shorten(address, 200)
	if err := a.network.Traffic.Check(address); err != nil {
		return err
	}
	if err := a.network.MayVisit(ctx, address); err != nil {
		return err
	}
	before := p.MainDocument()
	limited, cancel := clock.WithTimeout(ctx, time.Until(a.deadline.At()), page.ErrNoAnswer)
	defer cancel()
	a.inputSent = true
	answer, err := protocol.PageNavigate{URL: address}.Call(limited, p.Session())
	switch {
	case errors.Is(err, page.ErrNoAnswer):
		protocol.PageStopLoading{}.Send(p.Session())
		return errcode.Errorf(errcode.Timeout, "%s did not answer in time, and the tab stays where it was", shortAddress)
	case page.IsInterruption(err):
		a.record(Step{Kind: Navigate, Outcome: MaybeDone})
		return nil
	case cdp.IsRefusal(err) && p.Ended() == nil:
		a.inputSent = false
		if refusal := browser.ExtensionRefusal(err); refusal != nil {
			return refusal
		}
		return errcode.Invalid("the browser cannot open %s", textfmt.Quote(shortAddress))
	case err != nil:
		return err
	case answer.IsDownload:
		a.observer.expectDownload()
	case answer.ErrorText == page.Aborted:
		return settleAborted(ctx, a, before, shortAddress)
	case answer.LoaderID != "":
		err := p.WaitFor(ctx, commitTimeout, func() bool { return p.MainDocument() != before })
		if err != nil && !page.IsInterruption(err) {
			return err
		}
	default: // within the document
		a.watch(ctx, before)
		a.ShowAsNew()
	}
	return awaitArrival(ctx, a, waitUntil)
}

// settleAborted fails unless a download or another navigation took the place of the one that was aborted.
func settleAborted(ctx context.Context, a *Action, before *page.Document, address string) error {
	a.selfEvident = true
	if _, err := a.settle(ctx); err != nil {
		return err
	}
	if a.page.MainDocument() == before && !a.BeganDownload() {
		return errcode.Errorf(errcode.Network, "%s gave no page to show, and the tab stays where it was", address)
	}
	a.record(Step{Kind: Navigate, Outcome: Done})
	return nil
}

// awaitArrival waits for a navigation that has begun, and fails if it ends on the browser's error page.
func awaitArrival(ctx context.Context, a *Action, waitUntil string) error {
	a.selfEvident = true
	if waitUntil != UntilCommit {
		if _, err := a.settle(ctx); err != nil {
			return err
		}
	}
	if err := a.loadError(); err != nil && a.page.MainDocument().Created.After(a.began) {
		return err
	}
	if waitUntil == UntilLoad || waitUntil == UntilNetworkIdle {
		if err := awaitLoadState(ctx, a, waitUntil); err != nil {
			return err
		}
	}
	a.record(Step{Kind: Navigate, Outcome: Done})
	return nil
}

func awaitLoadState(ctx context.Context, a *Action, state string) error {
	err := a.page.WaitUntil(ctx, func() time.Time {
		switch {
		case !a.page.MainDocument().State().Loaded:
			return a.deadline.At()
		case state == UntilNetworkIdle:
			return clock.Earlier(a.network.IdleAt(), a.deadline.At())
		}
		return time.Time{}
	})
	if err != nil && !page.IsInterruption(err) {
		return err
	}
	if time.Now().After(a.deadline.At()) {
		return errcode.Errorf(errcode.Timeout, "the page is open, but did not reach %s in time", state)
	}
	return nil
}

// loadError says why the tab shows the browser's error page, or is nil if it does not.
func (a *Action) loadError() error {
	doc := a.page.MainDocument()
	if !doc.IsErrorPage {
		return nil
	}
	return a.network.Traffic.LoadError(a.page.URL(), doc.State())
}

// Traverse goes back (-1) or forward (1) in the tab's history, or reloads (0).
func (a *Action) Traverse(ctx context.Context, step int, mayOpen func(address string) error) error {
	a.start(Navigate)
	history, err := a.page.History(ctx)
	if err != nil {
		return err
	}
	entry, exists := history.At(step)
	isFirstBlank := step != 0 && history.Current+step == 0 && entry.URL == "about:blank"
	if !exists || isFirstBlank {
		return errcode.Errorf(errcode.NotFound, "the tab has no page to go %s to", map[int]string{-1: "back", 1: "forward"}[step])
	}
	if err := mayOpen(entry.URL); err != nil {
		return err
	}
	if err := a.network.MayVisit(ctx, entry.URL); err != nil {
		return err
	}
	if step == 0 {
		a.network.NoteInput(ctx, network.Input{Kind: network.Reload, Control: "a reload"})
	}
	before := a.page.MainDocument()
	before.CallAsync("watch")
	a.watch(ctx, before)
	a.inputSent = true
	if err := a.page.Traverse(ctx, step, entry); err != nil && !page.IsInterruption(err) {
		return err
	}
	return awaitArrival(ctx, a, "")
}

// AwaitFirstPage is the step that waits for the first page of a popup.
func AwaitFirstPage(ctx context.Context, a *Action) error {
	p := a.page
	a.ShowAsNew()
	if err := a.network.AwaitGate(ctx); err != nil {
		return err
	}
	err := p.WaitFor(ctx, page.NavigationStartTimeout, func() bool {
		return p.MainFrame().Navigation().Requested || p.URL() != "about:blank" || p.HasDownloaded()
	})
	if err != nil && !page.IsInterruption(err) {
		return err
	}
	if err := CatchUp(ctx, a); err != nil {
		return err
	}
	return a.loadError()
}

// CatchUp is the step that waits for whatever the page has begun since it was last acted on.
func CatchUp(ctx context.Context, a *Action) error {
	a.selfEvident = true
	// A popup that has closed may have sent a message to any frame.
	for _, frame := range a.page.Frames() {
		a.observer.addUnsettled(frame.Document())
	}
	a.observer.requests.AdoptOpen()
	_, err := a.settle(ctx)
	return err
}
