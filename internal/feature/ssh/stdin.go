package ssh

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/ssh/policy"
	"github.com/deckhand/deckhand/internal/feature/ssh/remote"
)

// A pipe that is silent for this long is taken for one that the caller merely left open.
const idleStdinTimeout = 500 * time.Millisecond

// stdinFor decides what a command reads. refusal says why it may not have the caller's input, or is nil.
//
// Input that is refused is never dropped, since `tee FILE` would then empty the file and succeed.
// If it is already there, nothing runs; if it comes later, the command is stopped.
func (t target) stdinFor(ctx context.Context, opts ExecOptions, refusal *policy.Refusal) (remote.Stdin, error) {
	input := opts.Stdin
	switch {
	case input == nil:
		return nil, nil
	case refusal != nil:
	case opts.IsStep:
		refusal = &policy.Refusal{Rule: "the rule for steps", Reason: "the steps of a chain or a flow get no standard input"}
	case !t.HasShell():
		refusal = &policy.Refusal{Rule: "the host's type", Reason: "its console would run standard input as commands"}
	default:
		return input.Read, nil
	}
	err := input.WaitUnlessIdle(ctx, idleStdinTimeout)
	switch {
	case err == nil:
		return nil, fmt.Errorf("%w. Nothing ran; to run it without input, add </dev/null", refusal.Err())
	case errors.Is(err, io.EOF):
		return nil, nil
	case errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil:
		return withheld(input, refusal), nil
	}
	return nil, err
}

// withheld passes on the end of the input, and fails if there is anything before it.
func withheld(input *command.Input, refusal *policy.Refusal) remote.Stdin {
	return func(ctx context.Context) ([]byte, error) {
		if err := input.Wait(ctx); err != nil {
			return nil, err
		}
		return nil, errcode.Errorf(errcode.SecurityDeny, "standard input came after the command had started, and was %v", refusal.Err())
	}
}
