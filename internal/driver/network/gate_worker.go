package network

import (
	"slices"
	"time"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// A worker is a dedicated, shared or service worker whose WebSockets the gate blocks.
type worker struct {
	id      string
	session *cdp.Session
	origin
}

// Worker implements [browser.Interceptor].
func (g *gate) Worker(session *cdp.Session, info protocol.TargetTargetInfo) {
	g.adopt(nil, session, info)
}

// adopt sets a worker up before it runs. m is the tab that it came with, or nil.
func (g *gate) adopt(m *Monitor, session *cdp.Session, info protocol.TargetTargetInfo) {
	adopted := &worker{info.TargetID, session, origin{m, info.URL}}
	g.mu.Lock()
	g.workers, g.lastActive = append(g.workers, adopted), time.Now()
	g.mu.Unlock()
	script := g.socketScript()
	switch info.Type {
	case "shared_worker":
		script = g.socketScript("WebSocket") // the browser does not apply the rules there
	case "service_worker":
		adopted.monitor = nil
		if g.inTabs {
			protocol.FetchEnable{}.Send(session)
		}
	}
	session.Listen(func(event cdp.Event) { g.onWorkerEvent(adopted, event) })
	protocol.NetworkEnable{MaxTotalBufferSize: 1, MaxResourceBufferSize: 1}.Send(session)
	g.blockSockets(session)
	protocol.RuntimeEvaluate{Expression: script}.Send(session)
	protocol.TargetSetAutoAttach{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: true}.Send(session)
}

func (g *gate) onWorkerEvent(w *worker, event cdp.Event) {
	if event.Method == cdp.Ended {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.workers = slices.DeleteFunc(g.workers, func(other *worker) bool { return other == w })
		return
	}
	switch e := protocol.Parse(event).(type) {
	case protocol.NetworkWebSocketCreated:
		if g.speaksFor(w) {
			g.onSocket(w.origin, w.session, e.URL, true)
		}
	case protocol.FetchRequestPaused:
		onward := protocol.FetchContinueRequest{RequestID: e.RequestID}
		switch {
		case g.takeParked(e):
		case g.speaksFor(w):
			g.hold(w.origin, w.session, e, onward)
		default:
			onward.Send(w.session)
		}
	case protocol.TargetAttachedToTarget:
		child := w.session.Child(e.SessionID)
		g.adopt(w.monitor, child, e.TargetInfo)
		protocol.RuntimeRunIfWaitingForDebugger{}.Send(child)
	}
}

// speaksFor picks one of a service worker's sessions, since each tab that it serves has one, and each hears every request.
func (g *gate) speaksFor(w *worker) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	first := slices.IndexFunc(g.workers, func(other *worker) bool { return other.id == w.id })
	return first < 0 || g.workers[first] == w
}
