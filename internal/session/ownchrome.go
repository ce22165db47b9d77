package session

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/session/policy"
)

// ownChromeSuffix makes the name of the session that a client has in the person's Chrome, beside its usual one.
const ownChromeSuffix = "-chrome"

// InOwnChrome returns the settings for the session that the command line has in the person's Chrome.
func InOwnChrome(settings config.Settings) config.Settings {
	useOwnChrome(&settings, DefaultName)
	return settings
}

// useOwnChrome turns the settings of a session, whose name is "" if it is private, to its twin in the person's Chrome.
func useOwnChrome(s *config.Settings, name string) {
	s.CDP, s.Isolated = browser.ExtensionSetting(s.OwnBrowser), false
	if name != "" {
		s.Session = strings.TrimSuffix(name+ownChromeSuffix+"-"+s.OwnBrowser, "-")
	}
}

// turnToOwnChrome gives a client that has chosen no browser the one that the extension is connected to.
func (m *Manager) turnToOwnChrome(ctx context.Context, client *command.Client, cmd *command.Command) {
	s, name := &client.Settings, NameOf(client)
	// A server isolates its callers unasked. One that was given this toolset by name is meant to reach Chrome.
	isolated := s.Isolated && (s.IsExplicit("isolated") || !slices.Contains(s.Tools, m.OwnChromeToolset))
	if isolated || s.Headed || len(s.AllowedDomains) > 0 || s.CDP+s.Grid+s.Profile+s.Proxy+s.Via != "" {
		return
	}
	// A named session may have been given its browser by an earlier call. A person who has a page open there means that page.
	open := m.Named(name)
	if name != "" && open != nil && (open.IsWatched() || open.Settings().Isolated || cmd.Toolset == "" && open.Current() != nil) {
		return
	}
	_, release, err := m.Pools.Extension(ctx, s.OwnBrowser)
	if errors.Is(err, browser.ErrNoExtension) {
		return
	}
	if err == nil { // otherwise the session meets the same failure, and tells of it
		release()
	}
	useOwnChrome(s, name)
	client.Conversation += ownChromeSuffix
}

// Extension is the session's browser if it is reached through the extension, and else nil.
func (t *Turn) Extension(ctx context.Context) (browser.Extension, error) {
	if !UsesExtension(t.Settings()) {
		return nil, nil
	}
	held, err := t.acquireLease(ctx)
	if err != nil {
		return nil, err
	}
	return held.Browser.(browser.Extension), nil
}

// InFront is the tab that a person means: in their own Chrome the one that they look at, and else the current one.
func (t *Turn) InFront(ctx context.Context) (*driver.Tab, error) {
	switch id, err := t.idInFront(ctx); {
	case err != nil:
		return nil, err
	case id != "":
		return t.SwitchToID(ctx, id)
	case t.Current() != nil:
		return t.Current(), nil
	case t.IsPersons():
		return t.firstTab(ctx)
	}
	return nil, errcode.Suggest(errcode.OpenPage, errcode.Errorf(errcode.NotFound, "no page is open, and no browser with the extension"))
}

// idInFront is "" without the extension.
func (t *Turn) idInFront(ctx context.Context) (string, error) {
	extension, err := t.Extension(ctx)
	if extension == nil {
		return "", err
	}
	var active []struct{ ID int }
	if err := extension.API(ctx, "tabs.query", &active, map[string]bool{"active": true, "lastFocusedWindow": true}); err != nil {
		return "", err
	}
	if len(active) == 0 {
		return "", errcode.Errorf(errcode.NotFound, "the tab in front is off limits, or no window is open")
	}
	return strconv.Itoa(active[0].ID), nil
}

// KeepTabOpen makes the current tab the person's, so that it outlasts the session.
func (t *Turn) KeepTabOpen() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.current != nil {
		t.current.borrowed = true
	}
}

// MayOpen says why the caller must not see or open an address, or returns nil.
func (t *Turn) MayOpen(address string) error {
	if _, err := policy.Address(t.call.Client, address); err != nil {
		return err
	}
	return t.checkAddress(address)
}

// IsOf reports whether the session with an id is the one of that name, or the one that it has in the person's Chrome.
func (m *Manager) IsOf(id, name string) bool {
	return slices.ContainsFunc(m.All(), func(s *Session) bool { return s.ID == id && (s.Name == name || s.Name == name+ownChromeSuffix) })
}
