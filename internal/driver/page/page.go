// Package page keeps one tab's own state: its frames, documents, navigation and dialog. It also runs scripts in them.
// The packages beside it follow that state through [Hooks]. Every method is safe for concurrent use.
package page

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/cdp"
)

// ErrTabClosed is the end of a page whose browser lives on.
var ErrTabClosed = errcode.Suggest(errcode.ListTabs, errcode.Errorf(errcode.NotFound, "the tab was closed"))

// Options are fixed for the life of a page.
type Options struct {
	// TrackTimers wraps setTimeout and Response's readers in the page, so that an action can wait for the timers it starts.
	// It also lets package prompt wrap the functions that open prompts.
	TrackTimers bool
	// Shared means that a person uses the browser too.
	Shared bool
}

// A Page is one tab.
type Page struct {
	tab     *browser.Tab
	options Options
	// timerChannel is the name of the DOM event on which the timer script talks to the injected one.
	timerChannel string

	// dispatching is held while an event goes through the page and its hooks, so that no waiter sees half of its effects.
	dispatching sync.Mutex

	// mu guards the fields below, and those of the frames and documents. Hooks never run under it.
	mu      sync.Mutex
	changed chan struct{} // closed and replaced at each change
	hooks   []*Hooks
	// queued is what a change has left to do once mu is released.
	queued   []func()
	calls    map[*context.CancelCauseFunc]bool
	started  *cdp.Pending
	sessions []*cdp.Session
	workers  []*worker
	tree     frameTree
	ended    error
	dialog   *Dialog
	chooser  *FileChooser
	// downloaded is set once any frame has begun a download.
	downloaded bool
	// keepsWorkers is set once a hook needs the sessions of service workers.
	keepsWorkers bool
	// reattached counts the times that the extension lost the tab and got it back.
	reattached int
}

// New takes over a tab. Add the hooks, and then call Start.
func New(tab *browser.Tab, options Options) *Page {
	p := &Page{
		tab: tab, options: options, timerChannel: rand.Text(), changed: make(chan struct{}), calls: map[*context.CancelCauseFunc]bool{},
	}
	p.tree = frameTree{page: p, byID: map[string]*Frame{}}
	p.tree.main = p.tree.add(tab.MainFrame(), nil, tab.Session)
	return p
}

// Start sets the tab up and lets it run. It does not wait for the browser, so an event listener may call it.
func (p *Page) Start() {
	p.dispatching.Lock()
	defer p.dispatching.Unlock()
	started := attach(p, p.tab.Session)
	p.change(func() { p.started = started })
}

// AwaitStart waits until it is known what the tab shows, or for the timeout if it does not answer.
// A new tab is only slow, and gets longer: its renderer crashes if a navigation commits while the setup commands are unanswered.
func (p *Page) AwaitStart(ctx context.Context, timeout time.Duration) {
	if p.tab.IsNew {
		timeout = max(timeout, AnswerTimeout)
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	_ = locked(p, func() *cdp.Pending { return p.started }).Wait(ctx, nil) // the command that follows meets the same failure
}

// KeepWorkers stays attached to the service workers that start from now on, so that what a hook has set up in them lasts.
func (p *Page) KeepWorkers() { p.change(func() { p.keepsWorkers = true }) }

// ID is the browser's name for the tab.
func (p *Page) ID() string { return p.tab.ID }

// BrowserTab is what the page was made from.
func (p *Page) BrowserTab() *browser.Tab { return p.tab }

// Session is the tab's own CDP session.
func (p *Page) Session() *cdp.Session { return p.tab.Session }

// Sessions lists that, and those of the frames in other processes.
func (p *Page) Sessions() []*cdp.Session {
	return locked(p, func() []*cdp.Session { return slices.Clone(p.sessions) })
}

// URL is the address that the tab shows.
func (p *Page) URL() string { return p.tree.main.URL() }

// Ended says why the page cannot be used any more, or is nil.
func (p *Page) Ended() error {
	if ended := locked(p, func() error { return p.ended }); ended != nil {
		return ended
	}
	// A command can fail for this reason a moment before the event that tells of it.
	if p.tab.Session.Err() != nil {
		return endOf(p, p.tab.Session)
	}
	return nil
}

// Explain puts the end of the page, if it has ended, in place of a command's failure.
func (p *Page) Explain(err error) error {
	if ended := p.Ended(); ended != nil {
		return ended
	}
	return err
}

// endOf is what the end of a session means for the page, or nil if only a frame has gone.
func endOf(p *Page, session *cdp.Session) error {
	switch {
	case errors.Is(session.Err(), cdp.ErrClosed):
		return errcode.Errorf(errcode.BrowserCrashed, "the browser has exited, and its tabs are lost; the next call starts afresh")
	case session != p.tab.Session:
		return nil
	case p.tab.Withdrawn() != nil:
		return p.tab.Withdrawn()
	}
	return ErrTabClosed
}

func locked[T any](p *Page, read func() T) T {
	p.mu.Lock()
	defer p.mu.Unlock()
	return read()
}

// change runs edit under the lock, then what that has queued, and wakes the waiters.
func (p *Page) change(edit func()) {
	queued := locked(p, func() (queued []func()) {
		edit()
		queued, p.queued = p.queued, nil
		return queued
	})
	for _, run := range queued {
		run()
	}
	p.Wake()
}

// changeAsEvent is change for an edit that hooks must follow, and that no event brought.
func (p *Page) changeAsEvent(edit func()) {
	p.dispatching.Lock()
	defer p.dispatching.Unlock()
	p.change(edit)
}
