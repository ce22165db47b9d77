// Package httpd is the HTTP server of `deckhand serve`: its address, its guards and /health, in
// front of the MCP and REST routes.
package httpd

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"sync/atomic"
	"time"

	"github.com/deckhand/deckhand/internal/base/accept"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/front/conversation"
	"github.com/deckhand/deckhand/internal/front/mcp"
	"github.com/deckhand/deckhand/internal/front/rest"
)

const (
	headerTimeout = 10 * time.Second
	idleTimeout   = 2 * time.Minute
	// How long clients get to read their last replies.
	farewell = time.Second
)

// A Server admits the clients that hold its token. Call Listen, Serve, Drain and Close in that order.
type Server struct {
	Options
	Registry      *command.Registry
	Client        *command.Client // what every client is granted
	Conversations *conversation.Table
	Health        func(context.Context) Health
	Audit         func(code errcode.Code, fields map[string]any)
	Logger        *slog.Logger
	// UI admits its pages itself, by keys that are not the agents' token.
	UI http.Handler

	mux      http.ServeMux
	http     http.Server
	listener net.Listener
	limiter  limiter
	began    time.Time
	draining atomic.Bool
}

// Listen takes the port, and returns the address. Requests wait there until Serve.
func (s *Server) Listen() (net.Addr, error) {
	s.began, s.limiter = time.Now(), limiter{perMinute: s.RateLimit, buckets: map[sender]*bucket{}}
	s.mux.HandleFunc("GET "+healthPath, s.health)
	mcp.Mount(&s.mux, s.Registry, s.Client, s.Conversations, s.Public)
	if err := rest.Mount(&s.mux, s.Registry, s.Client, s.Conversations, s.Public); err != nil {
		return nil, err
	}
	s.http = http.Server{
		Handler: s, ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: 64 << 10,
		ErrorLog: slog.NewLogLogger(s.Logger.Handler(), slog.LevelWarn),
	}
	address := net.JoinHostPort(s.Host, s.Port)
	listener, err := net.Listen("tcp", address)
	if err != nil {
		if system, ok := errors.AsType[*os.SyscallError](err); ok {
			err = system.Err
		}
		return nil, errcode.Errorf(errcode.Network, "cannot listen on %s: %v; choose another with --host or --port", address, err)
	}
	s.listener = listener
	return listener.Addr(), nil
}

// Serve answers requests until Close, or until the listener fails.
func (s *Server) Serve() error {
	if err := s.http.Serve(accept.Retrying(s.listener)); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Drain answers new requests with 503, gives running calls until limit to finish, and ends the conversations.
func (s *Server) Drain(limit time.Duration) {
	s.draining.Store(true)
	s.Conversations.Close(limit)
}

// Close frees the port and cuts the streams. It does not close the MCP sessions first, because the
// SDK would drop the replies that they have yet to send.
func (s *Server) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), farewell)
	defer cancel()
	if s.http.Shutdown(ctx) != nil {
		_ = s.http.Close()
	}
	_ = s.listener.Close() // Shutdown knows it only if Serve ran
}

// route answers a wrong path or method in JSON, as every other failure is.
func (s *Server) route(w http.ResponseWriter, r *http.Request) {
	handler, pattern := s.mux.Handler(r)
	if pattern != "" {
		s.mux.ServeHTTP(w, r)
		return
	}
	handler.ServeHTTP(headersOnly{w}, r)
	if allowed := w.Header().Get("Allow"); allowed != "" {
		rest.Fail(w, http.StatusMethodNotAllowed, errcode.Invalid("this path takes %s, not %s", allowed, r.Method))
		return
	}
	rest.Fail(w, http.StatusNotFound,
		errcode.Errorf(errcode.NotFound, "there is no such path; MCP is at /mcp, and /api/openapi.json lists the REST routes"))
}

// headersOnly takes the Allow header from the mux's own refusal, and drops its plain text.
type headersOnly struct{ http.ResponseWriter }

func (headersOnly) WriteHeader(int)                {}
func (headersOnly) Write(text []byte) (int, error) { return len(text), nil }
