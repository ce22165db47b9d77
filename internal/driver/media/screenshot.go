// Package media takes screenshots, screencasts, PDFs and performance traces of a page.
package media

import (
	"bytes"
	"cmp"
	"context"
	"image"
	_ "image/jpeg" // for image.DecodeConfig
	_ "image/png"
	"math"
	"sync/atomic"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/snapshot"
)

const (
	// MaxModelSide is the most that models accept in a conversation with several images.
	MaxModelSide = 2000
	// Shrunk further than this, text cannot be read.
	minScale = 0.5
	// The browser's own limit on an image.
	maxCaptureSide = 16000
)

// ScreenshotOptions say what to capture.
type ScreenshotOptions struct {
	Target   locator.Target
	Timeout  locator.Timeout
	FullPage bool
	// Highlight draws each control's ref on it.
	Highlight bool
	Format    string // png or jpeg
	Quality   int
	// ForModel keeps the image within MaxModelSide.
	ForModel bool
	// InCSSPixels ignores the density of the screen.
	InCSSPixels bool
	// Region is a part of the viewport, in place of a target.
	Region *page.Box
	// Magnify, unless it is 0, is pixels of the image for each CSS pixel.
	Magnify float64
}

// A Screenshot is an image of a page.
type Screenshot struct {
	Data          []byte
	Width, Height int
	// Scale is pixels of the image for each CSS pixel.
	Scale float64
	// Cut is the height in CSS pixels that did not fit.
	Cut int
}

// A Camera captures one page.
type Camera struct {
	page   *page.Page
	finder *locator.Finder
	// rescaled is set if the last screenshot was not at the screen's own scale, so that the next probably is not either.
	rescaled   atomic.Bool
	screencast *screencast
}

// NewCamera makes the camera of the finder's page, which has not started.
func NewCamera(finder *locator.Finder) *Camera {
	p := finder.Page
	p.Observe(page.Hooks{Attach: func(session *cdp.Session) {
		if session == p.Session() {
			protocol.PerformanceEnable{}.Send(session) // its durations count from here
		}
	}})
	return &Camera{page: p, finder: finder, screencast: newScreencast(p)}
}

// ScaleForModel is the scale, at most the one given, at which an area is captured for a model.
func ScaleForModel(width, height, maxScale float64) float64 {
	return min(maxScale, MaxModelSide/width, max(MaxModelSide/height, minScale))
}

func (o ScreenshotOptions) command() protocol.PageCaptureScreenshot {
	command := protocol.PageCaptureScreenshot{Format: o.Format, OptimizeForSpeed: true}
	if o.Format == "jpeg" {
		command.Quality = &o.Quality
	}
	return command
}

// Screenshot captures the viewport, the whole page, or a target.
func (c *Camera) Screenshot(ctx context.Context, options ScreenshotOptions) (Screenshot, error) {
	return locator.Read(ctx, c.finder, options.Target, options.Timeout, func(ctx context.Context, scope page.Element) (Screenshot, error) {
		options := options
		if scope.ID != 0 {
			box, err := scope.ScrollIntoView(ctx)
			if err != nil {
				return Screenshot{}, err
			}
			options.Region = cmp.Or(options.Region, &box)
		}
		if options.Highlight {
			undo, err := c.highlight(ctx, options.FullPage)
			defer undo()
			if err != nil {
				return Screenshot{}, err
			}
		}
		return c.capture(ctx, c.page.MainDocument(), options)
	})
}

