package session

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/browser"
)

// maxReadingsBytes bounds the replies that a history keeps. The newest stay.
const maxReadingsBytes = 1 << 20

// A Reading is a reply about a page, as the session's caller got it.
type Reading struct {
	At   time.Time
	Text string
}

// NoteReading keeps the reply to a call that worked on a session's pages.
func (m *Manager) NoteReading(call *command.Call, text string) {
	turn, is := call.Session.(*Turn)
	if !is || call.Command.Toolset == "" || text == "" {
		return
	}
	h := &turn.History
	h.mu.Lock()
	defer h.mu.Unlock()
	text = strings.Clone(text[:min(len(text), maxReadingsBytes/4)])
	h.readings, h.readingsBytes = append(h.readings, Reading{time.Now(), text}), h.readingsBytes+len(text)
	for h.readingsBytes > maxReadingsBytes {
		h.readingsBytes -= len(h.readings[0].Text)
		h.readings[0], h.readings = Reading{}, h.readings[1:]
	}
}

// Readings lists the latest replies, oldest first.
func (h *History) Readings() []Reading {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.readings)
}

// Cookies are those of the session's browser context. It has none before its first tab.
func (s *Session) Cookies(ctx context.Context) ([]browser.Cookie, error) {
	if held := s.currentLease(); held != nil {
		return held.Context.Cookies(ctx)
	}
	return nil, nil
}
