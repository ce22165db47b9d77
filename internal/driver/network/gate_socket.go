package network

import (
	"context"
	"crypto/rand"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/page/injected"
)

// CDP cannot pause a WebSocket. So the browser takes every address but the allowed ones for offline, which is what enforces the
// gate. So that a page need not fail meanwhile, sockets.js first tries a probe, which is always blocked, and waits for the verdict.

const (
	maxSocketRules = 500
	// connectTime lets an approved socket open, and send what it was opened for, before its action ends.
	connectTime = 300 * time.Millisecond
)

// patternSyntax is what a URLPattern gives a meaning to.
var patternSyntax = regexp.MustCompile(`[:*?+(){}\\]`)

type sockets struct {
	// channel names the query parameter of probes, and the event that carries verdicts.
	channel string

	rulesMu *sync.Mutex
	// allowed holds the patterns of the addresses that may connect.
	allowed []string
}

func newSockets() sockets { return sockets{channel: rand.Text(), rulesMu: &sync.Mutex{}} }

// blockSockets sends a session the rules as they are now. The first that fits an address decides.
func (s *sockets) blockSockets(session *cdp.Session) *cdp.Pending {
	rule := func(pattern string, offline bool) protocol.NetworkNetworkConditions {
		return protocol.NetworkNetworkConditions{URLPattern: pattern, Offline: offline, DownloadThroughput: -1, UploadThroughput: -1}
	}
	s.rulesMu.Lock()
	defer s.rulesMu.Unlock()
	rules := []protocol.NetworkNetworkConditions{rule(`ws{s}?://*:*/*\?*`+s.channel+`*`, true)}
	for _, pattern := range s.allowed {
		rules = append(rules, rule(pattern, false))
	}
	rules = append(rules, rule("ws{s}?://*:*/*", true))
	return protocol.NetworkEmulateNetworkConditionsByRule{MatchedNetworkConditions: rules}.Send(session).Pending
}

// BlockSockets puts the gate's rules back, after other network conditions have replaced them.
func (m *Monitor) BlockSockets(session *cdp.Session) {
	if g := m.Traffic.gate.Load(); g != nil {
		g.blockSockets(session)
	}
}

// socketScript also hides the ways out that cannot be held at all.
func (g *gate) socketScript(alsoHidden ...string) string {
	hidden := append([]string{"WebSocketStream", "WebTransport"}, alsoHidden...)
	if g.inTabs {
		hidden = append(hidden, "SharedWorker")
	}
	return injected.Call(injected.Sockets, map[string]any{"channel": g.channel, "hidden": hidden})
}

// holdSockets sets up a frame's session.
func (g *gate) holdSockets(session *cdp.Session) (blocked *cdp.Pending) {
	blocked = g.blockSockets(session)
	protocol.PageAddScriptToEvaluateOnNewDocument{Source: g.socketScript(), RunImmediately: true}.Send(session)
	return blocked
}

// onSocket puts a probe, or a connection that went round the script, before the judge.
func (g *gate) onSocket(from origin, session *cdp.Session, address string, inWorker bool) {
	m := from.monitor
	socket := &socketRequest{gate: g, monitor: m, session: session, inWorker: inWorker, address: address}
	if before, id, isProbe := strings.Cut(address, g.channel+"="); isProbe {
		socket.address, socket.probe = before[:len(before)-1], id
	} else if g.isAllowed(address) {
		return
	}
	held := &Held{gate: g, exit: socket, Worker: from.worker, Outgoing: Outgoing{URL: socket.address, Method: urlmatch.WebSocket}}
	if m != nil {
		held.Tab = m.page
	}
	g.Judge.Judge(held)
}

func socketPattern(address string) string {
	scheme, _, _ := strings.Cut(address, ":")
	parts := urlmatch.Split(address)
	host := parts.Host
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	escape := func(text string) string { return patternSyntax.ReplaceAllString(text, `\$0`) }
	return scheme + "://" + strings.TrimSuffix(escape(host)+":"+parts.Port, ":") + escape(parts.Path)
}

