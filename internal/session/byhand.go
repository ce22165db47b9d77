package session

// For what a person does by hand in a session's tab, between calls.

import (
	"slices"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/browser"
)

// InOwnChrome returns the settings for the session that the command line has in the person's Chrome.
func InOwnChrome(settings config.Settings) config.Settings {
	settings.Session, settings.CDP, settings.Isolated = DefaultName+ownChromeSuffix, browser.ThroughExtension, false
	return settings
}

// Touch counts as use of the session, as a call does.
func (s *Session) Touch() {
	if s.queue.TryEnter() {
		s.leave()
	}
}

// CloseIfOnly closes the session, unless a call is running or it drives another tab than p.
func (s *Session) CloseIfOnly(p *driver.Tab) {
	if !slices.ContainsFunc(s.Pages(), func(other *driver.Tab) bool { return other != p }) {
		s.closeIfIdle()
	}
}
