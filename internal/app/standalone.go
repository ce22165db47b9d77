package app

import (
	"context"
	"time"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/flow"
	"github.com/deckhand/deckhand/internal/session"
)

// finishDownloads makes a download part of the command that began it, where the process and its browser end with the command.
// It runs outside the call's deadline, since a large file may take longer than any action.
func (a *App) finishDownloads(next command.Handler) command.Handler {
	return func(ctx context.Context, call *command.Call) (any, error) {
		result, err := next(ctx, call)
		turn, hasSession := call.Session.(*session.Turn)
		if err != nil || !hasSession || !a.standalone || call.Client.Front != command.CLI || isFlowStep(call) {
			return result, err
		}
		finished, err := turn.FinishDownloads(ctx, time.Time{}, session.DefaultStallTimeout)
		for _, download := range finished {
			call.Note("waited for the download, and " + download.String())
		}
		return result, err
	}
}

// A flow waits for its steps' downloads itself, with each step's timeout.
func isFlowStep(call *command.Call) bool {
	return call.Parent != nil && call.Parent.Command.Toolset == flow.Toolset
}
