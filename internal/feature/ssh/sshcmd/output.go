package sshcmd

import (
	"fmt"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/ssh"
)

// runResult is how a command or a script ended.
type runResult struct {
	Success    bool   `json:"success"`
	ExitCode   int    `json:"exit_code"`
	Stdout     string `json:"stdout"`
	Stderr     string `json:"stderr"`
	Truncated  bool   `json:"truncated"`
	Code       string `json:"code,omitempty"`
	DurationMS int64  `json:"duration_ms"`
	hostFacts
	ElevationMode    string `json:"elevation_mode"`
	ElevationApplied bool   `json:"elevation_applied"`

	raw    *command.RawOutput // set only for a single command whose output the command line prints
	failed bool
}

// printsRaw reports whether the call's output goes straight to the command line's own streams.
func printsRaw(call *command.Call) bool {
	return call.Stdout != "" && !call.WantsData && call.Progress != nil
}

// finished also completes the call's audit line. The error makes a chain or a shell's && stop; an agent
// that calls the tool reads exit_code and code itself.
func (s *stream) finished(outcome ssh.Outcome) (runResult, error) {
	call := s.call
	call.Audit("exit_code", outcome.ExitCode)
	result := runResult{
		Success: outcome.ExitCode == 0, ExitCode: outcome.ExitCode, Stdout: outcome.Stdout, Stderr: outcome.Stderr,
		Truncated: outcome.Truncated, DurationMS: outcome.Duration.Milliseconds(), hostFacts: factsOf(outcome.Host),
		ElevationMode: "none", ElevationApplied: outcome.Elevated,
	}
	if outcome.Elevated {
		result.ElevationMode = "sudo"
		call.Audit("sudo", true)
	}
	var altered string
	switch {
	case printsRaw(call):
		result.raw, altered = &command.RawOutput{}, s.altered // it has been printed
	case outcome.Replaced:
		altered = "the output is not UTF-8, and bytes were replaced; run the command alone and without --json to get them"
	}
	var failure *errcode.Error
	switch {
	case outcome.Truncated:
		result.Code = string(errcode.OutputTruncated)
		failure = &errcode.Error{Code: errcode.OutputTruncated, Message: fmt.Sprintf(
			"the output was cut at max_output_bytes (%d); ask for less, or raise that limit", outcome.Host.Group.MaxOutputBytes)}
	case altered != "":
		result.Code = string(errcode.OutputAltered)
		failure = &errcode.Error{Code: errcode.OutputAltered, Message: altered}
	}
	atCommandLine := call.Client.Front == command.CLI
	switch {
	case outcome.ExitCode != 0 && (atCommandLine || call.Parent != nil):
		message := fmt.Sprintf("the command exited with %d", outcome.ExitCode)
		if failure != nil {
			message += ", and " + failure.Message
		}
		failure = &errcode.Error{Code: errcode.SSHCommandFailed, Message: message}
	case failure == nil || !atCommandLine:
		return result, nil
	default:
		failure.Message = "the command ran, but " + failure.Message
	}
	if call.AsksForData() {
		failure.Fields = map[string]any{
			"exit_code": result.ExitCode, "stdout": result.Stdout, "stderr": result.Stderr, "truncated": result.Truncated,
		}
	}
	result.failed = true
	return result, failure
}

// RawOutput implements command.RawResult.
func (r runResult) RawOutput() *command.RawOutput { return r.raw }

// Print is what a chain's report shows.
func (r runResult) Print() string {
	if r.raw != nil {
		return ""
	}
	var parts []string
	if r.Stdout != "" {
		parts = append(parts, strings.TrimSuffix(r.Stdout, "\n"))
	}
	if r.Stderr != "" {
		parts = append(parts, "[stderr]\n"+strings.TrimSuffix(r.Stderr, "\n"))
	}
	if r.Truncated {
		parts = append(parts, "[truncated at max_output_bytes]")
	}
	return strings.Join(parts, "\n")
}

// GotSomewhere lets the output be shown beside the failure.
func (r runResult) GotSomewhere() bool { return r.failed }
