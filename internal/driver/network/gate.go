package network

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// A closed tab's last beacons come after it has gone.
const closedTabMemory = time.Minute

// A Judge decides on every request that would leave, and hears what may have caused it. Only MayVisit may wait.
type Judge interface {
	// Judge must end the request's hold, at once or later.
	Judge(*Held)
	// MayVisit is asked before a tab is sent to an address, so that not even its host is looked up without approval.
	MayVisit(ctx context.Context, tab *page.Page, address string) error
	// NoteInput is called before the driver acts on a tab.
	NoteInput(tab *page.Page, input Input)
	// NotePerson is called when a person has used a tab.
	NotePerson(tab *page.Page)
}

// GateOptions say where and for whom requests are held.
type GateOptions struct {
	Judge   Judge
	Context browser.Context
	Owner   browser.Owner
	// Exclusive says that every session in this browser has a gate.
	Exclusive bool
	// Watched says that a person can use the tabs directly.
	Watched bool
}

// A gate is the last stop of a session's requests, after its rules and routes.
type gate struct {
	GateOptions
	traffic *Traffic
	// inTabs is set if the browser cannot intercept as a whole, as through the extension.
	inTabs bool
	stop   func()
	sockets

	mu      sync.Mutex
	tabs    []*gatedTab
	workers []*worker
	// unmatched holds the writes that only the page has announced (true), or only the gate has seen (false).
	unmatched  map[string]bool
	lastActive time.Time
	parked     map[string]*pausedRequest
}

// A gatedTab's fields are guarded by the gate's lock.
type gatedTab struct {
	*Monitor
	frames map[string]bool
	// setUp holds the commands that the browser must accept before the tab counts as gated.
	setUp []*cdp.Pending
	// requested is the address that the page itself last asked to go to, and typed one that it did not.
	requested, typed string
	// left is the top document whose successor has had its response. The event of the commit can come after the requests that it causes.
	left *page.Document
	// direct counts the requests that the driver is sending from the page.
	direct int
	// hasUnclearedSockets is set if it may have a WebSocket that no answer covers.
	hasUnclearedSockets bool
}

// OpenGate has a judge decide on every request from now on, also of the pages that are open. A second call only checks those.
func (t *Traffic) OpenGate(ctx context.Context, options GateOptions, open []*Monitor) error {
	if t.gate.Load() == nil {
		g := &gate{GateOptions: options, traffic: t, unmatched: map[string]bool{}, parked: map[string]*pausedRequest{}, stop: func() {}}
		g.sockets = newSockets()
		whole, isWhole := options.Context.(browser.Intercepting)
		g.inTabs = !isWhole
		if isWhole {
			var err error
			g.stop, err = whole.Intercept(ctx, options.Owner, g, options.Exclusive)
			if err != nil {
				g.stop()
				return err
			}
		}
		t.gate.Store(g)
		for _, m := range open {
			for _, session := range m.page.Sessions() {
				t.enableInterception(session, false)
				g.attach(m, session)
			}
		}
	}
	for _, m := range open {
		if err := m.AwaitGate(ctx); err != nil {
			return err
		}
	}
	return nil
}

// CloseGate is for a session that ends. What its tabs send while they close is still judged.
func (t *Traffic) CloseGate() {
	if g := t.gate.Load(); g != nil {
		g.stop()
	}
}

// attach sets up one of a tab's CDP sessions.
func (g *gate) attach(m *Monitor, session *cdp.Session) {
	p := m.page
	p.KeepWorkers()
	frames := p.Frames()
	g.mu.Lock()
	defer g.mu.Unlock()
	tab := g.tabOf(m)
	if tab == nil {
		tab = &gatedTab{Monitor: m, frames: map[string]bool{}, hasUnclearedSockets: true}
		g.tabs = append(g.tabs, tab)
	}
	for _, frame := range frames {
		tab.frames[frame.ID] = true
	}
	blocked := g.holdSockets(session)
	if session != p.Session() {
		return
	}
	// A prerendered page would run outside this session's frames.
	protocol.PageSetPrerenderingAllowed{}.Send(session)
	tab.setUp = []*cdp.Pending{blocked}
	if g.inTabs {
		tab.setUp = append(tab.setUp, session.Send("Relay.gated", nil))
	}
	for _, frame := range frames {
		g.watchForPerson(frame.Document())
	}
}

// tabOf runs under the lock.
func (g *gate) tabOf(m *Monitor) *gatedTab {
	if at := slices.IndexFunc(g.tabs, func(tab *gatedTab) bool { return tab.Monitor == m }); at >= 0 {
		return g.tabs[at]
	}
	return nil
}

