package index

import (
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// Sizes are in bytes of UTF-8. Those follow tokens more closely than characters or words do: a
// token is about four bytes of English, and of Chinese too.
const (
	passageSize = 380
	overlapSize = 160
)

// Passages cuts text where sentences end. Each repeats the last sentence of the one before, unless that is long.
func Passages(text string) (passages []string) {
	var current, last string
	for _, sentence := range sentences(text) {
		if len(current)+len(sentence) > passageSize {
			passages = append(passages, strings.TrimSpace(current))
			current = last
			if len(last) > overlapSize || len(last)+len(sentence) > passageSize {
				current = ""
			}
		}
		current, last = current+sentence, sentence
	}
	if current != "" {
		passages = append(passages, strings.TrimSpace(current))
	}
	return passages
}

// sentences are none of them longer than a passage, and keep the space that follows them.
func sentences(text string) (all []string) {
	for line := range strings.Lines(strings.ToValidUTF8(text, " ")) {
		line = strings.Join(strings.Fields(line), " ")
		if line == "" {
			continue
		}
		line += " "
		for state := -1; line != ""; {
			var sentence string
			sentence, line, state = uniseg.FirstSentenceInString(line, state)
			for len(sentence) > passageSize {
				// Pieces that are short enough to overlap.
				at := pauseIn(sentence, overlapSize)
				all, sentence = append(all, sentence[:at]), sentence[at:]
			}
			all = append(all, sentence)
		}
	}
	return all
}

// pauseIn finds the last place up to limit that follows a space or punctuation, or else between any two characters.
func pauseIn(text string, limit int) int {
	pause, boundary, afterPause := 0, 0, false
	for at, r := range text {
		if at > limit {
			break
		}
		boundary = at
		if afterPause && r != ' ' {
			pause = at
		}
		afterPause = r == ' ' || r > unicode.MaxASCII && unicode.IsPunct(r)
	}
	if pause < limit/2 {
		return boundary
	}
	return pause
}
