package session

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/browser"
)

// A browser that has only just been opened, or an extension that restarts, connects within this time.
const extensionTimeout = 3 * time.Second

// Extension returns the person's own browser, and what gives it back. If no running browser has the
// extension, it fails at once with [browser.ErrNoExtension].
func (m *Manager) Extension(ctx context.Context) (_ browser.Extension, release func(), _ error) {
	running, release, err := m.connect(ctx)
	if err != nil {
		return nil, nil, err
	}
	return running.Browser.(browser.Extension), release, nil
}

func (m *Manager) connect(ctx context.Context) (runningBrowser, func(), error) {
	return m.browsers.acquire(ctx, browser.ThroughExtension, func() (runningBrowser, error) {
		connected, err := browser.Connect(ctx, m.Home, m.Logger)
		return runningBrowser{connected}, err
	})
}

func (m *Manager) awaitExtension(ctx context.Context) (runningBrowser, func(), error) {
	for giveUp := time.Now().Add(extensionTimeout); ; {
		running, release, err := m.connect(ctx)
		if !errors.Is(err, browser.ErrNoExtension) || time.Now().After(giveUp) || clock.Sleep(ctx, 50*time.Millisecond) != nil {
			return running, release, err
		}
	}
}

// UsesExtension reports whether sessions with these settings work through the extension.
func UsesExtension(settings *config.Settings) bool { return settings.CDP == browser.ThroughExtension }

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
	entry := t.tabOf(func(entry *tab) bool { return entry.listed.ID == id || entry.page != nil && entry.page.ID() == id })
	t.mu.Unlock()
	if entry == nil {
		return nil, errcode.Errorf(errcode.NotFound, "no tab with the id %s is free for this session: it is closed, another session's, off limits, or one of the browser's own pages", textfmt.Shorten(id, 40))
	}
	return t.Switch(ctx, entry.number)
}

// tabInFront takes the tab that the person looks at, for a command that reads or acts. One that
// opens an address gets a new tab, since the person's page would be lost.
func (t *Turn) tabInFront(ctx context.Context) (*driver.Tab, error) {
	if cmd := t.call.Command; cmd.Turn == command.Recovers && slices.ContainsFunc(cmd.Params(), func(p command.Param) bool { return p.Name == "url" }) {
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
