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
	"github.com/deckhand/deckhand/internal/driver/recorder"
	"github.com/deckhand/deckhand/internal/driver/snapshot"
)

const (
	closeTimeout   = 10 * time.Second
	maxNotices     = 10
	maxScreenshots = 10
)

// A Session is a set of tabs with its own queue, in one profile or none, on one browser.
type Session struct {
	ID      string
	Name    string // "" if it is private
	Profile string
	Created time.Time

	manager          *Manager
	key              string
	client           command.Client // the one that opened it
	queue            *Queue
	redactor         *redact.Redactor
	lastUsed         atomic.Pointer[time.Time]
	numbers          snapshot.Refs
	console          console.Log
	history          history
	recorder         recorder.Recorder
	idle             *time.Timer
	scratch, touched atomic.Bool

	mu          sync.Mutex
	changed     chan struct{} // closed and replaced when a download moves on
	closed      bool
	paused      bool
	lease       *lease // nil until the first tab
	emulation   driver.Emulation
	tabs        []*tab
	current     *tab
	nextTab     int
	hasDriven   bool
	notices     []string
	downloads   []*Download
	screenshots []Screenshot
	attachments map[any]Attachment
	untold      bool // an action of a chain has not said what it changed
}

// A lease is a session's share of a browser context.
type lease struct {
	*place
	traffic *network.Traffic
	release func()
}

func newSession(m *Manager, key, name string, client command.Client) *Session {
	settings := &client.Settings
	s := &Session{
		ID: newUUID(), Name: name, Profile: profileOf(name, settings), Created: time.Now(),
		manager: m, key: key, client: client, queue: NewQueue(), changed: make(chan struct{}), redactor: redact.Including(m.Redactor),
	}
	s.emulation, s.recorder.Console = s.defaultEmulation(), &s.console
	if slices.Contains(settings.Tools, "devtools") {
		s.console.TurnOn()
	}
	if settings.IdleTimeout > 0 {
		s.idle = time.AfterFunc(time.Hour, s.expire)
		s.markUsed()
	}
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

// isWatched reports whether a person may be looking at the session's tabs.
func (s *Session) isWatched() bool { return s.Settings().Headed || s.Settings().CDP != "" }

// defaultEmulation leaves the size of a window that a person sees to that person.
func (s *Session) defaultEmulation() driver.Emulation {
	settings := s.Settings()
	emulation := driver.Emulation{UserAgent: settings.UserAgent}
	if width, height, err := config.ParseSize(settings.Viewport); err == nil && (!s.isWatched() || settings.Viewport != config.Defaults().Viewport) {
		emulation.Screen = driver.Screen{Width: width, Height: height}
	}
	return emulation
}

func (s *Session) leave() {
	s.markUsed()
	s.queue.Leave()
}

// markUsed restarts the idle timeout.
func (s *Session) markUsed() {
	if s.idle != nil && !s.isClosed() {
		s.lastUsed.Store(new(time.Now()))
		s.idle.Reset(s.Settings().IdleTimeout)
	}
}

// expire runs when the idle timer fires. It waits for the queue, because a trigger's poll holds that without restarting the timer.
func (s *Session) expire() {
	s.queue.wait()
	defer s.queue.Leave()
	if time.Since(*s.lastUsed.Load()) >= s.Settings().IdleTimeout && !s.IsPaused() {
		s.Close()
	}
}

func (s *Session) closeIfIdle() {
	if !s.IsPaused() && s.queue.TryEnter() {
		defer s.queue.Leave()
		s.Close()
	}
}

func (s *Session) isClosed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.closed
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
	if s.idle != nil {
		s.idle.Stop()
	}
	s.Reset()
}

// Reset is Close for a caller who may go on: the numbers that it has seen are not given out again.
func (s *Session) Reset() {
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
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	if err := held.saveAll(ctx); err != nil {
		s.manager.Logger.Error("the logins were not saved", "profile", s.Profile, "error", err)
	}
	for _, t := range tabs {
		if t.page != nil && t.borrowed {
			held.context.Release(t.page.BrowserTab())
		} else if t.page != nil {
			_ = held.context.CloseTab(ctx, t.page.ID()) // it may be gone already
		}
	}
	held.release()
}

func (s *Session) currentLease() *lease {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.lease
}

// acquireLease starts the browser if need be.
func (s *Session) acquireLease(ctx context.Context) (*lease, error) {
	if taken := s.currentLease(); taken != nil {
		return taken, nil
	}
	shared, release, err := s.manager.placeFor(ctx, s)
	if err != nil {
		return nil, err
	}
	taken := &lease{place: shared, traffic: s.newTraffic(shared), release: release}
	s.mu.Lock()
	if !s.closed && s.lease == nil {
		s.lease = taken
	}
	closed, current := s.closed, s.lease
	s.mu.Unlock()
	if current != taken {
		release()
	}
	if closed {
		return nil, errClosed
	}
	return current, nil
}

var errClosed = &errcode.Error{Code: errcode.Cancelled, Message: "the session was closed meanwhile"}

func (s *Session) saveLogins(ctx context.Context) error {
	if held := s.currentLease(); held != nil && held.keeper != nil {
		ctx, cancel := context.WithTimeout(ctx, closeTimeout)
		defer cancel()
		return held.keeper.Save(ctx)
	}
	return nil
}

// announce keeps a line for the next reply. It runs under the lock.
func (s *Session) announce(format string, args ...any) {
	if len(s.notices) < maxNotices {
		s.notices = append(s.notices, fmt.Sprintf(format, args...))
	}
}

func (s *Session) takeNotices() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	news := s.notices
	s.notices = nil
	return news
}

// Emulate changes what all the session's pages are told, now and later. initial is how the session began.
func (t *Turn) Emulate(ctx context.Context, change func(now *driver.Emulation, initial driver.Emulation)) (driver.Emulation, error) {
	t.mu.Lock()
	change(&t.emulation, t.defaultEmulation())
	emulation, held := t.emulation, t.lease
	t.mu.Unlock()
	if emulation.Location.Set && held != nil {
		if err := held.context.Permit(ctx, "geolocation"); err != nil {
			return emulation, err
		}
	}
	for _, p := range t.Pages() {
		if err := p.Emulator.Set(ctx, emulation); err != nil && p == t.Current() {
			return emulation, err
		}
	}
	return emulation, nil
}

// A Screenshot is kept under its name, for clients that read resources.
type Screenshot struct {
	Name string
	command.Image
}

// KeepScreenshot replaces any of the same name, and drops the oldest when there are many.
func (s *Session) KeepScreenshot(shot Screenshot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	kept := append(slices.DeleteFunc(s.screenshots, func(old Screenshot) bool { return old.Name == shot.Name }), shot)
	s.screenshots = slices.Delete(kept, 0, max(len(kept)-maxScreenshots, 0))
}

// Screenshots lists those that are kept.
func (s *Session) Screenshots() []Screenshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.screenshots)
}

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
