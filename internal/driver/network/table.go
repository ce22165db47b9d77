// Package network keeps one table of a session's requests, which the rest of it subscribes to, and intercepts requests.
package network

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// The log keeps the newest requests up to both limits.
const (
	maxLogged      = 2000
	maxLoggedBytes = 4 << 20
)

// A Request is one hop of a request, with as much of its response as has come. Callers get copies.
type Request struct {
	// Number counts the requests since the log was last cleared.
	Number            int
	Method, URL, Type string
	Began             time.Time
	RequestHeaders    map[string]string
	RequestBody       string
	Response
	Size     int
	Duration time.Duration
	// Failure is the network error. It is set for a request that was Cancelled too.
	Failure          string
	Cancelled, Ended bool
	// Doc made the request. It is nil for a worker's script.
	Doc *page.Document

	// id is the same for every hop, and serial for none.
	id, loader string
	serial     int
	page       *page.Page
	session    *cdp.Session
	redirected bool
	// clock is the start on the browser's monotonic clock.
	clock float64
	// chunk is the size of the last data that came.
	chunk int
}

// A Response has the status 0 until it has come.
type Response struct {
	Status                         int
	StatusText, MimeType, Protocol string
	Headers                        map[string]string
}

// IsData reports whether a script made the request, with XHR or fetch.
func (r Request) IsData() bool { return r.Type == "XHR" || r.Type == "Fetch" }

// NetError is the failure, unless the request was only cancelled.
func (r Request) NetError() string {
	if r.Cancelled {
		return ""
	}
	return r.Failure
}

// Body fetches the response's body from the browser, which keeps it until the tab navigates.
func (r Request) Body(ctx context.Context) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, page.FrameTimeout)
	defer cancel()
	if !r.redirected {
		if body, err := (protocol.NetworkGetResponseBody{RequestID: r.id}).Call(ctx, r.session); err == nil {
			return cdp.Bytes(body.Body, body.Base64Encoded)
		}
	}
	return nil, errcode.Errorf(errcode.NotFound,
		"the browser does not hold this body; it keeps those of the current page, up to 10 MB each")
}

// A Stage is what has just happened to a request.
type Stage int

// The stages.
const (
	Sent Stage = iota
	// HeadersSent brings the headers as they went out, with the cookies. It can come at any time.
	HeadersSent
	// Redirected ends a hop. The next is Sent at once.
	Redirected
	Responded
	DataReceived
	Ended
)

// A Subscriber gets each change to a page's requests. It runs on the CDP reader, so it must not wait.
type Subscriber func(Stage, Request)

// A Table holds the requests of a session's pages. The zero value is ready to use.
type Table struct {
	mu sync.Mutex
	// byID has the last hop of each request that is in the log or still open.
	byID map[string]*row
	log  []*row
	// earlyHeaders came before the hop that they belong to.
	earlyHeaders         map[string]map[string]string
	bytes, count, serial int
	subscribers          map[*page.Page][]*Subscriber
}

type row struct {
	Request
	hasSentHeaders bool
	isLogged       bool
	bytes          int
}

// Subscribe follows a page's requests, until stop is called or the page ends.
func (t *Table) Subscribe(p *page.Page, subscriber Subscriber) (stop func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.subscribers == nil {
		t.subscribers = map[*page.Page][]*Subscriber{}
	}
	t.subscribers[p] = append(slices.Clip(t.subscribers[p]), &subscriber)
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if list, ok := t.subscribers[p]; ok {
			t.subscribers[p] = slices.DeleteFunc(slices.Clone(list), func(other *Subscriber) bool { return other == &subscriber })
		}
	}
}

func (t *Table) unsubscribeAll(p *page.Page) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.subscribers, p)
}

// Requests lists the log, oldest first, and counts the requests that it no longer holds.
func (t *Table) Requests() (requests []Request, dropped int) {
	requests, total := t.RequestsAfter(0)
	return requests, total - len(requests)
}

// RequestsAfter lists the logged requests that came after that many, and says how many there have been in all.
func (t *Table) RequestsAfter(count int) (requests []Request, total int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, r := range t.log {
		if r.Number > count {
			requests = append(requests, r.Request)
		}
	}
	return requests, t.count
}

// RequestsSince lists the logged requests that began at a time or later.
func (t *Table) RequestsSince(since time.Time) (requests []Request) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, r := range t.log {
		if !r.Began.Before(since) {
			requests = append(requests, r.Request)
		}
	}
	return requests
}

// ClearLog forgets the requests so far.
func (t *Table) ClearLog() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for len(t.log) > 0 {
		t.dropOldest()
	}
	t.count = 0
}

// trim runs under the lock.
func (t *Table) trim() {
	for len(t.log) > maxLogged || t.bytes > maxLoggedBytes {
		t.dropOldest()
	}
	// The browser never reports the end of some requests.
	if len(t.byID) > 2*maxLogged {
		maps.DeleteFunc(t.byID, func(_ string, r *row) bool { return !r.isLogged })
	}
	if len(t.earlyHeaders) > maxLogged {
		clear(t.earlyHeaders)
	}
}

func (t *Table) dropOldest() {
	r := t.log[0]
	t.log[0], t.log = nil, t.log[1:]
	t.bytes -= r.bytes
	r.isLogged = false
	if r.Ended && t.byID[r.id] == r {
		delete(t.byID, r.id)
	}
}
