package session

import (
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/driver/recorder"
)

// Recorder hears what a person does in the session's tabs.
func (s *Session) Recorder() *recorder.Recorder { return &s.recorder }

// IsWatched reports whether the session's browser has a window.
func (s *Session) IsWatched() bool { return s.isWatched() }

// Peek runs look on the current tab, unless there is none or a call is running. It does not count as use of the session.
func (s *Session) Peek(look func(*driver.Tab, *network.Traffic)) {
	if !s.queue.TryEnter() {
		return
	}
	defer s.queue.Leave()
	if current, held := s.Current(), s.currentLease(); current != nil && held != nil {
		look(current, held.traffic)
	}
}
