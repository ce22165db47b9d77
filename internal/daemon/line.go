package daemon

import (
	"context"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/daemon/client"
	"github.com/deckhand/deckhand/internal/daemon/shortcut"
	"github.com/deckhand/deckhand/internal/daemon/wire"
	"github.com/deckhand/deckhand/internal/front/cli"
)

// A frameWriter sends what is written to it as frames of one kind.
type frameWriter struct {
	conn *wire.Conn
	kind byte
}

func (w frameWriter) Write(data []byte) (int, error) {
	if _, err := w.conn.Write(shortcut.Frame(w.kind, data)); err != nil {
		return 0, err
	}
	return len(data), nil
}

// runLine runs a command line for a client that took the shortcut, or else hangs up before anything has happened.
func (s *Server) runLine(ctx context.Context, conn *wire.Conn, line wire.Line) {
	job, fits := cli.Delegated(cli.Process{
		Args: line.Args, WorkDir: line.WorkDir, Watched: line.Watched,
		Terminal: command.Terminal{Out: frameWriter{conn, shortcut.Out}, Err: frameWriter{conn, shortcut.Err}},
		Getenv: func(name string) string {
			for _, variable := range line.Env {
				if value, is := strings.CutPrefix(variable, name+"="); is {
					return value
				}
			}
			return ""
		},
	}, s.Engine.Delegate())
	if !fits {
		return
	}
	lastWords := command.Terminal{Out: frameWriter{conn, shortcut.LastOut}, Err: frameWriter{conn, shortcut.LastErr}}
	code := job.PrintFailure(lastWords, client.DiedDuring(job.Command()))
	if !s.admit() {
		return
	}
	defer s.calls.Done()
	// A client whose output nobody reads must not hold up the daemon's exit.
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now().Add(time.Second)) })()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	_, _ = frameWriter{conn, shortcut.Offer}.Write([]byte{byte(code)}) // the read fails too
	if answer, err := conn.ReadByte(); err != nil || answer != shortcut.Go {
		return
	}
	go func() {
		_, _ = conn.ReadByte() // Cancel and hanging up mean the same
		cancel()
	}()
	_, _ = frameWriter{conn, shortcut.Exit}.Write([]byte{byte(job.Run(ctx))})
}
