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

// A Reader reads the text of a session's tabs, without its turn.
type Reader struct{ session *Session }

// NewReader makes a reader for a session.
func NewReader(s *Session) Reader { return Reader{s} }

// MayRead reports whether an address is a web page that the session could open.
func (r Reader) MayRead(address string) bool {
	isWeb := strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "https://")
	return isWeb && r.session.checkAddress(address) == nil
}

// A page that was parsed this long ago counts as loaded, whatever it still waits for.
const loadTimeout = 5 * time.Second

// Readables lists the session's tabs, and in a person's browser theirs too. It starts no browser.
func (r Reader) Readables(ctx context.Context) (readables []Readable, err error) {
	for _, p := range r.session.Pages() {
		state := p.MainDocument().State()
		load, loaded := state.Loader, state.Loaded || !state.Parsed.IsZero() && time.Since(state.Parsed) > loadTimeout
		if info := (browser.TabInfo{ID: p.ID(), URL: p.URL()}); r.MayRead(info.URL) {
			readables = append(readables, Readable{TabInfo: info, Loaded: loaded, page: p, load: load})
		}
	}
	held := r.session.currentLease()
	if held == nil || !r.session.IsPersons() || !held.IsAlive() {
		return readables, nil
	}
	listed, err := held.Context.Unowned(ctx)
	for _, info := range listed {
		if r.MayRead(info.URL) {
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
	return NewReader(t.Session).Readables(ctx)
}

// ChromeID is the id that the browser itself has for a tab, if the session reaches it through the extension.
func (r Reader) ChromeID(tab Readable) (id int, has bool) {
	id, err := strconv.Atoi(tab.ID)
	return id, err == nil && UsesExtension(r.session.Settings())
}

// Skim reads a tab, and changes nothing in it.
func (r Reader) Skim(ctx context.Context, tab Readable) (content.Extracted, error) {
	held := r.session.currentLease()
	if held == nil {
		return content.Extracted{}, errClosed
	}
	if tab.page != nil && tab.page.Dialog() != nil {
		return content.Extracted{}, errors.New("a dialog is open")
	}
	if extension, is := held.Browser.(*browser.Relayed); is {
		return r.skimThrough(ctx, extension, tab.ID)
	}
	if tab.page != nil {
		return content.ExtractText(ctx, tab.page.BrowserTab().Session, r.MayRead)
	}
	attacher, can := held.Context.(browser.TemporaryAttacher)
	if !can {
		return content.Extracted{}, errors.ErrUnsupported
	}
	attached, err := attacher.AttachTemporarily(ctx, tab.ID)
	if err != nil {
		return content.Extracted{}, err
	}
	defer held.Context.Release(attached)
	return content.ExtractText(ctx, attached.Session, r.MayRead)
}

func (r Reader) skimThrough(ctx context.Context, extension *browser.Relayed, id string) (content.Extracted, error) {
	var frames []content.Extracted
	if err := extension.Skim(ctx, id, &frames); err != nil {
		return content.Extracted{}, err
	}
	if len(frames) == 0 || !r.MayRead(frames[0].URL) {
		return content.Extracted{}, errors.New("the tab has moved on")
	}
	for _, inner := range frames[1:] {
		frames[0].Text += "\n" + inner.Text
	}
	return frames[0], nil
}
