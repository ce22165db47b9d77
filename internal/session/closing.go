package session

import (
	"context"
	"errors"
	"slices"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver"
)

// CloseTab closes a tab. If it was the current one, the tab that opened it takes its place.
func (t *Turn) CloseTab(ctx context.Context, number int) error {
	entry, known, held, err := t.numbered(number)
	if err != nil {
		return err
	}
	id := known.listed.ID
	if known.page != nil {
		id = known.page.ID()
	}
	unsaved := held.SaveLogins(ctx) // which does not keep the tab open
	if known.page != nil {
		known.page.Network.BeforeClose()
	}
	if err := errors.Join(unsaved, held.Context.CloseTab(ctx, id)); err != nil {
		return held.explain(err)
	}
	if known.page != nil {
		select {
		case <-known.page.BrowserTab().Done():
		case <-ctx.Done():
			return errcode.Errorf(errcode.OutcomeUnknown, "the browser was told to close tab %d, but has not said that it did", number)
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.remove(entry)
	return nil
}

// discard drops a tab that has crashed or hangs, with no other in its place.
func (s *Session) discard(broken *driver.Tab) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if entry := s.tabByPage(broken); entry != nil {
		s.drop(entry)
	}
}

// drop is discard under the lock.
func (s *Session) drop(entry *tab) {
	if s.current == entry {
		s.current = nil
	}
	s.remove(entry)
	if entry.borrowed {
		s.lease.Context.Release(entry.page.BrowserTab())
	} else {
		go s.lease.Context.CloseTab(context.Background(), entry.page.ID()) //nolint:errcheck // it also ends with its context
	}
}

// prune forgets what has ended since the last call. If the current tab was closed, it says so:
// a command meant for that tab must not land in another.
func (s *Session) prune() (closed error) {
	s.mu.Lock()
	if held := s.lease; held != nil && !held.IsAlive() {
		s.lease, s.tabs, s.current = nil, nil, nil
		s.announce("the browser had exited and its tabs are lost, so this starts afresh")
		s.mu.Unlock()
		_ = held.SaveLogins(context.Background()) // what is left unsaved is tried again when the profile is next used
		held.giveBack()
		return nil
	}
	defer s.mu.Unlock()
	for _, entry := range slices.Clone(s.tabs) {
		if entry.page == nil || entry.page.Ended() == nil {
			continue
		}
		if errcode.Of(entry.page.Ended()) == errcode.BrowserCrashed {
			s.announce("tab %d had crashed, and what it held is lost", entry.number)
			s.drop(entry)
			continue
		}
		wasCurrent := s.current == entry
		if why := entry.page.BrowserTab().Withdrawn(); why != nil && wasCurrent {
			s.current, closed = nil, why
			s.remove(entry)
			continue
		}
		s.remove(entry)
		if wasCurrent && s.current != nil {
			closed = errcode.Errorf(errcode.NotFound, "tab %d has been closed; tab %d, %s, is the current one now", entry.number,
				s.current.number, textfmt.Shorten(s.current.page.URL(), 100))
		} else if wasCurrent {
			closed = errcode.Errorf(errcode.NotFound, "tab %d has been closed, and it was the last", entry.number)
		}
	}
	return closed
}
