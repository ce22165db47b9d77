package page

import (
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/cdp"
)

// How long an action waits for a request that it started.
const (
	readLimit  = 5 * time.Second
	writeLimit = 10 * time.Second
	// A body that the page never reads, or that is a stream, has no end to wait for.
	bodyLimit = 400 * time.Millisecond
	// A request this soon after the end of a poll of the same shape is its next round.
	pollGap      = 100 * time.Millisecond
	mostRepeats  = 2
	mostRequests = 1000
)

// A request is guarded by its page's lock.
type request struct {
	method, url, kind string
	body              string
	unprompted        bool // it began between actions
	doc               *document
	frame             *frame
	began, lastData   time.Time
	status            int
	failure           string
	background        bool
	finished          bool
	unread            bool // nothing waits for the rest of its answer
}

// network tells the requests that a page makes because of an action from those that it makes anyway.
type network struct {
	open map[string]*request
	// unprompted counts, by address, the requests that began between actions.
	unprompted map[string]int
	// pollEnded is when a background request last ended, by shape.
	pollEnded map[string]time.Time
	lastEnded time.Time
}

func newNetwork() network {
	return network{open: map[string]*request{}, unprompted: map[string]int{}, pollEnded: map[string]time.Time{}}
}

// address is the same for requests that differ only in a time or a random number.
func (r *request) address() string { return r.method + withoutNumbers(r.url+r.body, 8) }

// shape is the same for requests that differ only in numbers, such as a cursor.
func (r *request) shape() string { return r.method + withoutNumbers(r.url+r.body, 1) }

func withoutNumbers(text string, shortest int) string {
	text = text[:min(len(text), 2000)]
	var out strings.Builder
	for text != "" {
		digits := len(text) - len(strings.TrimLeft(text, "0123456789"))
		if digits < shortest {
			out.WriteString(text[:max(digits, 1)])
		}
		text = text[max(digits, 1):]
	}
	return out.String()
}

func (r *request) isData() bool { return r.kind == "XHR" || r.kind == "Fetch" }

func (r *request) isAwaited() bool { return !r.background && !r.unread }

// isAnsweredWrite leaves reads out, since a cache or a compiler can take their bodies unseen.
func (r *request) isAnsweredWrite() bool {
	return r.kind == "Fetch" && r.method != "GET" && r.status != 0
}

func (r *request) waitUntil() time.Time {
	limit := r.began.Add(readLimit)
	if r.method != "GET" {
		limit = r.began.Add(writeLimit)
	}
	switch {
	case r.finished || r.background || r.kind == "Document":
		return time.Time{}
	case r.isData() && r.status != 0 && r.lastData.Add(bodyLimit).Before(limit):
		return r.lastData.Add(bodyLimit)
	}
	return limit
}

// label names a request in a reply. The query is left out, since it may hold a token.
func (r *request) label(origin string) string {
	address, err := url.Parse(r.url)
	if err != nil {
		return r.method
	}
	if address.Scheme+"://"+address.Host == origin {
		address.Host = ""
	}
	return fmt.Sprintf("%s %s", r.method, textfmt.Shorten(address.Host+address.EscapedPath(), 80))
}

func (p *Page) hearNetwork(session *cdp.Session, event cdp.Event) bool {
	name, is := strings.CutPrefix(event.Method, "Network.")
	if !is {
		return false
	}
	p.options.Traffic.record(session, name, event)
	p.recording.hear(p, session, name, event)
	if strings.HasSuffix(name, "ExtraInfo") {
		return true
	}
	e := cdp.ParamsOf[struct {
		RequestID, LoaderID, FrameID, Type, ErrorText string
		Canceled                                      bool
		Request                                       struct{ URL, Method, PostData string }
		Response                                      struct {
			Status   int
			MimeType string
		}
	}](event)
	// A document's response can be told of after its commit.
	if f := p.frames[e.FrameID]; name == "responseReceived" && e.Type == "Document" && f != nil && f.doc.loader == e.LoaderID {
		f.doc.status = e.Response.Status
	}
	r := p.network.open[e.RequestID]
	switch {
	case name == "requestWillBeSent" && r != nil:
		r.url, r.method = e.Request.URL, e.Request.Method // a redirect
	case name == "requestWillBeSent":
		// A worker's script has no loader, and ends on a session that we do not hear.
		if f := p.frames[e.FrameID]; f != nil && e.LoaderID != "" {
			p.begin(e.RequestID, &request{method: e.Request.Method, url: e.Request.URL, body: e.Request.PostData, kind: e.Type, doc: f.doc, frame: f, began: time.Now()})
		}
	case r == nil:
	case name == "responseReceived":
		r.status, r.lastData = e.Response.Status, time.Now()
		r.background = r.background || e.Response.MimeType == "text/event-stream"
		if !r.background && !r.unprompted && r.isData() {
			p.observed.stir()
		}
	case name == "dataReceived":
		r.lastData = time.Now()
	case name == "loadingFinished", name == "loadingFailed":
		if !e.Canceled {
			r.failure = e.ErrorText
		}
		p.finish(e.RequestID, r, e.Canceled)
	}
	return true
}

func (p *Page) begin(id string, r *request) {
	n := &p.network
	switch r.kind {
	case "Document":
		p.depart(r.frame, r.url, true)
		r.frame.going.request = r
	case "XHR", "Fetch":
		if len(n.unprompted) > mostRequests {
			clear(n.unprompted)
			clear(n.pollEnded)
		}
		address, shape := r.address(), r.shape()
		r.unprompted = p.observed == nil
		r.background = n.unprompted[address] >= mostRepeats || time.Since(n.pollEnded[shape]) < pollGap ||
			!r.unprompted && p.observed.counts[address] >= mostRepeats
		if delete(n.pollEnded, shape); r.unprompted || r.background {
			n.unprompted[address]++
		}
	case "Script", "Stylesheet":
	default:
		return
	}
	if len(n.open) < mostRequests {
		n.open[id] = r
		p.observed.started(r)
	}
}

func (p *Page) finish(id string, r *request, cancelled bool) {
	delete(p.network.open, id)
	r.finished, p.network.lastEnded = true, time.Now()
	if r.background || r.unprompted && r.isData() {
		p.network.pollEnded[r.shape()] = time.Now()
	} else if p.observed != nil {
		p.observed.counts[r.address()]++
		p.observed.stir()
	}
	if going := r.frame.going; cancelled && going != nil && going.request == r {
		// No document follows a download or an answer with no content.
		if r.frame.going = nil; r.status != 0 && r.status != 204 && r.status != 205 {
			p.observed.expectDownload()
		}
	}
}

// leaveBehind marks what is still open after an action has waited for it: the next need not wait again.
func (n *network) leaveBehind() {
	for _, r := range n.open {
		if r.isData() && !r.background && !r.waitUntil().After(time.Now()) {
			r.background = true
		}
	}
}

// forget drops the requests of a document that has ended, since not all of them are reported as ended.
func (n *network) forget(d *document) {
	for id, r := range n.open {
		if r.doc == d && (d.frame.going == nil || d.frame.going.request != r) {
			r.finished = true
			delete(n.open, id)
		}
	}
	if d.frame.parent == nil {
		clear(n.unprompted)
	}
}

// isBusy reports whether the page is waiting for something that may change it.
func (p *Page) isBusy() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, r := range p.network.open {
		if r.isAwaited() || r.status == 0 && p.network.unprompted[r.address()] == 0 {
			return true
		}
	}
	return p.main.doc.parsed.IsZero()
}
