package page

import (
	"context"
	"net/url"
	"slices"
	"sync"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// A Frame is a page's main frame or an iframe. It outlasts its documents.
type Frame struct {
	ID     string
	Parent *Frame

	page       *Page
	name, url  string
	children   []*Frame
	doc        *Document
	navigation Navigation
	// owner is the frame's element in its parent's document, once that has been asked.
	owner Element
}

// MainFrame is the top one.
func (p *Page) MainFrame() *Frame { return p.tree.main }

// MainDocument is what that shows now.
func (p *Page) MainDocument() *Document { return p.tree.main.Document() }

// Frame returns the frame with that id, or nil.
func (p *Page) Frame(id string) *Frame { return locked(p, func() *Frame { return p.tree.byID[id] }) }

// Frames lists all of them in document order, the main one first.
func (p *Page) Frames() []*Frame { return locked(p, p.tree.main.subtree) }

// ScopeFrame is the frame that selectors and scripts run in.
func (p *Page) ScopeFrame() *Frame {
	p.mu.Lock()
	defer p.mu.Unlock()
	if scope := p.tree.scope; scope != nil && p.tree.byID[scope.ID] == scope {
		return scope
	}
	return p.tree.main
}

// Enter makes the frame the page's scope, until the tab navigates.
func (f *Frame) Enter() { f.page.change(func() { f.page.tree.scope = f }) }

// IsMain reports whether it is the top frame.
func (f *Frame) IsMain() bool { return f.Parent == nil }

// Name is that of the frame's element, or the window's.
func (f *Frame) Name() string { return locked(f.page, func() string { return f.name }) }

// URL is the frame's address.
func (f *Frame) URL() string { return locked(f.page, func() string { return f.url }) }

// Path is the path of the frame's address, by which saved targets know it. It is "" for the main frame.
func (f *Frame) Path() string {
	if f.IsMain() {
		return ""
	}
	if parsed, err := url.Parse(f.URL()); err == nil && parsed.Path != "" {
		return parsed.Path
	}
	return "/"
}

// Document is what the frame shows now.
func (f *Frame) Document() *Document { return locked(f.page, func() *Document { return f.doc }) }

// Children lists the frames directly inside.
func (f *Frame) Children() []*Frame {
	return locked(f.page, func() []*Frame { return slices.Clone(f.children) })
}

// LoadedDocuments lists the frame's own document, and then those inside it that are neither leaving nor an error page.
func (f *Frame) LoadedDocuments() (documents []*Document) {
	f.page.mu.Lock()
	defer f.page.mu.Unlock()
	for _, frame := range f.subtree() {
		if frame == f || !frame.navigation.Requested && !frame.doc.IsErrorPage {
			documents = append(documents, frame.doc)
		}
	}
	return documents
}

// subtree runs under the lock.
func (f *Frame) subtree() []*Frame {
	all := []*Frame{f}
	for _, child := range f.children {
		all = append(all, child.subtree()...)
	}
	return all
}

// Owner finds the element that shows a child frame.
func (f *Frame) Owner(ctx context.Context) (Element, error) {
	parent := f.Parent.Document()
	if owner := locked(f.page, func() Element { return f.owner }); owner.Doc == parent {
		return owner, nil
	}
	node, err := protocol.DOMGetFrameOwner{FrameID: f.ID}.Call(ctx, parent.CDP())
	if cdp.IsRefusal(err) {
		return Element{}, ErrGone
	}
	if err != nil {
		return Element{}, err
	}
	handle, err := parent.resolveOne(ctx, node.BackendNodeID)
	if err != nil {
		return Element{}, err
	}
	owner := parent.Root()
	if err := parent.Call(ctx, &owner.ID, "frameOwner", handle); err != nil {
		return Element{}, err
	}
	f.page.change(func() { f.owner = owner })
	return owner, nil
}

// ChildFrames gives a document's frames by their owner elements. Each takes three commands, so all are asked at once.
func (d *Document) ChildFrames(ctx context.Context) map[Element]*Frame {
	children := d.Frame.Children()
	owners := make([]Element, len(children))
	var asking sync.WaitGroup
	for i, child := range children {
		asking.Go(func() { owners[i], _ = child.Owner(ctx) }) // a frame that has gone has none
	}
	asking.Wait()
	frames := map[Element]*Frame{}
	for i, owner := range owners {
		frames[owner] = children[i]
	}
	return frames
}
