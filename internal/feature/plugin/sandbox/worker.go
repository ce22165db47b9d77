package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os/exec"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/process"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/feature/plugin/compile"
	"github.com/deckhand/deckhand/internal/feature/plugin/manifest"
)

const (
	inspectTimeout = 20 * time.Second
	// A worker stops its own script at the deadline and says where it was. It has this long to do so.
	stopGrace = 2 * time.Second
)

// A Handler does what a script asks. It must not wait, and calls answer once, from any goroutine.
type Handler func(op string, args json.RawMessage, answer func(value any, err error))

// A Worker is a running sandbox, for one plugin and one caller at a time.
type Worker struct {
	sender
	messages chan message
	ended    chan struct{}
	// end stops it, and returns how its process ended.
	end    func() error
	bundle string
}

// Start runs program with [Argument], which must lead to [Main]. With no program the worker runs in this
// process, where nothing bounds its memory.
func Start(program string) (*Worker, error) {
	w := &Worker{messages: make(chan message), ended: make(chan struct{})}
	start := w.startProcess
	if program == "" {
		start = w.startInProcess
	}
	in, end, err := start(program)
	if err != nil {
		return nil, errcode.Errorf(errcode.Internal, "cannot start a process for the plugin: %v", err)
	}
	w.end = sync.OnceValue(func() error {
		close(w.ended)
		return end()
	})
	go receive(in, w.messages, w.ended)
	return w, nil
}

func (w *Worker) startProcess(program string) (io.Reader, func() error, error) {
	cmd := exec.Command(program, Argument)
	process.HideConsole(cmd)
	cmd.Env = workerEnviron(cmd.Environ())
	out, inErr := cmd.StdinPipe()
	in, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, nil, err
	}
	w.out = out
	return in, func() error {
		_ = cmd.Process.Kill() // it may have ended by itself
		return cmd.Wait()
	}, cmd.Start()
}

func (w *Worker) startInProcess(string) (io.Reader, func() error, error) {
	requests, out := io.Pipe()
	in, replies := io.Pipe()
	ctx, stop := context.WithCancel(context.Background())
	w.out = out
	go func() {
		serve(ctx, requests, replies, stop)
		_, _ = replies.Close(), requests.Close()
	}()
	return in, func() error {
		stop()
		return errors.Join(out.Close(), in.Close())
	}, nil
}

// Close ends the worker at once. Anyone may call it, and more than once.
func (w *Worker) Close() { _ = w.end() }

// IsAlive reports whether an idle worker can take another call.
func (w *Worker) IsAlive() bool {
	select {
	case <-w.ended:
	case <-w.messages:
	default:
		return true
	}
	return false
}

// Compiled is a plugin that is ready to run.
type Compiled struct {
	Bundle   string            `json:"bundle"`
	Manifest manifest.Manifest `json:"manifest"`
}

// Inspect compiles the plugin at path, and loads it with no grants to read what it declares.
func Inspect(ctx context.Context, program, path string) (compiled Compiled, err error) {
	w, err := Start(program)
	if err != nil {
		return compiled, err
	}
	defer w.Close()
	value, err := w.exchange(ctx, message{Inspect: path}, inspectTimeout, func(string, json.RawMessage, func(any, error)) {})
	if err != nil {
		return compiled, err
	}
	err = json.Unmarshal(value, &compiled)
	if err == nil {
		err = compiled.Manifest.Normalize()
	}
	if wrong, is := errors.AsType[*json.UnmarshalTypeError](err); is {
		return compiled, errcode.Errorf(errcode.ScriptError, "it declares %s as a %s, which it cannot be", wrong.Field, wrong.Value)
	}
	if err != nil {
		return compiled, errcode.Errorf(errcode.ScriptError, "%v", err)
	}
	isForXbrowser := compile.IsForXbrowser(path)
	for i := range compiled.Manifest.Sites {
		compiled.Manifest.Sites[i].ChecksResults = !isForXbrowser
	}
	return compiled, nil
}

// Run makes a call in a fresh engine, and returns what the script made of it.
func (w *Worker) Run(ctx context.Context, bundle string, call Call, handle Handler) (json.RawMessage, error) {
	request := message{Call: &call}
	if w.bundle != bundle {
		w.bundle, request.Bundle = bundle, bundle
	}
	return w.exchange(ctx, request, time.Duration(call.Millis)*time.Millisecond+stopGrace, handle)
}

func (w *Worker) exchange(ctx context.Context, request message, limit time.Duration, handle Handler) (json.RawMessage, error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	defer context.AfterFunc(limited, w.Close)()
	if err := w.send(request); errors.Is(err, errTooLarge) {
		w.Close()
		return nil, err
	}
	for m := range w.messages {
		switch {
		case m.Op != "":
			handle(m.Op, m.Value, func(value any, err error) {
				data, failure := textfmt.JSON(value)
				w.answer(m.ID, data, errors.Join(err, failure))
			})
		case m.Err != nil:
			return nil, m.Err
		default:
			return m.Value, nil
		}
	}
	exit, _ := errors.AsType[*exec.ExitError](w.end())
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case limited.Err() != nil:
		return nil, errcode.Errorf(errcode.Timeout, "the plugin did not answer in time and was stopped; it may have run in part")
	case exit != nil && exit.ExitCode() == process.ExitOutOfMemory:
		return nil, errcode.Errorf(errcode.ScriptError,
			"the plugin used more than %d MB of memory and was stopped; it may have run in part", maxMemory>>20)
	}
	return nil, errcode.Errorf(errcode.ScriptError,
		"the plugin's process crashed, perhaps on something nested too deeply; it may have run in part")
}
