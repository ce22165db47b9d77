package network

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/page"
)

const (
	// Browsers refuse port 9 without connecting.
	deadEnd = "http://127.0.0.1:9/"
	// resumeTimeout is how long the browser may take to bring a parked request back.
	resumeTimeout = 5 * time.Second
)

// ErrAbandoned means that a request was no longer there to be sent.
var ErrAbandoned = errors.New("the page had given up on it by then")

// A Held request has reached the gate. Either Pass or Drop it, or Park it and later Send or Drop it.
type Held struct {
	Outgoing
	// Tab is nil for a shared or a service worker, which a person's own tabs may use too. Worker is then its address.
	Tab    *page.Page
	Worker string
	// IsPage marks the tab's next document.
	IsPage bool
	// IsBetweenPages is set from the response for that document until its commit.
	IsBetweenPages bool
	// IsCallers is set if the caller may have chosen the address: in a request of its own, or through a route's response.
	IsCallers bool
	// HasUnreadParts is set if the browser left parts of the body, such as files, out of PostData.
	HasUnreadParts bool
	exit

	gate *gate
}

// An exit is how one kind of request leaves the gate.
type exit interface {
	// Pass lets it go. isApproved says that an answer or a pattern covers it, and not only that it is nobody's concern for now.
	Pass(isApproved bool)
	Park()
	send(ctx context.Context) error
	drop()
}

// Send lets a parked request go, and waits until the browser has taken it.
func (h *Held) Send(ctx context.Context) error {
	defer h.gate.restartTimeouts()
	return h.send(ctx)
}

// Drop ends the request, unsent.
func (h *Held) Drop() { h.drop() }

// Refuse is Drop for a parked request.
func (h *Held) Refuse() {
	h.drop()
	h.gate.restartTimeouts()
}

// RepeatKey is the same for requests that differ only in a time or a random number.
func (h *Held) RepeatKey() string { return h.Method + withoutNumbers(h.URL+h.PostData, 8) }

// An origin is the tab that a request comes from, or else the address of its worker.
type origin struct {
	monitor *Monitor
	worker  string
}

// hold puts a paused request before the judge. onward is the command that lets it go.
func (g *gate) hold(from origin, session *cdp.Session, e protocol.FetchRequestPaused, onward protocol.FetchContinueRequest) {
	held := &Held{gate: g, Worker: from.worker}
	held.Outgoing = Outgoing{URL: e.Request.URL, Method: cmp.Or(onward.Method, e.Request.Method), Headers: e.Request.Headers}
	held.exit = &pausedRequest{gate: g, session: session, event: e, onward: onward}
	var body []byte
	for _, entry := range e.Request.PostDataEntries {
		body, _ = base64.StdEncoding.AppendDecode(body, []byte(entry.Bytes)) // Chrome encoded it
		held.HasUnreadParts = held.HasUnreadParts || entry.Bytes == ""
	}
	held.PostData = cmp.Or(string(onward.PostData), string(body), e.Request.PostData)
	held.HasUnreadParts = held.HasUnreadParts || e.Request.HasPostData && held.PostData == ""
	held.IsCallers = len(g.traffic.currentRules().routes) > 0
	if m := from.monitor; m != nil {
		held.Tab, held.IsPage = m.page, e.ResourceType == "Document" && e.FrameID == m.page.MainFrame().ID
		m.withTab(func(_ *gate, tab *gatedTab) {
			held.IsBetweenPages = tab.left == m.page.MainDocument()
			held.IsCallers = held.IsCallers || tab.direct > 0 && (e.ResourceType == "XHR" || e.ResourceType == "Fetch")
			if held.Method != http.MethodGet && e.NetworkID != "" {
				g.match(e.NetworkID, false)
			}
		})
	}
	g.Judge.Judge(held)
}

