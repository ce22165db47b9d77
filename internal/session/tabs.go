package session

import (
	"context"
	"fmt"
	"slices"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/session/policy"
)

// A page can open tabs without end.
const maxTabs = 50

// A TabInfo describes a tab.
type TabInfo struct {
	Index  int    `json:"index"`
	Active bool   `json:"active"`
	Title  string `json:"title"`
	URL    string `json:"url"`
}

// Context is the session's browser context. The command's scope must be a page.
func (t *Turn) Context() (browser.Context, error) {
	if held := t.currentLease(); held != nil {
		return held.Context, nil
	}
	return nil, errClosed
}

// Traffic is the session's routes and request log. The command's scope must be a page.
func (t *Turn) Traffic() (*network.Traffic, error) {
	if held := t.currentLease(); held != nil {
		return held.traffic, nil
	}
	return nil, errClosed
}

// drive makes a page of a browser's tab. It runs under the lock.
func (s *Session) drive(held *lease, from *browser.Tab) *driver.Tab {
	options := driver.Options{
		Refs: &s.numbers, Emulation: s.emulation, Prompts: &s.prompts,
		Options: page.Options{TrackTimers: s.Settings().TrackTimers, Shared: s.IsWatched()},
		Traffic: held.traffic, Console: &s.console, Recorder: &s.recorder, Additions: s.manager.Additions, Redactor: s.redactor,
	}
	if held.Keeper != nil {
		options.Storage = held.Keeper
	}
	driven := driver.NewTab(from, options)
	held.AddPage(driven)
	return driven
}

// Opened implements browser.Owner.
func (s *Session) Opened(popup *browser.Tab, openerID string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lease == nil || len(s.tabs) >= maxTabs {
		popup.Discard()
		s.announce("a page opened a tab beyond the limit of %d, and it was closed", maxTabs)
		return
	}
	opener := s.tabOf(func(t *tab) bool { return t.page != nil && t.page.ID() == openerID })
	if opener == nil {
		opener = s.current
	}
	t := s.addTab(&tab{page: s.drive(s.lease, popup), opener: opener})
	isPartOfAction := opener != nil && opener.page.Actions.NotePopup(t.page.Page)
	if !isPartOfAction {
		s.announceTab(t.number)
	}
}

func (s *Session) announceTab(number int) {
	s.announce("%s", s.manager.Describe(errcode.Suggest(errcode.SwitchTab, fmt.Errorf("tab %d has opened meanwhile", number))))
}

// OpenTab opens a blank tab, and makes it the current one.
func (t *Turn) OpenTab(ctx context.Context) (*driver.Tab, error) {
	held, err := t.acquireLease(ctx)
	if err != nil {
		return nil, err
	}
	if len(t.Pages()) >= maxTabs {
		return nil, errcode.Suggest(errcode.CloseTabs, errcode.Errorf(errcode.Busy, "the session has %d tabs, which is its limit", maxTabs))
	}
	if UsesExtension(t.Settings()) {
		// The person's tabs are older, and so have the lower numbers.
		if err := t.listPersonsTabs(ctx); err != nil {
			return nil, err
		}
	}
	opened, err := held.Context.NewTab(ctx, t.Session)
	if err != nil {
		return nil, held.explain(err)
	}
	return t.makeCurrent(held, &tab{}, opened)
}

func (t *Turn) makeCurrent(held *lease, entry *tab, from *browser.Tab) (*driver.Tab, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed || t.lease != held {
		if entry.borrowed {
			held.Context.Release(from)
		} else {
			from.Discard()
		}
		return nil, errClosed
	}
	if !slices.Contains(t.tabs, entry) {
		entry.opener = t.current
		t.addTab(entry)
	}
	entry.page, t.current = t.drive(held, from), entry
	t.Page, t.hasDriven = entry.page, true
	if entry.borrowed {
		t.guard.NoteBorrowed(entry.page.Page)
	}
	return entry.page, nil
}