func (c *Camera) capture(ctx context.Context, doc *page.Document, options ScreenshotOptions) (Screenshot, error) {
	// Most screenshots are of the viewport as it is, so that one is taken while the page is measured.
	var early *cdp.Pending
	if options.Region == nil && !options.FullPage && options.Magnify == 0 && !c.rescaled.Load() {
		early = options.command().Send(doc.Session).Pending
	}
	layout, err := doc.Layout(ctx)
	if err != nil {
		return Screenshot{}, err
	}
	var pixelRatio float64
	if err := doc.Call(ctx, &pixelRatio, "pixelRatio"); err != nil {
		return Screenshot{}, err
	}
	var captured protocol.PageCaptureScreenshotResult
	if early != nil {
		if err := doc.Await(ctx, early, &captured); err != nil && !cdp.IsRefusal(err) {
			return Screenshot{}, err
		}
	}
	shot, clip := options.plan(layout, pixelRatio)
	c.rescaled.Store(shot.Scale != pixelRatio)
	command := options.command()
	if clip != layout.Viewport || shot.Scale != pixelRatio {
		command.Clip = &protocol.PageViewport{X: clip.X, Y: clip.Y, Width: clip.Width, Height: clip.Height, Scale: shot.Scale / pixelRatio}
		command.CaptureBeyondViewport = !layout.Viewport.Contains(clip)
	}
	if captured.Data == nil || command.Clip != nil {
		captured, err = command.Call(ctx, doc.CDP())
		if err != nil {
			return Screenshot{}, err
		}
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(captured.Data))
	shot.Data, shot.Width, shot.Height = captured.Data, size.Width, size.Height
	return shot, err
}

// plan chooses the part of the page and the scale.
func (o ScreenshotOptions) plan(layout page.Layout, pixelRatio float64) (shot Screenshot, clip page.Box) {
	clip = layout.Viewport
	if region := o.Region; region != nil {
		clip = page.Box{X: clip.X + region.X, Y: clip.Y + region.Y, Width: region.Width, Height: region.Height}
	} else if o.FullPage {
		clip = layout.Content
	}
	shot.Scale = pixelRatio
	if o.InCSSPixels {
		shot.Scale = 1
	}
	shot.Scale = cmp.Or(o.Magnify, shot.Scale)
	maxSide := float64(maxCaptureSide)
	if o.ForModel {
		maxSide, shot.Scale = MaxModelSide, ScaleForModel(clip.Width, clip.Height, shot.Scale)
	}
	if fits := math.Floor(maxSide / shot.Scale); clip.Height > fits {
		shot.Cut, clip.Height = int(clip.Height-fits), fits
	}
	return shot, clip
}

func (c *Camera) highlight(ctx context.Context, fullPage bool) (undo func(), err error) {
	refs := map[*page.Document][][2]int{} // each an id and its ref
	undo = func() {
		for doc := range refs {
			doc.CallAsync("highlight", []int{})
		}
	}
	now, err := c.finder.Snapshots.TakePage(ctx)
	if err != nil {
		return undo, err
	}
	for _, line := range now.Lines {
		if line.IsControl() && !line.Has(snapshot.Blocked) && (fullPage || line.InViewport()) {
			refs[line.Doc] = append(refs[line.Doc], [2]int{line.ID, c.finder.Refs.Of(line.Element, line.Text)})
		}
	}
	for doc, pairs := range refs {
		if err := doc.Call(ctx, nil, "highlight", pairs); err != nil {
			return undo, err
		}
		if err := doc.NextFrame(ctx); err != nil {
			return undo, err
		}
	}
	return undo, nil
}

// ViewportJPEG captures the viewport without running a script in the page.
func (c *Camera) ViewportJPEG(ctx context.Context, quality int) ([]byte, error) {
	captured, err := ScreenshotOptions{Format: "jpeg", Quality: quality}.command().Call(ctx, c.page.Session())
	return captured.Data, c.page.Explain(err)
}

// PDFOptions say how to print.
type PDFOptions struct {
	Landscape     bool
	Width, Height float64 // of the paper, in inches
}

// PDF prints the page.
func (c *Camera) PDF(ctx context.Context, options PDFOptions) ([]byte, error) {
	return page.Read(ctx, c.page, func(ctx context.Context) ([]byte, error) {
		printed, err := protocol.PagePrintToPDF{
			Landscape: options.Landscape, PaperWidth: &options.Width, PaperHeight: &options.Height, PrintBackground: true,
		}.Call(ctx, c.page.Session())
		return printed.Data, err
	})
}
