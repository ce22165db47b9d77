package daemon

import (
	"context"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/version"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/daemon/wire"
)

// serve answers one client until it hangs up, which cancels the calls that it left running.
func (s *Server) serve(ctx context.Context, conn *wire.Conn, stop func()) {
	defer conn.Close()
	var hello wire.Hello
	if conn.Receive(&hello) != nil && hello.Build == "" {
		return
	}
	if hello.Stop || hello.Yield && s.isDispensable() {
		stop()
		return
	}
	if hello.Yield {
		_ = conn.Send(wire.Answer{})
		return
	}
	caller, refusal := s.connect(hello)
	if refusal == nil {
		defer caller.Close()
	}

	var running sync.WaitGroup
	defer running.Wait()
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	var cancels sync.Map
	for {
		var ask wire.Ask
		if conn.Receive(&ask) != nil {
			return
		}
		switch {
		case ask.Request == nil:
			if cancel, found := cancels.Load(ask.ID); found {
				cancel.(context.CancelFunc)()
			}
		case refusal != nil:
			_ = conn.Send(wire.Answer{ID: ask.ID, Reply: new(command.Failed(refusal))})
		case !s.admit():
			// The client sends it again, to the next daemon, once this connection closes.
		default:
			callCtx, cancel := context.WithCancel(ctx)
			cancels.Store(ask.ID, cancel)
			running.Go(func() {
				if ask.Request.Endless {
					defer context.AfterFunc(s.running, cancel)()
				}
				defer s.calls.Done()
				defer cancels.Delete(ask.ID)
				defer cancel()
				answer(callCtx, conn, caller, ask)
			})
		}
	}
}

// isDispensable reports whether the daemon would exit by itself, were it not for the client that asks.
// A client that has just hung up gets a moment, since its session is still closing.
func (s *Server) isDispensable() bool {
	if s.Idle == 0 {
		return false
	}
	giveUp := time.After(2 * time.Second)
	for ticks := time.Tick(10 * time.Millisecond); s.clients.Load() > 1 || s.Engine.Busy(); {
		select {
		case <-ticks:
		case <-giveUp:
			return false
		}
	}
	return true
}

func (s *Server) connect(hello wire.Hello) (command.Connection, error) {
	if hello.Build != version.Build || hello.Client == nil {
		return nil, errcode.Errorf(errcode.Unsupported,
			"the running daemon is version %s and this client is %s; run `deckhand daemon stop`, then try again", version.Build, hello.Build)
	}
	return s.Engine.Connect(*hello.Client)
}

// answer ignores failures to send: they mean that the client is gone, which the reader sees too.
func answer(ctx context.Context, conn *wire.Conn, caller command.Caller, ask wire.Ask) {
	if conn.Send(wire.Answer{ID: ask.ID}) != nil {
		return
	}
	if ask.Progress {
		ask.Request.Progress = func(progress command.Progress) {
			_ = conn.Send(wire.Answer{ID: ask.ID, Progress: &progress})
		}
	}
	_ = conn.Send(wire.Answer{ID: ask.ID, Reply: new(caller.Call(ctx, *ask.Request))})
}