// firstTab takes over the first real tab in a person's browser, and else opens one.
func (t *Turn) firstTab(ctx context.Context) (*driver.Tab, error) {
	t.mu.Lock()
	isNew := !t.hasDriven
	t.mu.Unlock()
	if t.IsPersons() && isNew && UsesExtension(t.Settings()) {
		return t.tabInFront(ctx)
	}
	if t.IsPersons() && isNew {
		tabs, err := t.Tabs(ctx)
		if err != nil {
			return nil, err
		}
		if at := slices.IndexFunc(tabs, func(info TabInfo) bool { return info.URL != "about:blank" }); at >= 0 {
			return t.Switch(ctx, tabs[at].Index)
		}
	}
	return t.OpenTab(ctx)
}

// Tabs lists the tabs, oldest first. In a person's browser, theirs are among them.
func (t *Turn) Tabs(ctx context.Context) ([]TabInfo, error) {
	if t.IsPersons() {
		if err := t.listPersonsTabs(ctx); err != nil {
			return nil, err
		}
	}
	t.mu.Lock()
	var entries []tab
	for _, entry := range t.tabs {
		entries = append(entries, *entry)
	}
	t.mu.Unlock()
	infos := []TabInfo{}
	for _, entry := range entries {
		info := TabInfo{Index: entry.number, Title: entry.listed.Title, URL: entry.listed.URL}
		if entry.page != nil {
			title, _ := entry.page.Title(ctx) // a tab that cannot say is listed all the same
			info = TabInfo{entry.number, entry.page == t.Current(), title, entry.page.URL()}
		}
		infos = append(infos, info)
	}
	return infos, nil
}

func (t *Turn) listPersonsTabs(ctx context.Context) error {
	held, err := t.acquireLease(ctx)
	if err != nil {
		return err
	}
	listed, err := held.Context.Unowned(ctx)
	if err != nil {
		return held.explain(err)
	}
	client := &t.client
	if t.call != nil { // a scratch session has none
		client = t.call.Client
	}
	listed = slices.DeleteFunc(listed, func(info browser.TabInfo) bool {
		_, refusal := policy.Address(client, info.URL)
		return refusal != nil || held.traffic.Check(info.URL) != nil
	})
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.lease != held {
		return errClosed
	}
	t.tabs = slices.DeleteFunc(t.tabs, func(entry *tab) bool {
		return entry.page == nil && !slices.ContainsFunc(listed, func(info browser.TabInfo) bool { return info.ID == entry.listed.ID })
	})
	for _, info := range listed {
		if known := t.tabOf(func(entry *tab) bool { return entry.listed.ID == info.ID }); known != nil {
			known.listed = info
		} else {
			t.addTab(&tab{listed: info, borrowed: true})
		}
	}
	return nil
}

// numbered returns a tab, and a copy of it that may be read without the lock.
func (t *Turn) numbered(number int) (*tab, tab, *lease, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	entry := t.tabByNumber(number)
	if entry == nil {
		return nil, tab{}, nil, errcode.Suggest(errcode.SeeTabs, errcode.Errorf(errcode.NotFound, "there is no tab %d", number))
	}
	return entry, *entry, t.lease, nil
}

// Switch makes a tab the current one.
func (t *Turn) Switch(ctx context.Context, number int) (*driver.Tab, error) {
	entry, known, held, err := t.numbered(number)
	if err != nil {
		return nil, err
	}
	gone := errcode.Suggest(errcode.ListTabs, errcode.Errorf(errcode.NotFound, "tab %d has been closed", number))
	if known.page == nil {
		attached, err := held.Context.Attach(ctx, known.listed.ID, t.Session)
		if code := errcode.Of(err); code == errcode.SecurityDeny || code == errcode.Busy || code == errcode.Unsupported {
			return nil, err
		}
		if err != nil {
			return nil, held.explain(gone)
		}
		driven, err := t.makeCurrent(held, entry, attached)
		if err == nil {
			driven.AwaitStart(ctx, page.FrameTimeout)
		}
		return driven, err
	}
	if t.Settings().Headed && !t.IsPersons() {
		_ = held.Context.Show(ctx, known.page.ID()) // only for the person who watches
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if !slices.Contains(t.tabs, entry) {
		return nil, gone
	}
	t.current, t.Page = entry, entry.page
	return entry.page, nil
}
