package action

import (
	"slices"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/input"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// How long an action waits for a tab or a download that the page has announced.
const (
	popupTimeout    = 2 * time.Second
	downloadTimeout = 5 * time.Second
)

// An observer collects what happens in a page during one action. The CDP reader writes to it, and the action reads.
type observer struct {
	requests  *network.Watch
	unobserve func()

	mu      sync.Mutex
	stopped bool
	seen    events
	// navigations rises with each start and each commit of one.
	navigations int
	// unsettled lists the new documents that the action has not yet waited for.
	unsettled             []*page.Document
	popupDue, downloadDue time.Time
}

type events struct {
	popups       []*page.Page
	popupRefusal string
	downloads    int
	// dragData is what the page put into a native drag that the browser handed to us.
	dragData *input.DragData
}

func observe(p *page.Page, monitor *network.Monitor) *observer {
	o := &observer{requests: monitor.Watch()}
	o.unobserve = p.Observe(page.Hooks{
		Navigate: func() { o.update(func() { o.navigations++ }) },
		Commit: func(doc *page.Document) {
			o.update(func() { o.navigations, o.unsettled = o.navigations+1, append(o.unsettled, doc) })
		},
		Popup: func() {
			o.update(func() {
				if o.seen.popups == nil && o.seen.popupRefusal == "" {
					o.popupDue = time.Now().Add(popupTimeout)
				}
			})
		},
		Download:     o.expectDownload,
		PopupRefused: func(reason string) { o.update(func() { o.popupDue, o.seen.popupRefusal = time.Time{}, reason }) },
		Event: func(_ *cdp.Session, event cdp.Event) {
			if data := input.InterceptedDrag(event); data != nil {
				o.update(func() { o.seen.dragData = data })
			}
		},
	})
	return o
}

func (o *observer) update(change func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	change()
}

// stop returns the final events. It may be called again.
func (o *observer) stop() events {
	o.unobserve()
	o.requests.Stop()
	o.update(func() { o.stopped = true })
	return o.events()
}

func (o *observer) events() events {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.seen
}

// activity rises with everything that may be followed by more.
func (o *observer) activity() int {
	requests := o.requests.Activity()
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.navigations + requests
}

func (o *observer) addPopup(popup *page.Page) (added bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.stopped {
		o.seen.popups, o.popupDue = append(o.seen.popups, popup), time.Time{}
	}
	return !o.stopped
}

func (o *observer) addDownload() {
	o.update(func() { o.seen.downloads, o.downloadDue = o.seen.downloads+1, time.Time{} })
}

func (o *observer) expectDownload() {
	o.update(func() {
		if o.seen.downloads == 0 && o.downloadDue.IsZero() {
			o.downloadDue = time.Now().Add(downloadTimeout)
		}
	})
}

// due is how long to wait for the popup and the download that are expected.
func (o *observer) due() time.Time {
	o.mu.Lock()
	defer o.mu.Unlock()
	return clock.Later(o.popupDue, o.downloadDue)
}

func (o *observer) addUnsettled(doc *page.Document) {
	o.update(func() {
		if !slices.Contains(o.unsettled, doc) {
			o.unsettled = append(o.unsettled, doc)
		}
	})
}

func (o *observer) hasUnsettled() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return len(o.unsettled) > 0
}

func (o *observer) takeUnsettled() (documents []*page.Document) {
	o.update(func() { documents, o.unsettled = o.unsettled, nil })
	return documents
}
