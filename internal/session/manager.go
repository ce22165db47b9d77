// Package session holds what lasts between a caller's calls: its tabs, queue, downloads and history.
// What sessions share is in package pool, and what they may reach in package policy.
package session

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/keychain"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/browser/proxy"
	"github.com/deckhand/deckhand/internal/session/policy"
	"github.com/deckhand/deckhand/internal/session/pool"
	"github.com/deckhand/deckhand/internal/session/secret"
	"github.com/deckhand/deckhand/internal/session/writes"
)

// DefaultName is the session of the command line, and the profile of agents.
const DefaultName = "default"

// Options are what a manager needs from the rest of the program.
type Options struct {
	Home    store.Home
	Logger  *slog.Logger
	Vault   *keychain.Vault
	Secrets *secret.Store
	// Redactor masks the secrets that hold for every session.
	Redactor *redact.Redactor
	// Additions are the userscripts and markers that every page gets.
	Additions driver.Additions
	// OwnChromeToolset is the toolset that, granted by name, sends a client to the person's Chrome.
	OwnChromeToolset string
	// Describe words a failure with its remedy, for a notice.
	Describe func(error) string
	// Via returns what connects from an SSH host.
	Via func(client *command.Client, host string) (proxy.DialFunc, error)
}

// A Manager owns the sessions of one process. Making one starts nothing.
type Manager struct {
	Options
	Pools *pool.Pools
	// Questions are the writes that wait for a person.
	Questions *writes.Questions

	listeners policy.Listeners
	closing   sync.WaitGroup
	unnamed   atomic.Int64 // how many private sessions there have been
	// grants holds a *writes.Grants by session key.
	grants sync.Map

	mu       sync.Mutex
	sessions map[string]*Session
	closed   bool
}

// NewManager makes a manager with no sessions.
func NewManager(options Options) *Manager {
	return &Manager{
		Options: options, sessions: map[string]*Session{}, Pools: pool.New(options.Vault, options.Logger),
		Questions: &writes.Questions{Home: options.Home, Logger: options.Logger},
	}
}

// NameOf is the name of a client's session, or "" if that is private.
func NameOf(client *command.Client) string {
	if isGuest(client) {
		return ""
	}
	if client.Front == command.CLI || client.Front == command.UI {
		return cmp.Or(client.Settings.Session, DefaultName)
	}
	return client.Settings.Session
}

// isGuest reports whether a person has chosen another client's session, by its id.
func isGuest(client *command.Client) bool { return client.Person && client.SessionID != "" }

// withID needs the lock, and may return nil.
func (m *Manager) withID(id string) *Session {
	for _, s := range m.sessions {
		if s.ID == id {
			return s
		}
	}
	return nil
}

func keyOf(name, conversation string) string {
	if name != "" {
		return "named " + name
	}
	return "private " + conversation
}

// For returns a client's session, which it opens if need be.
func (m *Manager) For(client *command.Client) (*Session, error) {
	name := NameOf(client)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return nil, errcode.Errorf(errcode.Busy, "deckhand is shutting down; try again")
	}
	if isGuest(client) {
		if s := m.withID(client.SessionID); s != nil {
			return s, nil
		}
		return nil, errcode.Errorf(errcode.NotFound, "that session has been closed")
	}
	key := keyOf(name, client.Conversation)
	if s := m.sessions[key]; s != nil {
		if setting, differs := client.Settings.Conflict(&s.client.Settings); differs {
			return nil, errcode.Suggest(errcode.CloseSession,
				errcode.Invalid("the session %q is open with another %s setting", name, setting.Name))
		}
		return s, nil
	}
	if _, err := m.Secrets.Load(); err != nil { // so that they are masked wherever a page shows them
		return nil, err
	}
	m.sessions[key] = newSession(m, key, name, *client)
	return m.sessions[key], nil
}

// Named returns the open session of that name, or nil.
func (m *Manager) Named(name string) *Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.sessions[keyOf(name, "")]
}

// Serving is the session that a call runs in, or else its client's. It opens none, and may be nil.
func (m *Manager) Serving(call *command.Call) *Session {
	if turn, has := call.Session.(*Turn); has {
		return turn.Session
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if isGuest(call.Client) {
		return m.withID(call.Client.SessionID)
	}
	return m.sessions[keyOf(NameOf(call.Client), call.Client.Conversation)]
}

// All lists the open sessions, oldest first.
func (m *Manager) All() []*Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.SortedFunc(maps.Values(m.sessions), func(a, b *Session) int { return a.Created.Compare(b.Created) })
}

// EndConversation closes the private session of a client that has gone.
func (m *Manager) EndConversation(conversation string) {
	for _, key := range []string{keyOf("", conversation), keyOf("", conversation+ownChromeSuffix)} {
		m.mu.Lock()
		s := m.sessions[key]
		m.mu.Unlock()
		if s != nil {
			s.Close()
		}
		m.grants.Delete(key)
	}
}

// forget removes a session, and reports whether it was still open. If so, the caller must finish closing it.
func (m *Manager) forget(s *Session) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.sessions[s.key] != s {
		return false
	}
	delete(m.sessions, s.key)
	m.closing.Add(1)
	return true
}

// Forbid keeps every session away from one of deckhand's own listeners.
func (m *Manager) Forbid(address string) {
	pattern, err := m.listeners.Add(address)
	if err != nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	for _, s := range m.All() {
		if held := s.currentLease(); held != nil {
			held.traffic.Suspect(pattern)
		}
		for _, open := range s.Pages() {
			_ = open.Network.Reroute(ctx) // one that hangs has been told all the same
		}
	}
}

// Preload gives the tabs of every session the userscripts as they are now.
func (m *Manager) Preload(ctx context.Context) {
	for _, s := range m.All() {
		for _, p := range s.Pages() {
			p.Preloader.Refresh(ctx)
		}
	}
}

// Busy reports whether any session is open.
func (m *Manager) Busy() bool { return len(m.All()) > 0 }

// Close saves the logins, and ends every session and browser.
func (m *Manager) Close() {
	m.mu.Lock()
	m.closed = true
	m.mu.Unlock()
	var all sync.WaitGroup
	for _, s := range m.All() {
		all.Go(s.Close)
	}
	all.Wait()
	m.closing.Wait()
	m.Pools.EndUnusedBrowsers()
}

// Status is how things stand, with nothing private in it.
type Status struct {
	Sessions int `json:"sessions"`
	// Queues holds, for each session, the calls that run or wait.
	Queues   []int `json:"queues"`
	Contexts int   `json:"contexts"`
	// Browsers holds the version of each that answers, and "" for each that does not.
	Browsers []string `json:"browsers"`
}

// Status asks each running browser, by the route that calls take.
func (m *Manager) Status(ctx context.Context) Status {
	status := Status{Queues: []int{}, Browsers: m.Pools.BrowserVersions(ctx), Contexts: m.Pools.ContextCount()}
	for _, s := range m.All() {
		status.Sessions, status.Queues = status.Sessions+1, append(status.Queues, s.queue.Depth())
	}
	return status
}

// profileOf is "" for a session that keeps no logins.
func profileOf(name string, settings *config.Settings) string {
	if settings.Isolated || settings.CDP != "" && settings.Profile == "" {
		return ""
	}
	return cmp.Or(settings.Profile, name, DefaultName)
}
