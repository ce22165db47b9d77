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
	"github.com/deckhand/deckhand/internal/driver/page"
)

const (
	closeLimit      = 10 * time.Second
	mostNews        = 10
	mostScreenshots = 10
)

// A Session is a set of tabs with its own queue, in one profile or none, on one browser.
type Session struct {
	ID      string
	Name    string // "" if it is private
	Profile string
	Created time.Time

	manager       *Manager
	key           string
	client        command.Client // the one that opened it
	queue         *Queue
	redactor      *redact.Redactor
	lastUsed      atomic.Pointer[time.Time]
	numbers       page.Numbers
	console       page.Console
	history       history
	recorder      page.Recorder
	idle          *time.Timer
	lent, touched atomic.Bool

	mu          sync.Mutex
	changed     chan struct{} // closed and replaced when a download moves on
	closed      bool
	paused      bool
	seat        *seat // nil until the first tab
	emulation   page.Emulation
	tabs        []*tab
	current     *tab
	nextTab     int
	hasDriven   bool
	news        []string
	downloads   []*Download
	screenshots []Screenshot
	kept        map[any]Keepsake
	untold      bool // an action of a chain has not said what it changed
}

// A seat is a session's share of a browser context.
type seat struct {
	*place
	traffic *page.Traffic
	release func()
}

func newSession(m *Manager, key, name string, client command.Client) *Session {
	settings := &client.Settings
	s := &Session{
		ID: newUUID(), Name: name, Profile: profileOf(name, settings), Created: time.Now(),
		manager: m, key: key, client: client, queue: NewQueue(), changed: make(chan struct{}), redactor: redact.Including(m.Redactor),
	}
	s.emulation = s.usualEmulation()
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

// usualEmulation leaves the size of a window that a person sees to that person.
func (s *Session) usualEmulation() page.Emulation {
	settings := s.Settings()
	emulation := page.Emulation{UserAgent: settings.UserAgent}
	if width, height, err := config.ParseSize(settings.Viewport); err == nil && (!s.isWatched() || settings.Viewport != config.Defaults().Viewport) {
		emulation.Screen = page.Screen{Width: width, Height: height}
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
	seat, tabs := s.seat, s.tabs
	s.seat, s.tabs, s.current, s.downloads, s.hasDriven = nil, nil, nil, nil, false
	kept := s.kept
	s.kept = nil
	s.mu.Unlock()
	for _, keepsake := range kept {
		keepsake.Close()
	}
	if seat == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
	defer cancel()
	if err := seat.saveAll(ctx); err != nil {
		s.manager.Logger.Error("the logins were not saved", "profile", s.Profile, "error", err)
	}
	for _, t := range tabs {
		if t.page != nil && t.borrowed {
			seat.context.Release(t.page.Tab())
		} else if t.page != nil {
			_ = seat.context.CloseTab(ctx, t.page.ID()) // it may be gone already
		}
	}
	seat.release()
}

func (s *Session) currentSeat() *seat {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.seat
}

// takeSeat starts the browser if need be.
func (s *Session) takeSeat(ctx context.Context) (*seat, error) {
	if taken := s.currentSeat(); taken != nil {
		return taken, nil
	}
	shared, release, err := s.manager.placeFor(ctx, s)
	if err != nil {
		return nil, err
	}
	taken := &seat{place: shared, traffic: s.newTraffic(shared), release: release}
	s.mu.Lock()
	if !s.closed && s.seat == nil {
		s.seat = taken
	}
	closed, current := s.closed, s.seat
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
	if seat := s.currentSeat(); seat != nil && seat.keeper != nil {
		ctx, cancel := context.WithTimeout(ctx, closeLimit)
		defer cancel()
		return seat.keeper.Save(ctx)
	}
	return nil
}

// announce keeps a line for the next reply. It runs under the lock.
func (s *Session) announce(format string, args ...any) {
	if len(s.news) < mostNews {
		s.news = append(s.news, fmt.Sprintf(format, args...))
	}
}

func (s *Session) takeNews() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	news := s.news
	s.news = nil
	return news
}

// Emulate changes what all the session's pages are told, now and later. usual is how the session began.
func (t *Turn) Emulate(ctx context.Context, change func(now *page.Emulation, usual page.Emulation)) (page.Emulation, error) {
	t.mu.Lock()
	change(&t.emulation, t.usualEmulation())
	emulation, seat := t.emulation, t.seat
	t.mu.Unlock()
	if emulation.Location.Set && seat != nil {
		if err := seat.context.Permit(ctx, "geolocation"); err != nil {
			return emulation, err
		}
	}
	for _, p := range t.Pages() {
		if err := p.Emulate(ctx, emulation); err != nil && p == t.Current() {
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
	s.screenshots = slices.Delete(kept, 0, max(len(kept)-mostScreenshots, 0))
}

// Screenshots lists those that are kept.
func (s *Session) Screenshots() []Screenshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.screenshots)
}

// ReadConsole returns the messages of the session's pages, which it listens to from now on.
func (s *Session) ReadConsole(ctx context.Context, thenClear bool) (messages []page.Message, dropped int) {
	s.console.TurnOn()
	for _, open := range s.Pages() {
		_ = open.ListenToConsole(ctx) // one that does not answer has nothing new to say
	}
	return s.console.Read(thenClear)
}

// Redactor knows the stored secrets, and what only this session masks: typed passwords and the secret variables of its runs.
func (s *Session) Redactor() *redact.Redactor { return s.redactor }
