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
	pollInterval = 500 * time.Millisecond
	// A page gets this long after its load to render its content. The poll that notices the load adds a little.
	delayAfterLoad = 1750 * time.Millisecond
	// A tab that sleeps or hangs does not answer. It is tried again after a while.
	readTimeout = 5 * time.Second
	retryAfter  = time.Minute
	// MaxTextLength is in characters, as the two after it are. More is read, since text may be cut only after its secrets are masked.
	MaxTextLength  = 100_000
	maxTitleLength = 200
	maxURLLength   = 2000
)

// A tabIndexer holds what was read of one session's tabs.
type tabIndexer struct {
	*Service
	session *session.Session
	// queued holds the pages that run has handed to a model. Nothing else uses it.
	queued map[*index.Page]bool

	// listing keeps an older list of the tabs from being applied after a newer one.
	listing sync.Mutex
	mu      sync.Mutex
	tabs    []*tab
}

// A tab is one visit: a tab of the browser for as long as it stays on a page. The indexer's lock guards it.
type tab struct {
	session.Readable
	since time.Time
	due   time.Time   // when to read it in the background; zero until it has loaded
	page  *index.Page // nil until it has been read
	isCut bool        // the page says more than was read
	// remembered is the reading that the memory has been given.
	remembered *index.Page
	// earlier is the page that the tab has left. A new route often keeps much of its text, and so of its vectors.
	earlier *index.Page
}

func (s *Service) indexerFor(of *session.Session) *tabIndexer {
	if s.memoryIsOn(of) {
		s.KeepExpiring()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.indexers[of] == nil {
		x := &tabIndexer{Service: s, session: of}
		s.indexers[of] = x
		s.spawn(x.run)
	}
	return s.indexers[of]
}

func (x *tabIndexer) run() {
	defer func() {
		x.reconcile(nil)
		x.Service.mu.Lock()
		defer x.Service.mu.Unlock()
		delete(x.indexers, x.session)
	}()
	for ticks := time.Tick(pollInterval); !x.session.IsClosed(); {
		select {
		case <-x.lifetime.Done():
			return
		case <-ticks:
		}
		if !x.indexes(x.session) && len(x.snapshot()) == 0 {
			continue
		}
		if tabs, err := x.list(x.lifetime, session.NewReader(x.session).Readables); err == nil && x.indexes(x.session) {
			x.rememberWhatIsRead(tabs)
			x.readWhatIsDue()
			x.queueWhatIsRead()
		}
	}
}

// list asks which tabs there are, and drops those that have closed or moved on.
func (x *tabIndexer) list(ctx context.Context, ask func(context.Context) ([]session.Readable, error)) ([]*tab, error) {
	x.listing.Lock()
	defer x.listing.Unlock()
	ctx, cancel := context.WithTimeout(ctx, 2*readTimeout)
	defer cancel()
	open, err := ask(ctx)
	if err != nil {
		return nil, err
	}
	return x.reconcile(open), nil
}

func (x *tabIndexer) reconcile(open []session.Readable) (tabs []*tab) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, now := range open {
		t := &tab{since: time.Now()}
		if at := slices.IndexFunc(x.tabs, func(old *tab) bool { return old.ID == now.ID }); at >= 0 && x.tabs[at].IsSameVisit(now) {
			t = x.tabs[at]
		} else if at >= 0 {
			t.earlier = x.tabs[at].page
		}
		t.Readable = now
		if now.Loaded && t.due.IsZero() {
			t.due = time.Now().Add(delayAfterLoad)
		}
		tabs = append(tabs, t)
	}
	for _, old := range x.tabs {
		if old.page != nil && old.remembered == nil && !slices.Contains(tabs, old) {
			x.abandon(old.page)
		}
	}
	x.tabs = tabs
	return tabs
}

func (x *tabIndexer) snapshot() []tab {
	x.mu.Lock()
	defer x.mu.Unlock()
	tabs := make([]tab, len(x.tabs))
	for i, t := range x.tabs {
		tabs[i] = *t
	}
	return tabs
}

func (x *tabIndexer) takeDue() *tab {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, t := range x.tabs {
		if t.page == nil && !t.due.IsZero() && time.Now().After(t.due) {
			t.due = time.Now().Add(retryAfter)
			return t
		}
	}
	return nil
}

func (x *tabIndexer) readWhatIsDue() {
	for t := x.takeDue(); t != nil && x.lifetime.Err() == nil; t = x.takeDue() {
		pause := x.pace.breaks(x.lifetime)
		if _, err := x.read(x.lifetime, t); err != nil {
			x.logger.Debug("a tab was not indexed", "error", err)
		}
		pause()
	}
}

// queueWhatIsRead has pages embedded as soon as there is a model, which may be long after they were read.
func (x *tabIndexer) queueWhatIsRead() {
	var waiting []*index.Page
	read := map[*index.Page]bool{}
	for _, t := range x.snapshot() {
		read[t.page] = true
		if t.page != nil && !x.queued[t.page] {
			waiting = append(waiting, t.page)
		}
	}
	maps.DeleteFunc(x.queued, func(p *index.Page, _ bool) bool { return !read[p] })
	if waiting == nil {
		return
	}
	// A search reports what is wrong with the model.
	if _, e, _ := x.prepare(cancelledContext(), x.session.Settings().SearchModel); e != nil {
		for _, p := range waiting {
			x.queue(e, p)
		}
		x.queued = read
	}
}

// read takes a tab's text as it is now. If that fails, it returns the last reading, which may be nil, with the error.
func (x *tabIndexer) read(ctx context.Context, t *tab) (*index.Page, error) {
	x.mu.Lock()
	source, last, earlier := t.Readable, t.page, t.earlier
	x.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	extracted, err := session.NewReader(x.session).Skim(ctx, source)
	if err == nil {
		_, err = x.secrets.Load() // one may have been added by another process
	}
	if err != nil {
		return last, err
	}
	read := x.masked(extracted)
	x.mu.Lock()
	t.isCut = utf8.RuneCountInString(extracted.Text) > MaxTextLength
	x.mu.Unlock()
	if read.Equal(last) {
		x.remember(t, last)
		return last, nil
	}
	read.Inherit(earlier)
	read.Inherit(last)
	if owner := x.owner(); owner != "" {
		read.Inherit(x.memory.Find(owner, read.URL))
	}
	x.remember(t, read)
	if last != nil {
		x.abandon(last)
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	t.page, t.earlier = read, nil
	return read, nil
}

func (x *tabIndexer) masked(extracted content.Extracted) *index.Page {
	mask := x.session.Redactor().Text
	title := textfmt.Shorten(strings.Join(strings.Fields(mask(extracted.Title)), " "), maxTitleLength)
	return index.NewPage(x.maskedURL(extracted.URL), title, textfmt.Shorten(mask(extracted.Text), MaxTextLength))
}

func (x *tabIndexer) maskedURL(address string) string {
	return textfmt.Shorten(redact.Credentials(x.session.Redactor().Text(address)), maxURLLength)
}

func (x *tabIndexer) queue(e *embedder, read *index.Page) *job {
	return x.embed(e, read, func() {
		owner := x.owner()
		if owner == "" {
			return
		}
		if err := x.memory.SaveVectors(owner, read); err != nil {
			x.logger.Error("a page's vectors were not stored", "error", err)
		}
	})
}
