package writes

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/driver/page"
)

const (
	// A write that a page has made this often by itself is a poll, even if it falls into an action.
	maxRepeats       = 2
	maxRemembered    = 1000
	maxNamedDropped  = 3
	personsTabsLimit = 5 * time.Second
)

// A Policy is what the settings say about writes.
type Policy struct {
	// Mode is the setting writes.
	Mode  string
	Allow []urlmatch.RequestPattern
	// Domains are the allowed ones, which the person has approved by naming them.
	Domains []string
	// IsDryRun refuses writes, whatever the mode and the earlier answers.
	IsDryRun bool
}

// PolicyOf is the stricter of a session's settings and a caller's.
func PolicyOf(session, caller *config.Settings) Policy {
	strictest := session
	if !session.HoldsWrites() || config.IsStricter(caller.Writes, session.Writes) {
		strictest = caller
	}
	policy := Policy{Mode: strictest.Writes, Domains: session.AllowedDomains}
	for _, text := range strictest.WritesAllow {
		if pattern, err := urlmatch.ParseRequestPattern(text); err == nil { // checked when it was loaded
			policy.Allow = append(policy.Allow, pattern)
		}
	}
	return policy
}

// Holds reports whether the policy stops anything.
func (p Policy) Holds() bool { return p.IsDryRun || config.IsStricter(p.Mode, config.WritesAllow) }

func (p Policy) refuses() bool { return p.IsDryRun || p.Mode == config.WritesDeny }

// A Guard judges the requests of one session. Set its fields before its first use.
type Guard struct {
	Questions *Questions
	Grants    *Grants
	// Session is the id that its questions carry.
	Session  string
	Redactor *redact.Redactor
	// PersonHasOpen reports whether a tab that no session drives shows a site. It may be nil.
	PersonHasOpen func(ctx context.Context, site string) bool

	mu sync.Mutex
	// policy is that of the call that acted last, since what it set off may come late. Any call can make it stricter.
	policy Policy
	call   *Call // the innermost that runs, or nil
	tabs   map[*page.Page]*tab
	// latest is the tab that was used last. Workers and new tabs take after it.
	latest  *tab
	dropped []string
	// droppedCount also counts those that dropped does not name.
	droppedCount int
}

// A tab is what the guard knows of one. All but isPersons is about its top document.
type tab struct {
	// isPersons is set from a person's input until the agent's.
	isPersons bool
	doc       *page.Document
	// hasInput is set once the agent may have told the document something.
	hasInput bool
	// sites are the others that the document loaded from before that.
	sites   map[string]bool
	repeats map[string]int
}

// SetPolicy replaces the policy.
func (g *Guard) SetPolicy(policy Policy) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.policy = policy
}

// Policy is the one in force.
func (g *Guard) Policy() Policy {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.policy
}

// tabOf runs under the lock. p may be nil.
func (g *Guard) tabOf(p *page.Page) *tab {
	if g.latest == nil {
		g.latest, g.tabs = &tab{}, map[*page.Page]*tab{}
	}
	if p == nil {
		return g.latest
	}
	t := g.tabs[p]
	if t == nil {
		maps.DeleteFunc(g.tabs, func(other *page.Page, _ *tab) bool { return other.Ended() != nil })
		t = &tab{isPersons: g.latest.isPersons}
		g.tabs[p] = t
	}
	if doc := p.MainDocument(); doc != t.doc {
		*t = tab{isPersons: t.isPersons, doc: doc, sites: map[string]bool{}, repeats: map[string]int{}}
	}
	return t
}

// NoteInput implements [network.Judge].
func (g *Guard) NoteInput(p *page.Page, input network.Input) {
	g.mu.Lock()
	defer g.mu.Unlock()
	t := g.tabOf(p)
	t.isPersons, t.hasInput, g.latest = false, t.hasInput || input.Kind == network.Entry, t
	if c := g.call; c != nil {
		g.policy = c.policy
		c.noteInput(t.doc, input)
	}
}

// NotePerson implements [network.Judge]. What the tab sends is not held, until the agent next acts there.
func (g *Guard) NotePerson(p *page.Page) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.call == nil || !g.call.hasActed {
		g.latest = g.tabOf(p)
		g.latest.isPersons = true
	}
}

// NoteBorrowed is NotePerson for a tab that the person had open before the session came.
func (g *Guard) NoteBorrowed(p *page.Page) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.tabOf(p).isPersons = true
}

