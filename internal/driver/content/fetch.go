package content

import (
	"context"
	"encoding/base64"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// fetchTimeout ends a request before its page would count as hung.
const fetchTimeout = page.AnswerTimeout - time.Second

// A Request is one to send from the page.
type Request struct {
	URL, Method string
	Headers     map[string]string
}

// A Response is the answer to it.
type Response struct {
	Status     int               `json:"status"`
	StatusText string            `json:"statusText"`
	URL        string            `json:"url"`
	Headers    map[string]string `json:"headers"`
	Body       string            `json:"body"`
	Binary     bool              `json:"binary,omitempty"` // the body is in base64
	Cut        bool              `json:"cut,omitempty"`
	Problem    string            `json:"problem,omitempty"`
}

// Fetch sends a request from the page, with its cookies and under its rules for other origins. body may be nil.
func (r Reader) Fetch(ctx context.Context, request Request, body *string) (response Response, err error) {
	p := r.Finder.Page
	err = p.Use(ctx, func(ctx context.Context) error {
		limit, done := r.beginRequest(ctx, fetchTimeout)
		defer done()
		return p.ScopeFrame().Document().Call(ctx, &response, "request", request.URL, request.Method, request.Headers, body, false, limit)
	})
	return response, err
}

// FetchBytes is Fetch for a body of any kind, and a server that may take long.
func (r Reader) FetchBytes(ctx context.Context, request Request, body []byte, timeout time.Duration) (response Response, err error) {
	var encoded any
	if body != nil {
		encoded = base64.StdEncoding.EncodeToString(body)
	}
	p := r.Finder.Page
	err = p.Use(ctx, func(ctx context.Context) error {
		doc := p.ScopeFrame().Document()
		limit, done := r.beginRequest(ctx, timeout)
		defer done()
		return doc.CallSlow(ctx, &response, "request", request.URL, request.Method, request.Headers, encoded, true, limit)
	})
	return response, err
}

// A Hop is the answer to [Reader.Send]. Its status is 0 for a redirect, and if there is a Problem.
type Hop struct {
	Status  int
	Headers map[string]string
	Body    []byte
	Cut     bool
	Problem string
}

// Send sends a request to the page's own origin, and follows no redirect. It waits for as long as ctx lasts.
func (r Reader) Send(ctx context.Context, request Request, body []byte) (hop Hop, err error) {
	p := r.Finder.Page
	err = p.Use(ctx, func(ctx context.Context) error {
		_, done := r.Network.NoteRequest(ctx)
		defer done()
		return p.MainDocument().CallSlow(ctx, &hop, "send", request.URL, request.Method, request.Headers, body)
	})
	if err == nil && hop.Cut {
		err = errcode.Invalid("the answer is larger than the 10 MB that can be read through the browser")
	}
	return hop, err
}

// beginRequest returns the page's timeout in milliseconds. That one would run on while a person decides, so there the call's own serves.
func (r Reader) beginRequest(ctx context.Context, timeout time.Duration) (limit int64, done func()) {
	mayBeHeld, done := r.Network.NoteRequest(ctx)
	if mayBeHeld && clock.PauseOf(ctx) != nil {
		timeout += time.Hour
	}
	return timeout.Milliseconds(), done
}
