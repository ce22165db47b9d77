package layout

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

const (
	maxColumnDepth = 12
	maxGutters     = 16
	// A line of running text is at least this many heights wide, and most cells of a table are not.
	proseWidth = 9
)

// A gutter is a strip of white that runs down through lines[from:to], and ends on the right at x.
type gutter struct {
	x        float64
	from, to int
}

// splitColumns cuts fragments into parts that can each be read from the top down, and returns those in reading order.
func splitColumns(fragments []fragment, depth int) [][]line {
	if len(fragments) == 0 {
		return nil
	}
	lines := linesOf(fragments)
	best, found := longestGutter(lines)
	if !found || depth == maxColumnDepth {
		return [][]line{lines}
	}
	left, right := sidesOf(lines, best)
	var parts [][]line
	for _, part := range [][]fragment{fragmentsIn(lines[:best.from]), left, right, fragmentsIn(lines[best.to:])} {
		parts = append(parts, splitColumns(part, depth+1)...)
	}
	return parts
}

func fragmentsIn(lines []line) (fragments []fragment) {
	for _, l := range lines {
		fragments = append(fragments, l.fragments...)
	}
	return fragments
}

func sidesOf(lines []line, g gutter) (left, right []fragment) {
	for _, f := range fragmentsIn(lines[g.from:g.to]) {
		if f.Left < g.x {
			left = append(left, f)
		} else {
			right = append(right, f)
		}
	}
	return left, right
}

func longestGutter(lines []line) (best gutter, found bool) {
	for _, x := range sharedStarts(lines) {
		for from := 0; from < len(lines); from++ {
			to := from
			for to < len(lines) && !lines[to].crosses(x) {
				to++
			}
			g := gutter{x, from, to}.withoutMargins(lines)
			if g.to-g.from > max(best.to-best.from, 1) && separatesColumns(lines, g) {
				best, found = g, true
			}
			from = to
		}
	}
	return best, found
}

// sharedStarts lists where several fragments begin, the commonest first. Each is a little left of them.
func sharedStarts(lines []line) []float64 {
	counts := map[float64]int{}
	for _, l := range lines {
		for _, f := range l.fragments {
			counts[math.Round(f.Left)-1.5]++
		}
	}
	maps.DeleteFunc(counts, func(_ float64, count int) bool { return count < 2 })
	starts := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(starts, func(a, b float64) int { return counts[b] - counts[a] })
	return starts[:min(len(starts), maxGutters)]
}

func (l line) crosses(x float64) bool {
	return slices.ContainsFunc(l.fragments, func(f fragment) bool { return f.Left < x && f.Right > x })
}

// withoutMargins leaves out a running head or foot, which stands well apart from the columns.
func (g gutter) withoutMargins(lines []line) gutter {
	isApart := func(above, below line) bool { return below.Top-above.Bottom > 1.5*min(above.Height(), below.Height()) }
	if g.to-g.from > 3 && isApart(lines[g.from], lines[g.from+1]) {
		g.from++
	}
	if g.to-g.from > 3 && isApart(lines[g.to-2], lines[g.to-1]) {
		g.to--
	}
	return g
}

// separatesColumns tells columns of text from those of a table. The order of drawing is the best sign: nearly every
// program draws a table row by row, and running text column by column.
func separatesColumns(lines []line, g gutter) bool {
	left, right := sidesOf(lines, g)
	if len(left) < 2 || len(right) < 2 {
		return false
	}
	isProse := func(f fragment) bool { return f.Width() >= proseWidth*f.Height() }
	isValue := func(f fragment) bool { return isFigure(f.text) || strings.HasSuffix(f.text, ":") }
	prose := min(share(left, isProse), share(right, isProse))
	switch switches := sideSwitches(slices.Concat(left, right), g.x); {
	case switches <= 2:
		return max(share(left, isValue), share(right, isValue)) < 0.6
	case switches <= (g.to-g.from)/8:
		return prose >= 0.4
	}
	return prose >= 0.7 && min(len(left), len(right)) >= 3
}

func share(fragments []fragment, matches func(fragment) bool) float64 {
	count := 0
	for _, f := range fragments {
		if matches(f) {
			count++
		}
	}
	return float64(count) / float64(len(fragments))
}

// sideSwitches counts how often drawing goes from one side of x to the other.
func sideSwitches(fragments []fragment, x float64) (switches int) {
	slices.SortFunc(fragments, func(a, b fragment) int { return cmp.Compare(a.order, b.order) })
	for i := 1; i < len(fragments); i++ {
		if (fragments[i-1].Left < x) != (fragments[i].Left < x) {
			switches++
		}
	}
	return switches
}
