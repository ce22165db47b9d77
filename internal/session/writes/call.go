package writes

import (
	"cmp"
	"context"
	"fmt"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// A Call is a command that runs under a guard, whose lock guards its fields.
type Call struct {
	guard  *Guard
	call   *command.Call
	outer  *Call // the guard's call before this one
	policy Policy
	dryRun *DryRun
	// ctx ends the call's questions.
	ctx context.Context
	// isApproved is set under ask, if a person has approved all that the call sends.
	isApproved bool

	// hasActed is set by any input or navigation. acted is the top document that took the last input.
	hasActed, hasReloaded bool
	acted                 *page.Document
	control               string

	open []*pending
	// held counts the requests whose answer has not been carried out. settled is closed when that is back at 0.
	held     int
	settled  chan struct{}
	failures []failure
	// sent counts the writes that it caused and that left, whether an answer or a pattern let them.
	sent     int
	hasAsked bool
	hasEnded bool
	// isWithdrawn is set once its tabs are closing, after which it asks nothing.
	isWithdrawn bool
}

// A failure is a write that the call caused, and that was not sent.
type failure struct {
	shape string
	err   *errcode.Error
}

type callKey struct{}

// CallOf is the innermost call that ctx belongs to, or nil if no writes are held there.
func CallOf(ctx context.Context) *Call {
	c, _ := ctx.Value(callKey{}).(*Call)
	return c
}

// Guard is the one that the call runs under.
func (c *Call) Guard() *Guard { return c.guard }

// Begin makes a call the cause of what its input sets off, until [Call.End].
func (g *Guard) Begin(ctx context.Context, call *command.Call, policy Policy) (context.Context, *Call) {
	c := &Call{guard: g, call: call, policy: policy, dryRun: DryRunOf(ctx)}
	c.policy.IsDryRun = c.dryRun != nil
	parent := CallOf(ctx)
	c.isApproved = !c.policy.refuses() && (call.Command.Writes == command.Preapproved || parent != nil && parent.isApproved)
	c.ctx = context.WithValue(ctx, callKey{}, c)
	if call.Parent == nil {
		call.Note(g.takeDropped()...)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	c.outer, g.call = g.call, c
	if c.policy.IsDryRun || config.IsStricter(c.policy.Mode, g.policy.Mode) {
		g.policy = c.policy
	}
	return c.ctx, c
}

// HasInput reports whether the call has sent a page any.
func (c *Call) HasInput() bool {
	c.guard.mu.Lock()
	defer c.guard.mu.Unlock()
	return c.acted != nil
}

// End waits for the answers that are still open. It fails if a write that the call caused was not sent.
func (c *Call) End() error {
	g := c.guard
	g.mu.Lock()
	c.awaitAnswers()
	// A call that waits for a person leaves the queue, so calls need not end in order.
	c.hasEnded = true
	for g.call != nil && g.call.hasEnded {
		g.call = g.call.outer
	}
	failures, sent := c.failures, c.sent
	g.mu.Unlock()
	// The tools for a person's Chrome answer in JSON, which has room only for the notes from before the call.
	if c.call.Parent == nil && !c.call.Command.OwnChrome {
		c.call.Note(g.takeDropped()...)
	}
	if failures == nil {
		return nil
	}
	err := *failures[0].err
	if others := len(failures) - 1; others > 0 {
		err.Message += fmt.Sprintf(" (and %d more)", others)
	}
	if sent == 0 {
		err.Message += "; nothing was sent"
	} else {
		err.Message += fmt.Sprintf("; that was not sent, but %s that the person allowed went out", textfmt.Count(sent, "request"))
		err.Fields = map[string]any{sentField: sent}
	}
	return &err
}

// Withdraw ends the running call's questions, and returns once it holds nothing back.
func (g *Guard) Withdraw() {
	g.mu.Lock()
	defer g.mu.Unlock()
	c := g.call
	if c == nil {
		return
	}
	c.isWithdrawn = true
	for _, p := range c.open {
		c.end(p, withdrawn)
	}
	c.awaitAnswers()
}

// notePassed counts a write that needs no question, so that no reply says that nothing was sent. It runs under the lock.
func (c *Call) notePassed(w write) {
	if w.kind != Request {
		return
	}
	c.sent++
	if c.dryRun != nil {
		c.dryRun.passed.Add(1)
	}
}

// awaitAnswers runs under the lock, which it releases meanwhile.
func (c *Call) awaitAnswers() {
	for c.held > 0 {
		settled := c.settled
		c.guard.mu.Unlock()
		<-settled
		c.guard.mu.Lock()
	}
}

const sentField = "sent"

// WasPartlySent reports whether a call failed for one write, although another of its writes was sent.
func WasPartlySent(err error) bool { return err != nil && errcode.From(err).Fields[sentField] != nil }

// noteInput runs under the lock.
func (c *Call) noteInput(top *page.Document, input network.Input) {
	c.hasActed = true
	switch input.Kind {
	case network.Departure:
	case network.Reload:
		c.hasReloaded, c.control = !c.policy.refuses(), input.Control
	default:
		c.acted, c.control = top, cmp.Or(input.Control, c.control)
	}
}

// hasCaused tells what follows from the call's input from what a page sends by itself, as when it loads. It runs under the lock.
func (c *Call) hasCaused(r *network.Held, w write) bool {
	hasLeft := c.acted != nil && r.Tab == c.acted.Page && (r.IsBetweenPages || r.Tab.MainDocument() != c.acted)
	switch {
	case c.acted != nil && !hasLeft, c.hasReloaded:
		return true
	case w.kind == Socket: // pages open theirs as they load
		return c.hasActed && c.policy.Mode != config.WritesDeny && !c.guard.Grants.hasRefused(w)
	}
	return c.hasActed && r.IsPage
}
