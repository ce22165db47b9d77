package session

import (
	"context"
	"slices"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// A page can open tabs without end.
const mostTabs = 50

type tab struct {
	number int
	page   *page.Page // nil for a person's tab that has only been listed
	listed browser.TabInfo
	opener *tab
	// borrowed tabs are a person's, and stay open when the session ends.
	borrowed bool
	// isInUse is set once the tab has been offered to other sessions.
	isInUse func(*page.Page) bool
}

// A TabInfo describes a tab.
type TabInfo struct {
	Index  int    `json:"index"`
	Active bool   `json:"active"`
	Title  string `json:"title"`
	URL    string `json:"url"`
}

// Current is the page that commands act on, or nil.
func (s *Session) Current() *page.Page {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current == nil {
		return nil
	}
	return s.current.page
}

// Pages lists the tabs that the session drives.
func (s *Session) Pages() (pages []*page.Page) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range s.tabs {
		if t.page != nil && t.page.Ended() == nil {
			pages = append(pages, t.page)
		}
	}
	return pages
}

// Context is the session's browser context. The command's scope must be a page.
func (t *Turn) Context() (browser.Context, error) {
	if seat := t.currentSeat(); seat != nil {
		return seat.context, nil
	}
	return nil, errClosed
}

// Traffic is the session's routes and request log. The command's scope must be a page.
func (t *Turn) Traffic() (*page.Traffic, error) {
	if seat := t.currentSeat(); seat != nil {
		return seat.traffic, nil
	}
	return nil, errClosed
}

// drive makes a page of a browser's tab. It runs under the lock.
func (s *Session) drive(seat *seat, from *browser.Tab) *page.Page {
	options := page.Options{
		Numbers: &s.numbers, Emulation: s.emulation, TrackTimers: s.Settings().TrackTimers, Shared: s.isWatched(),
		Traffic: seat.traffic, Console: &s.console, Recorder: &s.recorder, Additions: s.manager.Additions, Redactor: s.redactor,
	}
	if seat.keeper != nil {
		options.Storage = seat.keeper
	}
	driven := page.New(from, options)
	seat.livePages(driven)
	return driven
}

func (s *Session) addTab(t *tab) *tab {
	t.number, s.nextTab, s.tabs = s.nextTab, s.nextTab+1, append(s.tabs, t)
	return t
}

func (s *Session) tabOf(match func(*tab) bool) *tab {
	if at := slices.IndexFunc(s.tabs, match); at >= 0 {
		return s.tabs[at]
	}
	return nil
}

// Opened implements browser.Owner.
func (s *Session) Opened(popup *browser.Tab, openerID string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.seat == nil || len(s.tabs) >= mostTabs {
		popup.Session.Send("Runtime.runIfWaitingForDebugger", nil)
		popup.Session.Send("Page.close", nil)
		s.announce("a page opened a tab beyond the limit of %d, and it was closed", mostTabs)
		return
	}
	opener := s.tabOf(func(t *tab) bool { return t.page != nil && t.page.ID() == openerID })
	if opener == nil {
		opener = s.current
	}
	t := s.addTab(&tab{page: s.drive(s.seat, popup), opener: opener})
	if opener == nil || !opener.page.NotePopup(t.page) {
		s.announce("tab %d has opened meanwhile; go there with %s", t.number, command.Mention("switch-tab"))
	}
}

// OpenTab opens a blank tab, and makes it the current one.
func (t *Turn) OpenTab(ctx context.Context) (*page.Page, error) {
	seat, err := t.takeSeat(ctx)
	if err != nil {
		return nil, err
	}
	if len(t.Pages()) >= mostTabs {
		return nil, errcode.Errorf(errcode.Busy, "the session has %d tabs, which is its limit; close some with %s", mostTabs, command.Mention("close-tab"))
	}
	if UsesExtension(t.Settings()) {
		// The person's tabs are older, and so have the lower numbers.
		if err := t.listPersonsTabs(ctx); err != nil {
			return nil, err
		}
	}
	opened, err := seat.context.NewTab(ctx, t.Session)
	if err != nil {
		return nil, t.explain(seat, err)
	}
	return t.makeCurrent(seat, &tab{}, opened)
}

// explain replaces the browser's error by its cause, if that is the end of the browser or of the session.
func (s *Session) explain(used *seat, err error) error {
	if s.currentSeat() != used {
		return errClosed
	}
	if !used.isAlive() {
		return errcode.Errorf(errcode.BrowserCrashed, "the browser has exited; the next call starts afresh")
	}
	return err
}

func (t *Turn) makeCurrent(seat *seat, entry *tab, from *browser.Tab) (*page.Page, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed || t.seat != seat {
		from.Session.Send("Runtime.runIfWaitingForDebugger", nil)
		if !entry.borrowed {
			from.Session.Send("Page.close", nil)
		}
		return nil, errClosed
	}
	if !slices.Contains(t.tabs, entry) {
		entry.opener = t.current
		t.addTab(entry)
	}
	entry.page, t.current = t.drive(seat, from), entry
	t.Page, t.hasDriven = entry.page, true
	return entry.page, nil
}

// firstTab takes over the first real tab in a person's browser, and else opens one.
func (t *Turn) firstTab(ctx context.Context) (*page.Page, error) {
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

func (t *Turn) prefer() {
	if seat := t.currentSeat(); seat != nil {
		seat.context.Prefer(t.Session)
	}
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
	seat, err := t.takeSeat(ctx)
	if err != nil {
		return err
	}
	listed, err := seat.context.Unowned(ctx)
	if err != nil {
		return t.explain(seat, err)
	}
	client := &t.client
	if t.call != nil { // a loan has none
		client = t.call.Client
	}
	listed = slices.DeleteFunc(listed, func(info browser.TabInfo) bool {
		_, refusal := Address(client, info.URL)
		return refusal != nil || seat.traffic.Check(info.URL) != nil
	})
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.seat != seat {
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
func (t *Turn) numbered(number int) (*tab, tab, *seat, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	entry := t.tabOf(func(entry *tab) bool { return entry.number == number })
	if entry == nil {
		return nil, tab{}, nil, errcode.Errorf(errcode.NotFound, "there is no tab %d; %s lists them", number, command.Mention("tabs"))
	}
	return entry, *entry, t.seat, nil
}

// Switch makes a tab the current one.
func (t *Turn) Switch(ctx context.Context, number int) (*page.Page, error) {
	entry, known, seat, err := t.numbered(number)
	if err != nil {
		return nil, err
	}
	gone := errcode.Errorf(errcode.NotFound, "tab %d has been closed; %s lists the others", number, command.Mention("tabs"))
	if known.page == nil {
		attached, err := seat.context.Attach(ctx, known.listed.ID, t.Session)
		if code := errcode.Of(err); code == errcode.SecurityDeny || code == errcode.Busy || code == errcode.Unsupported {
			return nil, err
		}
		if err != nil {
			return nil, t.explain(seat, gone)
		}
		driven, err := t.makeCurrent(seat, entry, attached)
		if err == nil {
			driven.AwaitFrames(ctx)
		}
		return driven, err
	}
	if t.Settings().Headed && !t.IsPersons() {
		_ = seat.context.Show(ctx, known.page.ID()) // only for the person who watches
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if !slices.Contains(t.tabs, entry) {
		return nil, gone
	}
	t.current, t.Page = entry, entry.page
	return entry.page, nil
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
