package search

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/content"
	"github.com/deckhand/deckhand/internal/feature/search/index"
	"github.com/deckhand/deckhand/internal/feature/search/memory"
	"github.com/deckhand/deckhand/internal/session"
)

const (
	maxParallelReads = 8
	// All the tabs together get this long to be read.
	readAllTimeout = 15 * time.Second
)

// A Request is one search.
type Request struct {
	Query  string
	Model  string
	Limit  int
	Period memory.Period
	// Timeout is how long to wait for the model and for missing vectors.
	Timeout time.Duration
}

// A Match is a page that was found.
type Match struct {
	*index.Page
	index.Hit
	// Tab is nil for a page that is only remembered.
	Tab  *session.Readable
	Seen time.Time

	isCut bool
}

// Coverage is how much a search has to go on.
type Coverage struct {
	Tabs       int `json:"tabs"`
	Remembered int `json:"remembered,omitempty"`
	Passages   int `json:"passages"`
	// Pending passages still wait for their vector, and so match only by keywords.
	Pending int `json:"pending,omitempty"`
}

// Findings are the matches, and all that may have kept others from being found.
type Findings struct {
	Matches  []Match
	Coverage Coverage
	Model    ModelStatus
	// Unresponsive lists the tabs that did not answer. They were searched as last read, or by their titles.
	Unresponsive []int
	// Long lists the tabs whose ends were not searched, or not by meaning.
	Long []int
	// Unreadable counts the files of the memory that are damaged.
	Unreadable int
}

// Find searches a session's tabs as they are now, and what it may recall.
func (s *Service) Find(ctx context.Context, turn *session.Turn, request Request) (found Findings, err error) {
	x := s.indexerFor(turn.Session)
	isTimed := request.Period != memory.Period{}
	if isTimed && x.owner() == "" {
		return found, errcode.Invalid("since and before need the memory of pages, which takes a profile, " +
			"and the setting search_memory; search without them")
	}
	if _, _, err := s.prepare(cancelledContext(), request.Model); err != nil { // it loads while the tabs are read
		return found, err
	}
	open, err := x.readAll(ctx, turn, &found)
	if err != nil {
		return found, err
	}
	records, err := x.recall(&found)
	if err != nil {
		return found, err
	}
	candidates := choose(open, records, request.Period)
	pages := make([]*index.Page, len(candidates))
	for i, candidate := range candidates {
		pages[i] = candidate.Page
		if candidate.Tab != nil {
			found.Coverage.Tabs++
		}
	}
	query, err := x.embedQuery(ctx, request, pages, &found)
	if err != nil {
		return found, err
	}
	found.Coverage.count(pages, query.Model)
	for _, open := range candidates[:found.Coverage.Tabs] {
		if open.isCut || query.Vector != nil && len(open.Passages) > open.Embeddable() {
			found.Long = append(found.Long, open.Tab.Number)
		}
	}
	for _, hit := range index.Search(pages, query) {
		match := candidates[hit.Place]
		match.Hit = hit
		found.Matches = append(found.Matches, match)
	}
	return found, nil
}

// cancelledContext is a context for asking without waiting.
func cancelledContext() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}

func (c *Coverage) count(pages []*index.Page, model string) {
	c.Remembered = len(pages) - c.Tabs
	for _, p := range pages {
		c.Passages += len(p.Passages)
		if model != "" {
			c.Pending += len(p.Missing(model))
		}
	}
}

func (x *tabIndexer) readAll(ctx context.Context, turn *session.Turn, found *Findings) ([]Match, error) {
	tabs, err := x.list(ctx, turn.Readables)
	if err != nil {
		return nil, err
	}
	open, failures := make([]Match, len(tabs)), make([]error, len(tabs))
	x.mu.Lock()
	for i, t := range tabs {
		open[i] = Match{Tab: new(t.Readable), Seen: t.since}
	}
	x.mu.Unlock()
	limited, cancel := context.WithTimeout(ctx, readAllTimeout)
	defer cancel()
	var readers sync.WaitGroup
	slots := make(chan struct{}, maxParallelReads)
	for i, t := range tabs {
		slots <- struct{}{}
		readers.Go(func() {
			open[i].Page, failures[i] = x.read(limited, t)
			x.mu.Lock()
			open[i].isCut = t.isCut
			x.mu.Unlock()
			<-slots
		})
	}
	readers.Wait()
	for i, match := range open {
		match.Tab.Number = turn.NumberOf(match.Tab.ID)
		if failures[i] != nil && match.Tab.Number >= 0 {
			found.Unresponsive = append(found.Unresponsive, match.Tab.Number)
		}
		if match.Page == nil {
			open[i].Page = x.masked(content.Extracted{URL: match.Tab.URL, Title: match.Tab.Title})
		}
	}
	// A tab has no number if it opened or closed just now.
	return slices.DeleteFunc(open, func(match Match) bool { return match.Tab.Number < 0 }), ctx.Err()
}

