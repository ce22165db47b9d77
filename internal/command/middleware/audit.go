package middleware

import (
	"context"
	"crypto/rand"
	"log/slog"
	"maps"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/audit"
)

// Audit records every write and every refusal. It is the outermost stage. A line is written before the reply is sent.
func Audit(home store.Home, logger *slog.Logger) command.Middleware {
	return func(next command.Handler) command.Handler {
		return func(ctx context.Context, call *command.Call) (any, error) {
			call.AuditStart = func() error {
				call.Audit("call_id", rand.Text()[:10]) // pairs the two lines
				if err := eventOf(call, started).Record(home, call.Redactor); err != nil {
					return errcode.Errorf(errcode.Internal, "nothing ran, because the audit log was not written: %s",
						errcode.From(err).Message)
				}
				return nil
			}
			result, err := next(ctx, call)
			code := errcode.Of(err)
			if !isAudited(call, code) {
				return result, err
			}
			if failure := eventOf(call, code).Record(home, call.Redactor); failure != nil {
				// The call has happened, so failing it now would invite a repeat.
				logger.Error("the audit log was not written", "error", failure)
				call.Note("warning: the audit log was not written: " + errcode.From(failure).Message)
			}
			return result, err
		}
	}
}

// started is the result of a line that is written before its call has one.
const started errcode.Code = "started"

func isAudited(call *command.Call, code errcode.Code) bool {
	writes := call.Command.Effect != command.Read && !call.Command.Unaudited
	return writes || call.Command.AlwaysAudited || code == errcode.SecurityDeny || call.Audited() != nil
}

func eventOf(call *command.Call, code errcode.Code) audit.Event {
	event := audit.Event{Tool: call.Command.Label(command.MCP), Front: call.Client.Front, Code: code, Fields: call.Loggable()}
	maps.Copy(event.Fields, call.Audited())
	return event
}
