package page

import (
	"net/http"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

const (
	// NavigationTimeout is how long a server may take to begin its answer.
	NavigationTimeout = 20 * time.Second
	// NavigationStartTimeout covers a page that asks for a navigation which never starts.
	NavigationStartTimeout = time.Second
)

// A Navigation is a frame's way to another document. The zero value is none.
type Navigation struct {
	// Requested is set once the page has asked for it, and Started once the browser has begun.
	Requested, Started bool
	URL                string

	since     time.Time
	requestID string
	status    int
	failure   string
}

// Navigation is the one that is under way.
func (f *Frame) Navigation() Navigation {
	return locked(f.page, func() Navigation { return f.navigation })
}

// IsLoading reports whether the tab is waiting for a server's page.
func (p *Page) IsLoading() bool { return p.tree.main.Navigation().Started }

// LoadDeadline is how long to wait for the frame to get its document and parse it, and then for its load event.
func (f *Frame) LoadDeadline(timeout, afterParsing time.Duration) time.Time {
	f.page.mu.Lock()
	defer f.page.mu.Unlock()
	switch navigation, state := f.navigation, f.doc.state; {
	case navigation.Started:
		return navigation.since.Add(timeout)
	case navigation.Requested && time.Since(navigation.since) < NavigationStartTimeout:
		return navigation.since.Add(NavigationStartTimeout)
	case f.doc.IsGone() || state.Loaded:
		return time.Time{}
	case state.Parsed.IsZero():
		return f.doc.Created.Add(min(timeout, NavigationTimeout/2))
	default:
		return state.Parsed.Add(afterParsing)
	}
}

// RestartNavigationTimeouts counts the navigations that are under way as begun now.
func (p *Page) RestartNavigationTimeouts() {
	p.change(func() {
		for _, f := range p.tree.byID {
			if f.navigation.Started {
				f.navigation.since = time.Now()
			}
		}
	})
}

// NoteDownload tells the page that one of its frames began a download, which is then what its navigation led to.
func (p *Page) NoteDownload(frameID string) {
	p.change(func() {
		p.downloaded = true
		if f := p.tree.byID[frameID]; f != nil && (f.navigation.requestID == "" || f.navigation.status != 0) {
			f.navigation = Navigation{}
		}
	})
}

// HasDownloaded reports whether any frame has ever begun a download.
func (p *Page) HasDownloaded() bool { return locked(p, func() bool { return p.downloaded }) }

func (t *frameTree) onNavigationEvent(event any) {
	switch e := event.(type) {
	case protocol.PageFrameRequestedNavigation:
		if e.Disposition == "currentTab" {
			t.startNavigation(e.FrameID, e.URL, false)
		} else if e.Disposition != "download" {
			queue(t.page, func(h *Hooks) func() { return h.Popup })
		}
	case protocol.PageFrameStartedNavigating:
		t.startNavigation(e.FrameID, e.URL, !strings.Contains(strings.ToLower(e.NavigationType), "samedocument"))
	case protocol.PageNavigatedWithinDocument:
		t.onSameDocument(e)
	case protocol.PageFrameStoppedLoading:
		t.onStoppedLoading(t.byID[e.FrameID])
	case protocol.NetworkRequestWillBeSent:
		if f := t.byID[e.FrameID]; f != nil && e.Type == "Document" && e.LoaderID != "" && e.RedirectResponse == nil {
			t.startNavigation(e.FrameID, e.Request.URL, true)
			f.navigation.requestID, f.navigation.status, f.navigation.failure = e.RequestID, 0, ""
		}
	case protocol.NetworkResponseReceived:
		t.onDocumentResponse(e)
	case protocol.NetworkLoadingFailed:
		t.onDocumentFailed(e)
	}
}

func (t *frameTree) startNavigation(frameID, url string, started bool) {
	if f := t.byID[frameID]; f != nil {
		n := &f.navigation
		n.Requested, n.Started, n.URL, n.since = true, n.Started || started, url, time.Now()
		queue(t.page, func(h *Hooks) func() { return h.Navigate })
	}
}

func (t *frameTree) onSameDocument(e protocol.PageNavigatedWithinDocument) {
	f := t.byID[e.FrameID]
	if f == nil {
		return
	}
	f.url = e.URL
	if !f.navigation.Started {
		f.navigation = Navigation{}
	}
}

func (t *frameTree) onStoppedLoading(f *Frame) {
	if f == nil {
		return
	}
	if f.navigation.Started {
		f.navigation = Navigation{}
	} else if !f.navigation.Requested {
		f.doc.reach("load") // a load that was stopped sends no more events
	}
	if f.IsMain() && f.url == blankURL && t.page.options.Shared {
		t.refresh(f.doc) // a new tab's first page can commit with no event, while an extension attaches to it
	}
}

func (t *frameTree) onDocumentResponse(e protocol.NetworkResponseReceived) {
	f := t.byID[e.FrameID]
	if f == nil || e.Type != "Document" {
		return
	}
	if f.navigation.requestID == e.RequestID {
		f.navigation.status = e.Response.Status
	}
	if f.doc.state.Loader == e.LoaderID { // the event can come after the commit
		f.doc.state.Status = e.Response.Status
	}
}

func (t *frameTree) onDocumentFailed(e protocol.NetworkLoadingFailed) {
	for _, f := range t.byID {
		switch status := f.navigation.status; {
		case f.navigation.requestID != e.RequestID:
		case !e.Canceled:
			f.navigation.failure = e.ErrorText
		default:
			// No document follows a download, or an answer with no content.
			f.navigation = Navigation{}
			if status != 0 && status != http.StatusNoContent && status != http.StatusResetContent {
				queue(t.page, func(h *Hooks) func() { return h.Download })
			}
		}
	}
}
