package page

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/cdp"
)

// A frame is guarded by its page's lock.
type frame struct {
	id, name, url string
	parent        *frame
	children      []*frame
	doc           *document
	going         *navigation // on its way to another document
	// owner is the frame's element in its parent's document, once that has been asked.
	owner element
}

type navigation struct {
	url     string
	since   time.Time
	started bool // until then, the page may only have talked of it
	request *request
}

type frameInfo struct{ ID, ParentID, LoaderID, Name, URL, URLFragment, UnreachableURL, SecurityOrigin string }

type frameTree struct {
	Frame       frameInfo
	ChildFrames []frameTree
}

func (p *Page) addFrame(id string, parent *frame, session *cdp.Session) *frame {
	f := &frame{id: id, parent: parent, url: "about:blank"}
	f.doc = p.newDocument(f, session, frameInfo{URL: f.url})
	if p.frames[id] = f; parent != nil {
		parent.children = append(parent.children, f)
	}
	return f
}

func (p *Page) frameFor(id, parentID string, session *cdp.Session) *frame {
	if parent := p.frames[parentID]; p.frames[id] == nil && parent != nil {
		return p.addFrame(id, parent, session)
	}
	return p.frames[id]
}

func (p *Page) addTree(session *cdp.Session, tree frameTree) {
	if f := p.frameFor(tree.Frame.ID, tree.Frame.ParentID, session); f != nil && f.doc.loader != tree.Frame.LoaderID {
		if tree.Frame.URL == "" || tree.Frame.URL == ":" || tree.Frame.URL == "about:blank" {
			f.doc.loader = tree.Frame.LoaderID // the empty document that every frame starts with
		} else {
			p.commit(f, session, tree.Frame)
		}
	}
	for _, child := range tree.ChildFrames {
		p.addTree(session, child)
	}
}

func (p *Page) commit(f *frame, session *cdp.Session, info frameInfo) {
	going := f.going
	p.retire(f.doc)
	f.doc, f.going, f.name, f.url = p.newDocument(f, session, info), nil, info.Name, info.URL+info.URLFragment
	if info.UnreachableURL != "" {
		f.url = info.UnreachableURL
	}
	if f == p.main {
		p.chooser, p.scope = nil, nil
		if going != nil {
			go f.doc.installEarly()
		}
	}
	if going != nil && going.request != nil {
		going.request.doc, f.doc.status, f.doc.failure = f.doc, going.request.status, going.request.failure
	}
	p.watchDatabases(f.doc)
	p.observed.committed(f.doc)
}

// retire ends a document, with the frames that it held.
func (p *Page) retire(d *document) {
	if d.life.Err() != nil {
		return
	}
	d.die()
	p.options.Numbers.retire(d)
	p.network.forget(d)
	for _, child := range slices.Clone(d.frame.children) {
		p.removeFrame(child)
	}
}

func (p *Page) retireDocuments(session *cdp.Session) {
	for _, f := range p.frames {
		if f.doc.session == session {
			p.retire(f.doc)
		}
	}
}

func (p *Page) removeFrame(f *frame) {
	p.retire(f.doc)
	delete(p.frames, f.id)
	f.parent.children = slices.DeleteFunc(f.parent.children, func(other *frame) bool { return other == f })
}

func (p *Page) hearFrames(session *cdp.Session, event cdp.Event) bool {
	if !strings.HasPrefix(event.Method, "Page.frame") && !slices.Contains([]string{"Page.lifecycleEvent", "Page.navigatedWithinDocument", "Target.attachedToTarget"}, event.Method) {
		return false
	}
	e := cdp.ParamsOf[struct {
		FrameID, ParentFrameID, LoaderID, URL, Name, Reason, Disposition, NavigationType, SessionID, Type string
		Frame                                                                                             frameInfo
		TargetInfo                                                                                        struct{ Type string }
	}](event)
	f := p.frames[e.FrameID]
	switch event.Method {
	case "Target.attachedToTarget":
		if child := session.Child(e.SessionID); e.TargetInfo.Type == "iframe" {
			p.drive(child)
		} else {
			// A worker waits for us even if a filter keeps us from being told of it.
			child.Then("Runtime.runIfWaitingForDebugger", nil, func(cdp.Raw, error) {
				session.Send("Target.detachFromTarget", cdp.Params{"sessionId": e.SessionID})
			})
		}
	case "Page.frameAttached":
		p.frameFor(e.FrameID, e.ParentFrameID, session)
	case "Page.frameNavigated":
		if f = p.frameFor(e.Frame.ID, e.Frame.ParentID, session); f != nil && (f.doc.loader != e.Frame.LoaderID || f.doc.session != session || f.doc.life.Err() != nil) {
			p.commit(f, session, e.Frame)
		}
		if f != nil && e.Type == "BackForwardCacheRestore" {
			p.catchUp(f.doc) // a person's browser kept the page whole, so it does not load
		}
		return true
	}
	if f == nil {
		return true
	}
	switch event.Method {
	case "Page.frameDetached":
		if e.Reason != "swap" && f.parent != nil { // a swap only moves it to another process
			p.removeFrame(f)
		}
	case "Page.frameRequestedNavigation":
		if e.Disposition == "currentTab" {
			p.depart(f, e.URL, false)
		} else if e.Disposition != "download" {
			p.observed.expectPopup()
		}
	case "Page.frameStartedNavigating":
		p.depart(f, e.URL, !strings.Contains(strings.ToLower(e.NavigationType), "samedocument"))
	case "Page.navigatedWithinDocument":
		if f.url = e.URL; f.going != nil && !f.going.started {
			f.going = nil
		}
	case "Page.frameStoppedLoading":
		if f.going != nil && f.going.started {
			f.going = nil
		} else if f.going == nil {
			f.doc.reach("load") // a load that was stopped sends no more events
		}
		if f == p.main && f.url == "about:blank" && p.options.Shared {
			p.catchUp(f.doc) // a new tab's first page can commit unheard, while an extension attaches to it
		}
	case "Page.lifecycleEvent":
		if e.LoaderID == f.doc.loader {
			f.doc.reach(e.Name)
		}
	}
	return true
}

