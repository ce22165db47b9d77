package page

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// workerTimeout is short, since a worker may compute for minutes, or block in Atomics.wait for ever.
const workerTimeout = 500 * time.Millisecond

// A worker is a dedicated one.
type worker struct {
	session *cdp.Session
	// busy is set until it has answered AwaitWorkers, so that a blocked one delays only one call.
	busy atomic.Bool
}

// AwaitWorkers waits until the dedicated workers have handled the messages posted so far, and so reported the requests that those began.
func (p *Page) AwaitWorkers(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, workerTimeout)
	defer cancel()
	nextTask := protocol.RuntimeEvaluate{Expression: "new Promise(done => setTimeout(done))", AwaitPromise: true, Silent: true}
	var sent []*cdp.Pending
	for _, w := range locked(p, func() []*worker { return p.workers }) {
		if !w.busy.Swap(true) {
			sent = append(sent, nextTask.Then(w.session, func(protocol.RuntimeEvaluateResult, error) { w.busy.Store(false) }))
		}
	}
	for _, pending := range sent {
		_ = pending.Wait(ctx, nil) // it may have ended, or be busy
	}
}

// trackWorker lists a worker once its script has loaded. To evaluate anything in it before that crashes the tab.
func trackWorker(p *Page, session *cdp.Session) {
	session.Listen(func(event cdp.Event) {
		if event.Method == protocol.EventInspectorWorkerScriptLoaded {
			p.change(func() { addWorker(p, session) })
		}
	})
}

// addWorker also drops those that have ended. It runs under the lock, and makes a new slice, since AwaitWorkers reads the old one.
func addWorker(p *Page, session *cdp.Session) {
	workers := []*worker{{session: session}}
	for _, w := range p.workers {
		if w.session.Err() == nil {
			workers = append(workers, w)
		}
	}
	p.workers = workers
}
