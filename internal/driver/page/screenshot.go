package page

import (
	"bytes"
	"cmp"
	"context"
	"image"
	_ "image/jpeg" // for the size of a screenshot
	_ "image/png"
	"math"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/cdp"
)

const (
	// LongestSide is the most that models accept in a conversation with several images.
	LongestSide = 2000
	// Shrunk further than this, text cannot be read.
	smallestScale = 0.5
	// The browser's own limit on a picture.
	longestCapture = 16000
)

// ScreenshotOptions say what to picture.
type ScreenshotOptions struct {
	Target    Target
	Patience  Patience
	FullPage  bool
	Highlight bool
	Format    string // png or jpeg
	Quality   int
	// ForModel keeps the picture within LongestSide.
	ForModel bool
	// InCSSPixels ignores the density of the screen.
	InCSSPixels bool
	// Region is a part of the viewport, in place of a target.
	Region *Box
	// Magnify, unless it is 0, is pixels of the picture for each CSS pixel.
	Magnify float64
}

// A Screenshot is a picture of a page.
type Screenshot struct {
	Data          []byte
	Width, Height int
	// Scale is pixels of the picture for each CSS pixel.
	Scale float64
	// Cut is the height in CSS pixels that did not fit.
	Cut int
}

type area struct{ X, Y, Width, Height float64 }

type layout struct {
	CSSVisualViewport struct{ PageX, PageY, ClientWidth, ClientHeight float64 }
	CSSContentSize    area
}

func (l layout) viewport() area {
	v := l.CSSVisualViewport
	return area{v.PageX, v.PageY, v.ClientWidth, v.ClientHeight}
}

func (p *Page) layout(ctx context.Context) (metrics layout, err error) {
	err = p.mainDocument().command(ctx, "Page.getLayoutMetrics", nil, &metrics)
	return metrics, err
}

func (p *Page) viewport(ctx context.Context) (area, error) {
	metrics, err := p.layout(ctx)
	return metrics.viewport(), err
}

// ViewportSize is in CSS pixels.
func (p *Page) ViewportSize(ctx context.Context) (width, height float64, err error) {
	size, err := read(ctx, p, p.viewport)
	return size.Width, size.Height, err
}

// Screenshot pictures the viewport, the whole page, or a target.
func (p *Page) Screenshot(ctx context.Context, options ScreenshotOptions) (Screenshot, error) {
	return readTarget(ctx, p, options.Target, options.Patience, func(ctx context.Context, scope element) (shot Screenshot, err error) {
		var part area
		if scope.id != 0 {
			if part, err = p.areaOf(ctx, scope); err != nil {
				return shot, err
			}
		}
		if options.Highlight {
			undo, err := p.highlight(ctx, options.FullPage)
			defer undo()
			if err != nil {
				return shot, err
			}
		}
		// Most pictures are of the viewport as it is, so that one is taken while the page is measured.
		var plain *cdp.Pending
		if part == (area{}) && options.Region == nil && !options.FullPage && options.Magnify == 0 && !p.rescales {
			plain = p.mainDocument().session.Send("Page.captureScreenshot", options.encoding())
		}
		var metrics layout
		var ratio float64
		if metrics, err = p.layout(ctx); err == nil {
			err = p.mainDocument().call(ctx, &ratio, "pixelRatio")
		}
		if err != nil {
			return shot, err
		}
		clip := metrics.viewport()
		if options.Region != nil {
			part = area(*options.Region)
		}
		if part != (area{}) {
			clip = area{clip.X + part.X, clip.Y + part.Y, part.Width, part.Height}
		} else if options.FullPage {
			clip = metrics.CSSContentSize
		}
		return p.capture(ctx, clip, metrics.viewport(), ratio, options, plain)
	})
}

// Glimpse is a JPEG of the viewport that leaves the page alone. Anyone may call it.
func (p *Page) Glimpse(ctx context.Context) ([]byte, error) {
	var answer struct{ Data []byte }
	err := p.tab.Session.Call(ctx, "Page.captureScreenshot", ScreenshotOptions{Format: "jpeg", Quality: 85}.encoding(), &answer)
	return answer.Data, cmp.Or(p.Ended(), err)
}

// ScaleForModel is the scale, at most the one given, at which an area is pictured for a model.
func ScaleForModel(width, height, most float64) float64 {
	return min(most, LongestSide/width, max(LongestSide/height, smallestScale))
}

