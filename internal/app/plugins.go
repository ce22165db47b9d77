package app

import (
	"os"

	"github.com/deckhand/deckhand/internal/feature/plugin/plugincmd"
)

func (a *App) newPlugins() *plugincmd.Toolset {
	return plugincmd.New(plugincmd.Options{
		Registry: &a.registry, Sessions: a.sessions, Logger: a.logger, Secrets: a.secrets,
	})
}

// useWorkers is for deckhand's own program. One that embeds it cannot be started as a worker.
func (a *App) useWorkers() {
	program, _ := os.Executable() // without it, plugins and documents run in this process
	a.documents.Program = program
	for _, part := range a.subsystems {
		if toolset, is := part.(*plugincmd.Toolset); is {
			toolset.Isolate(program)
		}
	}
}
