// Package audit records every write and every refusal in the home's audit.jsonl.
package audit

import (
	"context"
	"log/slog"
	"maps"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
)

// Stage is the outermost stage of the pipeline. A line is written before the reply is sent.
func Stage(home store.Home, redactor *redact.Redactor, logger *slog.Logger) command.Middleware {
	return func(next command.Handler) command.Handler {
		return func(ctx context.Context, call *command.Call) (any, error) {
			result, err := next(ctx, call)
			code := errcode.Of(err)
			if (call.Command.Effect == command.Read || call.Command.Unaudited) && !call.Command.AlwaysAudited && code != errcode.SecurityDeny && call.Audited() == nil {
				return result, err
			}
			event := Event{Tool: call.Command.Label(command.MCP), Front: call.Client.Front, Code: code, Fields: call.Loggable()}
			maps.Copy(event.Fields, call.Audited())
			if failure := event.Record(home, redactor); failure != nil {
				// The call has happened, so failing it now would invite a repeat.
				logger.Error("the audit log was not written", "error", failure)
				call.Note("warning: the audit log was not written: " + errcode.From(failure).Message)
			}
			return result, err
		}
	}
}
