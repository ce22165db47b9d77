package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
)

// A ScratchSession is a tab that belongs to no client's session, as a site's do. It may outlive the call that asked for it.
type ScratchSession struct {
	Page    *driver.Tab
	session *Session
}

// OpenScratch opens a blank tab in a profile, on the browser that the client's settings name.
func (m *Manager) OpenScratch(ctx context.Context, client command.Client, profile string) (*ScratchSession, error) {
	settings := &client.Settings
	client.Front = command.MCP // whose sessions have no name unless they are given one
	settings.Profile, settings.Isolated, settings.Explicit, settings.Tools = profile, false, nil, nil
	// Sites wait for signs of their own, and a page can notice that its timers are watched.
	settings.TrackTimers = false
	if UsesExtension(settings) {
		settings.Profile = "" // the logins are the person's own
	}
	if err := m.keepWarm(ctx, client); err != nil {
		return nil, err
	}
	client.Conversation, settings.Session, settings.IdleTimeout = rand.Text(), "", 0
	own, err := m.For(&client)
	if err != nil {
		return nil, err
	}
	own.scratch.Store(true)
	own.useCallersGuard(ctx)
	opened, err := (&Turn{Session: own}).OpenTab(ctx)
	if held := own.currentLease(); err == nil && held != nil && settings.Headed && UsesExtension(settings) {
		err = held.Context.Show(ctx, opened.ID())
	}
	if err != nil {
		own.Close()
		return nil, err
	}
	return &ScratchSession{Page: opened, session: own}, nil
}

// Tabs lists the tabs that are open, oldest first, and for each the one that opened it, or nil.
func (s *ScratchSession) Tabs() (tabs, openers []*driver.Tab) {
	s.session.mu.Lock()
	defer s.session.mu.Unlock()
	for _, t := range s.session.tabs {
		if t.page != nil {
			tabs, openers = append(tabs, t.page), append(openers, cmp.Or(t.opener, &tab{}).page)
		}
	}
	return tabs, openers
}

// OpenTab opens another blank tab.
func (s *ScratchSession) OpenTab(ctx context.Context) (*driver.Tab, error) {
	return (&Turn{Session: s.session}).OpenTab(ctx)
}

// CloseTab closes one of the tabs, unless it has ended.
func (s *ScratchSession) CloseTab(ctx context.Context, p *driver.Tab) error {
	s.session.mu.Lock()
	entry := s.session.tabByPage(p)
	s.session.mu.Unlock()
	if entry == nil || p.Ended() != nil {
		return nil
	}
	return (&Turn{Session: s.session}).CloseTab(ctx, entry.number)
}

// Downloads lists those of the tabs, after waiting up to timeout for them to end.
func (s *ScratchSession) Downloads(ctx context.Context, timeout time.Duration) []Download {
	return (&Turn{Session: s.session, call: &command.Call{}}).Downloads(ctx, timeout)
}

// RefuseWhileSecretIsHeld is that of the session.
func (s *ScratchSession) RefuseWhileSecretIsHeld() error { return s.session.RefuseWhileSecretIsHeld() }

// SaveLogins writes the profile now, and not only when the scratch session ends.
func (s *ScratchSession) SaveLogins(ctx context.Context) error { return s.session.saveLogins(ctx) }

// Close saves the logins, and closes the tab with any that it opened. It may be called more than once.
func (s *ScratchSession) Close() { s.session.Close() }

// warmSessionName names the session with no tabs that keeps a profile's context, and so its cache, between scratch sessions.
func warmSessionName(profile string) string { return "site." + profile }

func (m *Manager) keepWarm(ctx context.Context, client command.Client) error {
	settings := &client.Settings
	if settings.Grid != "" || UsesExtension(settings) {
		return nil // on a Grid a warm session would only take a slot, and a person's browser keeps its own cache
	}
	settings.Session = warmSessionName(settings.Profile)
	// A context that lived on beside another of the same profile would miss that one's logins.
	old, wanted := m.Named(settings.Session), m.contextRequest(&client, settings.Profile, "")
	if old != nil && m.contextRequest(&old.client, settings.Profile, "").Key() != wanted.Key() {
		old.Close()
	}
	for {
		warm, err := m.For(&client)
		if err == nil {
			err = warm.queue.Enter(ctx)
		}
		if err != nil {
			return err
		}
		if warm.IsClosed() {
			warm.queue.Leave()
			continue
		}
		_ = warm.prune() // it has no tab to lose
		_, err = warm.acquireLease(ctx)
		warm.endTurn()
		if err != nil {
			warm.Close()
		}
		if !errors.Is(err, errClosed) {
			return err
		}
	}
}

// CloseWarmContext lets a profile's context end with its last scratch session, so that the next starts from the disk.
func (m *Manager) CloseWarmContext(profile string) {
	if warm := m.Named(warmSessionName(profile)); warm != nil {
		warm.Close()
	}
}
