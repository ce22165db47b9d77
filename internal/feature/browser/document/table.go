package document

import (
	"slices"
	"strings"
)

// maxTitleRows is how far down a header is looked for.
const maxTitleRows = 20

func width(rows [][]string) (widest int) {
	for _, row := range rows {
		widest = max(widest, len(row))
	}
	return widest
}

func filled(row []string) []string {
	return slices.DeleteFunc(slices.Clone(row), func(cell string) bool { return strings.TrimSpace(cell) == "" })
}

// tableOf takes the first row as the header, or the first below any titles. A title fills no more than a third of a row.
func tableOf(rows [][]string) (table Table) {
	top, fullest := rows[:min(len(rows), maxTitleRows)], 0
	for _, row := range top {
		fullest = max(fullest, len(filled(row)))
	}
	titles := slices.IndexFunc(top, func(row []string) bool { return len(filled(row)) > min(fullest/3, 2) })
	for _, row := range top[:max(titles, 0)] {
		table.Titles = append(table.Titles, strings.Join(filled(row), " "))
	}
	rows = slices.Clone(rows[len(table.Titles):])
	columns := width(rows)
	for y, row := range rows {
		rows[y] = append(slices.Clip(row), make([]string, columns-len(row))...)
	}
	table.Header, table.Rows = rows[0], rows[1:]
	return table
}

// LargestTable is the index of the one with the most cells.
func (d *Document) LargestTable() (largest int) {
	size := func(t Table) int { return len(t.Header) * (len(t.Rows) + 1) }
	for i, table := range d.Tables {
		if size(table) > size(d.Tables[largest]) {
			largest = i
		}
	}
	return largest
}
