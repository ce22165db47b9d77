package app

import (
	"context"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/toolset/flows"
)

func (a *App) newFlows() *flows.Toolset {
	return flows.New(flows.Options{
		Home: a.home, Registry: &a.registry, Logger: a.logger,
		CallAs: func(ctx context.Context, client *command.Client, request command.Request, parent *command.Call, brief bool) command.Reply {
			return (&connection{app: a, client: client}).call(ctx, request, parent, brief)
		},
	})
}
