package network

import (
	"context"
	"net/http"
	"sync"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// A ResponseWatcher follows the XHRs and fetches of one page, and keeps the bodies of some.
type ResponseWatcher struct {
	bodiesOf []string

	mu      sync.Mutex
	count   int
	watched []*Watched
	byID    map[string]*Watched
}

// Watched is a request, with as much of its response as has come.
type Watched struct {
	Method, URL string
	Status      int
	Body        []byte
	// Ended is set once the response is whole, or the request has failed.
	Ended, Failed bool

	number int
	id     string
}

// WatchResponses starts a watcher that lasts as long as the page. A response whose address fits one of bodiesOf is
// paused until its body has been read, since a page that navigates on a response takes the body with it.
// A traffic has one watcher at most.
func (m *Monitor) WatchResponses(ctx context.Context, bodiesOf ...string) (*ResponseWatcher, error) {
	w := &ResponseWatcher{bodiesOf: bodiesOf, byID: map[string]*Watched{}}
	m.Traffic.changeRules(func(r *rules) { r.watcher = w })
	m.Traffic.Subscribe(m.page, w.onRequest)
	return w, m.Reroute(ctx)
}

// Mark stands for this moment, in [ResponseWatcher.Since].
func (w *ResponseWatcher) Mark() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.count
}

// Since lists the requests that began after a mark, oldest first. The mark 0 is the start.
func (w *ResponseWatcher) Since(mark int) (list []Watched) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, watched := range w.watched {
		if watched.number > mark {
			list = append(list, *watched)
		}
	}
	return list
}

func (w *ResponseWatcher) onRequest(stage Stage, r Request) {
	if !r.IsData() || stage != Sent && stage != Responded && stage != Ended {
		return
	}
	w.edit(Watched{id: r.id, Method: r.Method, URL: r.URL}, stage == Sent, func(watched *Watched) {
		watched.Status, watched.Ended, watched.Failed = r.Status, r.Ended, r.Failure != ""
	})
}

// readBody takes a paused response, and lets it go on once it is read.
func (w *ResponseWatcher) readBody(session *cdp.Session, e protocol.FetchRequestPaused) {
	resume, status := protocol.FetchContinueRequest{RequestID: e.RequestID}, e.ResponseStatusCode
	if status == 0 || status/100 == 3 || e.Request.Method == http.MethodOptions || e.NetworkID == "" {
		resume.Send(session)
		return
	}
	protocol.FetchGetResponseBody{RequestID: e.RequestID}.Then(session, func(result protocol.FetchGetResponseBodyResult, err error) {
		var body []byte
		if err == nil {
			body, err = cdp.Bytes(result.Body, result.Base64Encoded)
		}
		w.edit(Watched{id: e.NetworkID, Method: e.Request.Method, URL: e.Request.URL}, true, func(watched *Watched) {
			watched.Status, watched.Body, watched.Ended, watched.Failed = status, body, true, err != nil
		})
		resume.Send(session)
	})
}

// edit changes a request that has not ended. The pause comes from the browser and the events from the renderer,
// in either order, so either may add it.
func (w *ResponseWatcher) edit(request Watched, mayAdd bool, change func(*Watched)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byID[request.id] == nil && mayAdd && request.Method != http.MethodOptions {
		w.count++
		request.number = w.count
		w.byID[request.id], w.watched = &request, append(w.watched, &request)
	}
	if len(w.watched) > maxOpen {
		delete(w.byID, w.watched[0].id)
		w.watched = w.watched[1:]
	}
	if watched := w.byID[request.id]; watched != nil && !watched.Ended {
		change(watched)
	}
}
