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

// OwnHost gets an empty page from the proxy itself, by which a browser can learn the password.
const OwnHost = "deckhand-proxy.invalid"

// A DialFunc connects to a host and port.
type DialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// A Route says where a server sends what it is given.
type Route struct {
	// Refuse says why a host must not be reached.
	Refuse func(host string) error
	// Upstream is the next proxy, if there is one, and Bypass the domains that are reached without it.
	Upstream *url.URL
	Bypass   []string
	// Dial makes every outgoing connection. If it is nil, they are made from here.
	Dial DialFunc
}

// A Server is a running proxy. Every user of this machine can reach its port, so it has a password.
type Server struct {
	Address, User, Password string

	route     Route
	http      *http.Server
	transport *http.Transport
	end       func()

	mu       sync.Mutex
	failures map[string]error // the last one, by host
}

// Start opens a server.
func Start(route Route) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	if route.Dial == nil {
		route.Dial = new(net.Dialer).DialContext
	}
	s := &Server{
		Address: "http://" + listener.Addr().String(), User: "deckhand", Password: rand.Text(), route: route, failures: map[string]error{},
	}
	s.transport = &http.Transport{
		DialContext: route.Dial, DisableCompression: true, IdleConnTimeout: time.Minute,
		Proxy: func(r *http.Request) (*url.URL, error) { return route.upstreamFor(r.URL.Hostname()), nil },
	}
	life, end := context.WithCancel(context.Background())
	s.end, s.http = end, &http.Server{
		Handler: s, ReadHeaderTimeout: time.Minute, BaseContext: func(net.Listener) context.Context { return life },
	}
	go func() { _ = s.http.Serve(accept.Retrying(listener)) }() // ends with Close
	return s, nil
}

// Close ends the server and every connection through it.
func (s *Server) Close() {
	s.end()
	_ = s.http.Close()
	s.transport.CloseIdleConnections()
}

// Failure says why the last request to an address's host failed, which the browser is never told.
func (s *Server) Failure(address string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.failures[urlmatch.Host(address)]
}

func (s *Server) note(host string, err error) {
	const maxFailures = 200
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.failures, host)
	if len(s.failures) >= maxFailures {
		clear(s.failures)
	}
	if err != nil {
		s.failures[host] = err
	}
}

// fail hangs up without an answer, which the browser would show as if it were the site's.
func (s *Server) fail(host string, err error) {
	s.note(host, err)
	panic(http.ErrAbortHandler)
}

func basic(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	host := r.URL.Hostname()
	if err := s.route.Refuse(host); err != nil && host != OwnHost {
		s.fail(host, err)
	}
	if subtle.ConstantTimeCompare([]byte(r.Header.Get("Proxy-Authorization")), []byte(basic(s.User, s.Password))) != 1 {
		w.Header().Set("Proxy-Authenticate", `Basic realm="deckhand"`)
		w.WriteHeader(http.StatusProxyAuthRequired)
		return
	}
	if host == OwnHost {
		w.Header().Set("Content-Type", "text/html")
		return
	}
	if r.Method == http.MethodConnect {
		s.tunnel(w, r)
		return
	}
	(&httputil.ReverseProxy{
		Transport: s.transport, FlushInterval: -1, ErrorLog: slog.NewLogLogger(slog.DiscardHandler, slog.LevelDebug),
		Rewrite:      func(out *httputil.ProxyRequest) { out.Out.URL.RawQuery = out.In.URL.RawQuery },
		ErrorHandler: func(_ http.ResponseWriter, _ *http.Request, err error) { s.fail(host, err) },
		ModifyResponse: func(response *http.Response) error {
			s.note(host, nil)
			if response.StatusCode == http.StatusProxyAuthRequired {
				return errLogin
			}
			return nil
		},
	}).ServeHTTP(w, r)
}

func (s *Server) tunnel(w http.ResponseWriter, r *http.Request) {
	far, err := s.route.connect(r.Context(), r.Host)
	if err != nil {
		s.fail(r.URL.Hostname(), err)
	}
	defer far.Close()
	s.note(r.URL.Hostname(), nil)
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
