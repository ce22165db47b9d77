package session

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/console"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/driver/prompt"
	"github.com/deckhand/deckhand/internal/driver/recorder"
	"github.com/deckhand/deckhand/internal/driver/snapshot"
	"github.com/deckhand/deckhand/internal/session/policy"
	"github.com/deckhand/deckhand/internal/session/queue"
	"github.com/deckhand/deckhand/internal/session/writes"
)

const closeTimeout = 10 * time.Second

// A Session is a set of tabs with its own queue, in one profile or none, on one browser.
type Session struct {
	ID      string
	Name    string // "" if it is private
	Number  int    // tells private sessions apart for a reader
	Profile string
	Created time.Time

	History     History
	Screenshots Screenshots
	Takeover    Takeover

	manager *Manager
	key     string
	// contextID is shared by the sessions that share a context without a profile.
	contextID string
	client    command.Client // the one that opened it
	rules     policy.Rules
	queue     *queue.Queue
	idle      *idleTimer
	redactor  *redact.Redactor
	numbers   snapshot.Refs
	console   console.Log
	recorder  recorder.Recorder
	prompts   prompt.Lease
	scratch   atomic.Bool
	notices

	credentials *credentials
	guard       *writes.Guard
	// life ends when the session closes.
	life context.Context
	end  func()

	mu sync.Mutex // guards the rest
	tabList
	closed      bool
	lease       *lease // nil until the first tab
	emulation   driver.Emulation
	hasDriven   bool
	downloads   []*Download
	changed     chan struct{} // closed and replaced when a download moves on
	attachments map[any]Attachment
	untold      bool // an action of a chain has not said what it changed
}

func newSession(m *Manager, key, name string, client command.Client) *Session {
	settings := &client.Settings
	s := &Session{
		ID: newUUID(), Name: name, Profile: profileOf(name, settings), Created: time.Now(),
		manager: m, key: key, client: client, rules: policy.Rules{AllowedDomains: settings.AllowedDomains, Own: &m.listeners},
		queue: queue.New(), redactor: redact.Including(m.Redactor), emulation: defaultEmulation(settings), changed: make(chan struct{}),
	}
	s.contextID, s.guard = s.ID, s.newGuard()
	s.life, s.end = context.WithCancel(context.Background())
	if name == "" {
		s.Number = int(m.unnamed.Add(1))
	}
	s.Takeover.session, s.recorder.Console, s.credentials = s, &s.console, newCredentials(s)
	if slices.Contains(settings.Tools, "devtools") {
		s.console.TurnOn()
	}
	s.idle = &idleTimer{timeout: settings.IdleTimeout, queue: s.queue, onIdle: func() {
		if !s.Takeover.IsPaused() {
			s.Close()
		}
	}}
	s.idle.restart()
	return s
}

func newUUID() string {
	var id [16]byte
	_, _ = rand.Read(id[:]) // never fails
	id[6], id[8] = id[6]&0x0f|0x40, id[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}

// Settings are those that the session was opened with.
func (s *Session) Settings() *config.Settings { return &s.client.Settings }

// Front is the way in of the client that opened the session.
func (s *Session) Front() command.Front { return s.client.Front }

// IsWatched reports whether a person may be looking at the session's tabs.
func (s *Session) IsWatched() bool { return isWatched(s.Settings()) }

func isWatched(settings *config.Settings) bool { return settings.Headed || settings.CDP != "" }

// IsPersons reports whether a session works among the tabs and logins of the browser's own user.
func (s *Session) IsPersons() bool { return usesUserContext(s.Settings(), s.Profile) }

// IsScratch reports whether the session is a [ScratchSession]'s.
func (s *Session) IsScratch() bool { return s.scratch.Load() }

// Recorder collects what a person does in the session's tabs.
func (s *Session) Recorder() *recorder.Recorder { return &s.recorder }

// MarkUsed restarts the idle timeout, as a call does.
func (s *Session) MarkUsed() { s.idle.restart() }

// endTurn ends a call's hold on the queue.
func (s *Session) endTurn() {
	s.idle.restart()
	s.queue.Leave()
}

// Peek runs read on the current tab, unless there is none or a call is running. It does not count as use of the session.
func (s *Session) Peek(read func(*driver.Tab, *network.Traffic)) {
	if !s.queue.TryEnter() {
		return
	}
	defer s.queue.Leave()
	if current, held := s.Current(), s.currentLease(); current != nil && held != nil {
		read(current, held.traffic)
	}
}

// IsClosed reports whether the session has ended.
func (s *Session) IsClosed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.closed
}

// CloseIfOnly closes the session, unless it is paused, a call is running, or it drives another tab than p.
func (s *Session) CloseIfOnly(p *driver.Tab) {
	if s.Takeover.IsPaused() || slices.ContainsFunc(s.Pages(), func(other *driver.Tab) bool { return other != p }) {
		return
	}
	if s.queue.TryEnter() {
		defer s.queue.Leave()
		s.Close()
	}
}

// Detach is Close, but in a person's browser every tab stays open, also those that the session opened.
func (s *Session) Detach() {
	s.mu.Lock()
	for _, t := range s.tabs {
		t.borrowed = t.borrowed || UsesExtension(s.Settings())
	}
	s.mu.Unlock()
	s.Close()
}

// Close saves the logins and closes the tabs. A person's own tabs are left open.
func (s *Session) Close() {
	if !s.manager.forget(s) {
		return
	}
	defer s.manager.closing.Done()
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.end()
	s.manager.grants.Delete(s.key)
	s.idle.stop()
	s.Takeover.abandon()
	s.Reset()
}

// Reset is Close for a caller who may go on: the numbers that it has seen are not given out again.
func (s *Session) Reset() {
	if !s.IsScratch() { // whose guard is its caller's
		s.guard.Withdraw() // a browser that closes would release what is still held
	}
	s.History.Mark("a close")
	s.mu.Lock()
	held, tabs := s.lease, s.tabs
	s.lease, s.tabs, s.current, s.downloads, s.hasDriven = nil, nil, nil, nil, false
	kept := s.attachments
	s.attachments = nil
	s.mu.Unlock()
	for _, attachment := range kept {
		attachment.Close()
	}
	if held == nil {
		return
	}
	held.revoked.Store(true)
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	if err := held.SaveLogins(ctx); err != nil {
		s.manager.Logger.Error("the logins were not saved", "profile", s.Profile, "error", err)
	}
	for _, t := range tabs {
		if t.page != nil && t.borrowed {
			held.Context.Release(t.page.BrowserTab())
		} else if t.page != nil {
			t.page.Network.BeforeClose()
			_ = held.Context.CloseTab(ctx, t.page.ID()) // it may be gone already
		}
	}
	held.giveBack()
}

var errClosed = &errcode.Error{Code: errcode.Cancelled, Message: "the session was closed meanwhile"}

// ReadConsole returns the messages of the session's pages, which it listens to from now on.
func (s *Session) ReadConsole(ctx context.Context, thenClear bool) (messages []console.Message, dropped int) {
	s.console.TurnOn()
	for _, open := range s.Pages() {
		_ = open.Console.Enable(ctx) // one that does not answer has nothing new to say
	}
	return s.console.Read(thenClear)
}

// Redactor knows the stored secrets, and what only this session masks: typed passwords and the secret variables of its runs.
func (s *Session) Redactor() *redact.Redactor { return s.redactor }
