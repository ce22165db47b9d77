package layout

import (
	"math"
	"slices"
	"strings"
)

// paragraphGap is the white between lines, in heights, above which a new paragraph begins.
const paragraphGap = 0.6

// blocksOf reads one column.
func blocksOf(lines []line) (blocks []Block) {
	for at := 0; at < len(lines); {
		current := lines[at]
		table, taken := alignedTable(lines[at:])
		switch last := len(blocks) - 1; {
		case current.fragments[0].table != nil:
			blocks = append(blocks, *current.fragments[0].table)
		case taken > 1 || taken == 1 && !isJustified(lines, at):
			blocks = append(blocks, table)
		case last >= 0 && blocks[last].Rows == nil && continuesParagraph(lines[at-1], current):
			blocks[last].Text = appendLine(blocks[last].Text, current.text())
		default:
			blocks = append(blocks, Block{Text: current.text(), Size: current.fragments[0].size})
		}
		at += max(taken, 1)
	}
	return blocks
}

// isJustified reports whether a line has the margins of running text just above or below it.
func isJustified(lines []line, at int) bool {
	current := lines[at]
	return slices.ContainsFunc(lines[max(at-1, 0):min(at+2, len(lines))], func(other line) bool {
		return len(other.fragments) == 1 && math.Abs(other.Right-current.Right) < 1 && other.Touches(current.Box, current.Height())
	})
}

func continuesParagraph(above, below line) bool {
	gap, size := below.Top-above.Bottom, below.fragments[0].size
	return gap < paragraphGap*size && math.Abs(above.fragments[0].size-size) < 0.2*size ||
		gap < 1.5*size && strings.HasSuffix(above.text(), "-")
}

// appendLine keeps the line break, after the end of a hyphenated word.
func appendLine(paragraph, next string) string {
	word, rest, hasMore := strings.Cut(next, " ")
	joined := joinLines(paragraph, word, "\n")
	switch {
	case !hasMore:
		return joined
	case strings.HasSuffix(joined, "\n"+word):
		return joined + " " + rest
	}
	return joined + "\n" + rest
}
