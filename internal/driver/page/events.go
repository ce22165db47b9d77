package page

import (
	"cmp"
	"slices"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// The extension's own events.
const (
	eventReattached   = "Relay.regained"
	eventPopupRefused = "Relay.popupRefused"
)

// attach takes on the tab's own session, or that of a frame in another process.
func attach(p *Page, session *cdp.Session) (started *cdp.Pending) {
	p.change(func() { p.sessions = append(p.sessions, session) })
	session.Listen(func(event cdp.Event) { dispatch(p, session, event) })
	return setUp(p, session)
}

func setUp(p *Page, session *cdp.Session) (started *cdp.Pending) {
	protocol.PageEnable{}.Send(session)
	started = protocol.PageGetFrameTree{}.Then(session, func(result protocol.PageGetFrameTreeResult, err error) {
		p.changeAsEvent(func() {
			if err == nil {
				p.tree.addAll(session, result.FrameTree)
			} else if session.Err() != nil {
				onSessionEnded(p, session)
			}
		})
	})
	protocol.PageSetLifecycleEventsEnabled{Enabled: true}.Send(session)
	EnableNetwork(session)
	protocol.TargetSetAutoAttach{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: true}.Send(session)
	// Without this, a tab in the background draws no frames and takes no mouse moves.
	protocol.EmulationSetFocusEmulationEnabled{Enabled: true}.Send(session)
	preloadScripts(p, session)
	if !p.options.Shared {
		protocol.PageSetInterceptFileChooserDialog{Enabled: true}.Send(session)
	}
	for _, hooks := range hooksOf(p) {
		if hooks.Attach != nil {
			hooks.Attach(session)
		}
	}
	last := protocol.RuntimeRunIfWaitingForDebugger{}.Send(session)
	if p.tab.IsNew {
		return last
	}
	return started
}

// EnableNetwork has a session report its requests, and keep their bodies for a while.
func EnableNetwork(session *cdp.Session) {
	protocol.NetworkEnable{MaxTotalBufferSize: 20 << 20, MaxResourceBufferSize: 10 << 20, MaxPostDataSize: 64 << 10}.Send(session)
}

func dispatch(p *Page, session *cdp.Session, event cdp.Event) {
	p.dispatching.Lock()
	defer p.dispatching.Unlock()
	for _, hooks := range hooksOf(p) {
		if hooks.Event != nil {
			hooks.Event(session, event)
		}
	}
	p.change(func() {
		onTabEvent(p, session, event)
		p.tree.onEvent(session, event)
	})
}

// onTabEvent runs under the lock.
func onTabEvent(p *Page, session *cdp.Session, event cdp.Event) {
	switch event.Method {
	case cdp.Ended:
		onSessionEnded(p, session)
	case eventReattached:
		// The page is as it was, but every handle into it is dead.
		p.reattached++
		p.tree.renew(p.tree.main, p.tab.Session)
		p.queued = append(p.queued, func() { setUp(p, p.tab.Session) })
	case protocol.EventTargetAttachedToTarget:
		onAttached(p, session, cdp.ParamsOf[protocol.TargetAttachedToTarget](event))
	case protocol.EventInspectorTargetCrashed:
		if session == p.tab.Session {
			end(p, errcode.Errorf(errcode.BrowserCrashed, "the tab crashed, and what it held is lost; open the page again"))
		}
		p.tree.retireSession(session)
	case protocol.EventPageJavascriptDialogOpening:
		opening := cdp.ParamsOf[protocol.PageJavascriptDialogOpening](event)
		p.dialog = &Dialog{Type: opening.Type, Message: opening.Message, DefaultPrompt: opening.DefaultPrompt}
		interrupt(p)
	case protocol.EventPageJavascriptDialogClosed:
		onDialogClosed(p, cdp.ParamsOf[protocol.PageJavascriptDialogClosed](event).Result)
	case protocol.EventPageFileChooserOpened:
		opened := cdp.ParamsOf[protocol.PageFileChooserOpened](event)
		frame := cmp.Or(p.tree.byID[opened.FrameID], p.tree.main)
		p.chooser = &FileChooser{Doc: frame.doc, Multiple: opened.Mode == "selectMultiple", node: opened.BackendNodeID}
	case protocol.EventPageWindowOpen:
		queue(p, func(h *Hooks) func() { return h.Popup })
	case eventPopupRefused:
		queueWith(p, cdp.ParamsOf[cdp.Error](event).Message, func(h *Hooks) func(string) { return h.PopupRefused })
	}
}

func onAttached(p *Page, parent *cdp.Session, event protocol.TargetAttachedToTarget) {
	child := parent.Child(event.SessionID)
	if event.TargetInfo.Type == "iframe" {
		p.queued = append(p.queued, func() { attach(p, child) })
		return
	}
	if event.TargetInfo.Type == "worker" {
		trackWorker(p, child)
		queueWith(p, child, func(h *Hooks) func(*cdp.Session) { return h.Worker })
		p.queued = append(p.queued, func() { protocol.RuntimeRunIfWaitingForDebugger{}.Send(child) })
		return
	}
	if p.keepsWorkers {
		protocol.RuntimeRunIfWaitingForDebugger{}.Send(child)
		return
	}
	// A worker waits for us even if a filter keeps us from being told of it.
	protocol.RuntimeRunIfWaitingForDebugger{}.Then(child, func(error) {
		protocol.TargetDetachFromTarget{SessionID: event.SessionID}.Send(parent)
	})
}

func onSessionEnded(p *Page, session *cdp.Session) {
	p.sessions = slices.DeleteFunc(p.sessions, func(other *cdp.Session) bool { return other == session })
	if cause := endOf(p, session); cause != nil {
		end(p, cause)
	}
	p.tree.retireSession(session)
}

func end(p *Page, cause error) {
	if p.ended == nil {
		p.ended = cause
		queue(p, func(h *Hooks) func() { return h.End })
	}
	interrupt(p)
}
