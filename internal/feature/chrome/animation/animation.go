// Package animation makes a GIF of pictures of a page.
package animation

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"math"
	"slices"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// A Spot is a place in a picture, as shares of its width and height.
type Spot struct{ X, Y float64 }

// A Frame is one picture, and what to draw on it.
type Frame struct {
	JPEG []byte
	// Delay is in hundredths of a second.
	Delay int
	// Label is drawn in ASCII.
	Label string
	// Spots each get a ring, and a line joins them.
	Spots []Spot
}

// Encode fits the frames into width by height, in the shape of the first.
func Encode(ctx context.Context, frames []Frame, width, height, colours int) ([]byte, error) {
	var out gif.GIF
	var canvas *image.RGBA
	for _, frame := range frames {
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		picture, err := jpeg.Decode(bytes.NewReader(frame.JPEG))
		if err != nil {
			return nil, err
		}
		if size := picture.Bounds().Size(); canvas == nil {
			scale := min(float64(width)/float64(size.X), float64(height)/float64(size.Y), 1)
			canvas = image.NewRGBA(image.Rect(0, 0, max(int(float64(size.X)*scale), 1), max(int(float64(size.Y)*scale), 1)))
		}
		draw.ApproxBiLinear.Scale(canvas, canvas.Rect, picture, picture.Bounds(), draw.Src, nil)
		drawSpots(canvas, frame.Spots)
		drawLabel(canvas, frame.Label)
		out.Image, out.Delay = append(out.Image, reduce(canvas, colours)), append(out.Delay, frame.Delay)
	}
	var file bytes.Buffer
	err := gif.EncodeAll(&file, &out)
	return file.Bytes(), err
}

func drawSpots(canvas *image.RGBA, spots []Spot) {
	const radius, dots = 12, 400
	ink, width, height := image.NewUniform(color.RGBA{234, 88, 12, 255}), float64(canvas.Rect.Dx()), float64(canvas.Rect.Dy())
	dot := func(x, y float64) {
		draw.Draw(canvas, image.Rect(int(x)-1, int(y)-1, int(x)+2, int(y)+2), ink, image.Point{}, draw.Src)
	}
	for i, spot := range spots {
		from := spots[max(i-1, 0)]
		for n := range dots {
			share := float64(n) / dots
			dot(spot.X*width+radius*math.Cos(2*math.Pi*share), spot.Y*height+radius*math.Sin(2*math.Pi*share))
			dot((from.X+(spot.X-from.X)*share)*width, (from.Y+(spot.Y-from.Y)*share)*height)
		}
	}
}

func drawLabel(canvas *image.RGBA, label string) {
	if label == "" {
		return
	}
	pen, bottom := font.Drawer{Dst: canvas, Src: image.White, Face: basicfont.Face7x13}, canvas.Rect.Max.Y
	draw.Draw(canvas, image.Rect(4, bottom-26, 16+pen.MeasureString(label).Ceil(), bottom-4), image.Black, image.Point{}, draw.Src)
	pen.Dot = fixed.P(10, bottom-11)
	pen.DrawString(label)
}

// A shade is all the colours that agree in the top five bits of each channel.
type shade struct{ key, count, r, g, b int }

func (s shade) mean() color.RGBA {
	return color.RGBA{uint8(s.r / s.count), uint8(s.g / s.count), uint8(s.b / s.count), 255}
}

// reduce keeps the commonest shades. Pages are mostly flat colour, which dithering would only blur.
func reduce(picture *image.RGBA, colours int) *image.Paletted {
	keyAt := func(i int) int {
		return int(picture.Pix[4*i]>>3)<<10 | int(picture.Pix[4*i+1]>>3)<<5 | int(picture.Pix[4*i+2]>>3)
	}
	out, shades := image.NewPaletted(picture.Rect, nil), make([]shade, 1<<15)
	for i := range out.Pix {
		s := &shades[keyAt(i)]
		*s = shade{keyAt(i), s.count + 1, s.r + int(picture.Pix[4*i]), s.g + int(picture.Pix[4*i+1]), s.b + int(picture.Pix[4*i+2])}
	}
	shades = slices.DeleteFunc(shades, func(s shade) bool { return s.count == 0 })
	slices.SortStableFunc(shades, func(a, b shade) int { return b.count - a.count })
	for _, s := range shades[:min(colours, len(shades))] {
		out.Palette = append(out.Palette, s.mean())
	}
	nearest := make([]uint8, 1<<15)
	for _, s := range shades {
		nearest[s.key] = uint8(out.Palette.Index(s.mean()))
	}
	for i := range out.Pix {
		out.Pix[i] = nearest[keyAt(i)]
	}
	return out
}
