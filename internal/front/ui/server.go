package ui

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/deckhand/deckhand/internal/base/accept"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/command"
)

const (
	// Path is where the application is, on its own port and on that of `deckhand serve`.
	Path = urlmatch.UIPath

	policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
	// The page takes this close code to mean that it needs a new link.
	statusUnknownKey websocket.StatusCode = 4001
	handshakeTimeout                      = 10 * time.Second
	maxKeyBytes                           = 256
)

// A Server serves the application to tabs. It takes a port only when the first link is asked for.
type Server struct {
	Files   fs.FS
	Connect func(command.Client) (command.Connection, error)
	// Forbid keeps deckhand's browsers away from an address.
	Forbid func(address string)
	Audit  func(code errcode.Code, fields map[string]any)

	keys  keys
	pages atomic.Int64

	mu     sync.Mutex
	origin string
	http   *http.Server
	life   context.Context
	end    func()
}

// ServeAt says that another server passes on the requests for [Path], so that no port is needed.
func (s *Server) ServeAt(address net.Addr, public *url.URL) {
	s.mu.Lock()
	defer s.mu.Unlock()
	host, port, _ := net.SplitHostPort(address.String())
	if net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	s.origin = "http://" + net.JoinHostPort(host, port)
	if public != nil {
		s.origin = strings.TrimSuffix(public.String(), "/")
	}
	s.life, s.end = context.WithCancel(context.Background())
}

// Invite returns a link that lets one tab act as the person. Port 0 is any.
func (s *Server) Invite(person command.Client, port int) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.origin == "" {
		if err := s.listen(port); err != nil {
			return "", err
		}
	}
	if port != 0 && !strings.HasSuffix(s.origin, ":"+strconv.Itoa(port)) {
		return "", errcode.Invalid("the UI is already at %s; leave --port out, or run %s first", s.origin, command.Mention("daemon stop"))
	}
	return s.origin + Path + "#key=" + s.keys.issueCode(person), nil
}

func (s *Server) listen(port int) error {
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		if system, ok := errors.AsType[*os.SyscallError](err); ok {
			err = system.Err
		}
		return errcode.Errorf(errcode.Network, "cannot listen on port %d: %v; choose another with --port", port, err)
	}
	s.Forbid(listener.Addr().String())
	s.origin = "http://" + listener.Addr().String()
	s.life, s.end = context.WithCancel(context.Background())
	s.http = &http.Server{
		Handler: http.HandlerFunc(s.guard), ReadHeaderTimeout: handshakeTimeout, IdleTimeout: time.Minute, MaxHeaderBytes: 64 << 10,
	}
	go func() { _ = s.http.Serve(accept.Retrying(listener)) }() // it ends with Close
	return nil
}

// guard stops DNS rebinding and other origins. Any port passes, since a tunnel may map it.
func (s *Server) guard(w http.ResponseWriter, r *http.Request) {
	origin := r.Header.Get("Origin")
	if !urlmatch.IsLoopback((&url.URL{Host: r.Host}).Hostname()) || origin != "" && !strings.EqualFold(origin, "http://"+r.Host) {
		http.Error(w, "deckhand's UI answers only its own pages, on this machine", http.StatusForbidden)
		return
	}
	s.ServeHTTP(w, r)
}

// ServeHTTP serves the files to anybody, and the socket to whoever has a key. Host and Origin must have been checked.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == Path+"socket" {
		s.admit(w, r)
		return
	}
	for name, value := range map[string]string{
		"Content-Security-Policy": policy, "Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff",
		"Referrer-Policy": "no-referrer", "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Resource-Policy": "same-origin",
	} {
		w.Header().Set(name, value)
	}
	http.StripPrefix(Path, http.FileServerFS(s.Files)).ServeHTTP(w, r)
}

// admit takes the key from the first message, so that it is in no address, header or cookie.
func (s *Server) admit(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	s.mu.Lock()
	life := s.life
	s.mu.Unlock()
	greeting, cancel := context.WithTimeout(life, handshakeTimeout)
	defer cancel()
	conn.SetReadLimit(maxKeyBytes)
	_, key, err := conn.Read(greeting)
	if err != nil {
		return
	}
	person, token, known := s.keys.redeem(string(key))
	if !known {
		s.Audit(errcode.AuthRequired, map[string]any{"path": r.URL.Path, "from": r.RemoteAddr})
		_ = conn.Close(statusUnknownKey, "the link was used or has expired")
		return
	}
	s.pages.Add(1)
	defer s.pages.Add(-1)
	conn.SetReadLimit(MaxAskBytes)
	if conn.Write(life, websocket.MessageText, []byte(token)) == nil {
		(&Link{Person: person, Connect: s.Connect}).Serve(life, socket{conn})
	}
}

// Busy reports whether a page is open, or a link is yet to be used.
func (s *Server) Busy() bool { return s.pages.Load() > 0 || s.keys.awaitsVisit() }

// Close frees the port and hangs up on the pages.
func (s *Server) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.end != nil {
		s.end()
	}
	if s.http != nil {
		_ = s.http.Close()
	}
}

type socket struct{ conn *websocket.Conn }

func (s socket) Read(ctx context.Context) ([]byte, error) {
	_, message, err := s.conn.Read(ctx)
	return message, err
}

func (s socket) Write(ctx context.Context, message []byte) error {
	return s.conn.Write(ctx, websocket.MessageText, message)
}
