package page

import (
	"cmp"
	"context"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// A Point is in CSS pixels from the corner of a viewport.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// A Box is an area in CSS pixels.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Centre is the middle of the box.
func (b Box) Centre() Point { return Point{b.X + b.Width/2, b.Y + b.Height/2} }

// Contains reports whether all of inner is inside the box.
func (b Box) Contains(inner Box) bool {
	return inner.X >= b.X && inner.Y >= b.Y && inner.X+inner.Width <= b.X+b.Width && inner.Y+inner.Height <= b.Y+b.Height
}

// A Layout is the viewport and the whole content, both from the corner of the page.
type Layout struct {
	Viewport, Content Box
	// Zoom is what a person has set for the site in their own browser.
	Zoom float64
}

// Layout measures the page. The document must be the main one.
func (d *Document) Layout(ctx context.Context) (Layout, error) {
	metrics, err := protocol.PageGetLayoutMetrics{}.Call(ctx, d.CDP())
	viewport, content := metrics.CSSVisualViewport, metrics.CSSContentSize
	return Layout{
		Viewport: Box{viewport.PageX, viewport.PageY, viewport.ClientWidth, viewport.ClientHeight},
		Content:  Box{content.X, content.Y, content.Width, content.Height},
		Zoom:     cmp.Or(viewport.Zoom, 1),
	}, err
}

// RequireInViewport fails for a point that no input can reach. The document must be the main one.
func (d *Document) RequireInViewport(ctx context.Context, at Point) error {
	layout, err := d.Layout(ctx)
	if size := layout.Viewport; err == nil && (at.X < 0 || at.Y < 0 || at.X >= size.Width || at.Y >= size.Height) {
		return errcode.Invalid("%g,%g is outside the viewport, which is %gx%g; scroll first", at.X, at.Y, size.Width, size.Height)
	}
	return err
}

// ToViewport takes a point in the document out through its frames.
func (d *Document) ToViewport(ctx context.Context, at Point) (Point, error) {
	at, _, err := d.HitThroughFrames(ctx, at, false)
	return at, err
}

// HitThroughFrames is ToViewport that can also hit-test each frame's owner element, and say what covers it.
func (d *Document) HitThroughFrames(ctx context.Context, at Point, hitTest bool) (_ Point, problem string, _ error) {
	for frame := d.Frame; !frame.IsMain(); frame = frame.Parent {
		owner, err := frame.Owner(ctx)
		if err != nil {
			return at, "", err
		}
		var outer struct {
			Point
			Problem string
		}
		if err := owner.Call(ctx, &outer, "outOfFrame", at, hitTest); err != nil || outer.Problem != "" {
			return at, outer.Problem, err
		}
		at = outer.Point
	}
	return at, "", nil
}