func (s *sockets) isAllowed(address string) bool {
	s.rulesMu.Lock()
	defer s.rulesMu.Unlock()
	return slices.Contains(s.allowed, socketPattern(address))
}

func (g *gate) allowSocket(address string) {
	if g.isAllowed(address) {
		return
	}
	g.rulesMu.Lock()
	g.allowed = append(g.allowed[max(len(g.allowed)+1-maxSocketRules, 0):], socketPattern(address))
	g.rulesMu.Unlock()
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, tab := range g.tabs {
		for _, session := range tab.page.Sessions() {
			g.blockSockets(session)
		}
	}
	for _, w := range g.workers {
		g.blockSockets(w.session)
	}
}

func (g *gate) announcement(verdict, probe string) string {
	return fmt.Sprintf("performance.dispatchEvent(new CustomEvent(%q,{detail:%q}))", g.channel, verdict+" "+probe)
}

// unclearSockets has a tab ask before it sends anything more over the sockets that were opened without approval.
func (g *gate) unclearSockets(ctx context.Context, m *Monitor) {
	hasAny := false
	m.withTab(func(_ *gate, tab *gatedTab) { hasAny, tab.hasUnclearedSockets = tab.hasUnclearedSockets, false })
	if !hasAny || m.page.Dialog() != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, page.FrameTimeout)
	defer cancel()
	var sent []*cdp.Pending
	for _, frame := range m.page.Frames() {
		sent = append(sent, inIsolatedWorld(frame.Document(), g.announcement("ask", ""), func() {}))
	}
	for _, pending := range sent {
		_ = pending.Wait(ctx, nil) // a frame that does not answer takes no input either
	}
}

// inIsolatedWorld evaluates an expression, and calls then when it has resolved.
// The expression is on its way once the returned command has its answer.
func inIsolatedWorld(doc *page.Document, expression string, then func()) *cdp.Pending {
	create := protocol.PageCreateIsolatedWorld{FrameID: doc.Frame.ID, WorldName: page.WorldPrefix + "gate " + doc.Frame.ID}
	return create.Then(doc.Session, func(world protocol.PageCreateIsolatedWorldResult, err error) {
		if err != nil {
			return
		}
		evaluate := protocol.RuntimeEvaluate{Expression: expression, ContextID: world.ExecutionContextID, AwaitPromise: true}
		evaluate.Then(doc.Session, func(result protocol.RuntimeEvaluateResult, err error) {
			if err == nil && result.ExceptionDetails == nil {
				then()
			}
		})
	})
}

// A socketRequest is a WebSocket at the gate.
type socketRequest struct {
	gate     *gate
	monitor  *Monitor
	session  *cdp.Session
	inWorker bool
	address  string
	// probe is "" for a connection that has failed already, and that the page must try again.
	probe string
}

func (r *socketRequest) tell(verdict string) {
	announcement := r.gate.announcement(verdict, r.probe)
	if r.inWorker {
		protocol.RuntimeEvaluate{Expression: announcement}.Send(r.session)
		return
	}
	for _, frame := range r.monitor.page.Frames() {
		if doc := frame.Document(); doc.Session == r.session {
			inIsolatedWorld(doc, announcement, func() {})
		}
	}
}

func (r *socketRequest) Pass(isApproved bool) {
	if !isApproved && r.monitor != nil {
		r.monitor.withTab(func(_ *gate, tab *gatedTab) { tab.hasUnclearedSockets = true })
	}
	r.gate.allowSocket(r.address)
	r.tell("yes")
}

func (r *socketRequest) Park() { r.tell("wait") }
func (r *socketRequest) drop() { r.tell("no") }

func (r *socketRequest) send(ctx context.Context) error {
	r.Pass(true)
	if r.probe == "" {
		return ErrAbandoned
	}
	_ = clock.Sleep(ctx, connectTime) // it has been let go either way
	return nil
}
