package page

import (
	"context"
	"encoding/base64"
	"maps"
	"slices"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/cdp"
)

// The log keeps the newest events up to both limits. It decodes them only when it is read.
const (
	mostLoggedEvents = 5000
	mostLoggedBytes  = 4 << 20
)

type loggedEvent struct {
	session *cdp.Session
	name    string
	params  cdp.Raw
	number  int // of the request that it begins
}

type requestLog struct {
	events   []loggedEvent
	bytes    int
	requests int
}

func isLogged(name string) bool {
	return slices.Contains([]string{"requestWillBeSent", "requestWillBeSentExtraInfo", "responseReceived", "loadingFinished", "loadingFailed"}, name)
}

func (t *Traffic) record(session *cdp.Session, name string, event cdp.Event) {
	if t == nil || !isLogged(name) {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	log := &t.log
	if name == "requestWillBeSent" {
		log.requests++
	}
	log.events, log.bytes = append(log.events, loggedEvent{session, name, event.Params, log.requests}), log.bytes+len(event.Params)
	for len(log.events) > mostLoggedEvents || log.bytes > mostLoggedBytes {
		log.bytes -= len(log.events[0].params)
		log.events[0], log.events = loggedEvent{}, log.events[1:]
	}
}

// An Exchange is a request with its response.
type Exchange struct {
	Number            int
	Method, URL, Type string
	Began             time.Time
	RequestHeaders    map[string]string
	RequestBody       string
	Response
	Size     int
	Duration time.Duration
	Failure  string
	Ended    bool

	session *cdp.Session
	id      string
	clock   float64
}

// A Response has the status 0 until it has come.
type Response struct {
	Status                         int
	StatusText, MimeType, Protocol string
	Headers                        map[string]string
}

// Exchanges lists the requests in the log, oldest first, and counts those that it no longer holds.
func (t *Traffic) Exchanges() (exchanges []*Exchange, dropped int) {
	t.mu.Lock()
	events, total := slices.Clone(t.log.events), t.log.requests
	t.mu.Unlock()
	exchanges = exchangesOf(events)
	return exchanges, total - len(exchanges)
}

func exchangesOf(events []loggedEvent) (exchanges []*Exchange) {
	byID, sentHeaders := map[string]*Exchange{}, map[string]map[string]string{}
	for _, event := range events {
		e := cdp.ParamsOf[struct {
			RequestID, Type, ErrorText             string
			Timestamp, WallTime, EncodedDataLength float64
			Headers                                map[string]string
			Request                                struct {
				URL, Method, PostData string
				Headers               map[string]string
			}
			Response, RedirectResponse Response
		}](cdp.Event{Params: event.params})
		x := byID[e.RequestID]
		end := func() { x.Ended, x.Duration = true, time.Duration((e.Timestamp-x.clock)*float64(time.Second)) }
		switch {
		case event.name == "requestWillBeSentExtraInfo":
			sentHeaders[e.RequestID] = e.Headers
		case event.name == "requestWillBeSent":
			if x != nil {
				x.Response, x.id = e.RedirectResponse, ""
				end()
			}
			x = &Exchange{
				Number: event.number, Method: e.Request.Method, URL: e.Request.URL, Type: e.Type, Began: time.UnixMicro(int64(e.WallTime * 1e6)),
				RequestHeaders: e.Request.Headers, RequestBody: e.Request.PostData, session: event.session, id: e.RequestID, clock: e.Timestamp,
			}
			byID[e.RequestID], exchanges = x, append(exchanges, x)
		case x == nil:
		case event.name == "responseReceived":
			x.Response = e.Response
		default:
			x.session, x.Size, x.Failure = event.session, int(e.EncodedDataLength), e.ErrorText
			end()
		}
	}
	for id, x := range byID {
		if sentHeaders[id] != nil {
			x.RequestHeaders = maps.Clone(sentHeaders[id])
		}
	}
	return exchanges
}

// ClearLog forgets the requests so far.
func (t *Traffic) ClearLog() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.log = requestLog{}
}

// Body fetches a response's body from the browser, which keeps it until the tab navigates.
func (x *Exchange) Body(ctx context.Context) ([]byte, error) {
	var answer struct {
		Body          string
		Base64Encoded bool
	}
	ctx, cancel := context.WithTimeout(ctx, frameAnswerLimit)
	defer cancel()
	if x.id == "" || x.session.Call(ctx, "Network.getResponseBody", cdp.Params{"requestId": x.id}, &answer) != nil {
		return nil, errcode.Errorf(errcode.NotFound, "the browser does not hold this body; it keeps those of the current page, up to 10 MB each")
	}
	if answer.Base64Encoded {
		return base64.StdEncoding.DecodeString(answer.Body)
	}
	return []byte(answer.Body), nil
}
