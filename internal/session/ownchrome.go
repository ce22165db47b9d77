package session

import (
	"context"
	"slices"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/page"
)

// ownChromeSuffix makes the name of the session that a client has in the person's Chrome, beside its usual one.
const ownChromeSuffix = "-chrome"

// turnToOwnChrome gives a client that has chosen no browser the one that the extension is connected to.
func (m *Manager) turnToOwnChrome(client *command.Client) {
	s := &client.Settings
	// A server isolates its callers unasked. One that was given this toolset by name is meant to reach Chrome.
	isolated := s.Isolated && (s.IsExplicit("isolated") || !slices.Contains(s.Tools, "chrome"))
	if isolated || s.CDP+s.Grid+s.Profile+s.Proxy+s.Via != "" || !m.extensionIsConnected() {
		return
	}
	if name := NameOf(client); name != "" {
		s.Session = name + ownChromeSuffix
	}
	s.CDP, s.Isolated = "extension", false
	client.Conversation += ownChromeSuffix
}

// A Keepsake is what a toolset keeps with a session, until its tabs are closed.
type Keepsake interface{ Close() }

// Keep returns the session's one value of a type, which starts as the zero value.
func Keep[T any, P interface {
	*T
	Keepsake
}](s *Session) P {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := P(nil)
	if s.kept == nil {
		s.kept = map[any]Keepsake{}
	}
	if s.kept[key] == nil {
		s.kept[key] = P(new(T))
	}
	return s.kept[key].(P)
}

// Holder is the tab whose element has a number, or nil.
func (s *Session) Holder(number int) *page.Page { return s.numbers.Holder(number) }

// NumberOf is the number of a tab that the session drives, by the browser's name for it, or -1.
func (s *Session) NumberOf(id string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if entry := s.tabOf(func(t *tab) bool { return t.page != nil && t.page.ID() == id }); entry != nil {
		return entry.number
	}
	return -1
}

// MayOpen says why the caller must not see or open an address, or returns nil.
func (t *Turn) MayOpen(address string) error {
	if _, err := Address(t.call.Client, address); err != nil {
		return err
	}
	return t.refusal(t.manager.ownAddresses(), address)
}

// Preload gives the tabs of every session the userscripts as they are now.
func (m *Manager) Preload(ctx context.Context) {
	for _, s := range m.All() {
		for _, p := range s.Pages() {
			p.Preload(ctx)
		}
	}
}

func (m *Manager) extensionIsConnected() bool { return false }
