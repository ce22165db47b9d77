package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/cdp"
)

const (
	// hangLimit is how long a page may ignore us before a navigation ends its script.
	hangLimit = 2 * time.Second
	// IdleTime is how long the network must be quiet to count as idle.
	IdleTime = 500 * time.Millisecond
)

// ErrHung means that a tab cannot be freed, and must be replaced.
var ErrHung = errors.New("the tab hangs")

// Unstick ends a script that keeps the page from answering. Anyone may call it.
func (p *Page) Unstick(ctx context.Context) (ended bool, err error) {
	if p.Dialog() != nil || p.Ended() != nil {
		return false, nil
	}
	if p.IsLoading() {
		p.tab.Session.Send("Page.stopLoading", nil)
	}
	ping := p.tab.Session.Send("Runtime.evaluate", cdp.Params{"expression": "0"})
	answers := func() bool {
		limited, cancel := context.WithTimeout(ctx, hangLimit)
		defer cancel()
		return !errors.Is(ping.Wait(limited, nil), context.DeadlineExceeded) || p.Dialog() != nil
	}
	if answers() {
		return false, ctx.Err()
	}
	if p.tab.Session.Send("Runtime.terminateExecution", nil); !answers() {
		return false, ErrHung
	}
	return true, ctx.Err()
}

// Navigate opens an address. waitUntil may ask for more than a settled page: load or networkidle.
func (a *Action) Navigate(ctx context.Context, address, waitUntil string) error {
	p := a.page
	if err := p.options.Traffic.Check(address); err != nil {
		return err
	}
	before := p.mainDocument()
	var answer struct {
		LoaderID, ErrorText string
		IsDownload          bool
	}
	limited, cancel := context.WithDeadlineCause(ctx, a.deadline, errUnanswered)
	defer cancel()
	switch err := p.tab.Session.Call(limited, "Page.navigate", cdp.Params{"url": address}, &answer); {
	case errors.Is(err, errUnanswered):
		p.tab.Session.Send("Page.stopLoading", nil)
		return errcode.Errorf(errcode.Timeout, "%s did not answer in time, and the tab stays where it was", textfmt.Shorten(address, 200))
	case isInterruption(err):
		a.say("not there yet")
		return nil
	case cdp.IsRefusal(err) && p.Ended() == nil:
		return cmp.Or(browser.ExtensionRefusal(err), errcode.Invalid("the browser cannot open %s", textfmt.Quote(textfmt.Shorten(address, 200))))
	case err != nil:
		return err
	case answer.IsDownload:
		p.update(a.observed.expectDownload)
	case answer.ErrorText == "net::ERR_ABORTED":
		_, err := a.settle(ctx)
		if a.answers = true; err != nil || p.mainDocument() != before || locked(p, func() bool { return a.observed.downloads > 0 }) {
			return err
		}
		return errcode.Errorf(errcode.Network, "%s gave no page to show, and the tab stays where it was", textfmt.Shorten(address, 200))
	case answer.LoaderID != "":
		// The answer can come before the news of the commit.
		if err := p.waitFor(ctx, 5*time.Second, func() bool { return p.main.doc != before }); err != nil && !isInterruption(err) {
			return err
		}
	default:
		a.watch(before)
		a.Show()
	}
	return a.arrive(ctx, waitUntil)
}

// arrive waits for a navigation that has begun, and fails if it ends on the browser's error page.
func (a *Action) arrive(ctx context.Context, waitUntil string) error {
	p := a.page
	a.answers = true
	if waitUntil != UntilCommit {
		if _, err := a.settle(ctx); err != nil {
			return err
		}
	}
	p.mu.Lock()
	var err error
	if d := p.main.doc; d.unreachable && d.born.After(a.began) {
		err = p.loadFailure(p.main.url, d)
	}
	p.mu.Unlock()
	if err != nil || waitUntil != "load" && waitUntil != "networkidle" {
		return err
	}
	done := func() time.Time {
		if !p.main.doc.loaded {
			return a.deadline
		}
		if waitUntil == "networkidle" {
			return earliest(p.idleFrom(), a.deadline)
		}
		return time.Time{}
	}
	if err := p.until(ctx, done); err != nil && !isInterruption(err) {
		return err
	}
	if time.Now().After(a.deadline) {
		return errcode.Errorf(errcode.Timeout, "the page is open, but did not reach %s in time", waitUntil)
	}
	return nil
}

// idleFrom is when the network will have been quiet for long enough, if nothing begins meanwhile.
func (p *Page) idleFrom() time.Time {
	for _, r := range p.network.open {
		if r.isAwaited() || r.status == 0 {
			return time.Now().Add(time.Hour)
		}
	}
	return p.network.lastEnded.Add(IdleTime)
}

