package bridge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/base/version"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/session/secret"
	"github.com/deckhand/deckhand/internal/session/writes"
)

const (
	maxRedirects = 10
	// Further requests wait, which bounds the memory that bodies take in this process.
	maxParallelFetches = 8
	// An answer that hands out a token is small. Searching large ones would slow every fetch.
	maxCredentialBodySize = 16 << 10
)

// fetches are the requests of one call.
type fetches struct {
	transport *http.Transport
	slots     chan struct{}
	cancels   sync.Map // by the script's number
}

func (f *fetches) abort(raw json.RawMessage) {
	args, _ := decode[fetchArgs]("abort", raw) // one that is malformed was never sent
	if cancel, found := f.cancels.Load(args.Number); found {
		cancel.(context.CancelFunc)()
	}
}

func (f *fetches) close() {
	if f.transport != nil {
		f.transport.CloseIdleConnections()
	}
}

type fetchArgs struct {
	Number                int
	URL, Method, Redirect string
	Headers               [][2]string
	Body                  []byte
	// The rest is for page.request. A Timeout of 0 is none.
	FromPage     bool
	MaxRedirects int
	Timeout      float64
}

// prepareFetch makes a request known at once, so that it can be aborted, and returns what sends it.
func (b *Bridge) prepareFetch(ctx context.Context, r request) func() {
	args, err := decode[fetchArgs]("fetch", r.args)
	if err == nil && b.fetches.transport == nil {
		b.fetches.slots = make(chan struct{}, maxParallelFetches)
		b.fetches.transport, err = b.newTransport()
	}
	if err != nil {
		return func() { r.answer(nil, err) }
	}
	ctx, cancel := context.WithCancel(ctx)
	b.fetches.cancels.Store(args.Number, cancel)
	return func() {
		defer b.fetches.cancels.Delete(args.Number)
		defer cancel()
		select {
		case b.fetches.slots <- struct{}{}:
			r.answer(b.fetch(ctx, args))
			<-b.fetches.slots
		case <-ctx.Done():
			r.answer(nil, ctx.Err())
		}
	}
}

// newTransport uses the same proxy or SSH tunnel as the caller's browser.
func (b *Bridge) newTransport() (*http.Transport, error) {
	settings := b.Operation.Settings()
	transport := &http.Transport{ForceAttemptHTTP2: true, Proxy: func(r *http.Request) (*url.URL, error) {
		return settings.ProxyFor(r.URL)
	}}
	if settings.Via != "" {
		dial, err := b.Via(b.Operation.Client, settings.Via)
		if err != nil {
			return nil, err
		}
		transport.DialContext = dial
		if settings.Proxy == "" {
			transport.Proxy = nil // this machine's variables say nothing of the SSH host's network
		}
	}
	return transport, nil
}

func (b *Bridge) fetch(ctx context.Context, args fetchArgs) (any, error) {
	if args.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = clock.WithTimeout(ctx, clock.Millis(args.Timeout), nil)
		defer cancel()
	}
	var sent atomic.Bool
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaders: func() { sent.Store(true) }})
	request, err := http.NewRequestWithContext(traced, args.Method, args.URL, bytes.NewReader(args.Body))
	if err != nil || request.URL.Hostname() == "" || request.URL.Scheme != "http" && request.URL.Scheme != "https" {
		return nil, errcode.Invalid("fetch takes a method and a whole http or https address, such as https://shop.example/api")
	}
	var transport http.RoundTripper = browserTransport{b}
	if !args.FromPage {
		transport = heldTransport{b.fetches.transport}
		request.Header.Set("User-Agent", cmp.Or(b.Operation.Settings().UserAgent, "deckhand/"+version.Number))
	}
	if b.Player != nil {
		transport = playerTransport{b.Player, transport}
	}
	for _, header := range args.Headers {
		request.Header.Set(header[0], header[1])
		b.Credentials.addHeader(header[0], header[1])
	}
	request.Header.Del("Accept-Encoding") // the transport unpacks only what it asked for itself
	// The query may hold credentials.
	name := request.URL.Host + request.URL.Path
	redirected := false
	client := http.Client{Transport: grantTransport{b, transport}, CheckRedirect: func(_ *http.Request, before []*http.Request) error {
		redirected = true
		switch {
		case args.Redirect == "manual":
			return http.ErrUseLastResponse
		case args.Redirect == "error", len(before) > cmp.Or(args.MaxRedirects, maxRedirects):
			return errcode.Errorf(errcode.Network, "%.200s redirects more often than is allowed", name)
		}
		return nil
	}}
	response, err := client.Do(request)
	var body []byte
	if err == nil {
		defer response.Body.Close()
		body, err = readBody(response.Body, name)
	}
	if err != nil {
		return nil, fetchFailure(args.Method, name, sent.Load(), redirected, err)
	}
	return b.describeResponse(response, body), nil
}

