package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/browser"
)

const chromeToolset = "chrome"

// ownChromeSuffix makes the name of the session that a client has in the person's Chrome, beside its usual one.
const ownChromeSuffix = "-chrome"

// turnToOwnChrome gives a client that has chosen no browser the one that the extension is connected to.
func (m *Manager) turnToOwnChrome(ctx context.Context, client *command.Client, cmd *command.Command) {
	s, name := &client.Settings, NameOf(client)
	// A server isolates its callers unasked. One that was given this toolset by name is meant to reach Chrome.
	isolated := s.Isolated && (s.IsExplicit("isolated") || !slices.Contains(s.Tools, chromeToolset))
	if isolated || s.Headed || len(s.AllowedDomains) > 0 || s.CDP+s.Grid+s.Profile+s.Proxy+s.Via != "" {
		return
	}
	// A named session may have been given its browser by an earlier call. A person who has a page open there means that page.
	if open := m.Named(name); name != "" && open != nil && (open.isWatched() || open.Settings().Isolated || cmd.Toolset == "" && open.Current() != nil) {
		return
	}
	_, release, err := m.Extension(ctx)
	if errors.Is(err, browser.ErrNoExtension) {
		return
	}
	if err == nil { // otherwise the session meets the same failure, and tells of it
		release()
	}
	if name != "" {
		s.Session = name + ownChromeSuffix
	}
	s.CDP, s.Isolated = browser.ThroughExtension, false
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
	return held.browser.Browser.(browser.Extension), nil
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
	return nil, errcode.Errorf(errcode.NotFound, "no page is open, and no browser with the extension; open one with %s", command.Mention("goto"))
}

// idInFront is "" without the extension.
func (t *Turn) idInFront(ctx context.Context) (string, error) {
	extension, err := t.Extension(ctx)
	if extension == nil {
		return "", err
	}
	var active []struct{ ID int }
	if err := extension.API(ctx, "tabs.query", &active, map[string]bool{"active": true, "lastFocusedWindow": true}); err != nil || len(active) == 0 {
		return "", cmp.Or(err, errcode.Errorf(errcode.NotFound, "the tab in front is off limits, or no window is open"))
	}
	return strconv.Itoa(active[0].ID), nil
}

// LeaveOpen makes the current tab the person's, so that it outlasts the session.
func (s *Session) LeaveOpen() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current != nil {
		s.current.borrowed = true
	}
}

// An Attachment is what a toolset keeps with a session, until its tabs are closed.
type Attachment interface{ Close() }

// Attach returns the session's one value of a type, which starts as the zero value.
func Attach[T any, P interface {
	*T
	Attachment
}](s *Session) P {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := P(nil)
	if s.attachments == nil {
		s.attachments = map[any]Attachment{}
	}
	if s.attachments[key] == nil {
		s.attachments[key] = P(new(T))
	}
	return s.attachments[key].(P)
}

// Holder is the tab whose element has a number, or nil.
func (s *Session) Holder(number int) *driver.Tab {
	holder := s.numbers.PageOf(number)
	for _, open := range s.Pages() {
		if open.Page == holder {
			return open
		}
	}
	return nil
}

// Numbered is the tab with a number, if the session drives it.
func (s *Session) Numbered(number int) *driver.Tab {
	s.mu.Lock()
	defer s.mu.Unlock()
	return cmp.Or(s.tabOf(func(t *tab) bool { return t.number == number }), &tab{}).page
}

// MayOpen says why the caller must not see or open an address, or returns nil.
func (t *Turn) MayOpen(address string) error {
	if _, err := Address(t.call.Client, address); err != nil {
		return err
	}
	if held := t.currentLease(); held != nil {
		return held.traffic.Check(address)
	}
	return t.refusal(address)
}

// Preload gives the tabs of every session the userscripts as they are now.
func (m *Manager) Preload(ctx context.Context) {
	for _, s := range m.All() {
		for _, p := range s.Pages() {
			p.Preloader.Refresh(ctx)
		}
	}
}
