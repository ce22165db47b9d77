package prompt

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/page"
)

const (
	// leaseTime is how long a document dismisses prompts after it was last told to. It covers those that an action's timers bring.
	leaseTime     = 5 * time.Second
	renewInterval = 2 * time.Second
	// scriptTime is how long new documents get the lease after a renewal.
	scriptTime = renewInterval + time.Second/2
)

// A Lease says when the prompts in a shared browser are ours to dismiss: during a session's actions, and for a moment after.
// It runs out in the page by itself, so the person has their prompts back even if deckhand is killed. The zero value is not held.
type Lease struct {
	mu     sync.Mutex
	ends   time.Time
	guards map[*Guard]bool
	// yields counts the calls of Yield, each of which ends the holds that began before it.
	yields int
}

// Yield gives the prompts back to the person, and waits until the pages know.
func (l *Lease) Yield() {
	l.mu.Lock()
	l.ends = time.Time{}
	l.yields++
	guards := slices.Collect(maps.Keys(l.guards))
	l.mu.Unlock()
	var sent []*cdp.Pending
	for _, g := range guards {
		sent = append(sent, g.grantAll(0)...)
	}
	ctx, cancel := context.WithTimeout(context.Background(), page.FrameTimeout)
	defer cancel()
	for _, pending := range sent {
		_ = pending.Wait(ctx, nil) // in a page that does not answer, the lease runs out
	}
}

func (l *Lease) add(g *Guard) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.guards == nil {
		l.guards = map[*Guard]bool{}
	}
	l.guards[g] = true
}

func (l *Lease) remove(g *Guard) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.guards, g)
}

func (l *Lease) isHeld() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return time.Now().Before(l.ends)
}

// hold renews the lease in one page until end is called.
func (l *Lease) hold(g *Guard) (end func()) {
	l.mu.Lock()
	yields := l.yields
	l.mu.Unlock()
	l.renew(g, yields)
	stop := make(chan struct{})
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for ticks := time.Tick(renewInterval); ; {
			select {
			case <-ticks:
				l.renew(g, yields)
			case <-stop:
				return
			}
		}
	})
	return func() {
		close(stop)
		renewing.Wait()
	}
}

func (l *Lease) renew(g *Guard, yields int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.yields == yields {
		l.ends = time.Now().Add(leaseTime)
		g.grantAll(leaseTime)
	}
}

func (g *Guard) grantAll(duration time.Duration) (sent []*cdp.Pending) {
	for _, session := range g.page.Sessions() {
		sent = append(sent, g.grant(session, duration))
	}
	return sent
}

// grant gives the lease to a session's documents, and to those that come before the next renewal is due.
// A script for new documents is the one way to reach every frame without Runtime.enable.
func (g *Guard) grant(session *cdp.Session, duration time.Duration) *cdp.Pending {
	source := fmt.Sprintf("performance.dispatchEvent(new CustomEvent('%s lease', {detail: %d}))", g.channel, duration.Milliseconds())
	add := protocol.PageAddScriptToEvaluateOnNewDocument{Source: source, WorldName: page.WorldPrefix + "prompts", RunImmediately: true}
	return add.Then(session, func(added protocol.PageAddScriptToEvaluateOnNewDocumentResult, err error) {
		if err == nil {
			remove := protocol.PageRemoveScriptToEvaluateOnNewDocument(added)
			time.AfterFunc(scriptTime, func() { remove.Send(session) })
		}
	})
}
