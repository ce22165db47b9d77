package daemon

import (
	"context"
	"io"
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
	if hello.Stop || hello.Yield && s.isDispensable(hello.Hurried) {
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
	var calls sync.Map // of *runningCall, by ID
	for {
		var ask wire.Ask
		if conn.Receive(&ask) != nil {
			return
		}
		switch {
		case ask.Request == nil:
			if call, found := calls.Load(ask.ID); found {
				call.(*runningCall).receive(ask)
			}
		case refusal != nil:
			_ = conn.Send(wire.Answer{ID: ask.ID, Reply: new(command.Failed(refusal))})
		case !s.admit():
			// The client sends it again, to the next daemon, once this connection closes.
		default:
			callCtx, cancel := context.WithCancel(ctx)
			call := &runningCall{cancel: cancel, stdin: make(chan wire.Chunk, 1)}
			calls.Store(ask.ID, call)
			if ask.HasStdin {
				ask.Request.Stdin = command.NewInput(func() ([]byte, error) { return call.fetchStdin(callCtx, conn, ask.ID) })
			}
			running.Go(func() {
				if ask.Request.Endless {
					defer context.AfterFunc(s.running, cancel)()
				}
				defer s.calls.Done()
				defer calls.Delete(ask.ID)
				defer cancel()
				answer(callCtx, conn, caller, ask)
			})
		}
	}
}

// A runningCall is what the client's later messages about a call act on.
type runningCall struct {
	cancel context.CancelFunc
	stdin  chan wire.Chunk
}

func (c *runningCall) receive(ask wire.Ask) {
	if ask.Stdin == nil {
		c.cancel()
		return
	}
	select {
	case c.stdin <- *ask.Stdin:
	default: // never asked for
		c.cancel()
	}
}

func (c *runningCall) fetchStdin(ctx context.Context, conn *wire.Conn, id int) ([]byte, error) {
	_ = conn.Send(wire.Answer{ID: id, WantsStdin: true}) // if the client is gone, ctx ends
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case chunk := <-c.stdin:
		switch {
		case chunk.Err != "":
			return nil, errcode.Invalid("cannot read standard input: %s", chunk.Err)
		case len(chunk.Data) == 0:
			return nil, io.EOF
		}
		return chunk.Data, nil
	}
}

// isDispensable reports whether the daemon is idle apart from the client that asks.
// A client that has just hung up gets a moment, since its session is still closing.
func (s *Server) isDispensable(hurried bool) bool {
	if s.Idle == 0 {
		return false
	}
	grace := 2 * time.Second
	if hurried {
		grace = 50 * time.Millisecond
	}
	giveUp := time.After(grace)
	for ticks := time.Tick(10 * time.Millisecond); s.clients.Load() > 1 || s.Backend.Busy(); {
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
			"the running daemon is version %s and this client is %s; run `deckhand daemon stop`, then try again",
			version.Build, hello.Build)
	}
	return s.Backend.Connect(*hello.Client)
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
