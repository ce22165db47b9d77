// Package layout turns the characters and lines that are drawn on a page into paragraphs and tables, in reading order.
//
// Characters become words, and tables with rules take theirs. The other words become fragments, which are runs with
// no wide gap. Those are cut into columns, and in each column, lines whose fragments line up become tables.
package layout

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// A Box is an area in points, with y pointing down.
type Box struct{ Left, Top, Right, Bottom float64 }

// Width is its extent along x.
func (b Box) Width() float64 { return b.Right - b.Left }

// Height is its extent along y. That of a text is a little over its font's size, and is the unit of most distances here.
func (b Box) Height() float64 { return b.Bottom - b.Top }

// Union is the smallest box that holds both.
func (b Box) Union(other Box) Box {
	return Box{min(b.Left, other.Left), min(b.Top, other.Top), max(b.Right, other.Right), max(b.Bottom, other.Bottom)}
}

// Touches reports whether the boxes are no more than slack apart.
func (b Box) Touches(other Box, slack float64) bool {
	return b.gapX(other) <= slack && max(b.Top, other.Top)-min(b.Bottom, other.Bottom) <= slack
}

// gapX is negative where the boxes share a range of x.
func (b Box) gapX(other Box) float64 { return max(b.Left, other.Left) - min(b.Right, other.Right) }

func (b Box) midX() float64 { return (b.Left + b.Right) / 2 }
func (b Box) midY() float64 { return (b.Top + b.Bottom) / 2 }

func (b Box) sharesLine(other Box) bool {
	shared := min(b.Bottom, other.Bottom) - max(b.Top, other.Top)
	return shared >= 0.6*min(b.Height(), other.Height()) && max(b.Height(), other.Height()) <= 3*min(b.Height(), other.Height())
}

// turned rotates it about the origin, so that text which ran that many quarter turns clockwise runs to the right.
func (b Box) turned(quarters int) Box {
	for range quarters {
		b = Box{b.Top, -b.Right, b.Bottom, -b.Left}
	}
	return b
}

// A Gap is the white space before a character.
type Gap int8

// The gaps, narrowest first.
const (
	NoGap Gap = iota
	// Inferred is a space or a line break that the engine deduced from positions.
	Inferred
	// Space is one that the document holds, so it joins words however far justification has stretched it.
	Space
	// Spaces are several of those, which is how a report in a fixed-width font sets its columns.
	Spaces
)

// With adds a white-space character.
func (g Gap) With(r rune, isInDocument bool) Gap {
	switch {
	case r == ' ' && isInDocument && g >= Space:
		return Spaces
	case r == ' ' && isInDocument:
		return Space
	}
	return max(g, Inferred)
}

// A Char is one that is not white space.
type Char struct {
	Box
	Rune rune
	Gap  Gap
	// Angle is in radians, clockwise.
	Angle float64
}

// A Page is what is drawn on one. Its characters are in the order in which they are drawn.
type Page struct {
	Chars []Char
	// Rules are its horizontal and vertical lines.
	Rules    []Box
	HasImage bool
}

// A Block is a paragraph or a table.
type Block struct {
	// Text keeps the paragraph's line breaks.
	Text string
	// Size is the height of its lines.
	Size float64
	Rows [][]string
	// Columns say where those of a table are.
	Columns []Box
}

// slanted is the direction of text that runs along no edge of the page, such as a watermark.
const slanted = 4

// Blocks reads the page. Text that runs in another direction than most comes last.
func (p Page) Blocks() (blocks []Block) {
	directions := p.byDirection()
	order := slices.Sorted(maps.Keys(directions))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(len(directions[b]), len(directions[a])) })
	for _, quarters := range order {
		if quarters == slanted {
			blocks = append(blocks, Block{Text: inDrawnOrder(directions[quarters])})
			continue
		}
		rules := make([]Box, len(p.Rules))
		for i, rule := range p.Rules {
			rules[i] = rule.turned(quarters)
		}
		tables, words := takeRuledTables(rules, wordsOf(directions[quarters]))
		for _, column := range splitColumns(append(fragmentsOf(words), tables...), 0) {
			blocks = append(blocks, blocksOf(column)...)
		}
	}
	return blocks
}

func (p Page) byDirection() map[int][]Char {
	directions, vertical := map[int][]Char{}, isVerticalWriting(p.Chars)
	for _, char := range p.Chars {
		turns := char.Angle / (math.Pi / 2)
		quarters := int(math.Round(turns)) & 3
		if math.Abs(turns-math.Round(turns)) > 0.25 { // italics are often made by a shear, which counts as a small angle
			quarters = slanted
		} else if vertical && quarters == 0 {
			quarters = 1
		}
		char.Box = char.turned(quarters)
		if directions[quarters] == nil && len(directions) == 0 {
			directions[quarters] = make([]Char, 0, len(p.Chars))
		}
		directions[quarters] = append(directions[quarters], char)
	}
	return directions
}

// isVerticalWriting reports whether upright Chinese or Japanese characters mostly follow each other down the page.
func isVerticalWriting(chars []Char) bool {
	stacked := 0
	for i := 1; i < len(chars); i++ {
		above, char := chars[i-1], chars[i]
		if isUnspaced(char.Rune) && char.Angle == 0 && char.gapX(above.Box) < -char.Width()/2 && char.midY() > above.Bottom {
			stacked++
		}
	}
	return stacked > len(chars)/2
}
