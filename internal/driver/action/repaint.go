package action

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/png"
	"math"
	"slices"
	"time"

	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// captureTimeout gives up on a tab that draws nothing, as one in the background of a person's window may.
const captureTimeout = time.Second

// A Repaint is a change that no line of the snapshot shows.
type Repaint struct {
	// Box is where the picture changed, in the viewport, or nil. Place names what is there, if anything does.
	Box   *page.Box
	Place string
	// Selection is the text that is selected now, if that has changed.
	Selection *string
	// Focus names the element that has gained a visible focus.
	Focus string
}

// noteCanvas takes the screenshot that the action's last is compared with, since a canvas changes with no trace in the DOM.
func (a *Action) noteCanvas(ctx context.Context, isShown bool) {
	if isShown && a.picture == nil && !a.options.SkipDiff {
		a.picture = a.capture(ctx)
	}
}

// capture returns a PNG of the viewport, or nil.
func (a *Action) capture(ctx context.Context) []byte {
	ctx, cancel := context.WithTimeout(ctx, captureTimeout)
	defer cancel()
	captured, _ := protocol.PageCaptureScreenshot{Format: "png", OptimizeForSpeed: true}.Call(ctx, a.page.Session())
	return captured.Data
}

// repaint asks the documents that were watched what has changed in their picture.
func (a *Action) repaint(ctx context.Context) (found Repaint) {
	ctx, cancel := context.WithTimeout(ctx, 3*captureTimeout)
	defer cancel()
	if a.acted == nil {
		return found
	}
	documents := slices.Compact([]*page.Document{a.acted, a.page.MainDocument()})
	for _, doc := range documents {
		var seen Repaint
		if doc.Call(ctx, &seen, "repaint") != nil {
			continue
		}
		if doc == a.acted {
			found.Selection, found.Focus = seen.Selection, seen.Focus
		}
		if seen.Box != nil && found.Box == nil {
			found.Box, found.Place = new(boxInViewport(ctx, doc, *seen.Box)), seen.Place
		}
	}
	if a.picture != nil {
		if box, canvas := a.changedCanvas(ctx, documents); box != nil {
			found.Box, found.Place = box, canvas
		}
	}
	return found
}

func boxInViewport(ctx context.Context, doc *page.Document, box page.Box) page.Box {
	corner, _ := doc.ToViewport(ctx, page.Point{X: box.X, Y: box.Y}) // a frame that has gone leaves it as it is
	return page.Box{X: math.Round(corner.X), Y: math.Round(corner.Y), Width: box.Width, Height: box.Height}
}

func (a *Action) changedCanvas(ctx context.Context, documents []*page.Document) (box *page.Box, title string) {
	now := a.capture(ctx)
	if now == nil || bytes.Equal(now, a.picture) {
		return nil, ""
	}
	var scale float64
	before, beforeErr := png.Decode(bytes.NewReader(a.picture))
	after, afterErr := png.Decode(bytes.NewReader(now))
	if errors.Join(beforeErr, afterErr, a.page.MainDocument().Call(ctx, &scale, "pixelRatio")) != nil {
		return nil, ""
	}
	for _, doc := range documents {
		var canvases []struct {
			page.Box
			Title string
		}
		_ = doc.Call(ctx, &canvases, "canvasBoxes") // a document that has gone has none
		for _, canvas := range canvases {
			b := boxInViewport(ctx, doc, canvas.Box)
			area := image.Rect(int(b.X*scale), int(b.Y*scale), int((b.X+b.Width)*scale), int((b.Y+b.Height)*scale))
			if changed := difference(before, after, area); !changed.Empty() {
				css := func(pixels int) float64 { return math.Round(float64(pixels) / scale) }
				box = &page.Box{X: css(changed.Min.X), Y: css(changed.Min.Y), Width: css(changed.Dx()), Height: css(changed.Dy())}
				return box, canvas.Title
			}
		}
	}
	return nil, ""
}

// difference is the smallest rectangle around the pixels of an area that differ.
func difference(before, after image.Image, area image.Rectangle) (changed image.Rectangle) {
	area = area.Intersect(before.Bounds()).Intersect(after.Bounds())
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if !image.Pt(x, y).In(changed) && before.At(x, y) != after.At(x, y) {
				changed = changed.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return changed
}
