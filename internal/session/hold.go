package session

import (
	"context"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
)

// Pause refuses the session's calls until Resume, but for the UI's. A call that has begun goes on to its end,
// and a chain or a flow to the end of its step.
func (s *Session) Pause() error {
	if s.IsScratch() {
		return errcode.Errorf(errcode.Unsupported, "this tab is a site's, whose calls cannot be paused; it takes your input all the same")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.paused = true
	return nil
}

// Resume hands the session back. It saves the logins, since the person may have signed in.
func (s *Session) Resume(ctx context.Context) error {
	err := s.saveLogins(ctx)
	defer s.markUsed()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.paused = false
	return err
}

// IsPaused reports whether a person holds the session.
func (s *Session) IsPaused() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.paused
}

// IsScratch reports whether the session is a [ScratchSession]'s.
func (s *Session) IsScratch() bool { return s.scratch.Load() }

// Front is the way in of the client that opened the session.
func (s *Session) Front() command.Front { return s.client.Front }

// Touched notes that a person has steered a tab: the session is in use, and its agent must hear of it.
func (s *Session) Touched() {
	s.markUsed()
	s.touched.Store(true)
}

// admit is where a call meets what a person has done to its session, which may be nil.
func (s *Session) admit(call *command.Call) error {
	// A paused agent may still wait, and a person may still run what only they can.
	if s == nil || call.Client.Front == command.UI || call.Command.Toolset == "" || call.Command.Name == "wait-for-timeout" {
		return nil
	}
	if s.IsPaused() {
		return errcode.Errorf(errcode.Busy, "a person has paused this session, and may be using its tabs, so the call did not run. "+
			"Tell them that you are waiting, and try again when they have handed it back in deckhand's UI")
	}
	if call.Command.Scope != command.Project && s.touched.Swap(false) {
		call.Note("a person has used this session's tabs since your last call, so the page may have changed")
	}
	return nil
}

// A DrivenTab is one that the session has a page for.
type DrivenTab struct {
	Number int
	Page   *driver.Tab
}

// DrivenTabs lists them, oldest first. It needs no turn.
func (s *Session) DrivenTabs() (tabs []DrivenTab) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range s.tabs {
		if t.page != nil && t.page.Ended() == nil {
			tabs = append(tabs, DrivenTab{t.number, t.page})
		}
	}
	return tabs
}

// Serving is the session that a call runs in, or else its client's. It opens none, and may be nil.
func (m *Manager) Serving(call *command.Call) *Session { return m.sessionOf(call) }

// Leave is Close, but in a person's browser every tab stays open, also those that the session opened.
func (s *Session) Leave() {
	s.mu.Lock()
	for _, t := range s.tabs {
		t.borrowed = t.borrowed || UsesExtension(s.Settings())
	}
	s.mu.Unlock()
	s.Close()
}
