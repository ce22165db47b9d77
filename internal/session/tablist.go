package session

import (
	"slices"

	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/browser"
)

type tab struct {
	number int
	page   *driver.Tab // nil for a person's tab that has only been listed
	listed browser.TabInfo
	opener *tab
	// borrowed tabs are a person's, and stay open when the session ends.
	borrowed bool
	// isInUse is set once the tab has been offered to other sessions.
	isInUse func(*driver.Tab) bool
}

// A tabList is a session's tabs, oldest first. The session's lock guards it.
type tabList struct {
	tabs    []*tab
	current *tab
	nextTab int // numbers are never given out twice
}

func (l *tabList) addTab(t *tab) *tab {
	t.number = l.nextTab
	l.nextTab++
	l.tabs = append(l.tabs, t)
	return t
}

// tabOf returns the first tab that matches, or nil.
func (l *tabList) tabOf(match func(*tab) bool) *tab {
	if at := slices.IndexFunc(l.tabs, match); at >= 0 {
		return l.tabs[at]
	}
	return nil
}

func (l *tabList) tabByNumber(number int) *tab {
	return l.tabOf(func(t *tab) bool { return t.number == number })
}

func (l *tabList) tabByPage(p *driver.Tab) *tab {
	return l.tabOf(func(t *tab) bool { return t.page == p })
}

// tabByID finds a tab by the browser's own id for it.
func (l *tabList) tabByID(id string) *tab {
	return l.tabOf(func(t *tab) bool { return t.listed.ID == id || t.page != nil && t.page.ID() == id })
}

// remove forgets a tab. If it was the current one, its opener takes its place, or else the newest.
func (l *tabList) remove(entry *tab) {
	l.tabs = slices.DeleteFunc(l.tabs, func(other *tab) bool { return other == entry })
	for _, other := range l.tabs {
		if other.opener == entry {
			other.opener = entry.opener
		}
	}
	if l.current != entry {
		return
	}
	l.current = nil
	for _, other := range l.tabs {
		if other.page != nil && other.page.Ended() == nil && (l.current == nil || l.current != entry.opener) {
			l.current = other
		}
	}
}

// Current is the page that commands act on, or nil.
func (s *Session) Current() *driver.Tab {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current == nil {
		return nil
	}
	return s.current.page
}

// Pages lists the tabs that the session drives.
func (s *Session) Pages() (pages []*driver.Tab) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range s.tabs {
		if t.page != nil && t.page.Ended() == nil {
			pages = append(pages, t.page)
		}
	}
	return pages
}

// CurrentNumber is the number of the current tab, or -1.
func (s *Session) CurrentNumber() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current == nil {
		return -1
	}
	return s.current.number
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

// Numbered is the tab with a number, if the session drives it.
func (s *Session) Numbered(number int) *driver.Tab {
	s.mu.Lock()
	defer s.mu.Unlock()
	if entry := s.tabByNumber(number); entry != nil {
		return entry.page
	}
	return nil
}

// NumberOf is the number of the tab that the browser knows by that id, or -1.
func (s *Session) NumberOf(id string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if entry := s.tabByID(id); entry != nil {
		return entry.number
	}
	return -1
}

// Holder is the tab whose element has a number, or nil.
func (s *Session) Holder(number int) *driver.Tab {
	holder := s.numbers.PageOf(number)
	for _, open := range s.Pages() {
		if open.Page == holder {
			return open
		}
	}
	return nil
}
