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

// A Command is what the policy has let run.
type Command struct {
	// Stages are joined by pipes. With none and no Script, only the paths are checked.
	Stages []Stage
	// Script is deckhand's own shell text, which runs in place of the stages.
	Script string
	Sudo   Sudo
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
	Elapsed   time.Duration // the part of Timeout that earlier commands of the call have used
	MaxOutput int
	Secrets   []string                         // never split between reports, nor by truncation
	Report    func(text string, isStderr bool) // gets the output as it comes; may be nil
	// Commit is called once the channel is open, just before the command is sent. An error stops the command. May be nil.
	Commit func() error
}

// A Stage is a program with its arguments.
type Stage struct {
	Words    []string
	Elevated bool // the words begin with sudo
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

// Run runs a command to its end, or stops it. A command that may have started is never sent again.
func (p *Pool) Run(ctx context.Context, e *Endpoint, c *Command) (Result, error) {
	token := ""
	if c.Verbatim == "" {
		token = rand.Text()
	}
	line, input, err := c.delivery(token)
	if err != nil {
		return Result{}, err
	}
	ctx, leave, err := p.enter(ctx)
	if err != nil {
		return Result{}, err
	}
	defer leave()
	s, err := p.awaitSession(ctx, e, c.Arrived, c.Timeout)
	if err != nil {
		return Result{}, err
	}
	defer s.close()
	out := newOutput(c)
	s.watch(token, &out.stdout, &out.stderr)
	if ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	if c.Commit != nil {
		if err := c.Commit(); err != nil {
			return Result{}, err
		}
	}

	began := time.Now()
	ctx, cancel := context.WithTimeout(ctx, c.Timeout-c.Elapsed)
	defer cancel()
	sent, fed := make(chan error, 1), make(chan error, 1)
	stdinOpen := c.Stdin != nil
	go func() { sent <- s.start(line, input, c.PTY) }()
	for {
		select {
		case err := <-sent:
			if errors.Is(err, errRefused) {
				return Result{}, errcode.Errorf(errcode.SSHSession, "%s: %v; nothing ran", e.Name, err)
			}
			sent = nil
			if c.Stdin != nil {
				go func() { fed <- s.feed(ctx, c) }()
			} else if c.Verbatim != "" {
				go func() { _ = s.channel.CloseWrite() }()
			}
		case err := <-fed:
			if err == nil {
				stdinOpen = false
			} else if ctx.Err() == nil {
				fate := p.stop(e, s, c, sent)
				return stoppedBy(errcode.From(err), out.finish(), fate)
			}
		case <-s.ended:
			result := out.finish()
			result.ExitCode, result.Duration = s.exitCode, time.Since(began)
			return result, s.outcome(e, c, result)
		case <-ctx.Done():
			lingering := isClosed(s.exited)
			fate := p.stop(e, s, c, sent)
			return stoppedBy(interruption(ctx.Err(), c, lingering, stdinOpen), out.finish(), fate)
		}
	}
}

// outcome judges a session that has ended by itself.
func (s *session) outcome(e *Endpoint, c *Command, result Result) error {
	files, written := c.Confined.Files, c.Confined.Written
	switch {
	case s.report == reportDirOutside:
		return &OutsideError{c.Confined.Dir.Refuse(c.Dir)}
	case s.report == reportFileOutside && s.number >= 0 && s.number < len(files.Paths):
		return &OutsideError{files.Refuse(files.Paths[s.number])}
	case s.report == reportWrittenOutside && s.number >= 0 && s.number < len(written.Paths):
		return &OutsideError{written.Refuse(written.Paths[s.number])}
	case s.report == reportNoDir:
		return errcode.Invalid("the working directory %.200q does not exist on %s, or cannot be entered; nothing ran", c.Dir, e.Name)
	case !isClosed(s.exited):
		return errorWithOutput(errcode.SSHSession, result, "the session on "+e.Name+" was lost in mid-command. "+
			"The command may have run, in whole or in part, and was not sent again; check before repeating it")
	case s.report != reportStarted && c.Verbatim == "":
		return errcode.Errorf(errcode.SSHSession,
			"the login on %s did not start /bin/sh, so the command did not run; it exited with %d and said %.300q",
			e.Name, s.exitCode, strings.TrimSpace(s.preamble+result.Stderr))
	}
	return nil
}

func interruption(cause error, c *Command, lingering, stdinOpen bool) *errcode.Error {
	code, message := errcode.Cancelled, "the call was cancelled"
	if errors.Is(cause, context.DeadlineExceeded) {
		code, message = errcode.Timeout, fmt.Sprintf("the time-out of %v passed (timeout_sec)", c.Timeout)
	}
	if lingering {
		message += "; the command had exited, but a child kept its output open"
	} else if stdinOpen {
		message += "; standard input had not ended"
	}
	return &errcode.Error{Code: code, Message: message}
}

func stoppedBy(cause *errcode.Error, result Result, fate string) (Result, error) {
	return result, errorWithOutput(cause.Code, result, cause.Message+"; "+fate)
}

func errorWithOutput(code errcode.Code, result Result, message string) error {
	return &errcode.Error{Code: code, Message: message, Fields: map[string]any{
		"stdout": result.Stdout, "stderr": result.Stderr, "truncated": result.Truncated,
	}}
}
