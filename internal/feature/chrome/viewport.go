package chrome

import (
	"cmp"
	"context"
	"fmt"

	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/page"
)

type viewportParams struct {
	Width   int     `json:"width" min:"50" max:"10000" help:"in pixels"`
	Height  int     `json:"height" min:"50" max:"10000" help:"in pixels"`
	Zoom    float64 `json:"zoom" alias:"zoomFactor,level" min:"0.25" max:"5" help:"1 is the usual size"`
	ScrollX *int    `json:"scrollX" min:"0" help:"the position to scroll the page to"`
	ScrollY *int    `json:"scrollY" min:"0" help:"the position to scroll the page to"`
	tabSelector
}

// viewport answers with what the page then measures.
func (j *job) viewport(ctx context.Context, p viewportParams) (result, error) {
	if err := j.enter(ctx, p.tabSelector); err != nil {
		return result{}, err
	}
	now, err := j.measure(ctx, nil, nil)
	if err == nil && (p.Width > 0 || p.Height > 0 || p.Zoom > 0) {
		// A zoom lays the page out for fewer, larger pixels, and ends with the session.
		base := cmp.Or(j.state.unzoomed, &driver.Screen{Width: now.Width, Height: now.Height, Scale: now.Ratio})
		base.Width, base.Height = cmp.Or(p.Width, base.Width), cmp.Or(p.Height, base.Height)
		j.state.unzoomed, j.state.pictureScale = base, nil
		zoom := cmp.Or(p.Zoom, now.Ratio/base.Scale)
		_, err = j.turn.Emulate(ctx, func(e *driver.Emulation, _ driver.Emulation) {
			e.Screen.Width, e.Screen.Height, e.Screen.Scale = int(float64(base.Width)/zoom), int(float64(base.Height)/zoom), base.Scale*zoom
		})
	}
	if err == nil {
		now, err = j.measure(ctx, p.ScrollX, p.ScrollY)
	}
	if p.ScrollX != nil && *p.ScrollX != now.ScrollX || p.ScrollY != nil && *p.ScrollY != now.ScrollY {
		j.call.Note(fmt.Sprintf("the page scrolls only to %d,%d", now.ScrollX, now.ScrollY))
	}
	zoom := now.Ratio / cmp.Or(j.state.unzoomed, &driver.Screen{Scale: cmp.Or(now.Ratio, 1)}).Scale
	return succeeded("width", now.Width, "height", now.Height, "zoom", float32(zoom), "scrollX", now.ScrollX, "scrollY", now.ScrollY), err
}

type measures struct {
	Width, Height, ScrollX, ScrollY int
	Ratio                           float64
}

// measure first scrolls the page, along the axes that are given.
func (j *job) measure(ctx context.Context, x, y *int) (m measures, err error) {
	err = j.page.Probe(ctx, page.Isolated, `function(x, y) {
		if (x !== null || y !== null) scrollTo({left: x ?? scrollX, top: y ?? scrollY, behavior: 'instant'});
		return {width: innerWidth, height: innerHeight, ratio: devicePixelRatio,
			scrollX: Math.round(scrollX), scrollY: Math.round(scrollY)};
	}`, &m, x, y)
	return m, err
}
