package textfmt

import "regexp"

var (
	formulaStart = regexp.MustCompile(`^"*\s*[=+\-@＝＋－＠]`)
	plainNumber  = regexp.MustCompile(`^[+-]?[\d.,]*%?$`)
)

// InertCell puts an apostrophe before a CSV cell that a spreadsheet would run as a formula.
func InertCell(cell string) string {
	if formulaStart.MatchString(cell) && !plainNumber.MatchString(cell) {
		return "'" + cell
	}
	return cell
}
