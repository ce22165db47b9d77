package app

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/feature/chrome"
	"github.com/deckhand/deckhand/internal/feature/marker"
	"github.com/deckhand/deckhand/internal/feature/userscript"
)

// additions are what a person has added to pages.
type additions struct {
	markers     marker.Library
	userscripts userscript.Library
}

func (a *App) newAdditions() driver.Additions {
	a.markers.Home, a.userscripts.Home = a.home, a.home
	return driver.Additions{Labels: a.markers.ForPage, Scripts: a.userscripts.Preloads}
}

// stateless is a subsystem that holds nothing outside of sessions and files.
type stateless []*command.Command

func (s stateless) Commands() []*command.Command { return s }
func (stateless) Sections() []string             { return nil }
func (stateless) Check(*command.Client) error    { return nil }
func (stateless) Busy() bool                     { return false }
func (stateless) Close()                         {}

func (a *App) newChrome() subsystem {
	scripts := userscript.Toolset{Library: &a.userscripts, Sessions: a.sessions}
	tools := &chrome.Toolset{
		Home: a.home, Registry: &a.registry, Markers: &a.markers, Userscripts: scripts,
		CallAs: func(ctx context.Context, client *command.Client, request command.Request, parent *command.Call, brief bool) command.Reply {
			return (&connection{app: a, client: client}).call(ctx, request, parent, brief)
		},
	}
	return stateless(slices.Concat(tools.Commands(), scripts.Commands(), marker.Commands(&a.markers)))
}

// userscriptsForBrowser is what the extension asks its host for.
func (a *App) userscriptsForBrowser(context.Context, json.RawMessage) (any, error) {
	return a.userscripts.Registrations(), nil
}
