package layout

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

const (
	// ruleSlack is how far apart, in points, rules may be and still meet, or be one double rule.
	ruleSlack = 3
	// More rules than this make a drawing.
	maxRules = 2000
	// A cell with more lines than this is a frame around a part of the page.
	maxCellLines = 15
	// Those of a header, a body and a total.
	maxBandsWithoutRowRules = 3
)

// A grid is rules that meet.
type grid struct {
	Box
	verticals []Box
	xs, ys    []float64
}

// takeRuledTables returns the tables whose cells are ruled on all sides, and the words that are in none.
func takeRuledTables(rules []Box, words []fragment) (tables, rest []fragment) {
	for _, g := range gridsOf(rules) {
		var inside, outside []fragment
		for _, word := range words {
			if word.midX() > g.Left && word.midX() < g.Right && word.midY() > g.Top && word.midY() < g.Bottom {
				inside = append(inside, word)
			} else {
				outside = append(outside, word)
			}
		}
		if table := g.table(inside); table != nil {
			table.Size = inside[len(inside)-1].Height()
			tables, words = append(tables, fragment{Box: g.Box, order: inside[0].order, table: table}), outside
		}
	}
	return tables, words
}

func gridsOf(rules []Box) (grids []grid) {
	rules = append(joinCollinear(rules, 0), joinCollinear(rules, 1)...)
	for len(rules) > 0 && len(rules) <= maxRules {
		// The connected rules gather at the front.
		size := 1
		for i := 0; i < size; i++ {
			for j := size; j < len(rules); j++ {
				if rules[i].Touches(rules[j], ruleSlack) {
					rules[size], rules[j] = rules[j], rules[size]
					size++
				}
			}
		}
		if g := gridOf(rules[:size]); len(g.verticals) > 0 && len(g.xs) > 2 && len(g.ys) > 1 {
			grids = append(grids, g)
		}
		rules = rules[size:]
	}
	return grids
}

// joinCollinear makes one rule of those that are drawn cell by cell. It takes the horizontal ones, or after a quarter turn the others.
func joinCollinear(rules []Box, quarters int) (joined []Box) {
	var level []Box
	for _, rule := range rules {
		rule = rule.turned(quarters)
		if rule.Width() > rule.Height() {
			level = append(level, rule)
		}
	}
	slices.SortFunc(level, func(a, b Box) int {
		return cmp.Or(cmp.Compare(math.Round(a.midY()), math.Round(b.midY())), cmp.Compare(a.Left, b.Left))
	})
	for _, rule := range level {
		if n := len(joined); n > 0 && math.Round(joined[n-1].midY()) == math.Round(rule.midY()) && joined[n-1].Touches(rule, ruleSlack) {
			joined[n-1] = joined[n-1].Union(rule)
		} else {
			joined = append(joined, rule)
		}
	}
	for i, rule := range joined {
		joined[i] = rule.turned(-quarters & 3)
	}
	return joined
}

func gridOf(rules []Box) grid {
	g := grid{Box: rules[0]}
	for _, rule := range rules {
		g.Box = g.Union(rule)
		if rule.Width() > rule.Height() {
			g.ys = append(g.ys, rule.midY())
		} else {
			g.xs, g.verticals = append(g.xs, rule.midX()), append(g.verticals, rule)
		}
	}
	// A table may be open at its sides, and where a page break cuts it.
	g.xs, g.ys = distinct(append(g.xs, g.Left, g.Right)), distinct(append(g.ys, g.Top, g.Bottom))
	return g
}

func distinct(positions []float64) []float64 {
	slices.Sort(positions)
	return slices.CompactFunc(positions, func(a, b float64) bool { return math.Abs(a-b) <= ruleSlack })
}

func indexIn(edges []float64, position float64) int {
	return min(max(sort.SearchFloat64s(edges, position)-1, 0), len(edges)-2)
}

// columnOf goes by the nearest rule to the left, so that the words of a spanning cell stay together.
func (g grid) columnOf(word Box) int {
	edge := g.Left
	for _, rule := range g.verticals {
		if rule.midX() < word.midX() && rule.Top <= word.midY() && rule.Bottom >= word.midY() {
			edge = max(edge, rule.midX())
		}
	}
	return indexIn(g.xs, edge+ruleSlack+1)
}

// table returns nil if the words do not make one.
func (g grid) table(words []fragment) *Block {
	bands := make([]map[int][]fragment, len(g.ys)-1)
	for _, word := range words {
		y, x := indexIn(g.ys, word.midY()), g.columnOf(word.Box)
		if bands[y] == nil {
			bands[y] = map[int][]fragment{}
		}
		bands[y][x] = append(bands[y][x], word)
	}
	table := &Block{}
	for x := range g.xs[1:] {
		table.Columns = append(table.Columns, Box{g.xs[x], g.Top, g.xs[x+1], g.Bottom})
	}
	for _, band := range bands {
		cells := make([][]line, len(table.Columns))
		for x, inCell := range band {
			cells[x] = linesOf(fragmentsOf(inCell))
		}
		rows, isFrame := bandRows(cells, len(bands) <= maxBandsWithoutRowRules)
		if isFrame {
			return nil
		}
		table.Rows = append(table.Rows, rows...)
	}
	if !slices.ContainsFunc(bands, func(band map[int][]fragment) bool { return len(band) > 1 }) {
		return nil
	}
	return table
}

// bandRows reads the cells between two horizontal rules. That is one row, unless the table rules only its columns: then
// each line with a figure in a column of figures begins a row, or each line if all cells have equally many.
func bandRows(cells [][]line, mayLackRules bool) (rows [][]string, isFrame bool) {
	var starts []float64
	tall := 0
	isEven := mayLackRules && !slices.ContainsFunc(cells, func(lines []line) bool { return len(lines) < 3 || len(lines) != len(cells[0]) })
	for _, lines := range cells {
		if len(lines) < 2 {
			continue
		}
		tall++
		areFigures := !slices.ContainsFunc(lines, func(l line) bool { return !isFigure(l.text()) || l.isCutShort() })
		if len(lines) > len(starts) && (areFigures || isEven) {
			starts = starts[:0]
			for _, l := range lines {
				starts = append(starts, l.Top)
			}
		}
	}
	if tall < 2 || starts == nil {
		starts = []float64{0}
	}
	rows = make([][]string, len(starts))
	for y := range rows {
		rows[y] = make([]string, len(cells))
	}
	for x, lines := range cells {
		isFrame = isFrame || len(lines) > maxCellLines*len(rows)
		for _, l := range lines {
			y := max(sort.SearchFloat64s(starts, l.midY())-1, 0)
			rows[y][x] = joinLines(rows[y][x], l.text(), " ")
		}
	}
	return slices.DeleteFunc(rows, func(row []string) bool { return slices.Max(row) == "" }), isFrame
}

// isCutShort reports whether a line ends as a date does that was wrapped.
func (l line) isCutShort() bool {
	text := l.text()
	return text[len(text)-1] == '-' || text[len(text)-1] == '/'
}
