package sshcmd

import (
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
)

// A stream sends a call's output to its client as it comes: to the command line's own streams, or as progress.
type stream struct {
	call    *command.Call
	sent    int
	altered string // why what was printed is not exact
}

// report leaves what goes to a file as it is. A pipe may lead to a reader or to a program, so
// there a secret is masked, and altered says so.
func (s *stream) report(text string, isStderr bool) {
	s.sent += len(text)
	if !printsRaw(s.call) {
		s.call.Report(command.Progress{Done: float64(s.sent), Message: text})
		return
	}
	raw := &command.RawOutput{}
	sink, data := s.call.Stdout, &raw.Stdout
	if isStderr {
		sink, data = s.call.Stderr, &raw.Stderr
	}
	shown := text
	if sink != command.ToFile {
		shown = s.call.Mask(text)
	}
	if shown != text && sink == command.ToPipe {
		s.altered = "a secret in the output was masked; redirect it to a file to get the exact bytes"
	}
	*data = []byte(shown)
	s.call.Report(command.Progress{Raw: raw})
}

// failure takes out of an error the output that has been printed.
func (s *stream) failure(err error) error {
	failure := errcode.From(err)
	if !printsRaw(s.call) || failure.Fields == nil {
		return err
	}
	if failure.Fields["truncated"] == true {
		failure.Message += "; the output was cut at max_output_bytes"
	}
	failure.Fields = nil
	return failure
}

// alteredFailure fails a command line whose output was not exact.
func (s *stream) alteredFailure() error {
	if s.altered == "" {
		return nil
	}
	return &errcode.Error{Code: errcode.OutputAltered, Message: s.altered}
}
