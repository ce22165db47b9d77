package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

const blankURL = "about:blank"

// A frameTree follows the CDP events that add, navigate and remove frames. Its methods run under the page's lock.
type frameTree struct {
	page  *Page
	byID  map[string]*Frame
	main  *Frame
	scope *Frame
}

func (t *frameTree) onEvent(session *cdp.Session, event cdp.Event) {
	if !strings.HasPrefix(event.Method, "Page.") && !strings.HasPrefix(event.Method, "Network.") ||
		event.Method == protocol.EventPageScreencastFrame || strings.HasSuffix(event.Method, "ExtraInfo") {
		return // not worth decoding
	}
	parsed := protocol.Parse(event)
	switch e := parsed.(type) {
	case protocol.PageFrameAttached:
		t.findOrAdd(e.FrameID, e.ParentFrameID, session)
	case protocol.PageFrameNavigated:
		t.onNavigated(session, e)
	case protocol.PageFrameDetached:
		if f := t.byID[e.FrameID]; f != nil && !f.IsMain() && e.Reason != "swap" { // a swap only moves it to another process
			t.remove(f)
		}
	case protocol.PageLifecycleEvent:
		if f := t.byID[e.FrameID]; f != nil && e.LoaderID == f.doc.state.Loader {
			f.doc.reach(e.Name)
		}
	default:
		t.onNavigationEvent(parsed)
	}
}

func (t *frameTree) add(id string, parent *Frame, session *cdp.Session) *Frame {
	f := &Frame{ID: id, Parent: parent, page: t.page, url: blankURL}
	f.doc = newDocument(f, session, protocol.PageFrame{URL: blankURL})
	t.byID[id] = f
	if parent != nil {
		parent.children = append(parent.children, f)
	}
	return f
}

// findOrAdd returns nil if neither the frame nor its parent is known.
func (t *frameTree) findOrAdd(id, parentID string, session *cdp.Session) *Frame {
	if parent := t.byID[parentID]; t.byID[id] == nil && parent != nil {
		return t.add(id, parent, session)
	}
	return t.byID[id]
}

func (t *frameTree) addAll(session *cdp.Session, tree protocol.PageFrameTree) {
	info := tree.Frame
	switch f := t.findOrAdd(info.ID, info.ParentID, session); {
	case f == nil || f.doc.state.Loader == info.LoaderID:
	case info.URL == "" || info.URL == ":" || info.URL == blankURL:
		f.doc.state.Loader = info.LoaderID // the empty document that every frame starts with
	default:
		t.commit(f, session, info)
	}
	for _, child := range tree.ChildFrames {
		t.addAll(session, child)
	}
}

func (t *frameTree) onNavigated(session *cdp.Session, e protocol.PageFrameNavigated) {
	f := t.findOrAdd(e.Frame.ID, e.Frame.ParentID, session)
	if f == nil {
		return
	}
	if f.doc.state.Loader != e.Frame.LoaderID || f.doc.Session != session || f.doc.IsGone() {
		t.commit(f, session, e.Frame)
	}
	if e.Type == "BackForwardCacheRestore" {
		t.refresh(f.doc) // a person's browser kept the page whole, so it does not load
	}
}

func (t *frameTree) commit(f *Frame, session *cdp.Session, info protocol.PageFrame) {
	navigation := f.navigation
	t.retire(f.doc)
	f.doc, f.navigation = newDocument(f, session, info), Navigation{}
	f.name, f.url = info.Name, cmp.Or(info.UnreachableURL, info.URL+info.URLFragment)
	f.doc.state.Status, f.doc.state.Failure = navigation.status, navigation.failure
	if f.IsMain() {
		t.page.chooser, t.scope = nil, nil
		if navigation.Requested {
			go f.doc.injectEarly()
		}
	}
	queueWith(t.page, f.doc, func(h *Hooks) func(*Document) { return h.Commit })
}

// renew gives a frame a new Document for the same load, after its handles have died with no event.
func (t *frameTree) renew(f *Frame, session *cdp.Session) {
	info := protocol.PageFrame{LoaderID: f.doc.state.Loader, Name: f.name, URL: f.url, SecurityOrigin: f.doc.Origin}
	if f.doc.IsPDF {
		info.MimeType = pdfType
	}
	t.commit(f, session, info)
}

// retire ends a document, with the frames that it held.
func (t *frameTree) retire(d *Document) {
	if d.IsGone() {
		return
	}
	d.cancel()
	queueWith(t.page, d, func(h *Hooks) func(*Document) { return h.Retire })
	for _, child := range slices.Clone(d.Frame.children) {
		t.remove(child)
	}
}

func (t *frameTree) retireSession(session *cdp.Session) {
	for _, f := range t.byID {
		if f.doc.Session == session {
			t.retire(f.doc)
		}
	}
}

func (t *frameTree) remove(f *Frame) {
	t.retire(f.doc)
	delete(t.byID, f.ID)
	f.Parent.children = slices.DeleteFunc(f.Parent.children, func(other *Frame) bool { return other == f })
}

// refresh asks what a frame has loaded, where no events have told. d is the document that it was last known to have.
func (t *frameTree) refresh(d *Document) {
	for _, session := range t.page.sessions {
		protocol.PageGetFrameTree{}.Then(session, func(result protocol.PageGetFrameTreeResult, err error) {
			t.page.changeAsEvent(func() {
				if err != nil || d.IsGone() {
					return
				}
				t.addAll(session, result.FrameTree)
				for _, f := range d.Frame.subtree() {
					if f.doc.Session == session {
						f.doc.reach("load")
					}
				}
			})
		})
	}
}