// recall leaves out what the session may not open, and what another session has open now.
func (x *tabIndexer) recall(found *Findings) (records []memory.Record, err error) {
	owner := x.owner()
	if owner == "" {
		return nil, nil
	}
	x.Service.mu.Lock()
	others := slices.Collect(maps.Values(x.indexers))
	x.Service.mu.Unlock()
	elsewhere := map[string]bool{}
	for _, other := range others {
		if other != x && other.owner() == owner {
			for _, open := range other.session.Pages() {
				elsewhere[x.maskedURL(open.URL())] = true
			}
		}
	}
	records, found.Unreadable, err = x.memory.All(owner)
	return slices.DeleteFunc(records, func(r memory.Record) bool {
		return elsewhere[r.Page.URL] || !session.NewReader(x.session).MayRead(r.Page.URL)
	}), err
}

// choose lists the open pages and then the remembered ones, each once, that were visited in the period.
func choose(open []Match, records []memory.Record, period memory.Period) (candidates []Match) {
	visits, isOpen := map[string][]time.Time{}, map[string]bool{}
	// Each anchor of a page has a record. Only the text tells an anchor from a route.
	listed := map[string][]*index.Page{}
	isDuplicate := func(p *index.Page) bool {
		hasSameText := func(other *index.Page) bool { return slices.Equal(p.Passages, other.Passages) }
		return slices.ContainsFunc(listed[withoutFragment(p.URL)], hasSameText)
	}
	add := func(match Match) {
		address := withoutFragment(match.URL)
		listed[address] = append(listed[address], match.Page)
		candidates = append(candidates, match)
	}
	for _, record := range records {
		visits[record.Page.URL] = record.Visits
	}
	for _, match := range open {
		isOpen[match.URL] = true
		if period.HoldsAny(visits[match.URL]) || period.HoldsAny([]time.Time{match.Seen}) {
			add(match)
		}
	}
	for _, record := range records {
		if !isOpen[record.Page.URL] && period.HoldsAny(record.Visits) && !isDuplicate(record.Page) {
			add(Match{Page: record.Page, Seen: record.Last()})
		}
	}
	return candidates
}

func withoutFragment(url string) string {
	address, _, _ := strings.Cut(url, "#")
	return address
}

// embedQuery gives the query a vector, and the pages theirs as far as the request's timeout allows.
func (x *tabIndexer) embedQuery(ctx context.Context, request Request, pages []*index.Page, found *Findings) (index.Query, error) {
	query := index.Query{Text: request.Query, Limit: request.Limit}
	limited, cancel := context.WithTimeout(ctx, request.Timeout)
	defer cancel()
	status, e, err := x.prepare(limited, request.Model)
	found.Model = status
	if e == nil {
		return query, err
	}
	for _, group := range [][]*index.Page{pages[:found.Coverage.Tabs], pages[found.Coverage.Tabs:]} {
		var jobs []*job
		for _, p := range group {
			if j := x.queue(e, p); j != nil {
				jobs = append(jobs, j)
			}
		}
		e.finish(limited, jobs)
	}
	vector, err := e.encoder.Encode(request.Query)
	e.fail(err)
	if e.failure() != nil {
		found.Model.State, found.Model.Problem = Failed, e.failure().Error()
	} else {
		query.Model, query.Vector = e.id, vector
	}
	return query, ctx.Err()
}

// Status is what has been indexed for a session.
type Status struct {
	Indexes   bool `json:"indexes"`
	Remembers bool `json:"remembers"`
	// MemoryIsOn is the setting, which an isolated session has no use for. MemoryIsFixed says that config.yaml does not decide it.
	MemoryIsOn    bool `json:"memory_is_on"`
	MemoryIsFixed bool `json:"memory_is_fixed"`
	Coverage
	Model ModelStatus `json:"model"`
}

// Status reads no tab, and waits for nothing.
func (s *Service) Status(of *session.Session, modelName string) (status Status, err error) {
	x := s.indexerFor(of)
	status.Indexes, status.Remembers = s.indexes(of), x.owner() != ""
	status.MemoryIsOn, status.MemoryIsFixed = s.memoryIsOn(of), isMemoryFixed(of)
	var e *embedder
	status.Model, e, err = s.prepare(cancelledContext(), modelName)
	if err != nil {
		return status, err
	}
	var open []Match
	for _, t := range x.snapshot() {
		if t.page != nil {
			open = append(open, Match{Page: t.page})
		}
	}
	records, err := x.recall(&Findings{})
	var pages []*index.Page
	for _, candidate := range choose(open, records, memory.Period{}) {
		pages = append(pages, candidate.Page)
	}
	status.Tabs = len(open)
	id := ""
	if e != nil {
		id = e.id
	}
	status.count(pages, id)
	return status, err
}
