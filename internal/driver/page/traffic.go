package page

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/deckhand/deckhand/internal/driver/cdp"
)

// Traffic decides on the requests of a session's pages before they leave, and logs them.
// Set its fields before the first page is made. Its methods do nothing on nil.
type Traffic struct {
	// Refuse says why an address must not be reached. It is asked about those that fit Suspects.
	Refuse   func(address string) error
	Suspects []string
	// Visit is called, and awaited, before a document loads from one of the origins that Awaited lists.
	Visit   func(ctx context.Context, address string)
	Awaited func() []string
	// ProxyUser and ProxyPassword answer the proxy, and never a site.
	ProxyUser, ProxyPassword string
	// ProxyRefusal says why the proxy did not reach an address, if it knows.
	ProxyRefusal func(address string) error

	mu     sync.Mutex
	routes []Route
	log    requestLog
	ear    *Ear
	divert func(Paused)
}

// A Route blocks the requests that fit a pattern, or answers them itself.
type Route struct {
	Pattern     string `json:"pattern"`
	Block       bool   `json:"block,omitempty"`
	Status      int    `json:"status,omitempty"`
	ContentType string `json:"contentType,omitempty"`
	Body        string `json:"-"`
}

// Check says why an address must not be opened, or returns nil.
func (t *Traffic) Check(address string) error {
	if t == nil || t.Refuse == nil {
		return nil
	}
	return t.Refuse(address)
}

func (t *Traffic) whyRefused(address string) error {
	if t == nil || t.ProxyRefusal == nil {
		return nil
	}
	return t.ProxyRefusal(address)
}

// Routes lists the routes, of which the last that fits a request wins.
func (t *Traffic) Routes() []Route {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.routes)
}

// SetRoutes replaces the routes. Pages that are open need [Page.Reroute].
func (t *Traffic) SetRoutes(routes []Route) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.routes = routes
}

// Suspect adds to Suspects. Pages that are open need [Page.Reroute].
func (t *Traffic) Suspect(pattern string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.Suspects = append(t.Suspects, pattern)
}

// intercept pauses as few requests as it can, since each pause costs a round trip.
func (t *Traffic) intercept(session *cdp.Session, again bool) *cdp.Pending {
	if t == nil {
		return nil
	}
	t.mu.Lock()
	patterns, suspects, routed := []cdp.Params{}, t.Suspects, len(t.routes) > 0 || t.divert != nil
	t.mu.Unlock()
	for _, pattern := range suspects {
		patterns = append(patterns, cdp.Params{"urlPattern": pattern})
	}
	if t.Awaited != nil {
		for _, origin := range t.Awaited() {
			patterns = append(patterns, cdp.Params{"urlPattern": origin + "/*", "resourceType": "Document"})
		}
	}
	if routed || t.ProxyUser != "" {
		patterns = []cdp.Params{{"urlPattern": "*"}}
	}
	patterns = append(patterns, t.listener().patterns()...)
	if routed || again {
		// A cached answer, or a service worker's, would pass a route by.
		session.Send("Network.setCacheDisabled", cdp.Params{"cacheDisabled": routed})
		session.Send("Network.setBypassServiceWorker", cdp.Params{"bypass": routed})
	}
	switch {
	case len(patterns) > 0:
		return session.Send("Fetch.enable", cdp.Params{"patterns": patterns, "handleAuthRequests": t.ProxyUser != ""})
	case again:
		return session.Send("Fetch.disable", nil)
	}
	return nil
}

// Reroute makes the page follow a change in its traffic's routes or awaited origins.
func (p *Page) Reroute(ctx context.Context) error {
	var sent *cdp.Pending
	p.update(func() {
		for session := range p.sessions {
			if pending := p.options.Traffic.intercept(session, true); session == p.tab.Session {
				sent = pending
			}
		}
	})
	if sent == nil {
		return nil
	}
	return sent.Wait(ctx, nil)
}

func (t *Traffic) decide(session *cdp.Session, event cdp.Event) {
	if t.listener().takes(session, event) {
		return
	}
	e := cdp.ParamsOf[struct {
		RequestID, ResourceType string
		Request                 Outgoing
		AuthChallenge           struct{ Source string }
	}](event)
	params, address := cdp.Params{"requestId": e.RequestID}, e.Request.URL
	route := Route{Block: t.Check(address) != nil}
	for _, candidate := range slices.Backward(t.Routes()) {
		if !route.Block && route.Pattern == "" && MatchesURL(candidate.Pattern, address) {
			route = candidate
		}
	}
	t.mu.Lock()
	divert := t.divert
	t.mu.Unlock()
	switch {
	case event.Method == "Fetch.authRequired":
		answer := cdp.Params{"response": "Default"}
		if e.AuthChallenge.Source == "Proxy" {
			answer = cdp.Params{"response": "ProvideCredentials", "username": t.ProxyUser, "password": t.ProxyPassword}
		}
		params["authChallengeResponse"] = answer
		session.Send("Fetch.continueWithAuth", params)
	case route.Block:
		params["errorReason"] = "BlockedByClient"
		session.Send("Fetch.failRequest", params)
	case route.Pattern != "":
		headers := []cdp.Params{{"name": "Content-Type", "value": route.ContentType}}
		if origin := e.Request.Headers["Origin"]; origin != "" {
			headers = append(headers, cdp.Params{"name": "Access-Control-Allow-Origin", "value": origin}, cdp.Params{"name": "Access-Control-Allow-Credentials", "value": "true"})
		}
		params["responseCode"], params["responseHeaders"], params["body"] = route.Status, headers, []byte(route.Body)
		if http.StatusText(route.Status) == "" {
			params["responsePhrase"] = "Mocked"
		}
		session.Send("Fetch.fulfillRequest", params)
	case divert != nil:
		divert(Paused{e.Request, e.ResourceType, t, session, e.RequestID})
	default:
		Paused{e.Request, e.ResourceType, t, session, e.RequestID}.Continue(cdp.Params{})
	}
}

// Outgoing is a request that has not left yet.
type Outgoing struct {
	URL, Method, PostData string
	Headers               map[string]string
}

// A Paused request has passed the rules, and waits for one call of Continue or Answer.
type Paused struct {
	Outgoing
	Type string

	traffic *Traffic
	session *cdp.Session
	id      string
}

// Divert hands every request that may leave to take, which must not wait. Pages that are open need [Page.Reroute].
func (t *Traffic) Divert(take func(Paused)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.divert = take
}

// Answer ends the request with Fetch.failRequest or Fetch.fulfillRequest.
func (r Paused) Answer(method string, params cdp.Params) *cdp.Pending {
	params["requestId"] = r.id
	return r.session.Send(method, params)
}

// Continue lets the request leave, with the changes that Fetch.continueRequest takes.
func (r Paused) Continue(changes cdp.Params) {
	t := r.traffic
	if r.Type != "Document" || t.Visit == nil || !slices.ContainsFunc(t.Awaited(), func(origin string) bool { return strings.HasPrefix(r.URL, origin+"/") }) {
		r.Answer("Fetch.continueRequest", changes)
		return
	}
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), navigationLimit)
		defer cancel()
		t.Visit(ctx, r.URL)
		r.Answer("Fetch.continueRequest", changes)
	}()
}
