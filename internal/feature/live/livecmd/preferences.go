package livecmd

import (
	"cmp"
	"context"

	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
)

const (
	preferencesFile    = "ui.json"
	preferencesVersion = 1
)

// preferences are kept in the home, since a browser's own storage is lost whenever the application's port changes.
type preferences struct {
	Theme    string `json:"theme,omitempty" enum:"auto,light,dark" help:"the colours; auto follows the browser"`
	Language string `json:"language,omitempty" enum:"auto,en,zh" help:"English or Chinese; auto follows the browser"`
}

func preferencesCommand(home store.Home) *command.Command {
	return command.Define(command.Spec{
		Name: "ui preferences", Effect: command.Write, Unaudited: true, Summary: "Show or change the web application's theme and language.",
		Examples: []string{"ui preferences --language zh"},
	}, func(_ context.Context, _ *command.Call, given preferences) (preferences, error) {
		var stored struct {
			Version int `json:"version"`
			preferences
		}
		err := home.Locked(preferencesFile, func() error {
			if _, err := store.ReadJSON(home.Path(preferencesFile), preferencesVersion, &stored); err != nil || given == (preferences{}) {
				return err
			}
			stored.Version = preferencesVersion
			stored.Theme, stored.Language = cmp.Or(given.Theme, stored.Theme), cmp.Or(given.Language, stored.Language)
			return store.WriteJSON(home.Path(preferencesFile), stored)
		})
		return stored.preferences, err
	})
}
