package session

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/content"
)

// A Readable is a tab whose text a session may read at any time, without taking its turn.
type Readable struct {
	browser.TabInfo
	// Number is left for the caller to fill in; see [Session.NumberOf].
	Number int
	Loaded bool

	page *driver.Tab // nil for a person's tab that the session does not drive
	load string
}

// IsSameVisit reports whether a tab has neither loaded again nor changed its route between two listings.
func (r Readable) IsSameVisit(later Readable) bool { return r.URL == later.URL && r.load == later.load }

// IsClosed reports whether the session has ended.
func (s *Session) IsClosed() bool { return s.isClosed() }

// MayRead reports whether an address is a web page that the session could open.
func (s *Session) MayRead(address string) bool {
	isWeb := strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "https://")
	if held := s.currentLease(); held != nil {
		return isWeb && held.traffic.Check(address) == nil // which also knows what the person has put off limits
	}
	return isWeb && s.refusal(address) == nil
}

// A page that was parsed this long ago counts as loaded, whatever it still waits for.
const loadTimeout = 5 * time.Second

// Readables lists the session's tabs, and in a person's browser theirs too. It starts no browser.
func (s *Session) Readables(ctx context.Context) (readables []Readable, err error) {
	for _, p := range s.Pages() {
		state := p.MainDocument().State()
		load, loaded := state.Loader, state.Loaded || !state.Parsed.IsZero() && time.Since(state.Parsed) > loadTimeout
		if info := (browser.TabInfo{ID: p.ID(), URL: p.URL()}); s.MayRead(info.URL) {
			readables = append(readables, Readable{TabInfo: info, Loaded: loaded, page: p, load: load})
		}
	}
	held := s.currentLease()
	if held == nil || !s.IsPersons() || !held.isAlive() {
		return readables, nil
	}
	listed, err := held.context.Unowned(ctx)
	for _, info := range listed {
		if s.MayRead(info.URL) {
			readables = append(readables, Readable{TabInfo: info, Loaded: true})
		}
	}
	return readables, err
}

// Readables also reaches a person's browser if need be, and gives their tabs numbers.
func (t *Turn) Readables(ctx context.Context) ([]Readable, error) {
	if t.IsPersons() {
		if err := t.listPersonsTabs(ctx); err != nil {
			return nil, err
		}
	}
	return t.Session.Readables(ctx)
}

// ChromeID is the id that the browser itself has for a tab, if the session reaches it through the extension.
func (s *Session) ChromeID(r Readable) (id int, has bool) {
	id, err := strconv.Atoi(r.ID)
	return id, err == nil && UsesExtension(s.Settings())
}

// NumberOf is the number of the tab that the browser knows by that id, or -1.
func (s *Session) NumberOf(id string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if entry := s.tabOf(func(t *tab) bool { return t.listed.ID == id || t.page != nil && t.page.ID() == id }); entry != nil {
		return entry.number
	}
	return -1
}

// Skim reads a tab, and changes nothing in it.
func (s *Session) Skim(ctx context.Context, r Readable) (content.Extracted, error) {
	held := s.currentLease()
	if held == nil {
		return content.Extracted{}, errClosed
	}
	if r.page != nil && r.page.Dialog() != nil {
		return content.Extracted{}, errors.New("a dialog is open")
	}
	if extension, is := held.browser.Browser.(*browser.Relayed); is {
		return s.skimThrough(ctx, extension, r.ID)
	}
	if r.page != nil {
		return content.ExtractText(ctx, r.page.BrowserTab().Session, s.MayRead)
	}
	attacher, can := held.context.(browser.TemporaryAttacher)
	if !can {
		return content.Extracted{}, errors.ErrUnsupported
	}
	attached, err := attacher.AttachTemporarily(ctx, r.ID)
	if err != nil {
		return content.Extracted{}, err
	}
	defer held.context.Release(attached)
	return content.ExtractText(ctx, attached.Session, s.MayRead)
}

func (s *Session) skimThrough(ctx context.Context, extension *browser.Relayed, id string) (content.Extracted, error) {
	var frames []content.Extracted
	if err := extension.Skim(ctx, id, &frames); err != nil {
		return content.Extracted{}, err
	}
	if len(frames) == 0 || !s.MayRead(frames[0].URL) {
		return content.Extracted{}, errors.New("the tab has moved on")
	}
	for _, inner := range frames[1:] {
		frames[0].Text += "\n" + inner.Text
	}
	return frames[0], nil
}
