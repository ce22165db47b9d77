package page

import (
	"slices"

	"github.com/deckhand/deckhand/internal/driver/cdp"
)

// Hooks follow a page. Any may be nil. All but Use run in the order of the events, mostly on the goroutine that reads
// the connection: they may send commands and read the page's state, but must not wait.
type Hooks struct {
	// Attach sets up a CDP session before its scripts run: the tab's own, or that of a frame in another process.
	Attach func(*cdp.Session)
	// Worker sets up the session of a dedicated worker before it runs.
	Worker func(*cdp.Session)
	// Event gets every CDP event, before the page has taken it in.
	Event func(*cdp.Session, cdp.Event)
	// Navigate is called when a frame sets out for another document.
	Navigate func()
	// Commit and Retire are called for a document that has come, and for one that has gone.
	Commit, Retire func(*Document)
	// Inject is called once a document's injected script runs.
	Inject func(*Document)
	// Popup is called when the page asks for a new tab, and PopupRefused when the extension has closed one.
	Popup        func()
	PopupRefused func(reason string)
	// Download is called when a navigation ends in a way that a download usually follows.
	Download func()
	End      func()
	// Use is called at the start of each [Page.Use], and the function that it returns at the end.
	Use func() (done func())
}

// Observe adds hooks, until stop is called.
func (p *Page) Observe(hooks Hooks) (stop func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hooks = append(slices.Clip(p.hooks), &hooks)
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.hooks = slices.DeleteFunc(slices.Clone(p.hooks), func(other *Hooks) bool { return other == &hooks })
	}
}

func hooksOf(p *Page) []*Hooks { return locked(p, func() []*Hooks { return p.hooks }) }

// queue calls one hook of each observer, once the lock that the caller holds is released.
func queue(p *Page, pick func(*Hooks) func()) {
	for _, hooks := range p.hooks {
		if hook := pick(hooks); hook != nil {
			p.queued = append(p.queued, hook)
		}
	}
}

// queueWith is queue for a hook that takes an argument.
func queueWith[T any](p *Page, argument T, pick func(*Hooks) func(T)) {
	for _, hooks := range p.hooks {
		if hook := pick(hooks); hook != nil {
			p.queued = append(p.queued, func() { hook(argument) })
		}
	}
}