// A pausedRequest is an HTTP request at the gate.
//
// A tab's own interception releases whatever it has paused when the tab closes or the debugger leaves. So there a request is parked
// where its release is harmless: it is sent to a dead end, and paused at that failure. A redirect to its own address brings it back.
type pausedRequest struct {
	gate    *gate
	session *cdp.Session
	event   protocol.FetchRequestPaused
	onward  protocol.FetchContinueRequest

	// failed is closed once a parked request is paused at its failure, and resumed gets the command that sent it after all.
	failed  chan struct{}
	resumed chan *cdp.Pending
}

func (r *pausedRequest) Pass(bool) { r.onward.Send(r.session) }

func (r *pausedRequest) Park() {
	if !r.gate.inTabs {
		return
	}
	r.failed, r.resumed = make(chan struct{}), make(chan *cdp.Pending, 1)
	r.gate.mu.Lock()
	defer r.gate.mu.Unlock()
	r.gate.parked[r.event.RequestID] = r
	protocol.FetchContinueRequest{RequestID: r.event.RequestID, URL: deadEnd, InterceptResponse: true}.Send(r.session)
}

func (r *pausedRequest) unpark() {
	r.gate.mu.Lock()
	defer r.gate.mu.Unlock()
	delete(r.gate.parked, r.event.RequestID)
}

// takeParked reports whether a pause is that of a parked request.
func (g *gate) takeParked(e protocol.FetchRequestPaused) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if r := g.parked[e.RequestID]; r != nil && e.ResponseErrorReason != "" {
		close(r.failed)
		return true
	}
	r := g.parked[e.RedirectedRequestID]
	if r == nil {
		return false
	}
	delete(g.parked, e.RedirectedRequestID)
	onward := r.onward
	onward.RequestID = e.RequestID
	// The redirect would make Origin null, which sites take for a forged request.
	if onward.Headers == nil {
		for name, value := range r.event.Request.Headers {
			onward.Headers = append(onward.Headers, Header{Name: name, Value: value})
		}
	}
	r.resumed <- onward.Send(r.session)
	return true
}

func (r *pausedRequest) send(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, resumeTimeout)
	defer cancel()
	if r.failed == nil {
		return sentUnlessRefused(ctx, r.onward.Send(r.session))
	}
	select {
	case <-r.failed:
		protocol.FetchFulfillRequest{
			RequestID: r.event.RequestID, ResponseCode: http.StatusTemporaryRedirect, Body: []byte{}, ResponseHeaders: []Header{
				{Name: "Location", Value: r.event.Request.URL + r.event.Request.URLFragment},
				{Name: "Access-Control-Allow-Origin", Value: cmp.Or(headerOf(r.event.Request.Headers, "Origin"), "*")},
				{Name: "Access-Control-Allow-Credentials", Value: "true"},
			},
		}.Then(r.session, func(err error) {
			if err != nil {
				cancel()
			}
		})
	case <-ctx.Done():
	}
	select {
	case sent := <-r.resumed:
		return sentUnlessRefused(ctx, sent)
	case <-ctx.Done():
	}
	r.unpark()
	if len(r.resumed) > 0 {
		return nil
	}
	return ErrAbandoned
}

func sentUnlessRefused(ctx context.Context, sent *cdp.Pending) error {
	if cdp.IsRefusal(sent.Wait(ctx, nil)) {
		return ErrAbandoned
	}
	return nil
}

func (r *pausedRequest) drop() {
	if r.failed != nil {
		defer r.unpark()
		select {
		case <-r.failed:
		case <-r.session.Done():
		case <-time.After(resumeTimeout):
		}
	}
	reason := "BlockedByClient"
	if r.event.ResourceType == "Document" {
		reason = "Aborted" // which leaves the frame's page in place
	}
	protocol.FetchFailRequest{RequestID: r.event.RequestID, ErrorReason: reason}.Send(r.session)
}

// Header returns the value of one, whatever the case of its name.
func (o Outgoing) Header(name string) string { return headerOf(o.Headers, name) }

func headerOf(headers map[string]string, name string) string {
	for other, value := range headers {
		if strings.EqualFold(other, name) {
			return value
		}
	}
	return ""
}