// describeResponse is the response as the script gets it. The credentials in it are recorded for masking.
func (b *Bridge) describeResponse(response *http.Response, body []byte) command.Object {
	if strings.Contains(response.Header.Get("Content-Type"), "json") && len(body) <= maxCredentialBodySize {
		b.Credentials.addJSON("", body)
	}
	var headers [][2]string
	for _, key := range slices.Sorted(maps.Keys(response.Header)) {
		for _, value := range response.Header[key] {
			headers = append(headers, [2]string{key, value})
			b.Credentials.addHeader(key, value)
		}
	}
	return command.Members(
		"status", response.StatusCode, "statusText", http.StatusText(response.StatusCode),
		"url", response.Request.URL.String(), "redirected", response.Request.Response != nil,
		"headers", headers, "body", body)
}

func fetchFailure(method, name string, sent, redirected bool, err error) error {
	if wrapped, is := errors.AsType[*url.Error](err); is {
		err = wrapped.Err
	}
	if _, is := errors.AsType[unsentError](err); is && !redirected {
		sent = false
	}
	coded, isCoded := errors.AsType[*errcode.Error](err)
	switch {
	case sent && method != http.MethodGet && method != http.MethodHead:
		return errcode.Errorf(errcode.OutcomeUnknown, "%s %.200s was sent and may have taken effect, but: %v", method, name, err)
	case errors.Is(err, context.DeadlineExceeded):
		return errcode.Errorf(errcode.Timeout, "%.200s did not answer in time", name)
	case isCoded:
		return coded
	}
	return errcode.Errorf(errcode.Network, "%.200s was not fetched: %v", name, err)
}

// secretIn is the name of the secret with which a header's value ends, or "".
func secretIn(value string) string {
	_, name := secret.Split(value)
	return name
}

// A grantTransport sees every hop of a request, so a redirect is held to the grants too, and takes no secret along.
type grantTransport struct {
	*Bridge
	next http.RoundTripper
}

func (g grantTransport) RoundTrip(hop *http.Request) (*http.Response, error) {
	host, isRedirect := hop.URL.Hostname(), hop.Response != nil
	if err := g.mayReach(host); err != nil {
		return nil, err
	}
	hop = hop.Clone(hop.Context())
	for key, values := range hop.Header {
		name := secretIn(values[0])
		if name == "" {
			continue
		}
		stored, err := g.secret(hop.Context(), name)
		switch {
		case err != nil:
			return nil, err
		case urlmatch.Covers(stored.Domains, host):
			hop.Header.Set(key, strings.TrimSuffix(values[0], secret.Prefix+name)+stored.Value)
		case isRedirect:
			hop.Header.Del(key)
		default:
			return nil, errcode.Errorf(errcode.SecurityDeny, "the secret %q is only for %q, and not for %q", name, stored.Domains, host)
		}
	}
	return g.next.RoundTrip(hop)
}

// A heldTransport holds a hop that is a write, as the browser does with those that it sends.
type heldTransport struct{ next http.RoundTripper }

func (t heldTransport) RoundTrip(hop *http.Request) (*http.Response, error) {
	outgoing := network.Outgoing{URL: hop.URL.String(), Method: hop.Method, Headers: map[string]string{}}
	for name := range hop.Header {
		outgoing.Headers[name] = hop.Header.Get(name)
	}
	if hop.Body != nil && hop.GetBody != nil && writes.CallOf(hop.Context()) != nil {
		body, _ := hop.GetBody() // it is in memory
		content, _ := io.ReadAll(body)
		outgoing.PostData = string(content)
	}
	if err := writes.ConfirmRequest(hop.Context(), outgoing); err != nil {
		return nil, err
	}
	return t.next.RoundTrip(hop)
}
