// Package proxy is a small forward proxy on loopback, for the routes that a browser cannot take by
// itself: through an SSH host, through a proxy that wants a password, or to allowed domains only.
package proxy

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/accept"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
)

// A DialFunc connects to a host and port.
type DialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// A Route says where a gate sends what it is given.
type Route struct {
	// Refuse says why a host must not be reached.
	Refuse func(host string) error
	// Upstream is the next proxy, if there is one, and Bypass the domains that are reached without it.
	Upstream *url.URL
	Bypass   []string
	// Dial makes every outgoing connection. If it is nil, they are made from here.
	Dial DialFunc
}

// A Gate is a running proxy. Every user of this machine can reach its port, so it has a password.
type Gate struct {
	Address, User, Password string

	route     Route
	server    *http.Server
	transport *http.Transport
	end       func()

	mu       sync.Mutex
	failures map[string]error // the last one, by host
}

// Start opens a gate.
func Start(route Route) (*Gate, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	if route.Dial == nil {
		route.Dial = new(net.Dialer).DialContext
	}
	g := &Gate{Address: "http://" + listener.Addr().String(), User: "deckhand", Password: rand.Text(), route: route, failures: map[string]error{}}
	g.transport = &http.Transport{
		DialContext: route.Dial, DisableCompression: true, IdleConnTimeout: time.Minute,
		Proxy: func(r *http.Request) (*url.URL, error) { return route.upstreamFor(r.URL.Hostname()), nil },
	}
	life, end := context.WithCancel(context.Background())
	g.end, g.server = end, &http.Server{Handler: g, ReadHeaderTimeout: time.Minute, BaseContext: func(net.Listener) context.Context { return life }}
	go func() { _ = g.server.Serve(accept.Retrying(listener)) }() // ends with Close
	return g, nil
}

// Close ends the gate and every connection through it.
func (g *Gate) Close() {
	g.end()
	_ = g.server.Close()
	g.transport.CloseIdleConnections()
}

// Failure says why the last request to an address's host failed, which the browser is never told.
func (g *Gate) Failure(address string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.failures[urlmatch.Host(address)]
}

func (g *Gate) note(host string, err error) {
	const mostKept = 200
	g.mu.Lock()
	defer g.mu.Unlock()
	if delete(g.failures, host); len(g.failures) >= mostKept {
		clear(g.failures)
	}
	if err != nil {
		g.failures[host] = err
	}
}

// fail hangs up without an answer, which the browser would show as if it were the site's.
func (g *Gate) fail(host string, err error) {
	g.note(host, err)
	panic(http.ErrAbortHandler)
}

func basic(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}

func (g *Gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	host := r.URL.Hostname()
	if err := g.route.Refuse(host); err != nil {
		g.fail(host, err)
	}
	if subtle.ConstantTimeCompare([]byte(r.Header.Get("Proxy-Authorization")), []byte(basic(g.User, g.Password))) != 1 {
		w.Header().Set("Proxy-Authenticate", `Basic realm="deckhand"`)
		w.WriteHeader(http.StatusProxyAuthRequired)
		return
	}
	if r.Method == http.MethodConnect {
		g.tunnel(w, r)
		return
	}
	(&httputil.ReverseProxy{
		Transport: g.transport, FlushInterval: -1, ErrorLog: slog.NewLogLogger(slog.DiscardHandler, slog.LevelDebug),
		Rewrite:      func(out *httputil.ProxyRequest) { out.Out.URL.RawQuery = out.In.URL.RawQuery },
		ErrorHandler: func(_ http.ResponseWriter, _ *http.Request, err error) { g.fail(host, err) },
		ModifyResponse: func(response *http.Response) error {
			if g.note(host, nil); response.StatusCode == http.StatusProxyAuthRequired {
				return errLogin
			}
			return nil
		},
	}).ServeHTTP(w, r)
}

func (g *Gate) tunnel(w http.ResponseWriter, r *http.Request) {
	far, err := g.route.connect(r.Context(), r.Host)
	if err != nil {
		g.fail(r.URL.Hostname(), err)
	}
	defer far.Close()
	g.note(r.URL.Hostname(), nil)
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer near.Close()
	defer context.AfterFunc(r.Context(), func() { _ = far.Close() })()
	if _, err := io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n"); err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(far, buffered) // either side's end is the tunnel's
		_ = far.Close()
	}()
	_, _ = io.Copy(near, far)
}
