// Package session holds what lasts between calls: each caller's tabs and queue, and the browsers,
// contexts and profiles that sessions share.
package session

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/browser/proxy"
	"github.com/deckhand/deckhand/internal/session/secret"
)

const (
	// DefaultName is the session of the command line, and the profile of agents.
	DefaultName = "default"
	// An agent that restarts finds the browser still running.
	browserLinger = time.Minute
)

// Options are what a manager needs from the rest of the program.
type Options struct {
	Home    store.Home
	Logger  *slog.Logger
	Secrets secret.Store
	// Redactor masks the secrets that hold for every session.
	Redactor *redact.Redactor
	// Additions are the userscripts and markers that every page gets.
	Additions driver.Additions
	// Via returns what connects from an SSH host.
	Via func(client *command.Client, host string) (proxy.DialFunc, error)
}

// A Manager owns the sessions of one process. Making one starts nothing.
type Manager struct {
	Options
	browsers pool[runningBrowser]
	places   pool[*place]
	profiles pool[openProfile]
	closing  sync.WaitGroup

	mu        sync.Mutex
	sessions  map[string]*Session
	forbidden []string // our own listeners
	closed    bool
}

// NewManager makes a manager with no sessions.
func NewManager(options Options) *Manager {
	return &Manager{Options: options, sessions: map[string]*Session{}, browsers: pool[runningBrowser]{linger: browserLinger}}
}

// NameOf is the name of a client's session, or "" if that is private.
func NameOf(client *command.Client) string {
	if client.Front == command.CLI || client.Front == command.UI {
		return cmp.Or(client.Settings.Session, DefaultName)
	}
	return client.Settings.Session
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
	key := keyOf(name, client.Conversation)
	if s := m.sessions[key]; s != nil {
		if setting, differs := client.Settings.Conflict(&s.client.Settings); differs {
			return nil, errcode.Invalid("the session %q is open with another %s setting; close it with %s, or choose another with --session", name, setting.Name, command.Mention("session close"))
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
	}
}

// forget reports whether the session was still open. If so, the caller must finish closing it.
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
	_, port, err := net.SplitHostPort(address)
	if err != nil {
		return
	}
	m.mu.Lock()
	m.forbidden = append(m.forbidden, address)
	m.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	for _, s := range m.All() {
		if held := s.currentLease(); held != nil {
			held.traffic.Suspect("*:" + port + "/*")
		}
		for _, open := range s.Pages() {
			_ = open.Network.Reroute(ctx) // one that hangs has been told all the same
		}
	}
}

func (m *Manager) ownAddresses() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.forbidden)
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
	m.browsers.closeUnused()
}

// EndUnusedBrowsers ends those that are only kept for a session that may come.
func (m *Manager) EndUnusedBrowsers() { m.browsers.closeUnused() }

// SaveLogins writes what the open contexts of every profile hold.
func (m *Manager) SaveLogins(ctx context.Context) error {
	var errs []error
	for _, p := range m.places.values() {
		errs = append(errs, p.saveAll(ctx))
	}
	return errors.Join(errs...)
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
	status := Status{Queues: []int{}, Browsers: []string{}, Contexts: len(m.places.values())}
	for _, s := range m.All() {
		status.Sessions, status.Queues = status.Sessions+1, append(status.Queues, s.queue.depth())
	}
	for _, running := range m.browsers.values() {
		version, _ := running.Version(ctx)
		status.Browsers = append(status.Browsers, version)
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
