package editor

import (
	"context"
	"crypto/rand"
	"io/fs"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/web"
)

// An OverlayEvent is what the person has done in the overlay.
type OverlayEvent struct {
	// Kind is edited, apply, keep or closed.
	Kind, Note string
	// Changed counts the elements that are changed.
	Changed int
}

// IsOpen reports whether the overlay shows.
func (e Editor) IsOpen(ctx context.Context) (open bool, err error) {
	err = e.Page.Probe(ctx, page.Isolated, "function(){return !!globalThis.editor?.isOpen()}", &open)
	return open, err
}

// Open shows the overlay, which closes again unless [Editor.Listen] follows.
func (e Editor) Open(ctx context.Context) error {
	tokens, err := fs.ReadFile(web.Extension(), "tokens.css")
	if err != nil {
		return err
	}
	return e.call(ctx, nil, "open", strings.ReplaceAll(string(tokens), ":root", ".box, .panel")+overlayCSS)
}

// Close hides the overlay. The edits stay, and so do their steps.
func (e Editor) Close(ctx context.Context) error { return e.call(ctx, nil, "close") }

// Listen calls onEvent for each event of the overlay, until that has closed or its document has gone.
func (e Editor) Listen(onEvent func(OverlayEvent)) {
	listener, received := rand.Text(), 0
	for {
		events := e.pollOverlay(listener, received)
		received += len(events)
		for _, event := range events {
			if event.Kind == "replaced" { // by a newer listener
				return
			}
			onEvent(event)
			if event.Kind == "closed" {
				return
			}
		}
	}
}

// pollOverlay waits for the events after those already received. It may return none.
func (e Editor) pollOverlay(listener string, received int) (events []OverlayEvent) {
	const next = "function(...args){return globalThis.editor?.next(...args)??[{kind:'closed'}]}"
	err := e.Page.Probe(context.Background(), page.Isolated, next, &events, listener, received)
	switch {
	case errcode.Of(err) == errcode.DialogOpen:
		isOver := func() bool { return e.Page.Dialog() == nil || e.Page.Ended() != nil }
		_ = e.Page.WaitFor(context.Background(), time.Hour, isOver) // the next poll reports any error
	case err != nil && errcode.Of(err) != errcode.Timeout:
		return []OverlayEvent{{Kind: "closed"}}
	}
	return events
}

// Finished shows how an apply or a keep ended: sent, offered or kept, with a warning; or "" with a failure.
func (e Editor) Finished(ctx context.Context, outcome, more string) error {
	return e.call(ctx, nil, "finished", outcome, more)
}
