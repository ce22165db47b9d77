package sheet

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

var totalsLabel = regexp.MustCompile(`(?i)^\s*((grand |sub)?totals?|sum|summe|gesamt|合计|总计|小计|合計|總計|합계)\s*[:：]?\s*$`)

// isTotal reports whether a row's numbers are their columns' sums. It must also be labelled as totals, or have a blank where a
// label would be, since the last of 1, 2 and 3 is a sum too.
func isTotal(cells []string, above []record) bool {
	var texts []string
	sums := 0
	for column, cell := range cells {
		_, withPoint := amount(cell, ".")
		_, withComma := amount(cell, ",")
		if !withPoint && !withComma {
			texts = append(texts, cell)
			continue
		}
		if !isSum(cell, column, above, ".") && !isSum(cell, column, above, ",") {
			return false
		}
		sums++
	}
	isUnlabelled := len(above) > 1 && isBlank(cells[0]) && isBlank(strings.Join(texts, ""))
	return sums > 0 && (isUnlabelled || slices.ContainsFunc(texts, totalsLabel.MatchString))
}

func isSum(cell string, column int, above []record, decimalMark string) bool {
	total, isNumber := amount(cell, decimalMark)
	for _, r := range above {
		if column < len(r.cells) && !isBlank(r.cells[column]) {
			part, is := amount(r.cells[column], decimalMark)
			total, isNumber = total-part, isNumber && is
		}
	}
	// A spreadsheet sums the exact values, and saves each rounded to cents.
	const rounding = 0.005
	return isNumber && math.Abs(total) <= min(rounding*float64(len(above)+1), 0.5)
}

// amount reads a number that may have a currency sign and grouped digits.
func amount(cell, decimalMark string) (float64, bool) {
	plain := strings.Map(func(r rune) rune {
		switch {
		case string(r) == decimalMark:
			return '.'
		case strings.ContainsRune(".,'%", r), unicode.IsSpace(r), unicode.Is(unicode.Sc, r):
			return -1
		}
		return r
	}, cell)
	number, err := strconv.ParseFloat(plain, 64)
	return number, err == nil && !strings.ContainsFunc(plain, unicode.IsLetter)
}
