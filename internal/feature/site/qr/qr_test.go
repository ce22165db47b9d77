package qr

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"reflect"
	"testing"
)

// code has the fixed patterns of a QR code, and noise for its data.
func code(side int) [][]bool {
	noise, dark := rand.New(rand.NewPCG(1, uint64(side))), make([][]bool, side)
	for y := range side {
		for x := range side {
			on := noise.IntN(2) == 0
			if x == 6 || y == 6 {
				on = (x+y)%2 == 0
			}
			for _, centre := range []image.Point{{3, 3}, {side - 4, 3}, {3, side - 4}} {
				if ring := max(x-centre.X, centre.X-x, y-centre.Y, centre.Y-y); ring <= 4 {
					on = ring != 2 && ring != 4
				}
			}
			dark[y] = append(dark[y], on)
		}
	}
	return dark
}

// paint leaves the light modules transparent.
func paint(dark [][]bool, pixels, margin int) []byte {
	img := image.NewNRGBA(image.Rect(0, 0, pixels+2*margin, pixels+2*margin))
	for y := range pixels {
		for x := range pixels {
			if dark[y*len(dark)/pixels][x*len(dark)/pixels] {
				img.Set(x+margin, y+margin, color.Black)
			}
		}
	}
	var out bytes.Buffer
	_ = png.Encode(&out, img)
	return out.Bytes()
}

func TestModulesAreRecoveredAtAnyScale(t *testing.T) {
	for _, c := range []struct{ side, pixels, margin int }{{21, 21, 0}, {25, 100, 16}, {49, 128, 0}, {57, 200, 7}, {77, 512, 30}} {
		if want := code(c.side); !reflect.DeepEqual(modules(paint(want, c.pixels, c.margin)), want) {
			t.Errorf("%+v was misread", c)
		}
	}
}

func TestWhatIsNoCodeIsNotDrawn(t *testing.T) {
	for _, picture := range [][]byte{nil, []byte("<svg/>"), paint([][]bool{{true}}, 100, 4), paint([][]bool{{false}}, 100, 4)} {
		if drawn := Draw(picture); drawn != "" {
			t.Errorf("drew:\n%s", drawn)
		}
	}
}
