package layout

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// In heights of the text.
const (
	maxRowGap = 2.5
	// A lone line is a row only with gaps this wide, since justified text has narrower ones.
	loneRowGap = 2
)

var listMarker = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\(?\w{1,3}[.)]|\[\w+\]|[-–*])$`) })

// alignedTable reads a table without rules from the first of lines, and returns how many of them it has, or 0.
func alignedTable(lines []line) (table Block, taken int) {
	if !lines[0].hasCells() && (len(lines) == 1 || !lines[1].hasCells() || !lines[1].straddles(lines[0])) {
		return Block{}, 0
	}
	if len(lines) > 1 && lines[0].isNumberedHeading(lines[1]) {
		return Block{}, 0
	}
	var columns []Box
	for i, l := range lines {
		if i > 0 && (l.fragments[0].table != nil || l.Top-lines[i-1].Bottom > maxRowGap*l.Height()) {
			break
		}
		widened, fits := withLine(columns, lines[:taken], l)
		if !fits {
			break
		}
		isWrapped := i > 0 && taken == i &&
			(l.straddles(lines[i-1]) || l.Top-lines[i-1].Bottom < 0.25*l.Height() && columnOf(columns, l.Box) > 0)
		if len(l.fragments) > 1 || isWrapped {
			columns, taken = widened, i+1
		}
	}
	if taken == 0 || taken == 1 && lines[0].widestGap() < loneRowGap*lines[0].Height() {
		return Block{}, 0
	}
	table = Block{Rows: rowsOf(lines[:taken], columns), Columns: columns, Size: lines[taken-1].Height()}
	table.joinHeadings()
	return table, taken
}

func (l line) widestGap() (widest float64) {
	for i := 1; i < len(l.fragments); i++ {
		widest = max(widest, l.fragments[i].gapX(l.fragments[i-1].Box))
	}
	return widest
}

func (l line) hasCells() bool {
	return len(l.fragments) > 2 || len(l.fragments) == 2 && (!listMarker().MatchString(l.fragments[0].text) || l.fragments[1].isFigure())
}

// isNumberedHeading reports whether a line is like "2.1  Rates", and the table's first row is the one below it.
func (l line) isNumberedHeading(below line) bool {
	first := l.fragments[0]
	return len(l.fragments) == 2 && strings.Trim(first.text, "0123456789.") == "" && !l.fragments[1].isFigure() &&
		(len(below.fragments) > 2 || first.size > 1.1*below.fragments[0].size)
}

// straddles reports whether the line overlaps the one above, as in a row whose cells are centred beside a wrapped one.
func (l line) straddles(above line) bool {
	return above.Bottom-l.Top > 0.35*min(l.Height(), above.Height())
}

// withLine widens, adds and merges columns to hold a line. It does not fit if it would put two cells of a line above into one.
func withLine(columns []Box, above []line, l line) (widened []Box, fits bool) {
	widened = slices.Clone(columns)
	shared := 0
	for _, f := range l.fragments {
		merged, before := f.Box, len(widened)
		widened = slices.DeleteFunc(widened, func(column Box) bool {
			overlaps := column.gapX(f.Box) < 0
			if overlaps {
				merged = merged.Union(column)
			}
			return overlaps
		})
		spanned := before - len(widened)
		hasTwoCells := func(other line) bool { return other.cellsIn(merged) > 1 }
		if spanned > 1 && (len(l.fragments) == 1 || slices.ContainsFunc(above, hasTwoCells)) {
			return nil, false
		}
		widened, shared = append(widened, merged), shared+spanned
	}
	slices.SortFunc(widened, func(a, b Box) int { return cmp.Compare(a.Left, b.Left) })
	return widened, len(above) == 0 || shared > 0 || len(l.fragments) == len(columns)
}

func (l line) cellsIn(column Box) (count int) {
	for _, f := range l.fragments {
		if column.gapX(f.Box) < 0 {
			count++
		}
	}
	return count
}

// columnOf is the index of the nearest column.
func columnOf(columns []Box, box Box) (nearest int) {
	for i, column := range columns {
		if column.gapX(box) < columns[nearest].gapX(box) {
			nearest = i
		}
	}
	return nearest
}

// rowsOf makes a row of each line, except that the lines of wrapped cells go to the nearer row.
func rowsOf(lines []line, columns []Box) (rows [][]string) {
	gapAbove := func(i int) float64 {
		if i == 0 || i == len(lines) {
			return math.Inf(1)
		}
		return lines[i].Top - lines[i-1].Bottom
	}
	rowGap, joinsNext := usualRowGap(lines), false
	for i, l := range lines {
		slack := 0.15 * l.Height()
		isTight := min(gapAbove(i), gapAbove(i+1)) < rowGap-slack
		isWrapped := i > 0 && (isTight && len(l.fragments) < len(columns) && share(l.fragments, fragment.isFigure) == 0 ||
			len(l.fragments) == 1 && columnOf(columns, l.Box) > 0 && !l.fragments[0].isFigure())
		belongsBelow := isWrapped && gapAbove(i+1) < gapAbove(i)-slack
		if i == 0 || !joinsNext && !l.straddles(lines[i-1]) && (!isWrapped || belongsBelow) {
			rows = append(rows, make([]string, len(columns)))
		}
		joinsNext = belongsBelow || joinsNext && isWrapped && len(l.fragments) == 1
		for _, f := range l.fragments {
			cell := &rows[len(rows)-1][columnOf(columns, f.Box)]
			*cell = joinLines(*cell, f.text, " ")
		}
	}
	return rows
}

func (f fragment) isFigure() bool { return isFigure(f.text) }

// usualRowGap is the median of the white above lines that begin in the first column and have several cells.
func usualRowGap(lines []line) float64 {
	var gaps []float64
	for i := 1; i < len(lines); i++ {
		if len(lines[i].fragments) > 1 && lines[i].Left < lines[0].fragments[0].Right {
			gaps = append(gaps, lines[i].Top-lines[i-1].Bottom)
		}
	}
	if gaps == nil {
		return 0
	}
	slices.Sort(gaps)
	return gaps[len(gaps)/2]
}

// joinHeadings gives a centred heading to the column beside it, where their texts share no x.
func (b *Block) joinHeadings() {
	for x := len(b.Columns) - 1; x >= 0 && len(b.Rows) > 1; x-- {
		if slices.ContainsFunc(b.Rows[1:], func(row []string) bool { return row[x] != "" }) {
			continue
		}
		to := -1
		for _, beside := range []int{x - 1, x + 1} {
			isFree := beside >= 0 && beside < len(b.Columns) && b.Rows[0][beside] == ""
			if isFree && (to < 0 || b.Columns[beside].gapX(b.Columns[x]) < b.Columns[to].gapX(b.Columns[x])) {
				to = beside
			}
		}
		if to < 0 {
			continue
		}
		b.Rows[0][to], b.Columns[to] = b.Rows[0][x], b.Columns[to].Union(b.Columns[x])
		b.Columns = slices.Delete(b.Columns, x, x+1)
		for y, row := range b.Rows {
			b.Rows[y] = slices.Delete(row, x, x+1)
		}
	}
}

// Continues returns a table's rows in the columns of one on the page before, or nil if they do not line up.
func (b Block) Continues(before Block) (rows [][]string) {
	places := make([]int, len(b.Columns))
	for x, column := range b.Columns {
		places[x] = columnOf(before.Columns, column)
		if before.Columns[places[x]].gapX(column) >= 0 || x > 0 && places[x] <= places[x-1] {
			return nil
		}
	}
	if 2*len(places) <= len(before.Columns) {
		return nil
	}
	for _, row := range b.Rows {
		placed := make([]string, len(before.Columns))
		for x, cell := range row {
			placed[places[x]] = cell
		}
		rows = append(rows, placed)
	}
	return rows
}
