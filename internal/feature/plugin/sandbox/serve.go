package sandbox

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/process"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/plugin/compile"
)

// Argument makes the program a worker. No command can have this name.
const Argument = "(plugin)"

const (
	maxMemory    = 512 << 20
	maxStackSize = 128 << 20
	// maxManifestSize bounds what every listing of tools has to read.
	maxManifestSize = 1 << 20
)

// workerEnviron leaves a worker the variables that dates and the race detector need, and that Windows needs to start a program.
func workerEnviron(environ []string) []string {
	return slices.DeleteFunc(environ, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name != "TZ" && name != "GORACE" && !strings.EqualFold(name, "SystemRoot")
	})
}

// Main is a worker's process. It ends with its parent, whatever its script is doing.
func Main() int {
	debug.SetMaxStack(maxStackSize)
	debug.SetMemoryLimit(maxMemory * 3 / 4) // so that garbage alone never reaches the bound
	go process.ExitPastHeap(maxMemory)      // the engine counts no memory
	serve(context.Background(), os.Stdin, os.Stdout, func() { os.Exit(0) })
	return 0
}

// A server is the worker's side of the connection.
type server struct {
	sender
	messages chan message
	programs programs
	// lastID never repeats, so an answer that comes after its call has ended means nothing to the next.
	lastID int64
}

func serve(ctx context.Context, in io.Reader, out io.Writer, onDisconnect func()) {
	// There is room for every answer that a script may wait for, so the parent never waits to write one.
	s := &server{sender: sender{out: out}, messages: make(chan message, 2*maxPending)}
	go func() {
		receive(in, s.messages, ctx.Done())
		onDisconnect()
	}()
	var bundle string
	var ready *jsEngine
	for m := range s.messages {
		switch {
		case m.Inspect != "":
			value, err := s.inspect(ctx, m.Inspect)
			s.answer(0, value, err)
		case m.Call != nil:
			if m.Bundle != "" {
				bundle, ready = m.Bundle, nil
			}
			value, err := s.call(ctx, ready, bundle, m.Call)
			s.answer(0, value, err)
			ready, _ = s.load(ctx, bundle) // the next call tries again, and reports it
		}
	}
}

func (s *server) call(ctx context.Context, ready *jsEngine, bundle string, call *Call) (_ json.RawMessage, err error) {
	deadline := time.Now().Add(time.Duration(call.Millis) * time.Millisecond)
	if ready == nil {
		ready, err = s.load(ctx, bundle)
		if err != nil {
			return nil, err
		}
	}
	arguments, err := textfmt.JSON(call)
	if err != nil {
		return nil, err
	}
	ready.mayRequest = true
	return ready.run(ctx, deadline, "call", string(arguments))
}

func (s *server) inspect(ctx context.Context, path string) (json.RawMessage, error) {
	bundle, err := compile.Bundle(path)
	if err != nil {
		return nil, errcode.Errorf(errcode.ScriptError, "%v", err)
	}
	loaded, err := s.load(ctx, bundle)
	if err != nil {
		return nil, err
	}
	described, err := loaded.run(ctx, time.Now().Add(loadTimeout), "describe")
	if err != nil {
		return nil, err
	}
	if len(described) > maxManifestSize {
		return nil, errcode.Errorf(errcode.ScriptError,
			"its commands' descriptions, examples and parameters take more than %d MB", maxManifestSize>>20)
	}
	return textfmt.JSON(command.Members("bundle", bundle, "manifest", described))
}
