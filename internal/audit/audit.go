// Package audit records every write and every refusal in the home's audit.jsonl.
package audit

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/redact"
	"github.com/deckhand/deckhand/internal/store"
)

// Stage is the outermost stage of the pipeline. A line is written before the reply is sent.
func Stage(home store.Home, redactor *redact.Redactor, logger *slog.Logger) command.Middleware {
	file := &store.Log{Path: home.Path("audit.jsonl")}
	return func(next command.Handler) command.Handler {
		return func(ctx context.Context, call *command.Call) (any, error) {
			result, err := next(ctx, call)
			code := command.CodeOf(err)
			if call.Command.Effect == command.Read && code != command.SecurityDeny && call.Audited() == nil {
				return result, err
			}
			line, failure := command.Marshal(entry(call, code, redactor))
			if failure == nil {
				_, failure = file.Write(append(line, '\n'))
			}
			if failure != nil {
				// The call has happened, so failing it now would invite a repeat.
				logger.Error("the audit log was not written", "error", failure)
				call.Note("warning: the audit log was not written: " + command.AsError(failure).Message)
			}
			return result, err
		}
	}
}

func entry(call *command.Call, code command.Code, redactor *redact.Redactor) command.Object {
	result := "ok"
	if code != "" {
		result = string(code)
	}
	line := command.Object{
		{Name: "timestamp", Value: time.Now().UTC().Format(time.RFC3339Nano)},
		{Name: "tool", Value: call.Command.Label(command.MCP)},
		{Name: "result", Value: result},
		{Name: "front", Value: call.Client.Front},
	}
	fields := call.Loggable()
	maps.Copy(fields, call.Audited())
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		line = append(line, command.Member{Name: name, Value: redactor.Value(name, fields[name])})
	}
	return line
}
