package session

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/browser"
)

// UsesExtension reports whether sessions with these settings work through the extension.
func UsesExtension(settings *config.Settings) bool {
	_, isExtension := browser.ExtensionName(settings.CDP)
	return isExtension
}

// Agent names the session to the person whose browser it works in.
func (s *Session) Agent() browser.Agent {
	agent := browser.Agent{ID: s.ID, Session: s.Name}
	for _, host := range s.Settings().AllowedDomains {
		if strings.Contains(host, ":") {
			host = "[" + host + "]"
		}
		agent.AllowedDomains = append(agent.AllowedDomains, host)
	}
	if s.client.WorkDir != "" {
		agent.Folder = filepath.Base(s.client.WorkDir)
	}
	return agent
}

// SwitchToID is Switch for a tab that is known by the browser's own id, and which another session may have offered.
func (t *Turn) SwitchToID(ctx context.Context, id string) (entered *driver.Tab, err error) {
	err = t.Reclaim(ctx, id, func() error {
		entered, err = t.switchToFree(ctx, id)
		return err
	})
	return entered, err
}

func (t *Turn) switchToFree(ctx context.Context, id string) (*driver.Tab, error) {
	if t.IsPersons() {
		if err := t.listPersonsTabs(ctx); err != nil {
			return nil, err
		}
	}
	t.mu.Lock()
	entry := t.tabByID(id)
	t.mu.Unlock()
	if entry == nil {
		return nil, errcode.Errorf(errcode.NotFound, "no tab with the id %s is free for this session: it is closed, another session's, "+
			"off limits, or one of the browser's own pages", textfmt.Shorten(id, 40))
	}
	return t.Switch(ctx, entry.number)
}

// tabInFront takes the tab that the person looks at, for a command that reads or acts. One that
// opens an address gets a new tab, since the person's page would be lost.
func (t *Turn) tabInFront(ctx context.Context) (*driver.Tab, error) {
	if cmd := t.call.Command; cmd.Turn == command.Recovers && command.FindParam(cmd.Params(), "url") != nil {
		return t.OpenTab(ctx)
	}
	if err := t.listPersonsTabs(ctx); err != nil {
		return nil, err
	}
	t.mu.Lock()
	front := t.tabOf(func(entry *tab) bool { return entry.listed.InFront })
	t.mu.Unlock()
	if front == nil {
		return t.OpenTab(ctx)
	}
	return t.Switch(ctx, front.number)
}
