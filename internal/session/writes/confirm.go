package writes

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/network"
)

// Each of these returns nil if what it names may go ahead, and may wait for a person first.

// ConfirmRequest is for a request that deckhand itself sends on a caller's behalf, which passes no browser's gate.
func ConfirmRequest(ctx context.Context, request network.Outgoing) error {
	c := CallOf(ctx)
	if c == nil {
		return nil
	}
	w := classify(request)
	if w.kind == Visit {
		return nil // the grants of whoever sends it say where it may read
	}
	return c.confirm(ctx, w, describeRequest(w, request, false, c.call.Redactor))
}

// ConfirmVisit is for an address that a caller has chosen, and that deckhand itself reads.
func ConfirmVisit(ctx context.Context, address string) error {
	c := CallOf(ctx)
	if c == nil {
		return nil
	}
	w := classify(network.Outgoing{Method: "GET", URL: address})
	return c.confirm(ctx, w, describeRequest(w, network.Outgoing{}, false, c.call.Redactor))
}

// ConfirmScript is for a caller's code that is about to run in a tab. What the code sends is held all the same.
func ConfirmScript(ctx context.Context, tab *driver.Tab, source string) error {
	c := CallOf(ctx)
	if c == nil {
		return nil
	}
	return c.confirmScript(ctx, tab, []Field{{"script", source}})
}

// ConfirmAsScript is [ConfirmScript] for the call's own arguments.
func (c *Call) ConfirmAsScript(ctx context.Context, tab *driver.Tab) error {
	return c.confirmScript(ctx, tab, jsonFields(c.call.Args))
}

func (c *Call) confirmScript(ctx context.Context, tab *driver.Tab, fields []Field) error {
	address := tab.ScopeFrame().URL()
	w := write{kind: Script, method: c.call.Command.Name, site: urlmatch.Site(address)}
	q := Question{Kind: Script, Method: w.method, Host: urlmatch.Split(address).Authority(), Answers: everyAnswer()}
	if w.site == "" {
		w.site, q.Host = "a page of no site", spellOut(textfmt.Shorten(address, 40))
	}
	q.Site = w.site
	// Only known secrets are masked, since a pattern for credentials could be made to hide code.
	q.show(fields, maxScript, func(_, value string) string { return c.call.Mask(value) })
	if err := c.confirm(ctx, w, q); err != nil {
		return err
	}
	tab.Network.NoteInput(ctx, network.Input{Control: "a script"})
	return nil
}

// ConfirmAsWhole is for a command that is one write. A yes covers whatever the call sends.
func (c *Call) ConfirmAsWhole(ctx context.Context) error {
	cmd := c.call.Command
	w := write{kind: Command, method: cmd.Name, site: cmd.Toolset}
	q := Question{Kind: Command, Method: cmd.Name, Site: w.site, Answers: everyAnswer()}
	q.show(jsonFields(c.call.Args), maxScript, maskerOf(c.call.Redactor))
	if err := c.confirm(ctx, w, q); err != nil {
		return err
	}
	c.guard.mu.Lock()
	defer c.guard.mu.Unlock()
	c.isApproved = true
	return nil
}

// ApproveDomains lets the call visit those that a person has granted it.
func (c *Call) ApproveDomains(domains []string) {
	c.guard.mu.Lock()
	defer c.guard.mu.Unlock()
	c.policy.Domains, c.guard.policy.Domains = domains, domains
}

// IsApproved reports whether a person has approved all that the call sends.
func (c *Call) IsApproved() bool {
	c.guard.mu.Lock()
	defer c.guard.mu.Unlock()
	return c.isApproved
}

// A DryRun refuses every write of the calls that run under its context, and keeps the first.
type DryRun struct {
	mu    sync.Mutex
	first *Question

	passed atomic.Int64
}

// Passed counts the writes that a pattern has let through.
func (d *DryRun) Passed() int { return int(d.passed.Load()) }

type dryRunKey struct{}

// WithDryRun begins one.
func WithDryRun(ctx context.Context) (context.Context, *DryRun) {
	dryRun := &DryRun{}
	return context.WithValue(ctx, dryRunKey{}, dryRun), dryRun
}

// DryRunOf may return nil.
func DryRunOf(ctx context.Context) *DryRun {
	dryRun, _ := ctx.Value(dryRunKey{}).(*DryRun)
	return dryRun
}

func (d *DryRun) stopAt(q Question) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.first == nil {
		d.first = &q
	}
}

// First is the write that it has stopped at, or nil. d may be nil.
func (d *DryRun) First() *Question {
	if d == nil {
		return nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.first
}
