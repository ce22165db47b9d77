package reply

import (
	"strings"

	"github.com/deckhand/deckhand/internal/driver/snapshot"
)

const (
	// A text is written whole this often before it is shortened.
	wholeRepeats = 2
	keptWords    = 3
	// With fewer words, shortening would save nothing.
	minShortenedWords = 8
)

// shortenRepeats cuts a sentence that a page has over and over, as on each card of a list, to its first words.
// It does so only where no other line begins that way, so nothing is lost.
func shortenRepeats(page string) string {
	lines, seen := strings.Split(page, "\n"), map[string]int{}
	for i, line := range lines {
		text := strings.TrimLeft(line, " ")
		words := strings.Fields(text)
		isProse := strings.HasPrefix(text, `"`) && strings.HasSuffix(text, `"`) && !strings.Contains(text, snapshot.CellSeparator)
		if !isProse || len(words) < minShortenedWords {
			continue
		}
		seen[text]++
		start := strings.Join(words[:keptWords], " ")
		if seen[text] > wholeRepeats && strings.Count(page, start) == strings.Count(page, text) {
			lines[i] = strings.TrimSuffix(line, text) + start + `…"`
		}
	}
	return strings.Join(lines, "\n")
}
