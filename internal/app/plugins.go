package app

import (
	"os"

	"github.com/deckhand/deckhand/internal/secret"
	"github.com/deckhand/deckhand/internal/toolset/plugins"
)

func (a *App) newPlugins() *plugins.Toolset {
	return plugins.New(plugins.Options{
		Registry: &a.registry, Sessions: a.sessions, Logger: a.logger, Secrets: secret.Store{Home: a.home, Redactor: &a.redactor},
	})
}

// isolatePlugins is for deckhand's own program. One that embeds it cannot be started as a worker.
func (a *App) isolatePlugins() {
	program, _ := os.Executable() // without it, plugins run in this process
	for _, part := range a.subsystems {
		if toolset, is := part.(*plugins.Toolset); is {
			toolset.Isolate(program)
		}
	}
}
