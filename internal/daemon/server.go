// Package daemon is the one process per home that owns the browsers and the queues.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/version"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/daemon/wire"
)

const (
	// A daemon that is shutting down holds the lock while it drains and saves.
	lockWait = 20 * time.Second
	// DrainTimeout is how long running calls get to finish at shutdown, before they are cancelled.
	DrainTimeout = 10 * time.Second
)

// A Backend is what the daemon serves.
type Backend interface {
	// Connect admits a client. Closing the connection ends its private session.
	Connect(client command.Client) (command.Connection, error)
	// Start begins the background work that only the daemon does, such as firing triggers.
	Start()
	// Busy reports whether anything would be lost by exiting.
	Busy() bool
	Close()
}

// A Server answers the clients of one home.
type Server struct {
	Home    store.Home
	Backend Backend
	Logger  *slog.Logger
	// Idle is how long the server outlives its last client and session. Zero is for ever.
	Idle time.Duration
	// Beside, if set, drains another front's calls at shutdown, at the same time as the socket's and before the backend closes.
	Beside func()

	running  context.Context // ends when the drain begins
	clients  atomic.Int64
	lastUsed atomic.Int64
	calls    sync.WaitGroup
	mu       sync.Mutex // orders the start of a call against the start of the drain
	draining bool
}

// Run serves until ctx ends, a client says stop, or the server is idle. It then drains the calls
// and closes the backend. It calls ready once it listens.
func (s *Server) Run(ctx context.Context, ready func()) error {
	lock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	listener, err := listen(s.Home)
	if err != nil {
		return err
	}
	record := wire.Record{
		Version: wire.RecordVersion, Build: version.Build, Program: wire.RunningProgram(),
		PID: os.Getpid(), Socket: listener.Addr().String(), StartedAt: time.Now().UTC(),
	}
	if err := store.WriteJSON(wire.RecordPath(s.Home), record); err != nil {
		return errors.Join(err, listener.Close())
	}
	s.Logger.Info("the daemon started", "pid", record.PID)
	s.Backend.Start()
	ready()

	running, stop := context.WithCancel(ctx)
	defer stop()
	s.running = running
	calls, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()
	go s.accept(calls, listener, stop)
	s.waitUntilIdle(running)

	stop()
	_ = os.Remove(wire.RecordPath(s.Home))
	_ = listener.Close()
	s.drain(abort)
	s.Backend.Close()
	s.Logger.Info("the daemon stopped", "pid", record.PID)
	return nil
}

func (s *Server) lock(ctx context.Context) (*flock.Flock, error) {
	if _, err := s.Home.Dir(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	lock := flock.New(wire.LockPath(s.Home))
	_, err := lock.TryLockContext(ctx, 10*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, errcode.Errorf(errcode.Busy, "another daemon owns this home; end it with `deckhand daemon stop`")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot lock deckhand's home: %w", err)
	}
	return lock, nil
}

func (s *Server) accept(calls context.Context, listener net.Listener, stop func()) {
	defer stop()
	for {
		socket, err := listener.Accept()
		if err != nil {
			return
		}
		s.clients.Add(1)
		go func() {
			s.serve(calls, wire.NewConn(socket), stop)
			s.lastUsed.Store(time.Now().UnixNano())
			s.clients.Add(-1)
		}()
	}
}

func (s *Server) waitUntilIdle(ctx context.Context) {
	if s.Idle == 0 {
		<-ctx.Done()
		return
	}
	s.lastUsed.Store(time.Now().UnixNano())
	ticker := time.NewTicker(max(s.Idle/4, 50*time.Millisecond))
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case now := <-ticker.C:
			if s.clients.Load() > 0 || s.Backend.Busy() {
				s.lastUsed.Store(now.UnixNano())
			} else if now.Sub(time.Unix(0, s.lastUsed.Load())) >= s.Idle {
				return
			}
		}
	}
}

// admit counts a call in, unless the server is draining.
func (s *Server) admit() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.draining {
		s.calls.Add(1)
	}
	return !s.draining
}

func (s *Server) drain(abort func()) {
	s.mu.Lock()
	s.draining = true
	s.mu.Unlock()
	defer time.AfterFunc(DrainTimeout, abort).Stop()
	if s.Beside != nil {
		s.Beside()
	}
	s.calls.Wait()
}