// HandBack ends a person's hold on every tab.
func (g *Guard) HandBack() {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, t := range g.tabs {
		t.isPersons = false
	}
}

// MayVisit implements [network.Judge].
func (*Guard) MayVisit(ctx context.Context, p *page.Page, address string) error {
	if site := urlmatch.Site(address); site == "" || site == urlmatch.Site(p.URL()) {
		return nil
	}
	return ConfirmVisit(ctx, address)
}

// covers runs under the lock.
func (g *Guard) covers(w write) bool {
	fits := func(pattern urlmatch.RequestPattern) bool { return pattern.Fits(w.method, w.address) }
	switch w.kind {
	case Visit:
		return g.policy.Mode != config.WritesAsk || urlmatch.CoversURL(g.policy.Domains, w.address) || g.Grants.covers(w) ||
			slices.ContainsFunc(g.policy.Allow, fits)
	case Request, Socket:
		if slices.ContainsFunc(g.policy.Allow, fits) {
			return true
		}
	default:
	}
	return !g.policy.refuses() && g.Grants.covers(w)
}

// Judge implements [network.Judge].
func (g *Guard) Judge(r *network.Held) {
	g.mu.Lock()
	act := g.judge(r)
	g.mu.Unlock()
	act()
}

// judge runs under the lock, and returns what to do outside it.
func (g *Guard) judge(r *network.Held) (act func()) {
	t, c, w := g.tabOf(r.Tab), g.call, classify(r.Outgoing)
	switch {
	case w.site == "":
		return func() { r.Pass(true) }
	case g.covers(w) || w.kind == Visit && t.mayLoad(r, w.site):
		if c != nil && (c.dryRun != nil || c.hasCaused(r, w)) {
			c.notePassed(w)
		}
		return func() { r.Pass(true) }
	case !g.policy.Holds() || t.isPersons || c != nil && c.isApproved:
		return func() { r.Pass(false) }
	case c != nil && c.hasCaused(r, w) && t.repeats[r.RepeatKey()] < maxRepeats:
		return c.hold(r, w)
	}
	if t.repeats != nil && len(t.repeats) < maxRemembered {
		t.repeats[r.RepeatKey()]++
	}
	if r.Tab == nil && g.PersonHasOpen != nil {
		return func() { go g.judgeForPersonsTabs(r, w) }
	}
	g.noteDropped(w)
	return r.Drop
}

// judgeForPersonsTabs lets a service worker go on serving the person's own tabs.
func (g *Guard) judgeForPersonsTabs(r *network.Held, w write) {
	ctx, cancel := context.WithTimeout(context.Background(), personsTabsLimit)
	defer cancel()
	if g.PersonHasOpen(ctx, urlmatch.Site(r.Worker)) {
		r.Pass(false)
		return
	}
	g.mu.Lock()
	g.noteDropped(w)
	g.mu.Unlock()
	r.Drop()
}

// mayLoad reports whether a read of a site that has no approval is part of the page, and cannot be news from the agent.
func (t *tab) mayLoad(r *network.Held, site string) bool {
	if t.doc == nil {
		return false
	}
	shown := urlmatch.Site(t.doc.Page.URL())
	switch {
	case site == shown:
		return true
	case r.IsPage || r.IsCallers:
		return false
	case r.IsBetweenPages:
		return true
	case shown == "": // a data: page is the agent's own text
		return false
	case !t.hasInput && len(t.sites) < maxRemembered:
		t.sites[site] = true
	}
	return t.sites[site]
}

// noteDropped runs under the lock.
func (g *Guard) noteDropped(w write) {
	g.droppedCount++
	parts := urlmatch.Split(w.address)
	name := textfmt.Quote(textfmt.Shorten(w.method+" "+parts.Authority()+parts.Path, 120))
	if len(g.dropped) < maxNamedDropped && !slices.Contains(g.dropped, name) {
		g.dropped = append(g.dropped, name)
	}
}

// takeDropped returns the note for a reply, if there is any.
func (g *Guard) takeDropped() []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	count, names := g.droppedCount, strings.Join(g.dropped, ", ")
	g.droppedCount, g.dropped = 0, nil
	if count == 0 {
		return nil
	}
	return []string{fmt.Sprintf("dropped %s that the page made outside any action, without approval: %s",
		textfmt.Count(count, "request"), names)}
}
