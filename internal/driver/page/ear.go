package page

import (
	"context"
	"encoding/base64"
	"sync"

	"github.com/deckhand/deckhand/internal/driver/cdp"
)

// An Ear hears the requests that a page's scripts make, as they happen. Anyone may call its methods.
type Ear struct {
	bodiesOf []string

	mu    sync.Mutex
	count int
	heard []*Heard
	byID  map[string]*Heard
}

// Heard is a request, with as much of its answer as has come.
type Heard struct {
	Method, URL string
	Status      int
	Body        []byte
	// Ended is set once the answer is whole, or the request has failed.
	Ended, Failed bool

	number int
	id     string
}

// Overhear starts to listen, for as long as the page lives. An answer whose address fits one of
// bodiesOf is held back until its body has been read, since a page that navigates on an answer
// takes the body with it. The page must have a [Traffic] that no other ear uses.
func (p *Page) Overhear(ctx context.Context, bodiesOf ...string) (*Ear, error) {
	ear, traffic := &Ear{bodiesOf: bodiesOf, byID: map[string]*Heard{}}, p.options.Traffic
	traffic.mu.Lock()
	traffic.ear = ear
	traffic.mu.Unlock()
	p.tab.Session.Listen(ear.hear)
	return ear, p.Reroute(ctx)
}

// Mark stands for this moment, in [Ear.Since].
func (e *Ear) Mark() int {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.count
}

// Since lists the requests that began after a mark, oldest first. The mark 0 is the start.
func (e *Ear) Since(mark int) (heard []Heard) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, h := range e.heard {
		if h.number > mark {
			heard = append(heard, *h)
		}
	}
	return heard
}

type heardRequest struct{ Method, URL string }

// note changes the record of a request, and begins one if request is not nil. The browser and the
// renderer both tell of a request, in either order.
func (e *Ear) note(id string, request *heardRequest, change func(*Heard)) {
	e.mu.Lock()
	defer e.mu.Unlock()
	h := e.byID[id]
	if h == nil && request != nil && request.Method != "OPTIONS" {
		e.count++
		h = &Heard{Method: request.Method, URL: request.URL, number: e.count, id: id}
		if e.byID[id], e.heard = h, append(e.heard, h); len(e.heard) > mostRequests {
			delete(e.byID, e.heard[0].id)
			e.heard = e.heard[1:]
		}
	}
	if h != nil && !h.Ended {
		change(h)
	}
}

func (e *Ear) hear(event cdp.Event) {
	type params struct {
		RequestID, Type string
		Request         heardRequest
		Response        struct{ Status int }
	}
	switch event.Method {
	case "Network.requestWillBeSent":
		if sent := cdp.ParamsOf[params](event); sent.Type == "XHR" || sent.Type == "Fetch" {
			e.note(sent.RequestID, &sent.Request, func(*Heard) {})
		}
	case "Network.responseReceived":
		got := cdp.ParamsOf[params](event)
		e.note(got.RequestID, nil, func(h *Heard) { h.Status = got.Response.Status })
	case "Network.loadingFinished", "Network.loadingFailed":
		e.note(cdp.ParamsOf[params](event).RequestID, nil, func(h *Heard) { h.Ended, h.Failed = true, event.Method == "Network.loadingFailed" })
	}
}

func (t *Traffic) listener() *Ear {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.ear
}

func (e *Ear) patterns() (patterns []cdp.Params) {
	if e == nil {
		return nil
	}
	for _, pattern := range e.bodiesOf {
		patterns = append(patterns, cdp.Params{"urlPattern": pattern, "requestStage": "Response"})
	}
	return patterns
}

// takes reports whether an event is an answer that was held back for the ear, and lets it go on once it is read.
func (e *Ear) takes(session *cdp.Session, event cdp.Event) bool {
	if e == nil {
		return false
	}
	held := cdp.ParamsOf[struct {
		RequestID, NetworkID, ResponseErrorReason string
		ResponseStatusCode                        int
		Request                                   heardRequest
	}](event)
	status, params := held.ResponseStatusCode, cdp.Params{"requestId": held.RequestID}
	switch {
	case status == 0 && held.ResponseErrorReason == "":
		return false
	case status == 0, status/100 == 3, held.Request.Method == "OPTIONS", held.NetworkID == "":
		session.Send("Fetch.continueRequest", params)
		return true
	}
	session.Then("Fetch.getResponseBody", params, func(raw cdp.Raw, err error) {
		var answer struct {
			Body          string
			Base64Encoded bool
		}
		if err == nil {
			err = cdp.Decode(raw, &answer)
		}
		body := []byte(answer.Body)
		if answer.Base64Encoded {
			body, err = base64.StdEncoding.DecodeString(answer.Body)
		}
		e.note(held.NetworkID, &held.Request, func(h *Heard) { h.Status, h.Body, h.Ended, h.Failed = status, body, true, err != nil })
		session.Send("Fetch.continueRequest", params)
	})
	return true
}
