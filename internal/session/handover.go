package session

// A person's tab takes only one debugger, so sessions that want the same tab hand it over between calls.

import (
	"context"
	"slices"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver"
)

// handoverTimeout also ends the wait of two sessions that each want the other's tab.
const handoverTimeout = 10 * time.Second

// An OthersTab is one that another session drives in the person's browser.
type OthersTab struct {
	// IsPersons is false for a tab that the session opened for itself, which is no other's business.
	IsPersons bool

	session *Session
	entry   *tab
	page    *driver.Tab
}

// OthersTabs lists them by the browser's ids.
func (t *Turn) OthersTabs() map[string]OthersTab {
	if !UsesExtension(t.Settings()) {
		return nil
	}
	tabs := map[string]OthersTab{}
	own := t.currentLease()
	for _, other := range t.manager.All() {
		// Another browser's tabs can have the same ids.
		held := other.currentLease()
		if other == t.Session || held == nil || !UsesExtension(other.Settings()) || own != nil && held.Browser != own.Browser {
			continue
		}
		other.mu.Lock()
		for _, entry := range other.tabs {
			if entry.page != nil && entry.page.Ended() == nil {
				tabs[entry.page.ID()] = OthersTab{entry.borrowed, other, entry, entry.page}
			}
		}
		other.mu.Unlock()
	}
	return tabs
}

// Offer lets another session take the current tab between this one's calls, unless it is in use even then.
// It is for tools that choose their tab anew in each call, and holds only for a person's tab.
func (t *Turn) Offer(isInUse func(*driver.Tab) bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.current != nil {
		t.current.isInUse = isInUse
	}
}

// awaitIdle takes the turn of the session that has the tab.
func (o OthersTab) awaitIdle(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, handoverTimeout)
	defer cancel()
	if err := o.session.queue.Enter(ctx); err != nil {
		return errcode.Errorf(errcode.Busy, "another session is working in that tab; try again, or use another")
	}
	return nil
}

// Reclaim frees a tab that another session has offered, and runs use before that one can take it back.
func (t *Turn) Reclaim(ctx context.Context, id string, use func() error) error {
	other, isHeld := t.OthersTabs()[id]
	if !isHeld {
		return use()
	}
	if err := other.awaitIdle(ctx); err != nil {
		return err
	}
	defer other.session.queue.Leave()
	if err := other.giveUp(); err != nil {
		return err
	}
	return use()
}

func (o OthersTab) giveUp() error {
	s := o.session
	s.mu.Lock()
	defer s.mu.Unlock()
	switch isInUse := o.entry.isInUse; {
	case s.lease == nil || o.page.Ended() != nil || !slices.Contains(s.tabs, o.entry):
		return nil
	case !o.IsPersons || isInUse == nil || s.Takeover.IsPaused():
		return errcode.Errorf(errcode.Busy, "another session has that tab until it ends; use another")
	case isInUse(o.page) || o.page.Dialog() != nil || o.page.HoldsSecret():
		return errcode.Errorf(errcode.Busy,
			"another session is recording that tab, or has a dialog or a secret in it; try again later, or use another")
	}
	s.announce("another session has used the tab with the id %s meanwhile, so read it again before you act there", o.page.ID())
	s.drop(o.entry)
	return nil
}

// Visit is [Turn.InFront] for a person's command that leaves nothing behind. If an agent has the tab, the command runs
// between its calls, and the agent keeps its numbers. A tab that nobody had is free again after release.
func (t *Turn) Visit(ctx context.Context) (_ *driver.Tab, release func(), err error) {
	id, err := t.idInFront(ctx)
	if err != nil {
		return nil, nil, err
	}
	if other, isHeld := t.OthersTabs()[id]; isHeld {
		if err := other.awaitIdle(ctx); err != nil {
			return nil, nil, err
		}
		return other.page, other.session.endTurn, nil
	}
	before := t.DrivenTabs()
	front, err := t.InFront(ctx)
	isNew := id != "" && len(t.DrivenTabs()) > len(before)
	return front, func() {
		if isNew {
			t.discard(front)
		}
	}, err
}
