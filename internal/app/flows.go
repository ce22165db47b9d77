package app

import (
	"context"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/flow/flowcmd"
)

func (a *App) newFlows() *flowcmd.Toolset {
	return flowcmd.New(flowcmd.Options{
		Home: a.home, Registry: &a.registry, Logger: a.logger, Sessions: a.sessions, Secrets: a.secrets,
		CallAs: func(ctx context.Context, client *command.Client, request command.Request, parent *command.Call, brief bool) command.Reply {
			return (&connection{app: a, client: client}).call(ctx, request, parent, brief)
		},
	})
}

// Start implements daemon.Backend: only the daemon fires triggers.
func (a *App) Start() {
	a.home.Sweep()
	a.search.KeepExpiring()
	for _, part := range a.subsystems {
		if toolset, is := part.(*flowcmd.Toolset); is {
			toolset.StartTriggers()
		}
	}
}
