package network

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// Reroute makes the page follow a change in its traffic's rules or awaited origins.
func (m *Monitor) Reroute(ctx context.Context) error {
	var own *cdp.Pending
	for _, session := range m.page.Sessions() {
		sent := m.Traffic.enableInterception(session, true)
		if session == m.page.Session() {
			own = sent
		}
	}
	if own == nil {
		return nil
	}
	return own.Wait(ctx, nil)
}

// enableInterception pauses as few requests as it can, since each pause costs a round trip.
// With again, it also undoes what is no longer needed.
func (t *Traffic) enableInterception(session *cdp.Session, again bool) *cdp.Pending {
	rules := t.currentRules()
	isRouted := len(rules.routes) > 0 || rules.divert != nil
	var patterns []protocol.FetchRequestPattern
	for _, pattern := range slices.Concat(t.Suspects, rules.suspects, rules.logins) {
		patterns = append(patterns, protocol.FetchRequestPattern{URLPattern: pattern})
	}
	headerDomains, loginDomains := t.credentialDomains()
	for _, domain := range slices.Concat(headerDomains, loginDomains) {
		// This fits more than the domain, so the host is checked for each request.
		patterns = append(patterns, protocol.FetchRequestPattern{URLPattern: "*" + strings.TrimLeft(domain, "*.") + "*"})
	}
	if t.Awaited != nil {
		for _, origin := range t.Awaited() {
			patterns = append(patterns, protocol.FetchRequestPattern{URLPattern: origin + "/*", ResourceType: "Document"})
		}
	}
	g := t.gate.Load()
	if isRouted || t.ProxyUser != "" || g != nil && g.inTabs {
		patterns = []protocol.FetchRequestPattern{{URLPattern: "*"}}
	}
	// A redirect to another app can only be stopped before the browser has seen it.
	patterns = append(patterns, protocol.FetchRequestPattern{ResourceType: "Document", RequestStage: "Response"})
	if rules.watcher != nil {
		for _, pattern := range rules.watcher.bodiesOf {
			patterns = append(patterns, protocol.FetchRequestPattern{URLPattern: pattern, RequestStage: "Response"})
		}
	}
	if isRouted || again || headerDomains != nil || g != nil {
		// A cached response, or a service worker's, would pass a route by.
		protocol.NetworkSetCacheDisabled{CacheDisabled: isRouted}.Send(session)
		protocol.NetworkSetBypassServiceWorker{Bypass: isRouted || headerDomains != nil || g != nil}.Send(session)
	}
	hasLogins := t.ProxyUser != "" || rules.logins != nil || loginDomains != nil
	return protocol.FetchEnable{Patterns: patterns, HandleAuthRequests: hasLogins}.Send(session)
}

func (m *Monitor) intercept(session *cdp.Session, event cdp.Event) {
	t := m.Traffic
	switch event.Method {
	case protocol.EventFetchAuthRequired:
		m.onChallenge(session, cdp.ParamsOf[protocol.FetchAuthRequired](event))
	case protocol.EventFetchRequestPaused:
		e := cdp.ParamsOf[protocol.FetchRequestPaused](event)
		if g := t.gate.Load(); g != nil && g.takeParked(e) {
			return
		}
		if e.ResponseStatusCode != 0 || e.ResponseErrorReason != "" {
			m.onResponsePaused(session, e)
		} else {
			m.onPaused(session, e)
		}
	}
}

func (m *Monitor) onResponsePaused(session *cdp.Session, e protocol.FetchRequestPaused) {
	switch watcher := m.Traffic.currentRules().watcher; {
	case AppRedirect(e) != "" && m.DismissesPrompts():
		protocol.FetchFailRequest{RequestID: e.RequestID, ErrorReason: "Aborted"}.Send(session)
	case watcher != nil && e.ResourceType != "Document":
		watcher.readBody(session, e)
	default:
		protocol.FetchContinueRequest{RequestID: e.RequestID}.Send(session)
	}
}

