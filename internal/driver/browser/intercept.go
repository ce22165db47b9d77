package browser

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// A closed tab's last beacons come after it has gone.
const lastRequestTimeout = time.Minute

// An Interceptor gets the requests of one owner's tabs, and of their context's workers. Its methods must not wait.
type Interceptor interface {
	// Owns reports whether a frame or a worker is, or lately was, one of its own.
	Owns(id string) bool
	// Paused must continue or fail the request on root.
	Paused(root *cdp.Session, request protocol.FetchRequestPaused)
	// Worker hands over a shared or a service worker that has not run yet.
	Worker(session *cdp.Session, info protocol.TargetTargetInfo)
}

// An Intercepting context can pause requests in the browser itself. Unlike a tab's own interception, that also covers shared
// workers and a closing tab, and does not release a paused request when its tab closes.
type Intercepting interface {
	// Intercept covers a loaded page only after its own Fetch.enable. exclusive says that every owner in this browser
	// intercepts, so that a write which none of them owns is failed.
	Intercept(ctx context.Context, owner Owner, interceptor Interceptor, exclusive bool) (stop func(), err error)
}

type interception struct {
	Interceptor
	ownership
	exclusive, stopped bool
}

// Intercept implements [Intercepting].
func (c *chromeContext) Intercept(ctx context.Context, owner Owner, interceptor Interceptor, exclusive bool) (func(), error) {
	added := &interception{Interceptor: interceptor, ownership: ownership{owner, c}, exclusive: exclusive}
	c.mu.Lock()
	c.interceptions = append(slices.Clip(c.interceptions), added)
	enabled := protocol.FetchEnable{}.Send(c.root)
	c.mu.Unlock()
	attach := protocol.TargetSetAutoAttach{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: true,
		Filter: []protocol.TargetFilterEntry{{Type: "page"}, {Type: "shared_worker"}, {Type: "service_worker"}},
	}
	stop := func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		added.stopped = true
		time.AfterFunc(lastRequestTimeout, func() { c.endInterception(added) })
	}
	return stop, cdp.WaitAll(ctx, enabled, attach.Send(c.root))
}

func (b *chrome) endInterception(ended *interception) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.interceptions = slices.DeleteFunc(slices.Clone(b.interceptions), func(other *interception) bool { return other == ended })
	if len(b.interceptions) == 0 {
		protocol.FetchDisable{}.Send(b.root)
	}
}

func (b *chrome) onRequestPaused(paused protocol.FetchRequestPaused) {
	b.mu.Lock()
	interceptions := b.interceptions
	b.mu.Unlock()
	isExclusive := false
	for _, candidate := range interceptions {
		if candidate.Owns(paused.FrameID) {
			candidate.Paused(b.root, paused)
			return
		}
		isExclusive = isExclusive || candidate.exclusive
	}
	if isExclusive && paused.Request.Method != http.MethodGet {
		protocol.FetchFailRequest{RequestID: paused.RequestID, ErrorReason: "BlockedByClient"}.Send(b.root)
		return
	}
	protocol.FetchContinueRequest{RequestID: paused.RequestID}.Send(b.root)
}

// assignWorker gives a worker, which belongs to no tab, to the owner that acted last in its context.
func (b *chrome) assignWorker(attached protocol.TargetAttachedToTarget) {
	session := b.root.Child(attached.SessionID)
	var taker *interception
	b.mu.Lock()
	in := b.contexts[attached.TargetInfo.BrowserContextID]
	if in == nil {
		in = b.contexts[""]
	}
	for _, candidate := range b.interceptions {
		if candidate.context == in && !candidate.stopped && (taker == nil || taker.owner != in.preferred) {
			taker = candidate
		}
	}
	b.mu.Unlock()
	if taker == nil {
		protocol.RuntimeRunIfWaitingForDebugger{}.Then(session, func(error) {
			protocol.TargetDetachFromTarget{SessionID: attached.SessionID}.Send(b.root)
		})
		return
	}
	taker.Worker(session, attached.TargetInfo)
	if !attached.WaitingForDebugger {
		// One that began before the interception is not covered by it.
		protocol.TargetCloseTarget{TargetID: attached.TargetInfo.TargetID}.Send(b.root)
	}
	protocol.RuntimeRunIfWaitingForDebugger{}.Send(session)
}
