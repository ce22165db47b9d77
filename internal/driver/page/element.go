package page

import (
	"context"
	"math"

	"github.com/deckhand/deckhand/internal/base/errcode"
)

// An Element is one that the injected script has given an id. The id 0 stands for the whole document.
type Element struct {
	Doc *Document
	ID  int
}

// Root is the whole document as a scope.
func (d *Document) Root() Element { return Element{Doc: d} }

// Element is the one with that id.
func (d *Document) Element(id int) Element { return Element{d, id} }

// Call runs a method of the injected script, with the element's id before args.
func (e Element) Call(ctx context.Context, result any, method string, args ...any) error {
	return e.Doc.Call(ctx, result, method, append([]any{e.ID}, args...)...)
}

// ContentDocument is what a frame's owner element shows, or nil.
func (e Element) ContentDocument(ctx context.Context) *Document {
	if frame := e.Doc.ChildFrames(ctx)[e]; frame != nil {
		return frame.Document()
	}
	return nil
}

// ScrollIntoView returns where the element then is in the viewport.
func (e Element) ScrollIntoView(ctx context.Context) (Box, error) {
	var state struct{ Visible bool }
	if err := e.Call(ctx, &state, "state"); err != nil {
		return Box{}, err
	}
	var box Box
	if err := e.Call(ctx, &box, "reveal"); err != nil {
		return Box{}, err
	}
	if !state.Visible || box.Width < 1 || box.Height < 1 {
		return Box{}, errcode.Errorf(errcode.NotActionable, "the target is not visible, so there is nothing to picture")
	}
	if err := e.Call(ctx, nil, "drawn"); err != nil {
		return Box{}, err
	}
	from, err := e.Doc.ToViewport(ctx, Point{box.X, box.Y})
	if err != nil {
		return Box{}, err
	}
	to, err := e.Doc.ToViewport(ctx, Point{box.X + box.Width, box.Y + box.Height})
	return Box{min(from.X, to.X), min(from.Y, to.Y), max(math.Abs(to.X-from.X), 1), max(math.Abs(to.Y-from.Y), 1)}, err
}
