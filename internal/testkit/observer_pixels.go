package testkit

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"slices"
	"time"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

const (
	saysUnchanged = "nothing visible changed"
	// Text that is drawn again on another layer differs by a little in each channel.
	colorTolerance = 24
	// The caret, where it was and where it is.
	caretColumns = 4
	// Longer than the blink of a cursor.
	animationPeriod  = 1200 * time.Millisecond
	animationSamples = 5
	animationMargin  = 16
)

// A picture is a tab's viewport, with the boxes in which hover, the focus ring and endless animations are drawn.
type picture struct {
	png   []byte
	Masks [][4]int `json:"masks"`
	// Field is the box of the field that has the focus.
	Field [4]int `json:"field"`
}

func (o *Observer) capture(tab *observedTarget) (shot picture, taken bool) {
	var world protocol.PageCreateIsolatedWorldResult
	var masks protocol.RuntimeEvaluateResult
	var screen protocol.PageCaptureScreenshotResult
	taken = tab.isTab &&
		o.call(tab, protocol.PageCreateIsolatedWorld{FrameID: tab.id, WorldName: observerWorld}, &world) &&
		o.call(tab, protocol.RuntimeEvaluate{
			Expression: "observer.prepare()", ContextID: world.ExecutionContextID, ReturnByValue: true,
		}, &masks) &&
		cdp.Decode(masks.Result.Value, &shot) == nil &&
		o.call(tab, protocol.PageCaptureScreenshot{OptimizeForSpeed: true}, &screen)
	shot.png = screen.Data
	return shot, taken
}

// changeSince bounds the pixels that differ from before, apart from hover, the caret, and what keeps changing by itself.
func (o *Observer) changeSince(tab *observedTarget, before picture) image.Rectangle {
	after, taken := o.capture(tab)
	if !taken {
		return image.Rectangle{}
	}
	changed := o.differences(before, after)
	masks := slices.Concat(before.Masks, after.Masks)
	if before.Field != after.Field {
		masks = append(masks, before.Field) // its selection goes with its caret
	}
	for _, box := range masks {
		changed = without(changed, image.Rect(box[0], box[1], box[2], box[3]))
	}
	for start, n := time.Now(), 0; !isCaret(changed) && (n < animationSamples || time.Since(start) < animationPeriod); n++ {
		later, taken := o.capture(tab)
		if !taken {
			break
		}
		if moving := bounds(o.differences(after, later)); !moving.Empty() {
			changed = without(changed, moving.Inset(-animationMargin))
		}
	}
	if isCaret(changed) {
		return image.Rectangle{}
	}
	return bounds(changed)
}

func (o *Observer) differences(a, b picture) (points []image.Point) {
	if bytes.Equal(a.png, b.png) {
		return nil
	}
	first, second := o.decode(a), o.decode(b)
	common := first.Rect.Intersect(second.Rect)
	for y := range common.Dy() {
		for x := range common.Dx() {
			p, q := first.RGBAAt(x, y), second.RGBAAt(x, y)
			if max(distance(p.R, q.R), distance(p.G, q.G), distance(p.B, q.B)) > colorTolerance {
				points = append(points, image.Pt(x, y))
			}
		}
	}
	return points
}

func (o *Observer) decode(shot picture) *image.RGBA {
	decoded, err := png.Decode(bytes.NewReader(shot.png))
	if err != nil {
		o.user.T.Fatal(err)
	}
	pixels := image.NewRGBA(decoded.Bounds())
	draw.Draw(pixels, pixels.Rect, decoded, image.Point{}, draw.Src)
	return pixels
}

func distance(a, b uint8) uint8 { return max(a, b) - min(a, b) }

func without(points []image.Point, box image.Rectangle) []image.Point {
	return slices.DeleteFunc(points, func(point image.Point) bool { return point.In(box) })
}

func bounds(points []image.Point) (box image.Rectangle) {
	for _, point := range points {
		box = box.Union(image.Rect(point.X, point.Y, point.X+1, point.Y+1))
	}
	return box
}

func isCaret(points []image.Point) bool {
	columns := map[int]bool{}
	for _, point := range points {
		columns[point.X] = true
	}
	return len(columns) <= caretColumns
}
