package bridge

import (
	"context"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/network"
)

// newTraffic lists the requests that were sent, and those whose responses were completed, since it was last called.
func (w *window) newTraffic() (events []command.Object) {
	exchanges, _ := w.traffic.Requests()
	for _, x := range exchanges {
		wasAnswered, wasSent := w.reported[x.Number]
		isAnswered := x.Ended && x.Status != 0
		if wasSent && (wasAnswered || !isAnswered) || w.isOwnRequest(x) {
			continue
		}
		w.reported[x.Number] = isAnswered
		w.Credentials.addHeaders(x.RequestHeaders)
		outgoing := network.Outgoing{URL: x.URL, Method: x.Method, PostData: x.RequestBody, Headers: x.RequestHeaders}
		events = append(events, command.Members(
			"number", x.Number, "sent", !wasSent, "answered", isAnswered,
			"status", x.Status, "headers", x.Headers, "request", w.describe(outgoing, x.Type)))
	}
	return events
}

// describe hides the secrets that were typed into a form.
func (b *Bridge) describe(r network.Outgoing, kind string) command.Object {
	url, body := b.used.Text(r.URL), b.used.Text(r.PostData)
	isMasked := url != r.URL || body != r.PostData
	return command.Members("url", url, "method", r.Method, "type", kind, "postData", body, "headers", r.Headers, "masked", isMasked)
}

func (w *window) body(ctx context.Context, number int) ([]byte, error) {
	exchanges, _ := w.traffic.Requests()
	for _, x := range exchanges {
		if x.Number == number {
			return x.Body(ctx)
		}
	}
	return nil, errcode.Errorf(errcode.NotFound, "the response is too old to be read")
}

func (t *tab) addHeaders(ctx context.Context, headers map[string]string) error {
	for name, value := range headers {
		if secretIn(value) != "" {
			return errcode.Errorf(errcode.Unsupported,
				"a page sends its headers to every domain, so %.60q cannot hold a secret; use fetch", name)
		}
	}
	t.Credentials.addHeaders(headers)
	return t.driver.Network.SetExtraHeaders(ctx, headers)
}

// refusedHosts are those that the page asked for and the grants do not cover. A page that lacks its
// scripts only looks broken, so a plugin's user must be told.
func (w *window) refusedHosts() (hosts []string) {
	exchanges, _ := w.traffic.Requests()
	for _, x := range exchanges {
		host := urlmatch.Host(x.URL)
		if strings.HasPrefix(x.URL, "http") && host != "" && !w.Grants.Covers(host) && !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	return hosts
}
