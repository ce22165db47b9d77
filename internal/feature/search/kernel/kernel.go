// Package kernel holds the arithmetic of the encoder and the vector scan: AVX2 on amd64, NEON on
// arm64, and plain Go for the rest, which is also what the tests compare the others with.
package kernel

import "math"

// A product is computed in tiles of this size, each of which stays in registers.
const (
	TileRows = 6
	Lanes    = 16
)

// RoundUp is the least multiple of step that is at least n.
func RoundUp(n, step int) int { return (n + step - 1) / step * step }

// A Matrix is a view of rows that lie Stride numbers apart.
type Matrix struct {
	Data   []float32
	Stride int
}

// From is the view that starts at a column.
func (m Matrix) From(column int) Matrix { return Matrix{m.Data[column:], m.Stride} }

// Packed is the right side of a product, as panels of [Lanes] columns that are read front to back.
type Packed struct {
	depth, width int
	panels       []float32
}

func (p *Packed) resize(depth, width int) {
	p.depth, p.width = depth, RoundUp(width, Lanes)
	if size := p.depth * p.width; cap(p.panels) < size {
		p.panels = make([]float32, size)
	} else {
		p.panels = p.panels[:size]
	}
}

// PackTransposed takes the first width rows of m as the columns, which is how weights are stored.
func (p *Packed) PackTransposed(m Matrix, depth, width int) {
	p.resize(depth, width)
	clear(p.panels[width/Lanes*Lanes*depth:])
	for column := range width {
		panel := p.panels[column/Lanes*Lanes*depth+column%Lanes:]
		for k, value := range m.Data[column*m.Stride:][:depth] {
			panel[k*Lanes] = value
		}
	}
}

// Pack takes depth rows of m. The width must be a multiple of [Lanes].
func (p *Packed) Pack(m Matrix, depth, width int) {
	p.resize(depth, width)
	for column := 0; column < width; column += Lanes {
		for k := range depth {
			*(*[Lanes]float32)(p.panels[column*depth+k*Lanes:]) = [Lanes]float32(m.Data[k*m.Stride+column:])
		}
	}
}

// Multiply sets out to a×b, with bias added to each row. It works on whole tiles, so a and out need
// rows up to a multiple of [TileRows], and out and bias need columns up to a multiple of [Lanes].
func Multiply(out, a Matrix, rows int, b *Packed, bias []float32) {
	for column := 0; column < b.width; column += Lanes {
		panel, start := b.panels[column*b.depth:][:Lanes*b.depth], bias[column:][:Lanes]
		for row := 0; row < rows; row += TileRows {
			// Slicing to the end of the tile makes the bounds checks that assembly lacks.
			into := out.Data[row*out.Stride+column:][:(TileRows-1)*out.Stride+Lanes]
			from := a.Data[row*a.Stride:][:(TileRows-1)*a.Stride+b.depth]
			tile(into, out.Stride, from, a.Stride, panel, start)
		}
	}
}

// GELU applies that activation in place. The length must be a multiple of [Lanes].
func GELU(values []float32) { gelu(whole(values)) }

// Softmax turns scores into weights that add up to 1. The length must be a multiple of [Lanes].
func Softmax(scores []float32) { softmax(whole(scores)) }

func whole[T any](values []T) []T {
	if len(values) == 0 || len(values)%Lanes != 0 {
		panic("kernel: the length is no multiple of the lanes")
	}
	return values
}

// AddAndNormalise sets row to the layer normalisation of row+addend. The length must be a multiple of [Lanes].
func AddAndNormalise(row, addend, gain, bias []float32, epsilon float32) {
	n := len(whole(row))
	addAndNormalise(row, addend[:n], gain[:n], bias[:n], epsilon)
}

// QueryRange bounds the numbers of a query for [Dots], so that 2,048 products add up within 32 bits.
const QueryRange = 8191

// Dots sets each of out to the dot product of query and one row. The query's length must be a multiple of [Lanes].
func Dots(out []int32, rows []int8, query []int16) {
	if len(out) > 0 {
		dots(out, rows[:len(out)*len(query)], whole(query))
	}
}

// Quantise rounds a vector to whole numbers within ±limit, and returns what one of them is worth.
func Quantise[T int8 | int16](out []T, vector []float32, limit float32) (scale float32) {
	var largest float32
	for _, value := range vector {
		largest = max(largest, value, -value)
	}
	if largest == 0 {
		clear(out)
		return 0
	}
	var square, product float32
	for i, value := range vector {
		out[i] = T(math.RoundToEven(float64(value / largest * limit)))
		square, product = square+value*value, product+value*float32(out[i])
	}
	// This leaves no error in the vector's own direction, which is where the queries that find it lie.
	return square / product
}
