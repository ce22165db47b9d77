package remote

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/feature/ssh/policy"
)

// A Job is a command that may run.
type Job struct {
	Words []string
	// Verbatim is sent in place of the words, to a host that has no POSIX shell.
	Verbatim         string
	Dir              string
	Env              map[string]string
	PTY, MergeStderr bool
	Confined         policy.Confinement
	Stdin            Stdin // nil for an empty one
	Raw              bool  // keeps output that is not UTF-8

	Arrived   time.Time // when the call came in
	Timeout   time.Duration
	MaxOutput int
	Secrets   []string          // never split between reports, nor by truncation
	Report    func(text string) // gets the output as it comes; may be nil
	// Commit is called once the channel is open, just before the command is sent. An error stops the job. May be nil.
	Commit func() error
}

// Stdin returns the next chunk of a command's input, and io.EOF at its end. Any other error stops the command.
type Stdin func(ctx context.Context) ([]byte, error)

// A Result is how a command ended, or how far it got.
type Result struct {
	Stdout, Stderr string
	Truncated      bool
	Replaced       bool // bytes that are not UTF-8 became U+FFFD
	ExitCode       int
	Duration       time.Duration
}

// An OutsideError says that the host found a path outside the allowed folders, and so ran nothing.
type OutsideError struct{ *policy.Refusal }

func (e *OutsideError) Error() string { return e.Err().Error() }

// Unwrap gives the error its code.
func (e *OutsideError) Unwrap() error { return e.Err() }

// Run runs a job to its end, or stops it. A command that may have started is never sent again.
func (p *Pool) Run(ctx context.Context, e *Endpoint, j *Job) (Result, error) {
	token := ""
	if j.Verbatim == "" {
		token = rand.Text()
	}
	line, input, err := j.delivery(token)
	if err != nil {
		return Result{}, err
	}
	ctx, leave, err := p.enter(ctx)
	if err != nil {
		return Result{}, err
	}
	defer leave()
	s, err := p.awaitSession(ctx, e, j)
	if err != nil {
		return Result{}, err
	}
	defer s.close()
	out := newOutput(j)
	s.watch(token, &out.stdout, &out.stderr)
	if ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	if j.Commit != nil {
		if err := j.Commit(); err != nil {
			return Result{}, err
		}
	}

	began := time.Now()
	ctx, cancel := context.WithTimeout(ctx, j.Timeout)
	defer cancel()
	sent, fed := make(chan error, 1), make(chan error, 1)
	stdinOpen := j.Stdin != nil
	go func() { sent <- s.start(line, input, j.PTY) }()
	for {
		select {
		case err := <-sent:
			if errors.Is(err, errRefused) {
				return Result{}, errcode.Errorf(errcode.SSHSession, "%s: %v; nothing ran", e.Name, err)
			}
			sent = nil
			if j.Stdin != nil {
				go func() { fed <- s.feed(ctx, j) }()
			} else if j.Verbatim != "" {
				go func() { _ = s.channel.CloseWrite() }()
			}
		case err := <-fed:
			if err == nil {
				stdinOpen = false
			} else if ctx.Err() == nil {
				stopped := p.stop(e, s, j, sent)
				return stoppedBy(errcode.From(err), out.finish(), stopped)
			}
		case <-s.ended:
			result := out.finish()
			result.ExitCode, result.Duration = s.exitCode, time.Since(began)
			return result, s.outcome(e, j, result)
		case <-ctx.Done():
			lingering := isClosed(s.exited)
			stopped := p.stop(e, s, j, sent)
			return stoppedBy(interruption(ctx.Err(), j, lingering, stdinOpen), out.finish(), stopped)
		}
	}
}

// outcome judges a session that has ended by itself.
func (s *session) outcome(e *Endpoint, j *Job, result Result) error {
	files := j.Confined.Files
	switch {
	case s.report == reportDirOutside:
		return &OutsideError{j.Confined.Dir.Refuse(j.Dir)}
	case s.report == reportFileOutside && s.number >= 0 && s.number < len(files.Paths):
		return &OutsideError{files.Refuse(files.Paths[s.number])}
	case s.report == reportNoDir:
		return errcode.Invalid("the working directory %.200q does not exist on %s, or cannot be entered; nothing ran", j.Dir, e.Name)
	case !isClosed(s.exited):
		return errorWithOutput(errcode.SSHSession, result, "the session on "+e.Name+" was lost in mid-command. "+
			"The command may have run, in whole or in part, and was not sent again; check before repeating it")
	case s.report != reportStarted && j.Verbatim == "":
		return errcode.Errorf(errcode.SSHSession,
			"the login on %s did not start /bin/sh, so the command did not run; it exited with %d and said %.300q",
			e.Name, s.exitCode, strings.TrimSpace(s.preamble+result.Stderr))
	}
	return nil
}

func interruption(cause error, j *Job, lingering, stdinOpen bool) *errcode.Error {
	code, message := errcode.Cancelled, "the call was cancelled"
	if errors.Is(cause, context.DeadlineExceeded) {
		code, message = errcode.Timeout, fmt.Sprintf("the time-out of %v passed (timeout_sec)", j.Timeout)
	}
	if lingering {
		message += "; the command had exited, but a child kept its output open"
	} else if stdinOpen {
		message += "; standard input had not ended"
	}
	return &errcode.Error{Code: code, Message: message}
}

func stoppedBy(cause *errcode.Error, result Result, confirmed bool) (Result, error) {
	if confirmed {
		return result, errorWithOutput(cause.Code, result, cause.Message+"; its processes were killed")
	}
	const unconfirmed = "; the host did not confirm the end of its processes, so they may still be running"
	return result, errorWithOutput(cause.Code, result, cause.Message+unconfirmed)
}

func errorWithOutput(code errcode.Code, result Result, message string) error {
	return &errcode.Error{Code: code, Message: message, Fields: map[string]any{
		"stdout": result.Stdout, "stderr": result.Stderr, "truncated": result.Truncated,
	}}
}
