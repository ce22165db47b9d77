package app

import (
	"context"
	"encoding/json"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/browser/relay"
	"github.com/deckhand/deckhand/internal/feature/live/livecmd"
	"github.com/deckhand/deckhand/internal/front/ui"
	"github.com/deckhand/deckhand/web"
)

func (a *App) newUI() *ui.Server {
	return &ui.Server{Files: web.UI(), Connect: a.Connect, Forbid: a.sessions.Forbid, Audit: a.auditRefusal}
}

func (a *App) uiCommands() []*command.Command {
	return append(ui.Commands(a.ui, a.reachDaemon), livecmd.Commands(a.sessions, a.timeline)...)
}

// reachDaemon is for a local command that works with the daemon's sessions.
func (a *App) reachDaemon(person command.Client) (command.Connection, error) {
	if a.standalone {
		return nil, errcode.Invalid("this needs the daemon's sessions, so it cannot run with --standalone or --config")
	}
	return a.reach(person)
}

// withPanel lets the host give a page of the extension a link of its own, on which it calls the daemon as the person.
func (a *App) withPanel(host *relay.Host) *relay.Host {
	if host.Services == nil {
		host.Services = map[string]relay.Service{}
	}
	host.Services["ui"] = func(ctx context.Context, _ json.RawMessage) (any, error) {
		person, err := a.personInBrowser(ctx)
		if err != nil {
			return nil, err
		}
		link := &ui.Link{Person: person, Connect: a.reach}
		return host.Join(ctx, link.Port(ctx)), nil
	}
	return host
}
