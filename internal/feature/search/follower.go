package search

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/content"
	"github.com/deckhand/deckhand/internal/feature/search/index"
	"github.com/deckhand/deckhand/internal/session"
)

const (
	lookInterval = 500 * time.Millisecond
	// A page gets this long after its load to fill itself in. The look that notices the load adds a little.
	restAfterLoad = 1750 * time.Millisecond
	// A tab that sleeps or hangs does not answer. It is tried again after a while.
	readLimit  = 5 * time.Second
	retryAfter = time.Minute
	// LongestText is in characters, as the two after it are. More is read, since text may be cut only after its secrets are masked.
	LongestText  = 100_000
	longestTitle = 200
	longestURL   = 2000
)

// A follower holds what was read of one session's tabs.
type follower struct {
	*Service
	session *session.Session
	owner   string // of the memory; "" if nothing is remembered
	// queued holds the pages that run has handed to a model. Nothing else uses it.
	queued map[*index.Page]bool

	// listing keeps an older list of the tabs from being applied after a newer one.
	listing sync.Mutex
	mu      sync.Mutex
	tabs    []*tab
}

// A tab is one visit: a tab of the browser for as long as it stays on a page. The follower's lock guards it.
type tab struct {
	session.Readable
	since time.Time
	due   time.Time   // when to read it in the background; zero until it has loaded
	page  *index.Page // nil until it has been read
	isCut bool        // the page says more than was read
	// earlier is the page that the tab has left. A new route often keeps much of its text, and so of its vectors.
	earlier *index.Page
}

func (s *Service) follow(of *session.Session) *follower {
	if of.Settings().SearchMemory {
		s.KeepExpiring()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.followers[of] == nil {
		f := &follower{Service: s, session: of}
		if of.Settings().SearchMemory {
			f.owner = ownerOf(of)
		}
		s.followers[of] = f
		s.spawn(f.run)
	}
	return s.followers[of]
}

func (f *follower) run() {
	defer func() {
		f.align(nil)
		f.Service.mu.Lock()
		defer f.Service.mu.Unlock()
		delete(f.followers, f.session)
	}()
	for ticks := time.Tick(lookInterval); !f.session.IsClosed(); {
		select {
		case <-f.life.Done():
			return
		case <-ticks:
		}
		if !indexes(f.session) && len(f.snapshot()) == 0 {
			continue
		}
		if _, err := f.list(f.life, f.session.Readables); err == nil && indexes(f.session) {
			f.readWhatIsDue()
			f.queueWhatIsRead()
		}
	}
}

// list asks which tabs there are, and drops those that have closed or moved on.
func (f *follower) list(ctx context.Context, ask func(context.Context) ([]session.Readable, error)) ([]*tab, error) {
	f.listing.Lock()
	defer f.listing.Unlock()
	ctx, cancel := context.WithTimeout(ctx, 2*readLimit)
	defer cancel()
	open, err := ask(ctx)
	if err != nil {
		return nil, err
	}
	return f.align(open), nil
}

func (f *follower) align(open []session.Readable) (tabs []*tab) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, now := range open {
		t := &tab{since: time.Now()}
		if at := slices.IndexFunc(f.tabs, func(old *tab) bool { return old.ID == now.ID }); at >= 0 && f.tabs[at].IsSameVisit(now) {
			t = f.tabs[at]
		} else if at >= 0 {
			t.earlier = f.tabs[at].page
		}
		if t.Readable = now; now.Loaded && t.due.IsZero() {
			t.due = time.Now().Add(restAfterLoad)
		}
		tabs = append(tabs, t)
	}
	for _, old := range f.tabs {
		if old.page != nil && f.owner == "" && !slices.Contains(tabs, old) {
			f.abandon(old.page)
		}
	}
	f.tabs = tabs
	return tabs
}

func (f *follower) snapshot() []tab {
	f.mu.Lock()
	defer f.mu.Unlock()
	tabs := make([]tab, len(f.tabs))
	for i, t := range f.tabs {
		tabs[i] = *t
	}
	return tabs
}

func (f *follower) takeDue() *tab {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, t := range f.tabs {
		if t.page == nil && !t.due.IsZero() && time.Now().After(t.due) {
			t.due = time.Now().Add(retryAfter)
			return t
		}
	}
	return nil
}

func (f *follower) readWhatIsDue() {
	for t := f.takeDue(); t != nil && f.life.Err() == nil; t = f.takeDue() {
		pause := f.pace.breaks(f.life)
		if _, err := f.read(f.life, t); err != nil {
			f.logger.Debug("a tab was not indexed", "error", err)
		}
		pause()
	}
}

// queueWhatIsRead has pages embedded as soon as there is a model, which may be long after they were read.
func (f *follower) queueWhatIsRead() {
	var waiting []*index.Page
	read := map[*index.Page]bool{}
	for _, t := range f.snapshot() {
		if read[t.page] = true; t.page != nil && !f.queued[t.page] {
			waiting = append(waiting, t.page)
		}
	}
	maps.DeleteFunc(f.queued, func(p *index.Page, _ bool) bool { return !read[p] })
	if waiting == nil {
		return
	}
	if _, e, _ := f.prepare(ended(), f.session.Settings().SearchModel); e != nil { // a search reports what is wrong with the model
		for _, p := range waiting {
			f.queue(e, p)
		}
		f.queued = read
	}
}

// read takes a tab's text as it is now. If that fails, it returns the last reading, which may be nil, with the error.
func (f *follower) read(ctx context.Context, t *tab) (*index.Page, error) {
	f.mu.Lock()
	source, last, earlier := t.Readable, t.page, t.earlier
	f.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, readLimit)
	defer cancel()
	skimmed, err := f.session.Skim(ctx, source)
	if err == nil {
		_, err = f.secrets.Load() // one may have been added by another process
	}
	if err != nil {
		return last, err
	}
	read := f.masked(skimmed)
	f.mu.Lock()
	t.isCut = utf8.RuneCountInString(skimmed.Text) > LongestText
	f.mu.Unlock()
	if read.Equal(last) {
		return last, nil
	}
	read.Inherit(earlier)
	read.Inherit(last)
	if f.owner != "" {
		read.Inherit(f.memory.Find(f.owner, read.URL))
		if err := f.memory.Remember(f.owner, read, time.Now()); err != nil {
			f.logger.Error("a page was not remembered", "error", err)
		}
	}
	if last != nil {
		f.abandon(last)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	t.page, t.earlier = read, nil
	return read, nil
}

func (f *follower) masked(skimmed content.Extracted) *index.Page {
	mask := f.session.Redactor().Text
	title := textfmt.Shorten(strings.Join(strings.Fields(mask(skimmed.Title)), " "), longestTitle)
	return index.NewPage(f.maskedURL(skimmed.URL), title, textfmt.Shorten(mask(skimmed.Text), LongestText))
}

func (f *follower) maskedURL(address string) string {
	return textfmt.Shorten(redact.Credentials(f.session.Redactor().Text(address)), longestURL)
}

func (f *follower) queue(e *embedder, read *index.Page) *job {
	return f.embed(e, read, func() {
		if f.owner == "" {
			return
		}
		if err := f.memory.SaveVectors(f.owner, read); err != nil {
			f.logger.Error("a page's vectors were not stored", "error", err)
		}
	})
}
