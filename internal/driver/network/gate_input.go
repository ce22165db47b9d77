package network

import (
	"context"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// An action waits for no beacon and no worker, so their requests get this long to reach the gate.
const quietTime, workerQuietTime, maxLinger = 30 * time.Millisecond, 300 * time.Millisecond, 1500 * time.Millisecond

// An Input is something that the driver does to a tab.
type Input struct {
	Kind InputKind
	// Control is what it presses, if that is known.
	Control string
}

// An InputKind says how much an input can tell the page.
type InputKind int

// The kinds of input.
const (
	// Entry is a press, a key, a text or a script.
	Entry InputKind = iota
	// Motion is a scroll or a hover.
	Motion
	// Departure leaves the document for another, and Reload for the same again.
	Departure
	Reload
)

// AwaitGate waits until the tab's requests are held, and fails if its browser cannot do that.
func (m *Monitor) AwaitGate(ctx context.Context) error {
	var setUp []*cdp.Pending
	m.withTab(func(_ *gate, tab *gatedTab) { setUp = tab.setUp })
	if err := cdp.WaitAll(ctx, setUp...); cdp.IsRefusal(err) {
		return errcode.Errorf(errcode.Unsupported,
			"this browser cannot hold writes; update it, and deckhand's extension if it has that, or set writes to allow")
	}
	return nil // the command that follows meets any other failure
}

// MayVisit waits for the approval of an address, if it needs one.
func (m *Monitor) MayVisit(ctx context.Context, address string) error {
	g := m.Traffic.gate.Load()
	if g == nil {
		return nil
	}
	if err := m.AwaitGate(ctx); err != nil {
		return err
	}
	m.NoteInput(ctx, Input{Kind: Departure})
	return g.Judge.MayVisit(ctx, m.page, address)
}

// NoteInput makes what the page sends next the effect of the running call.
func (m *Monitor) NoteInput(ctx context.Context, input Input) {
	if g := m.Traffic.gate.Load(); g != nil {
		g.Judge.NoteInput(m.page, input)
		if input.Kind == Entry || input.Kind == Motion {
			g.unclearSockets(ctx, m)
		}
	}
}

// NoteRequest is NoteInput for a request that the driver sends from the page, until done. It reports whether that may be held.
func (m *Monitor) NoteRequest(ctx context.Context) (mayBeHeld bool, done func()) {
	m.NoteInput(ctx, Input{})
	m.withTab(func(_ *gate, tab *gatedTab) { tab.direct, mayBeHeld = tab.direct+1, true })
	return mayBeHeld, func() { m.withTab(func(_ *gate, tab *gatedTab) { tab.direct-- }) }
}

// BeforeClose keeps a tab from sending beacons as it closes, where they would come after its interception has ended.
func (m *Monitor) BeforeClose() {
	if g := m.Traffic.gate.Load(); g != nil && g.inTabs {
		for _, session := range m.page.Sessions() {
			protocol.EmulationSetScriptExecutionDisabled{Value: true}.Send(session)
		}
	}
}

// AwaitStragglers gives the writes that an input set off, and that no action waits for, the time to reach the gate.
func (t *Traffic) AwaitStragglers(ctx context.Context) {
	g := t.gate.Load()
	for began := time.Now(); g != nil && time.Since(began) < maxLinger && !g.isQuiet(began); {
		if clock.Sleep(ctx, quietTime/3) != nil {
			return
		}
	}
	if g != nil {
		g.mu.Lock()
		defer g.mu.Unlock()
		clear(g.unmatched) // such as a write that a route has answered
	}
}

func (g *gate) isQuiet(inputEnded time.Time) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, isAnnounced := range g.unmatched {
		if isAnnounced {
			return false
		}
	}
	if len(g.workers) > 0 {
		return time.Since(clock.Later(inputEnded, g.lastActive)) > workerQuietTime
	}
	return time.Since(inputEnded) > quietTime
}