// withTab runs change under the gate's lock, if the tab has a gate.
func (m *Monitor) withTab(change func(*gate, *gatedTab)) {
	g := m.Traffic.gate.Load()
	if g == nil {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if tab := g.tabOf(m); tab != nil {
		change(g, tab)
	}
}

// gateHooks do nothing until the traffic has a gate.
func (m *Monitor) gateHooks() page.Hooks {
	return page.Hooks{
		Attach: func(session *cdp.Session) {
			if g := m.Traffic.gate.Load(); g != nil {
				g.attach(m, session)
			}
		},
		Event: func(session *cdp.Session, event cdp.Event) {
			if g := m.Traffic.gate.Load(); g != nil {
				g.onEvent(m, session, event)
			}
		},
		Commit: func(doc *page.Document) { m.withTab(func(g *gate, _ *gatedTab) { g.watchForPerson(doc) }) },
		End: func() {
			if m.Traffic.gate.Load() != nil {
				time.AfterFunc(closedTabMemory, func() { m.withTab((*gate).forget) })
			}
		},
	}
}

func (g *gate) forget(closed *gatedTab) {
	g.tabs = slices.DeleteFunc(g.tabs, func(tab *gatedTab) bool { return tab == closed })
}

func (g *gate) onEvent(m *Monitor, session *cdp.Session, event cdp.Event) {
	switch e := protocol.Parse(event).(type) {
	case protocol.PageFrameAttached:
		m.withTab(func(_ *gate, tab *gatedTab) { tab.frames[e.FrameID] = true })
	case protocol.PageFrameRequestedNavigation:
		m.withTab(func(_ *gate, tab *gatedTab) { tab.requested = e.URL })
	case protocol.PageFrameStartedNavigating:
		isNewAddress := e.NavigationType == "differentDocument" && e.FrameID == m.page.MainFrame().ID && m.page.URL() != "about:blank"
		m.withTab(func(_ *gate, tab *gatedTab) {
			if isNewAddress && e.URL != tab.requested {
				tab.typed = e.URL
			}
		})
	case protocol.NetworkRequestWillBeSent:
		m.withTab(func(_ *gate, tab *gatedTab) {
			tab.frames[e.FrameID] = e.FrameID != ""
			if e.Request.Method != http.MethodGet {
				g.match(e.RequestID, true)
			}
		})
		g.noteAddressBar(m, e)
	case protocol.FetchRequestPaused:
		if top := m.page.MainDocument(); e.FrameID == top.Frame.ID && e.ResourceType == "Document" && bringsDocument(e) {
			m.withTab(func(_ *gate, tab *gatedTab) { tab.left = top })
		}
	case protocol.PageFrameStoppedLoading: // as after a download
		if e.FrameID == m.page.MainFrame().ID {
			m.withTab(func(_ *gate, tab *gatedTab) { tab.left = nil })
		}
	case protocol.NetworkLoadingFailed:
		m.withTab(func(*gate, *gatedTab) { delete(g.unmatched, e.RequestID) })
	case protocol.NetworkWebSocketCreated:
		g.onSocket(origin{monitor: m}, session, e.URL, false)
	case protocol.TargetAttachedToTarget:
		// Otherwise the browser hands service workers over itself.
		if kind := e.TargetInfo.Type; kind == "worker" || kind == "service_worker" && g.inTabs {
			g.adopt(m, session.Child(e.SessionID), e.TargetInfo)
		}
	}
}

func bringsDocument(e protocol.FetchRequestPaused) bool {
	status := e.ResponseStatusCode
	return status != 0 && status/100 != 3 && status != http.StatusNoContent && status != http.StatusResetContent
}

// match pairs a write's announcement with its arrival, which come in either order. It runs under the lock.
func (g *gate) match(id string, isAnnouncement bool) {
	if len(g.unmatched) > maxOpen {
		clear(g.unmatched)
	}
	if wasAnnounced, isKnown := g.unmatched[id]; isKnown && wasAnnounced != isAnnouncement {
		delete(g.unmatched, id)
	} else {
		g.unmatched[id] = isAnnouncement
	}
}

// Owns implements [browser.Interceptor].
func (g *gate) Owns(id string) bool {
	_, owns := g.ownerOf(id)
	return owns
}

// ownerOf gives no monitor for a worker that belongs to no tab.
func (g *gate) ownerOf(id string) (_ *Monitor, owns bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, tab := range g.tabs {
		if tab.frames[id] {
			return tab.Monitor, true
		}
	}
	return nil, slices.ContainsFunc(g.workers, func(w *worker) bool { return w.id == id })
}

// Paused implements [browser.Interceptor].
func (g *gate) Paused(root *cdp.Session, e protocol.FetchRequestPaused) {
	m, _ := g.ownerOf(e.FrameID)
	g.hold(origin{monitor: m}, root, e, protocol.FetchContinueRequest{RequestID: e.RequestID})
}

// restartTimeouts gives the tabs' requests and navigations their whole time again, after a wait for a person.
func (g *gate) restartTimeouts() {
	g.mu.Lock()
	tabs := slices.Clone(g.tabs)
	g.mu.Unlock()
	for _, tab := range tabs {
		tab.mu.Lock()
		for _, r := range tab.open {
			r.began = time.Now()
		}
		if current := tab.exchanges.current; current != nil {
			current.began = time.Now()
		}
		tab.mu.Unlock()
		tab.page.RestartNavigationTimeouts()
	}
}
