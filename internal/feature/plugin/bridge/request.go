package bridge

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/content"
	"github.com/deckhand/deckhand/internal/driver/network"
)

// page.request is sent by the browser, so that it has the page's cookies, route and certificates, and obeys the session's rules.
// It leaves from a document of the address's own origin, where neither CORS nor a page's policy applies.

const (
	blankPath = "/.deckhand-request"
	blankPage = `<link rel="icon" href="data:,">`
)

// An unsentError means that the browser was asked to send a request, and is known not to have.
type unsentError struct{ error }

// A browserTransport sends one hop at a time, in the page's queue.
type browserTransport struct{ *Bridge }

func (t browserTransport) RoundTrip(hop *http.Request) (*http.Response, error) {
	type outcome struct {
		response any
		err      error
	}
	done := make(chan outcome, 1)
	t.enqueue(request{hop: hop, answer: func(response any, err error) { done <- outcome{response, err} }})
	select {
	case got := <-done:
		response, _ := got.response.(*http.Response)
		return response, got.err
	case <-hop.Context().Done():
		return nil, hop.Context().Err()
	}
}

// send ends with the hop's context, which the call's end cancels too.
func (w *window) send(hop *http.Request) (*http.Response, error) {
	ctx, address := hop.Context(), hop.URL.String()
	if err := errors.Join(ctx.Err(), w.traffic.Check(address)); err != nil {
		return nil, err
	}
	headers, reserved, err := splitHeaders(hop.Header)
	if err == nil {
		err = w.openSender(ctx, hop.URL)
	}
	if err == nil {
		err = w.sender.Network.SetExtraHeaders(ctx, reserved)
	}
	var body []byte
	if err == nil && hop.Body != nil {
		body, err = io.ReadAll(hop.Body)
	}
	if err != nil {
		return nil, err
	}
	_, earlier := w.traffic.RequestsAfter(math.MaxInt)
	httptrace.ContextClientTrace(ctx).WroteHeaders()
	got, err := w.sender.Content.Send(ctx, content.Request{URL: address, Method: hop.Method, Headers: headers}, body)
	if err != nil {
		return nil, err
	}
	if got.Status != 0 {
		return responseTo(hop, got.Status, headerOf(got.Headers), got.Body), nil
	}
	// A script is shown neither a redirect nor the cause of a failure.
	logged := w.awaitOwnRequest(ctx, earlier)
	if regexp.MustCompile(`NOT_RESOLVED|_REFUSED|_CERT_|BLOCKED_BY_CLIENT|(TUNNEL|PROXY)_CONNECTION`).MatchString(logged.Failure) {
		return nil, unsentError{errors.New(logged.Failure)}
	}
	if logged.Status/100 != 3 {
		return nil, errors.New(cmp.Or(logged.Failure, got.Problem))
	}
	return responseTo(hop, logged.Status, headerOf(logged.Headers), nil), nil
}

func responseTo(hop *http.Request, status int, header http.Header, body []byte) *http.Response {
	return &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(bytes.NewReader(body)), Request: hop}
}

func (w *window) awaitOwnRequest(ctx context.Context, earlier int) (own network.Request) {
	_ = w.sender.WaitFor(ctx, time.Second, func() bool { // without it, the script's words are all that is known
		later, _ := w.traffic.RequestsAfter(earlier)
		if at := slices.IndexFunc(later, func(r network.Request) bool { return w.isOwnRequest(r) && r.Type == "Fetch" }); at >= 0 {
			own = later[at]
		}
		return own.Ended
	})
	return own
}

func (w *window) isOwnRequest(r network.Request) bool {
	return w.sender != nil && r.Doc != nil && r.Doc.Page == w.sender.Page
}

func (w *window) openSender(ctx context.Context, address *url.URL) (err error) {
	if w.sender == nil || w.sender.Ended() != nil {
		w.sender, err = w.newTab(ctx)
		w.sending.Store(w.sender)
	}
	origin := address.Scheme + "://" + address.Host
	if err != nil || w.senderOrigin == origin && !w.senderDocument.IsGone() {
		return err
	}
	if address.Scheme == "https" || urlmatch.IsLoopback(address.Hostname()) {
		err = w.loadBlank(ctx, origin)
	} else {
		err = w.loadFromServer(ctx, origin)
	}
	if err == nil {
		w.senderOrigin, w.senderDocument = origin, w.sender.MainDocument()
	}
	return err
}

func (w *window) loadBlank(ctx context.Context, origin string) error {
	w.traffic.SetRoutes([]network.Route{{Pattern: blankPath, Status: http.StatusOK, ContentType: "text/html", Body: blankPage}})
	err := w.sender.Network.Reroute(ctx)
	if err == nil {
		err = w.load(ctx, origin+blankPath)
	}
	w.traffic.SetRoutes(nil)
	return cmp.Or(err, w.sender.Network.Reroute(ctx))
}

// loadFromServer is for plain HTTP. Chrome takes a document that no server sent for a public one, and lets it reach a private
// address only from a secure context.
func (w *window) loadFromServer(ctx context.Context, origin string) (err error) {
	for _, path := range []string{"/robots.txt", "/"} {
		err = w.load(ctx, origin+path)
		if err == nil && strings.HasPrefix(w.sender.URL(), strings.TrimSuffix(origin, ":80")+"/") {
			return nil
		}
	}
	return cmp.Or(err, errcode.Errorf(errcode.Network, "%.200s leads to another origin; send the request there", origin))
}

func (w *window) load(ctx context.Context, address string) error {
	_, err := w.sender.Actions.Do(ctx, action.Options{SkipDiff: true}, func(ctx context.Context, a *action.Action) error {
		return a.Navigate(ctx, address, action.UntilCommit)
	})
	if err == nil && w.sender.MainDocument().IsErrorPage {
		return w.traffic.LoadError(address, w.sender.MainDocument().State())
	}
	return err
}

// splitHeaders sets apart those that fetch would drop in silence, and that only the browser can add.
func splitHeaders(all http.Header) (plain, reserved map[string]string, err error) {
	plain, reserved = map[string]string{}, map[string]string{}
	for name := range all {
		switch value := all.Get(name); {
		case name == "Cookie":
			return nil, nil, errcode.Errorf(errcode.Unsupported, "page.request sends the browser's cookies; add one with addCookies")
		case !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value):
			return nil, nil, errcode.Invalid("the header %.60q is malformed", name)
		case name == "Referer", name == "Origin", name == "User-Agent":
			reserved[name] = value
		default:
			plain[name] = value
		}
	}
	return plain, reserved, nil
}

// headerOf parts the values that CDP joins with line breaks.
func headerOf(fields map[string]string) http.Header {
	header := http.Header{}
	for name, values := range fields {
		for value := range strings.SplitSeq(values, "\n") {
			header.Add(name, value)
		}
	}
	return header
}
