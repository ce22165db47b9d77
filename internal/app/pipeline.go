package app

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
)

// compose wraps run in the stages, the first outermost.
func compose(run command.Handler, stages ...command.Middleware) command.Handler {
	for _, stage := range slices.Backward(stages) {
		run = stage(run)
	}
	return run
}

// contain makes a panic fail only its own call.
func (a *App) contain(next command.Handler) command.Handler {
	return func(ctx context.Context, call *command.Call) (result any, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				result, err = nil, a.panicked(call, cause)
			}
		}()
		return next(ctx, call)
	}
}

// panicked logs a recovered panic, and returns the call's error.
func (a *App) panicked(call *command.Call, cause any) error {
	a.logger.Error("a handler panicked", "command", call.Command.Name, "cause", call.Mask(fmt.Sprint(cause)), "stack", string(debug.Stack()))
	return errcode.Errorf(errcode.Internal,
		"deckhand has a bug, and the call may have run in part; deckhand.log in its home has the details")
}

func permit(next command.Handler) command.Handler {
	return func(ctx context.Context, call *command.Call) (any, error) {
		if err := call.Client.Permit(call.Command, call.Parent != nil); err != nil {
			return nil, err
		}
		if call.Command.Local && call.Terminal == nil && (!call.Command.AlsoInUI || call.Client.Front != command.UI) {
			return nil, errcode.Errorf(errcode.Unsupported, "%s runs only at the command line", command.Mention(call.Command.Name))
		}
		return next(ctx, call)
	}
}

func validate(next command.Handler) command.Handler {
	return func(ctx context.Context, call *command.Call) (_ any, err error) {
		if call.Params, err = call.Command.Decode(call.Args); err != nil {
			return nil, err
		}
		return next(ctx, call)
	}
}

// hideLogins keeps the password in an address from coming back with every reply that names the page.
func (a *App) hideLogins(next command.Handler) command.Handler {
	return func(ctx context.Context, call *command.Call) (any, error) {
		if bytes.ContainsRune(call.Args, '@') {
			address, _ := call.Loggable()["url"].(string)
			a.redactor.AddLogin(address)
		}
		return next(ctx, call)
	}
}

// deadline starts the call's clock before it queues.
func deadline(next command.Handler) command.Handler {
	return func(ctx context.Context, call *command.Call) (any, error) {
		limit := cmp.Or(call.Command.Timeout, command.DefaultTimeout)
		if limit < 0 {
			return next(ctx, call)
		}
		if waiter, ok := call.Params.(command.Waiter); ok {
			limit += waiter.Wait()
		}
		if call.Command.Scope == command.Element {
			limit += call.Client.Settings.ActionTimeout
		}
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		return next(ctx, call)
	}
}
