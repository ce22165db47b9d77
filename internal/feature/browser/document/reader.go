package document

import (
	"context"
	"encoding/gob"
	"errors"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/process"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/feature/browser/document/pdfium"
)

const (
	idleTimeout = time.Minute
	// Reading ends this long before the call's own deadline, so that the error can name the cause.
	replyMargin = time.Second
)

// A Reader hands files to workers, so that one which is made to exhaust memory or time ends only its own reading.
// It starts none until it is used, and keeps one for a while afterwards.
type Reader struct {
	// Program is run with [WorkerArgument], which must lead to [WorkerMain]. With none, workers run in this process.
	Program  string
	CacheDir string

	mu     sync.Mutex
	idle   *worker
	closed bool
}

type worker struct {
	requests *gob.Encoder
	answers  *gob.Decoder
	// stop ends it at once, and returns how its process ended.
	stop   func() error
	expiry *time.Timer
}

// Read parses a file. Its errors name the file.
func (r *Reader) Read(ctx context.Context, request Request) (*Document, error) {
	doc, err := r.read(ctx, request)
	if err != nil {
		return nil, errcode.Errorf(errcode.Of(err), "cannot read %s: %v", textfmt.Quote(textfmt.Shorten(request.Name, 200)), err)
	}
	return doc, nil
}

func (r *Reader) read(ctx context.Context, request Request) (*Document, error) {
	if deadline, has := ctx.Deadline(); has {
		var cancel func()
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-replyMargin))
		defer cancel()
	}
	w, err := r.take()
	if err != nil {
		return nil, err
	}
	disarm := context.AfterFunc(ctx, func() { _ = w.stop() })
	var got answer
	err = w.requests.Encode(request)
	if err == nil {
		err = w.answers.Decode(&got)
	}
	if !disarm() || err != nil {
		return nil, whyStopped(ctx, w.stop())
	}
	if got.Document == nil {
		// The file may have left it holding much memory.
		_ = w.stop()
		return nil, errcode.Errorf(got.Code, "%s", got.Problem)
	}
	r.keep(w)
	return got.Document, nil
}

func whyStopped(ctx context.Context, ending error) error {
	switch exit, _ := errors.AsType[*exec.ExitError](ending); {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return errcode.Errorf(errcode.Timeout, "it takes too long; of a PDF, ask for fewer pages")
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case exit != nil && exit.ExitCode() == process.ExitOutOfMemory:
		return errcode.Invalid("it needs more than the limit of %d GB of memory", maxMemory>>30)
	}
	return errcode.Invalid("the process that read it ended; the file may be damaged")
}

func (r *Reader) take() (*worker, error) {
	r.mu.Lock()
	w := r.idle
	r.idle = nil
	r.mu.Unlock()
	switch {
	case w != nil && w.expiry.Stop():
		return w, nil
	case r.Program == "":
		return r.startInProcess(), nil
	}
	return r.startProcess()
}

func (r *Reader) keep(w *worker) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.idle != nil || r.closed {
		_ = w.stop()
		return
	}
	r.idle, w.expiry = w, time.AfterFunc(idleTimeout, func() { _ = w.stop() })
}

// Close ends the worker that is kept.
func (r *Reader) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.idle != nil && r.idle.expiry.Stop() {
		_ = r.idle.stop()
	}
	r.idle, r.closed = nil, true
}

func (r *Reader) startProcess() (*worker, error) {
	cmd := exec.Command(r.Program, WorkerArgument, r.CacheDir)
	process.HideConsole(cmd)
	// Windows needs the one to start a program, and the race detector the other.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !strings.EqualFold(name, "SystemRoot") && name != "GORACE"
	})
	out, outErr := cmd.StdinPipe()
	in, inErr := cmd.StdoutPipe()
	if err := errors.Join(outErr, inErr); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, errcode.Errorf(errcode.Internal, "no process could be started for it: %v", err)
	}
	return &worker{requests: gob.NewEncoder(out), answers: gob.NewDecoder(in), stop: sync.OnceValue(func() error {
		_ = cmd.Process.Kill() // it may have ended by itself
		return cmd.Wait()
	})}, nil
}

func (r *Reader) startInProcess() *worker {
	requests, out := io.Pipe()
	in, answers := io.Pipe()
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		defer func() {
			_ = recover() // the reader reports that its worker has ended
			_, _ = answers.Close(), requests.Close()
		}()
		serve(ctx, requests, answers, pdfium.Options{CacheDir: r.CacheDir, Cancellable: true}, cancel)
	}()
	return &worker{requests: gob.NewEncoder(out), answers: gob.NewDecoder(in), stop: func() error {
		cancel()
		return errors.Join(out.Close(), in.Close())
	}}
}