func (m *Monitor) onPaused(session *cdp.Session, e protocol.FetchRequestPaused) {
	t := m.Traffic
	rules := t.currentRules()
	paused := Paused{
		Outgoing: Outgoing{e.Request.URL, e.Request.Method, e.Request.PostData, e.Request.Headers},
		Type:     e.ResourceType, traffic: t, session: session, id: e.RequestID,
	}
	paused.leave = func(onward protocol.FetchContinueRequest) {
		if g := t.gate.Load(); g != nil && g.inTabs {
			g.hold(origin{monitor: m}, session, e, onward)
		} else {
			onward.Send(session)
		}
	}
	var route *Route
	for _, candidate := range rules.routes {
		if urlmatch.Matches(candidate.Pattern, paused.URL) {
			route = &candidate
		}
	}
	switch {
	case t.Check(paused.URL) != nil || route != nil && route.Block:
		paused.Fail("BlockedByClient")
	case route != nil:
		paused.Fulfill(route.Status, route.headers(paused.Headers["Origin"]), []byte(route.Body))
	case rules.divert != nil:
		rules.divert(paused)
	default:
		paused.Continue(Overrides{})
	}
}

// headers let a page of any origin read the mocked response.
func (r *Route) headers(origin string) []Header {
	headers := []Header{{Name: "Content-Type", Value: r.ContentType}}
	if origin != "" {
		headers = append(headers,
			Header{Name: "Access-Control-Allow-Origin", Value: origin}, Header{Name: "Access-Control-Allow-Credentials", Value: "true"})
	}
	return headers
}

// A Header is one line of a request's or a response's head.
type Header = protocol.FetchHeaderEntry

// Outgoing is a request that has not left yet.
type Outgoing struct {
	URL, Method, PostData string
	Headers               map[string]string
}

// A Paused request has passed the rules, and waits for one call of Continue, Fulfill or Fail.
type Paused struct {
	Outgoing
	Type string

	traffic *Traffic
	session *cdp.Session
	id      string
	// leave passes it on to the gate, if that is in the tab, and else to the browser.
	leave func(protocol.FetchContinueRequest)
}

// Overrides change a request. A zero field changes nothing.
type Overrides struct {
	Method  string
	Headers []Header
	Body    []byte
}

// IsFrom reports whether a page's main process made the request.
func (r Paused) IsFrom(p *page.Page) bool { return r.session == p.Session() }

// Fail ends the request with one of CDP's Network.ErrorReason values.
func (r Paused) Fail(reason string) {
	protocol.FetchFailRequest{RequestID: r.id, ErrorReason: reason}.Send(r.session)
}

// Fulfill answers the request in the server's place.
func (r Paused) Fulfill(status int, headers []Header, body []byte) {
	protocol.FetchFulfillRequest{
		RequestID: r.id, ResponseCode: status, ResponsePhrase: cmp.Or(http.StatusText(status), "Mocked"),
		ResponseHeaders: append([]Header{}, headers...), Body: append([]byte{}, body...),
	}.Send(r.session)
}

// Continue lets the request leave.
func (r Paused) Continue(overrides Overrides) {
	t := r.traffic
	command := protocol.FetchContinueRequest{
		RequestID: r.id, Method: overrides.Method, Headers: overrides.Headers, PostData: overrides.Body,
	}
	isAwaited := func(origin string) bool { return strings.HasPrefix(r.URL, origin+"/") }
	visits := r.Type == "Document" && t.Visit != nil && slices.ContainsFunc(t.Awaited(), isAwaited)
	getsHeaders := t.Credentials != nil && urlmatch.CoversURL(t.Credentials.HeaderDomains(), r.URL)
	if !visits && !getsHeaders {
		r.leave(command)
		return
	}
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), page.NavigationTimeout)
		defer cancel()
		if visits {
			t.Visit(ctx, r.URL)
		}
		if getsHeaders {
			headers, err := r.withHeaders(ctx, command.Headers)
			if err != nil {
				r.Fail("BlockedByClient")
				return
			}
			command.Headers = headers
		}
		r.leave(command)
	}()
}

// SetExtraHeaders adds headers to every request of the tab.
func (m *Monitor) SetExtraHeaders(ctx context.Context, headers map[string]string) error {
	err := protocol.NetworkSetExtraHTTPHeaders{Headers: headers}.Call(ctx, m.page.Session())
	if cdp.IsRefusal(err) {
		return errcode.Invalid("the browser refused the headers")
	}
	return err
}