func (o ScreenshotOptions) encoding() cdp.Params {
	params := cdp.Params{"format": o.Format, "optimizeForSpeed": true}
	if o.Format == "jpeg" {
		params["quality"] = o.Quality
	}
	return params
}

// capture uses plain, a picture of the viewport that is on its way, if there is one and it will do.
func (p *Page) capture(ctx context.Context, clip, viewport area, ratio float64, options ScreenshotOptions, plain *cdp.Pending) (Screenshot, error) {
	shot, longest := Screenshot{Scale: ratio}, float64(longestCapture)
	if options.InCSSPixels {
		shot.Scale = 1
	}
	shot.Scale = cmp.Or(options.Magnify, shot.Scale)
	if options.ForModel {
		longest, shot.Scale = LongestSide, ScaleForModel(clip.Width, clip.Height, shot.Scale)
	}
	if fits := math.Floor(longest / shot.Scale); clip.Height > fits {
		shot.Cut, clip.Height = int(clip.Height-fits), fits
	}
	var answer struct{ Data []byte }
	if plain != nil {
		if err := p.mainDocument().await(ctx, plain, &answer); err != nil && !cdp.IsRefusal(err) {
			return shot, err
		}
	}
	p.rescales = shot.Scale != ratio
	params, clips := options.encoding(), clip != viewport || p.rescales
	if clips {
		params["clip"] = cdp.Params{"x": clip.X, "y": clip.Y, "width": clip.Width, "height": clip.Height, "scale": shot.Scale / ratio}
		params["captureBeyondViewport"] = clip.X < viewport.X || clip.Y < viewport.Y || clip.X+clip.Width > viewport.X+viewport.Width || clip.Y+clip.Height > viewport.Y+viewport.Height
	}
	if answer.Data == nil || clips {
		if err := p.mainDocument().command(ctx, "Page.captureScreenshot", params, &answer); err != nil {
			return shot, err
		}
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(answer.Data))
	shot.Data, shot.Width, shot.Height = answer.Data, size.Width, size.Height
	return shot, err
}

// areaOf scrolls an element into view, and returns where it is in the viewport.
func (p *Page) areaOf(ctx context.Context, el element) (area, error) {
	var box area
	var state elementState
	if err := cmp.Or(el.call(ctx, &state, "state"), el.call(ctx, &box, "reveal")); err != nil {
		return box, err
	}
	if !state.Visible || box.Width < 1 || box.Height < 1 {
		return box, errcode.Errorf(errcode.NotActionable, "the target is not visible, so there is nothing to picture")
	}
	if err := el.call(ctx, nil, "drawn"); err != nil {
		return box, err
	}
	from, _, err := p.toViewport(ctx, el.doc, point{box.X, box.Y}, false)
	if err != nil {
		return box, err
	}
	to, _, err := p.toViewport(ctx, el.doc, point{box.X + box.Width, box.Y + box.Height}, false)
	return area{min(from.X, to.X), min(from.Y, to.Y), max(math.Abs(to.X-from.X), 1), max(math.Abs(to.Y-from.Y), 1)}, err
}

// highlight draws each control's number on it.
func (p *Page) highlight(ctx context.Context, everywhere bool) (undo func(), err error) {
	numbered := map[*document][][2]int{}
	undo = func() {
		for d := range numbered {
			d.tell("highlight", []int{})
		}
	}
	v, err := p.look(ctx, element{})
	if err != nil {
		return undo, err
	}
	for _, l := range v.lines {
		if l.id != 0 && l.flags&isBlocked == 0 && (everywhere || l.distance == 0) {
			numbered[l.doc] = append(numbered[l.doc], [2]int{l.id, p.options.Numbers.of(l)})
		}
	}
	for d, pairs := range numbered {
		if err := cmp.Or(d.call(ctx, nil, "highlight", pairs), d.call(ctx, nil, "nextFrame")); err != nil {
			return undo, err
		}
	}
	return undo, nil
}

// PDFOptions say how to print.
type PDFOptions struct {
	Landscape     bool
	Width, Height float64 // of the paper, in inches
}

// PDF prints the page.
func (p *Page) PDF(ctx context.Context, options PDFOptions) ([]byte, error) {
	return read(ctx, p, func(ctx context.Context) ([]byte, error) {
		var answer struct{ Data []byte }
		err := p.tab.Session.Call(ctx, "Page.printToPDF", cdp.Params{
			"landscape": options.Landscape, "paperWidth": options.Width, "paperHeight": options.Height, "printBackground": true,
		}, &answer)
		return answer.Data, err
	})
}
