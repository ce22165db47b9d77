package bridge

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/network"
	webstorage "github.com/deckhand/deckhand/internal/driver/storage"
	"github.com/deckhand/deckhand/internal/feature/plugin/recording"
)

// Under `plugin test`, a call's requests pass a player, which answers them from a recording or adds them to one.

const maxRecordedRequests = 2000

// noSockets keeps a replayed page off the network, since a WebSocket cannot be intercepted.
const noSockets = `globalThis.WebSocket = class extends EventTarget { readyState = 0; send() {} close() {} }`

// A playerTransport is for fetch and page.request.
type playerTransport struct {
	player *recording.Player
	next   http.RoundTripper
}

func (t playerTransport) RoundTrip(hop *http.Request) (*http.Response, error) {
	var body []byte
	if hop.Body != nil {
		body, _ = io.ReadAll(hop.Body) // it is in memory
		hop.Body = io.NopCloser(bytes.NewReader(body))
	}
	asked := recording.Request{Method: hop.Method, URL: hop.URL.String(), Body: string(body)}
	answer, err := t.player.Answer(asked)
	if err == nil && answer == nil {
		answer, err = t.record(hop, asked)
	}
	if err != nil {
		return nil, err
	}
	return responseTo(hop, answer.Status, answer.Headers, answer.Content), nil
}

func (t playerTransport) record(hop *http.Request, asked recording.Request) (*recording.Exchange, error) {
	response, err := t.next.RoundTrip(hop)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer := recording.Exchange{Request: asked, Status: response.StatusCode, Headers: response.Header}
	answer.Content, err = readBody(response.Body, hop.URL.Host+hop.URL.Path)
	sent := map[string]string{}
	for name := range hop.Header {
		sent[name] = hop.Header.Get(name)
	}
	t.player.Keep(answer, sent)
	return &answer, err
}

// release lets a page's request go on, to the player if there is one.
func (b *Bridge) release(paused network.Paused, overrides network.Overrides) {
	if b.Player == nil {
		paused.Continue(overrides)
		return
	}
	if isDecoration(paused.Type) && b.Player.IsOffline() {
		paused.Fail("Failed")
		return
	}
	method, body := cmp.Or(overrides.Method, paused.Method), cmp.Or(string(overrides.Body), paused.PostData)
	switch answer, err := b.Player.Answer(recording.Request{Method: method, URL: paused.URL, Body: body}); {
	case err != nil:
		paused.Fail("Failed")
	case answer == nil:
		paused.Continue(overrides)
	default:
		var headers []network.Header
		for name := range answer.Headers {
			headers = append(headers, network.Header{Name: name, Value: answer.Headers.Get(name)})
		}
		paused.Fulfill(answer.Status, headers, answer.Content)
	}
}

// isDecoration reports whether a kind of request is left out of recordings.
func isDecoration(kind string) bool {
	return slices.Contains([]string{"Image", "Font", "Media", "Manifest", "Ping", "Other"}, kind)
}

// startPlayback puts one of the script's tabs under the player.
func (w *window) startPlayback(ctx context.Context, driverTab *driver.Tab) error {
	switch {
	case w.Player == nil:
		return nil
	case w.Player.IsOffline():
		return driverTab.Preloader.Add(ctx, noSockets)
	}
	driverTab.Network.StartCapture(network.CaptureOptions{
		Static: true, MaxBody: maxBodySize, MaxRequests: maxRecordedRequests, MaxTime: time.Hour,
	})
	return nil
}

// endPlayback hands the player what the tabs have loaded, and the cookies and stored values to mask.
func (w *window) endPlayback(ctx context.Context) {
	if w.Player == nil || w.Player.IsOffline() {
		return
	}
	for _, t := range w.tabs {
		if t.driver.Network.CaptureBegan().IsZero() {
			continue
		}
		captured := t.driver.Network.StopCapture(ctx)
		for i, r := range captured.Requests {
			if r.Status >= http.StatusOK && !isDecoration(r.Type) && strings.HasPrefix(r.URL, "http") {
				w.Player.Keep(ExchangeOf(r, captured.Bodies[i].Data), r.RequestHeaders)
			}
		}
	}
	open := w.openTabs()
	if len(open) == 0 || w.Player.Masker == nil {
		return
	}
	cookies, _ := readCookies(ctx, open[0].BrowserTab().Session, nil) // those that were sent are known from the headers too
	for _, c := range cookies {
		w.Player.Masker.AddCookie(c.Name, c.Value)
	}
	for _, driverTab := range open {
		items, _ := webstorage.WebStorage(ctx, driverTab.Page, "local", "get", "", "") // a page may be denied it
		for name, value := range items {
			w.Player.Masker.AddStored(name, value)
		}
	}
}

// ExchangeOf is a page's request as a recording has it. The browser has turned any text into UTF-8.
func ExchangeOf(r network.Request, body []byte) recording.Exchange {
	headers := headerOf(r.Headers)
	if r.MimeType != "" && utf8.Valid(body) {
		headers.Set("Content-Type", r.MimeType+"; charset=utf-8")
	}
	return recording.Exchange{
		Request: recording.Request{Method: r.Method, URL: r.URL, Body: r.RequestBody}, Status: r.Status, Headers: headers, Content: body,
	}
}
