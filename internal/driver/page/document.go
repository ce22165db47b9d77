package page

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// ErrGone means that a document or an element went away while it was being used.
var ErrGone = errcode.Suggest(errcode.TakeSnapshot, errcode.Errorf(errcode.StaleRef, "the page changed meanwhile"))

// A Document is one page load in one frame. Its exported fields never change.
type Document struct {
	Page    *Page
	Frame   *Frame
	Session *cdp.Session
	Origin  string
	// IsErrorPage marks the browser's own page for an address that did not load.
	IsErrorPage bool
	// IsPDF marks the empty page in which the browser shows its PDF viewer.
	IsPDF   bool
	Created time.Time

	world     string
	alive     context.Context
	cancel    func()
	injecting chan struct{} // held while the script is injected
	state     DocumentState
	script    *script
}

// A DocumentState is what changes about a document.
type DocumentState struct {
	// Loader is the browser's name for the load.
	Loader string
	// Parsed is when DOMContentLoaded came, or the zero time.
	Parsed time.Time
	Loaded bool
	// Status is the HTTP status, and Failure the network error, of the document's request.
	Status  int
	Failure string
	// HoldsSecret is set once a stored secret has been typed into it.
	HoldsSecret bool
}

// newDocument runs under the lock.
func newDocument(f *Frame, session *cdp.Session, info protocol.PageFrame) *Document {
	d := &Document{
		Page: f.page, Frame: f, Session: session, Origin: info.SecurityOrigin, IsErrorPage: info.UnreachableURL != "", Created: time.Now(),
		IsPDF: info.MimeType == pdfType,
		world: worldOf(f), injecting: make(chan struct{}, 1), state: DocumentState{Loader: info.LoaderID},
	}
	d.alive, d.cancel = context.WithCancel(context.Background())
	if d.Origin == "://" && !f.IsMain() && strings.HasPrefix(info.URL, "about:") {
		d.Origin = f.Parent.doc.Origin
	}
	if info.URL == blankURL {
		d.reach("load")
	}
	return d
}

// reach takes a lifecycle event. It runs under the lock.
func (d *Document) reach(stage string) {
	if d.state.Parsed.IsZero() && (stage == "DOMContentLoaded" || stage == "load") {
		d.state.Parsed = time.Now()
	}
	d.state.Loaded = d.state.Loaded || stage == "load"
}

// State is how things stand now.
func (d *Document) State() DocumentState {
	return locked(d.Page, func() DocumentState { return d.state })
}

// IsGone reports whether the document has been replaced, or its frame removed.
func (d *Document) IsGone() bool { return d.alive.Err() != nil }

// NoteSecret records that a stored secret is being typed into the document.
func (d *Document) NoteSecret() { d.Page.change(func() { d.state.HoldsSecret = true }) }

// Await waits for the answer to a command, unless the document goes or hangs first.
func (d *Document) Await(ctx context.Context, sent *cdp.Pending, result any) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(d.alive, func() { cancel(ErrGone) })()
	ctx, stop := clock.WithTimeout(ctx, AnswerTimeout, ErrNoAnswer)
	defer stop()
	switch err := sent.Wait(ctx, result); {
	case errors.Is(err, ErrNoAnswer):
		return d.Page.ExplainSilence()
	case errors.Is(err, cdp.ErrDetached), errors.Is(err, cdp.ErrClosed), errors.Is(err, ErrGone):
		return d.Page.Explain(ErrGone)
	default:
		return err
	}
}

// CDP is the caller for commands that are awaited as [Document.Await] does.
func (d *Document) CDP() protocol.Caller { return documentCaller{d} }

type documentCaller struct{ doc *Document }

func (c documentCaller) Call(ctx context.Context, method string, params, result any) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return c.doc.Await(ctx, c.doc.Session.Send(method, params), result)
}

// goneIfRefused takes a refused command for the end of the document, whose event may come a moment later.
func (d *Document) goneIfRefused(ctx context.Context, err error) error {
	if !cdp.IsRefusal(err) {
		return err
	}
	if err := d.Page.WaitFor(ctx, time.Second, d.IsGone); err != nil {
		return err
	}
	d.Page.changeAsEvent(func() {
		if !d.IsGone() {
			// A javascript: URL replaces a document with no event.
			d.Page.tree.renew(d.Frame, d.Session)
			d.Frame.doc.reach("load")
		}
	})
	return ErrGone
}
