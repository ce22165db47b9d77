// Package middleware holds the stages that every call passes before its handler. Those that need a session are in package session.
package middleware

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/command"
)

// Compose wraps run in the stages, the first outermost.
func Compose(run command.Handler, stages ...command.Middleware) command.Handler {
	for _, stage := range slices.Backward(stages) {
		run = stage(run)
	}
	return run
}

// RecoverPanics makes a panic fail only its own call.
func RecoverPanics(logger *slog.Logger) command.Middleware {
	return func(next command.Handler) command.Handler {
		return func(ctx context.Context, call *command.Call) (result any, err error) {
			defer func() {
				if cause := recover(); cause != nil {
					result, err = nil, ReportPanic(logger, call, cause)
				}
			}()
			return next(ctx, call)
		}
	}
}

// ReportPanic logs a panic that has just been recovered, and returns the call's error.
func ReportPanic(logger *slog.Logger, call *command.Call, cause any) error {
	logger.Error("a handler panicked", "command", call.Command.Name, "cause", call.Mask(fmt.Sprint(cause)), "stack", string(debug.Stack()))
	return errcode.Errorf(errcode.Internal,
		"deckhand has a bug, and the call may have run in part; deckhand.log in its home has the details")
}

// Permit refuses a command that the client was not granted, or that cannot run in this process.
func Permit(next command.Handler) command.Handler {
	return func(ctx context.Context, call *command.Call) (any, error) {
		if err := call.Client.Permit(call.Command, call.Parent != nil); err != nil {
			return nil, err
		}
		if call.Command.IsLocal(call.Args) && call.Terminal == nil && (!call.Command.AlsoInUI || call.Client.Front != command.UI) {
			return nil, errcode.Errorf(errcode.Unsupported, "%s runs only at the command line", command.Mention(call.Command.Name))
		}
		return next(ctx, call)
	}
}

// Validate decodes and checks the call's parameters.
func Validate(next command.Handler) command.Handler {
	return func(ctx context.Context, call *command.Call) (any, error) {
		params, err := call.Command.Decode(call.Args)
		call.Params = params
		if err != nil {
			return nil, err
		}
		return next(ctx, call)
	}
}

// MaskLogins keeps the password in an address from coming back with every reply that names the page.
func MaskLogins(redactor *redact.Redactor) command.Middleware {
	return func(next command.Handler) command.Handler {
		return func(ctx context.Context, call *command.Call) (any, error) {
			if bytes.ContainsRune(call.Args, '@') {
				address, _ := call.Loggable()["url"].(string)
				redactor.AddLogin(address)
			}
			return next(ctx, call)
		}
	}
}

// Deadline starts the call's clock before it queues.
func Deadline(next command.Handler) command.Handler {
	return func(ctx context.Context, call *command.Call) (any, error) {
		timeout := cmp.Or(call.Command.Timeout, command.DefaultTimeout)
		if timeout < 0 {
			return next(ctx, call)
		}
		if waiter, ok := call.Params.(command.Waiter); ok {
			timeout += waiter.Wait()
		}
		if call.Command.Scope == command.Element {
			timeout += call.Client.Settings.ActionTimeout
		}
		ctx, cancel := clock.WithTimeout(ctx, timeout, nil)
		defer cancel()
		return next(ctx, call)
	}
}