// catchUp asks what a frame has loaded, where no events have told. d is the document that it was last known to have.
func (p *Page) catchUp(d *document) {
	for session := range p.sessions {
		session.Then("Page.getFrameTree", nil, func(raw cdp.Raw, _ error) {
			var answer struct{ FrameTree frameTree }
			p.update(func() {
				if cdp.Decode(raw, &answer) != nil || d.life.Err() != nil {
					return
				}
				p.addTree(session, answer.FrameTree)
				for _, f := range d.frame.below() {
					if f.doc.session == session {
						f.doc.reach("load")
					}
				}
			})
		})
	}
}

func (p *Page) depart(f *frame, url string, started bool) {
	if f.going == nil {
		f.going = &navigation{}
	}
	f.going.url, f.going.since, f.going.started = url, time.Now(), f.going.started || started
	p.observed.stir()
}

// below lists f and the frames in it, outermost first.
func (f *frame) below() []*frame {
	all := []*frame{f}
	for _, child := range f.children {
		all = append(all, child.below()...)
	}
	return all
}

// HasFrame reports whether a frame is one of the page's. Anyone may call it.
func (p *Page) HasFrame(id string) bool { return locked(p, func() bool { return p.frames[id] != nil }) }

func (p *Page) mainDocument() *document { return locked(p, func() *document { return p.main.doc }) }

// top is the frame that commands run in.
func (p *Page) top() *frame {
	if p.scope != nil && p.frames[p.scope.id] == p.scope {
		return p.scope
	}
	return p.main
}

func (p *Page) topDocument() *document { return locked(p, func() *document { return p.top().doc }) }

// ownerOf finds the element that shows a frame.
func (p *Page) ownerOf(ctx context.Context, f *frame) (element, error) {
	p.mu.Lock()
	owner, parent := f.owner, f.parent.doc
	p.mu.Unlock()
	if owner.doc == parent {
		return owner, nil
	}
	var node struct{ BackendNodeID int }
	err := parent.command(ctx, "DOM.getFrameOwner", cdp.Params{"frameId": f.id}, &node)
	if cdp.IsRefusal(err) {
		err = errGone
	}
	if err != nil {
		return owner, err
	}
	handles, err := parent.resolve(ctx, []int{node.BackendNodeID})
	if err != nil || handles[0] == "" {
		return owner, cmp.Or(err, errGone)
	}
	owner = element{doc: parent}
	if err := parent.call(ctx, &owner.id, "frameOwner", handles[0]); err != nil {
		return owner, err
	}
	p.update(func() { f.owner = owner })
	return owner, nil
}

// frameShownBy finds the frame in a frame element, or nil.
func (p *Page) frameShownBy(ctx context.Context, el element) *frame {
	return p.framesIn(ctx, el.doc)[el]
}

// framesIn gives a document's frames by their elements. Each takes three questions, so all are asked at once.
func (p *Page) framesIn(ctx context.Context, d *document) map[element]*frame {
	children := locked(p, func() []*frame { return slices.Clone(d.frame.children) })
	owners := make([]element, len(children))
	var asking sync.WaitGroup
	for i, child := range children {
		asking.Go(func() {
			if owner, err := p.ownerOf(ctx, child); err == nil {
				owners[i] = owner
			}
		})
	}
	asking.Wait()
	frames := map[element]*frame{}
	for i, owner := range owners {
		frames[owner] = children[i]
	}
	return frames
}

// FrameInfo describes a frame.
type FrameInfo struct {
	Index int    `json:"index"`
	Name  string `json:"name"`
	URL   string `json:"url"`
}

// Frames lists the frames, the main one first.
func (p *Page) Frames() []FrameInfo {
	p.mu.Lock()
	defer p.mu.Unlock()
	var infos []FrameInfo
	for i, f := range p.main.below() {
		infos = append(infos, FrameInfo{i, f.name, f.url})
	}
	return infos
}

// EnterFrame makes selectors and scripts run in a frame until the tab navigates. Frame 0 is the whole page.
func (p *Page) EnterFrame(index *int, name string) (FrameInfo, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, f := range p.main.below() {
		if index != nil && i == *index || index == nil && f.name == name {
			p.scope = f
			return FrameInfo{i, f.name, f.url}, nil
		}
	}
	if name = textfmt.Quote(name); index != nil {
		name = strconv.Itoa(*index)
	}
	return FrameInfo{}, errcode.Errorf(errcode.NotFound, "there is no frame %s; %s lists them", name, command.Mention("frames"))
}