func (p *Page) loadFailure(address string, d *document) error {
	if err := p.options.Traffic.Check(address); err != nil {
		return err
	}
	reason := d.failure
	switch hints := map[string]string{
		"net::ERR_NAME_NOT_RESOLVED": "check the host's name", "net::ERR_CONNECTION_REFUSED": "nothing listens at that port",
		"net::ERR_SSL_PROTOCOL_ERROR": "the server may speak only http://", "net::ERR_BLOCKED_BY_CLIENT": "a rule of this session blocks it",
		"net::ERR_CERT_AUTHORITY_INVALID": "its certificate is not trusted", "net::ERR_PROXY_CONNECTION_FAILED": "check the proxy setting",
		"net::ERR_INTERNET_DISCONNECTED": "the browser is offline", "net::ERR_INVALID_AUTH_CREDENTIALS": "it asks for HTTP authentication",
	}; {
	case d.status >= 400:
		reason = fmt.Sprintf("HTTP %d, with no page", d.status)
	case hints[reason] != "":
		reason += "; " + hints[reason]
	case reason == "":
		reason = "the browser shows its error page"
	}
	if refusal := p.options.Traffic.whyRefused(address); refusal != nil {
		return refusal
	}
	return errcode.Errorf(errcode.Network, "%s did not load: %s", textfmt.Shorten(redact.Credentials(address), 200), reason)
}

// Traverse goes back (-1) or forward (1) in the tab's history, or reloads (0).
func (a *Action) Traverse(ctx context.Context, step int, mayOpen func(address string) error) error {
	p := a.page
	var history struct {
		CurrentIndex int
		Entries      []struct {
			ID  int
			URL string
		}
	}
	if err := p.tab.Session.Call(ctx, "Page.getNavigationHistory", nil, &history); err != nil {
		return err
	}
	at := history.CurrentIndex + step
	if at < 0 || at >= len(history.Entries) || step != 0 && at == 0 && history.Entries[0].URL == "about:blank" {
		return errcode.Errorf(errcode.NotFound, "the tab has no page to go %s to", map[int]string{-1: "back", 1: "forward"}[step])
	}
	if err := mayOpen(history.Entries[at].URL); err != nil {
		return err
	}
	before := p.mainDocument()
	before.tell("watch")
	a.watch(before)
	method, params := "Page.navigateToHistoryEntry", cdp.Params{"entryId": history.Entries[at].ID}
	if step == 0 {
		method, params = "Page.reload", nil
	}
	p.update(func() { p.depart(p.main, history.Entries[at].URL, false) })
	if err := p.tab.Session.Call(ctx, method, params, nil); err != nil && !isInterruption(err) {
		return err
	}
	return a.arrive(ctx, "")
}

// Arrive waits for the first page of a tab that another has opened.
func (a *Action) Arrive(ctx context.Context) error {
	p := a.page
	a.Show()
	if err := p.waitFor(ctx, startLimit, func() bool { return p.main.going != nil || p.main.url != "about:blank" || p.downloaded }); err != nil && !isInterruption(err) {
		return err
	}
	if err := a.Resume(ctx); err != nil {
		return err
	}
	return locked(p, func() error {
		if !p.main.doc.unreachable {
			return nil
		}
		return p.loadFailure(p.main.url, p.main.doc)
	})
}

// Resume waits for whatever the page has begun since it was last acted on.
func (a *Action) Resume(ctx context.Context) error {
	p := a.page
	a.answers = true
	p.update(func() {
		// The window that has closed may have told any frame.
		for _, f := range p.frames {
			if !slices.Contains(a.observed.fresh, f.doc) {
				a.observed.fresh = append(a.observed.fresh, f.doc)
			}
		}
		for _, r := range p.network.open {
			r.unprompted = false
			a.observed.started(r)
		}
	})
	_, err := a.settle(ctx)
	return err
}

// Title asks the browser, so it works while a dialog is open or a script hangs. Anyone may call it.
func (p *Page) Title(ctx context.Context) (string, error) {
	var history struct {
		CurrentIndex int
		Entries      []struct{ Title string }
	}
	if err := p.tab.Session.Call(ctx, "Page.getNavigationHistory", nil, &history); err != nil || history.CurrentIndex >= len(history.Entries) {
		return "", cmp.Or(p.Ended(), err)
	}
	return history.Entries[max(history.CurrentIndex, 0)].Title, nil
}

// DocumentTitle asks the page itself, which knows a change before the browser does.
func (p *Page) DocumentTitle(ctx context.Context) (string, error) {
	if p.Dialog() != nil || p.IsLoading() {
		return p.Title(ctx)
	}
	return read(ctx, p, func(ctx context.Context) (title string, err error) {
		err = p.mainDocument().call(ctx, &title, "title")
		return title, err
	})
}
