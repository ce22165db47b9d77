package action

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/deckhand/deckhand/internal/driver/network"
)

// An echo is the text that has appeared around a field since the input.
type echo struct {
	Echo string
	// Refuses is set if it reads as a complaint.
	Refuses bool
}

// wasConsumed reports whether a field that no longer holds its text has passed it on, as tags, codes and terminals do.
func wasConsumed(ctx context.Context, e textEdit, typed typing, got reading, requests []network.Tracked) bool {
	if e.Kind == codeEditor || core(e.text) == "" || !e.IsSink && core(got.Value) == core(e.wanted) {
		return false
	}
	isEmpty := core(got.Value) == ""
	if e.IsSink && (isEmpty || e.Kind == multiLine) || typed.Moves > 1 && (isEmpty || !got.Connected) {
		return true
	}
	var seen echo
	if e.Call(ctx, &seen, "echo") != nil {
		return false
	}
	if seen.repeats(e.text, got.Value) {
		return true
	}
	carriesText := func(request network.Tracked) bool {
		return strings.Contains(core(request.URL+request.RequestBody), core(e.text))
	}
	heldWhole := core(typed.LastValue) == core(e.wanted)
	return heldWhole && isEmpty && (seen.Echo != "" && !seen.Refuses || slices.ContainsFunc(requests, carriesText))
}

// repeats reports whether the text, apart from an end that is left in the field, now stands in the echo as whole words.
func (e echo) repeats(text, left string) bool {
	passed, isEnd := strings.CutSuffix(core(text), core(left))
	if passed == "" || e.Refuses && len(core(e.Echo)) > len(passed) {
		return false
	}
	words, shown, kept := wordsOf(text), wordsOf(e.Echo), wordsOf(left)
	// A paste of several paragraphs leaves its first in the field, where tags leave their last.
	isStart := len(kept) < len(words) && slices.Equal(words[:len(kept)], kept)
	return (isEnd || isStart) && !slices.ContainsFunc(words, func(word string) bool {
		return !slices.Contains(shown, word) && !slices.Contains(kept, word)
	}) && (len(words) > 1 || len(shown) <= maxEchoWords || strings.ContainsFunc(text, unicode.IsLetter))
}

// hasLine reports whether the text stands in the echo by itself, and not in a sentence such as "XL is sold out".
func (e echo) hasLine(text string) bool {
	return !e.Refuses && slices.ContainsFunc(strings.Split(e.Echo, "\n"), func(line string) bool { return core(line) == core(text) })
}

// A lone number among more words than this is more likely in a message or a total than a tag.
const maxEchoWords = 2

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
