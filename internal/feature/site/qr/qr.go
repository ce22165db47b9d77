// Package qr redraws a picture of a QR code as text, for a terminal.
package qr

import (
	"bytes"
	"image"
	"image/color"
	_ "image/jpeg" // the forms in which sites send codes
	_ "image/png"
	"math"
	"strings"
)

const (
	finderSide = 7 // in modules
	quietZone  = 2
	maxSide    = 2000 // in pixels
)

// Draw returns the code with its light modules as blocks, which suits a dark terminal.
// It returns "" for a picture that is not an upright code of square modules.
func Draw(picture []byte) string {
	dark := modules(picture)
	if dark == nil {
		return ""
	}
	side := len(dark)
	ink := func(x, y int) int {
		if x >= 0 && y >= 0 && x < side && y < side && dark[y][x] {
			return 0
		}
		return 1
	}
	var lines []string
	for y := -quietZone; y < side+quietZone; y += 2 {
		var line strings.Builder
		for x := -quietZone; x < side+quietZone; x++ {
			line.WriteRune([]rune(" ▄▀█")[2*ink(x, y)+ink(x, y+1)])
		}
		lines = append(lines, line.String())
	}
	return strings.Join(lines, "\n")
}

func modules(picture []byte) [][]bool {
	if size, _, err := image.DecodeConfig(bytes.NewReader(picture)); err != nil || max(size.Width, size.Height) > maxSide {
		return nil
	}
	img, _, err := image.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil
	}
	isDark := func(x, y int) bool {
		_, _, _, alpha := img.At(x, y).RGBA()
		return alpha > 0x8000 && color.GrayModel.Convert(img.At(x, y)).(color.Gray).Y < 0x80
	}
	var code image.Rectangle
	for y := img.Bounds().Min.Y; y < img.Bounds().Max.Y; y++ {
		for x := img.Bounds().Min.X; x < img.Bounds().Max.X; x++ {
			if isDark(x, y) {
				code = code.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	// The smallest version whose timing patterns and finder are where they should be is the right one.
	for side := 21; side <= min(code.Dx(), 177); side += 4 {
		at := func(x, y int) bool {
			centre := func(i, length int) int { return int(math.Floor((float64(i) + 0.5) * float64(length) / float64(side))) }
			return isDark(code.Min.X+centre(x, code.Dx()), code.Min.Y+centre(y, code.Dy()))
		}
		if !fits(side, at) {
			continue
		}
		dark := make([][]bool, side)
		for y := range dark {
			for x := range side {
				dark[y] = append(dark[y], at(x, y))
			}
		}
		return dark
	}
	return nil
}

func fits(side int, dark func(x, y int) bool) bool {
	for i := range side {
		inFinder := i < finderSide || i >= side-finderSide
		if want := inFinder || i%2 == 0; dark(i, finderSide-1) != want || dark(finderSide-1, i) != want {
			return false
		}
	}
	return !dark(1, 1) && dark(3, 3)
}
