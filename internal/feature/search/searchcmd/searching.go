// Package searchcmd declares the search toolset, and `deckhand model ...`.
package searchcmd

import (
	"slices"

	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/search"
	"github.com/deckhand/deckhand/internal/feature/search/model"
)

const grant = "search"

// A Toolset is the search service with its commands.
type Toolset struct {
	*search.Service
	Home store.Home
}

// Commands declares the tool, and then what only a person may run.
func (t Toolset) Commands() []*command.Command {
	commands := slices.Concat([]*command.Command{t.searchCommand()}, t.memoryCommands(), t.modelCommands())
	for _, cmd := range commands {
		cmd.Topic = "Tabs"
	}
	return commands
}

// Sections lists no key of config.yaml.
func (Toolset) Sections() []string { return nil }

// Check refuses a search_model that can name no model.
func (t Toolset) Check(client *command.Client) error {
	if client.Settings.SearchModel == "" {
		return nil
	}
	_, err := model.Named(t.Home, client.Settings.SearchModel)
	return err
}

// Busy is false: a remembered page is stored at once, and vectors can be made again.
func (Toolset) Busy() bool { return false }
