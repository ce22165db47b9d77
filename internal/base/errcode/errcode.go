// Package errcode classes failures for programs.
package errcode

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
)

// A Code classes a failure for programs. Its message is for people and models.
type Code string

// The codes; docs/errors.md says when each is used.
const (
	InvalidArgument      Code = "INVALID_ARGUMENT"
	NotFound             Code = "NOT_FOUND"
	Unsupported          Code = "UNSUPPORTED"
	SelectorNotFound     Code = "SELECTOR_NOT_FOUND"
	Ambiguous            Code = "AMBIGUOUS"
	StaleRef             Code = "STALE_REF"
	NotActionable        Code = "NOT_ACTIONABLE"
	DialogOpen           Code = "DIALOG_OPEN"
	ScriptError          Code = "SCRIPT_ERROR"
	Timeout              Code = "TIMEOUT"
	Cancelled            Code = "CANCELLED"
	Network              Code = "NETWORK"
	BrowserCrashed       Code = "BROWSER_CRASHED"
	Busy                 Code = "BUSY"
	RateLimited          Code = "RATE_LIMITED"
	AuthRequired         Code = "AUTH_REQUIRED"
	VerificationRequired Code = "VERIFICATION_REQUIRED"
	PlatformError        Code = "PLATFORM_ERROR"
	OutcomeUnknown       Code = "OUTCOME_UNKNOWN"
	CheckFailed          Code = "CHECK_FAILED"
	SecurityDeny         Code = "SECURITY_DENY"
	SSHConnect           Code = "SSH_CONNECT_ERROR"
	SSHAuth              Code = "SSH_AUTH_ERROR"
	SSHHostKey           Code = "SSH_HOSTKEY_ERROR"
	SSHSession           Code = "SSH_SESSION_ERROR"
	SSHCommandFailed     Code = "SSH_COMMAND_FAILED"
	OutputTruncated      Code = "OUTPUT_TRUNCATED"
	OutputAltered        Code = "OUTPUT_ALTERED"
	Internal             Code = "INTERNAL"
)

// An Error is a failure whose message gives the cause and the next step.
type Error struct {
	Code    Code           `json:"code"`
	Message string         `json:"message"`
	Fields  map[string]any `json:"fields,omitempty"` // shown beside the message
	// Remedy is the next step, until it has been worded into the message.
	Remedy Remedy `json:"-"`
	// UnknownCommand tells a name that is no command from other things that are not found.
	UnknownCommand bool `json:"unknown_command,omitempty"`
	// Question is what a person could be asked, to lift this refusal.
	Question *Question `json:"question,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// Errorf makes an error with a code.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Invalid makes an INVALID_ARGUMENT error.
func Invalid(format string, args ...any) error { return Errorf(InvalidArgument, format, args...) }

// Of classes any error by its type.
func Of(err error) Code {
	if err == nil {
		return ""
	}
	return From(err).Code
}

// From gives any error a code. Context added by wrapping stays in the message.
func From(err error) *Error {
	if coded, ok := errors.AsType[*Error](err); ok {
		whole := *coded
		whole.Message = err.Error()
		return &whole
	}
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		// The path may be one that the caller never supplied.
		return &Error{Code: Internal, Message: fmt.Sprintf("cannot %s a file: %v", path.Op, path.Err)}
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return &Error{Code: Timeout, Message: "the call ran out of time"}
	case errors.Is(err, context.Canceled):
		return &Error{Code: Cancelled, Message: "the call was cancelled"}
	}
	return &Error{Code: Internal, Message: err.Error()}
}

// A Question is put to the person behind an agent's client.
type Question struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Choices are its answers, if it is about something that its call holds back meanwhile.
	Choices []string `json:"choices,omitempty"`
}
