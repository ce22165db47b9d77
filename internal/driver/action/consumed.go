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

// repeats reports whether every part of a text is now in the echo or in what is left in the field.
func (e echo) repeats(text, left string) bool {
	parts := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;，；、", r) })
	echoed, kept := core(e.Echo), core(left)
	isComplaint := e.Refuses && len(echoed) > len(core(text))
	return echoed != "" && !isComplaint && !slices.ContainsFunc(parts, func(part string) bool {
		return !strings.Contains(echoed, core(part)) && !strings.Contains(kept, core(part))
	})
}
