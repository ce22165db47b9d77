package network

import (
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// An update is a change to a row, kept until the table's lock is released.
type update struct {
	stage   Stage
	request Request
}

// onEvent takes a page's CDP event into the table, and tells the page's subscribers.
// owner is the document whose worker sent the event, or nil.
func (t *Table) onEvent(p *page.Page, owner *page.Document, session *cdp.Session, event cdp.Event) {
	if !strings.HasPrefix(event.Method, "Network.") || event.Method == protocol.EventNetworkResponseReceivedExtraInfo ||
		strings.HasPrefix(event.Method, "Network.webSocket") {
		return
	}
	parsed, doc := protocol.Parse(event), owner
	// A worker's script has no loader. Nobody waits for it, since a shared worker's ends on a session that we do not listen to.
	if sent, ok := parsed.(protocol.NetworkRequestWillBeSent); ok && sent.LoaderID != "" {
		if frame := p.Frame(sent.FrameID); frame != nil {
			doc = frame.Document()
		}
	}
	t.publish(p, func() []update { return t.apply(parsed, Request{Doc: doc, page: p, session: session}) })
}

// followWorker takes a dedicated worker's requests for the page's own, since a page may save or load through one.
func (t *Table) followWorker(p *page.Page, session *cdp.Session) {
	owner := p.MainDocument()
	session.Listen(func(event cdp.Event) {
		if event.Method == cdp.Ended {
			t.publish(p, func() []update { return t.cancelOpen(session) })
		}
		t.onEvent(p, owner, session, event)
	})
	page.EnableNetwork(session)
}

// cancelOpen ends the requests of a worker that was terminated, which the browser does not report.
func (t *Table) cancelOpen(session *cdp.Session) (updates []update) {
	for id, r := range t.byID {
		if r.session == session && !r.Ended {
			updates = append(updates, t.edit(id, Ended, func(r *row) { r.Ended, r.Cancelled = true, true })...)
		}
	}
	return updates
}

// publish makes a change under the lock, and then tells the page's subscribers.
func (t *Table) publish(p *page.Page, change func() []update) {
	t.mu.Lock()
	updates, subscribers := change(), t.subscribers[p]
	t.mu.Unlock()
	for _, u := range updates {
		for _, subscriber := range subscribers {
			(*subscriber)(u.stage, u.request)
		}
	}
}

// apply runs under the lock. source says where the event came from.
func (t *Table) apply(event any, source Request) []update {
	if t.byID == nil {
		t.byID, t.earlyHeaders = map[string]*row{}, map[string]map[string]string{}
	}
	defer t.trim()
	switch e := event.(type) {
	case protocol.NetworkRequestWillBeSent:
		return t.onSent(e, source)
	case protocol.NetworkRequestWillBeSentExtraInfo:
		if r := t.byID[e.RequestID]; r == nil || r.hasSentHeaders {
			t.earlyHeaders[e.RequestID] = e.Headers
			return nil
		}
		return t.edit(e.RequestID, HeadersSent, func(r *row) { r.RequestHeaders, r.hasSentHeaders = e.Headers, true })
	case protocol.NetworkResponseReceived:
		return t.edit(e.RequestID, Responded, func(r *row) { r.Response = responseOf(e.Response) })
	case protocol.NetworkDataReceived:
		return t.edit(e.RequestID, DataReceived, func(r *row) { r.chunk = e.DataLength })
	case protocol.NetworkLoadingFinished:
		return t.edit(e.RequestID, Ended, func(r *row) {
			r.session, r.Size = source.session, int(e.EncodedDataLength) // a frame's document ends in the frame's own process
			r.end(e.Timestamp)
		})
	case protocol.NetworkLoadingFailed:
		return t.edit(e.RequestID, Ended, func(r *row) {
			r.Failure, r.Cancelled = e.ErrorText, e.Canceled
			r.end(e.Timestamp)
		})
	}
	return nil
}

func (t *Table) onSent(e protocol.NetworkRequestWillBeSent, source Request) []update {
	updates := t.edit(e.RequestID, Redirected, func(r *row) {
		if e.RedirectResponse != nil {
			r.Response = responseOf(*e.RedirectResponse)
		}
		r.redirected = true
		r.end(e.Timestamp)
	})
	t.count++
	t.serial++
	r := &row{isLogged: true, Request: Request{
		Number: t.count, Method: e.Request.Method, URL: e.Request.URL, Type: e.Type, Began: time.UnixMicro(int64(e.WallTime * 1e6)),
		RequestHeaders: e.Request.Headers, RequestBody: e.Request.PostData, Doc: source.Doc,
		id: e.RequestID, loader: e.LoaderID, serial: t.serial, page: source.page, session: source.session, clock: e.Timestamp,
	}}
	if headers, ok := t.earlyHeaders[e.RequestID]; ok {
		r.RequestHeaders, r.hasSentHeaders = headers, true
		delete(t.earlyHeaders, e.RequestID)
	}
	t.byID[e.RequestID], t.log = r, append(t.log, r)
	t.measure(r)
	return append(updates, update{Sent, r.Request})
}

// edit does nothing for a request that the table does not know.
func (t *Table) edit(id string, stage Stage, change func(*row)) []update {
	r := t.byID[id]
	if r == nil {
		return nil
	}
	change(r)
	if r.isLogged && stage != DataReceived {
		t.measure(r)
	}
	if r.Ended && !r.isLogged {
		delete(t.byID, id)
	}
	return []update{{stage, r.Request}}
}

func (t *Table) measure(r *row) {
	size := len(r.URL) + len(r.RequestBody)
	for _, headers := range []map[string]string{r.RequestHeaders, r.Headers} {
		for name, value := range headers {
			size += len(name) + len(value)
		}
	}
	t.bytes += size - r.bytes
	r.bytes = size
}

func (r *row) end(timestamp float64) {
	r.Ended, r.Duration = true, time.Duration((timestamp-r.clock)*float64(time.Second))
}

func responseOf(r protocol.NetworkResponse) Response {
	return Response{Status: r.Status, StatusText: r.StatusText, MimeType: r.MimeType, Protocol: r.Protocol, Headers: r.Headers}
}
