package ssh

import (
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/feature/ssh/remote"
)

// partMargin is read on each side of a part, to find a secret that its edge would split.
const partMargin = 16 << 10

// A Span asks for a part of a file or a log.
type Span struct {
	Offset int64 // from the end if it is negative
	Limit  int64 // zero means as much as the policy allows
	// Redactor knows what will be masked. Half of a secret would not be, so no part ends or begins inside one.
	Redactor *redact.Redactor
}

// A Part is the bytes from Offset up to Next, of Size in all.
type Part struct {
	Data               string
	Offset, Next, Size int64
}

// cut takes the part out of a window that has margins.
func (s Span) cut(window remote.Window) Part {
	text, offset := window.Data, s.Offset
	if offset < 0 {
		offset += window.Size
	}
	from := int(min(max(offset-window.Start, 0), int64(len(text))))
	to := min(from+int(s.Limit), len(text))
	from, to = runeStart(text, from), runeStart(text, to)
	if to == from {
		_, size := utf8.DecodeRuneInString(text[from:])
		to += size
	}
	for _, secret := range s.Redactor.Spans(text) {
		if secret.Start < from && from < secret.End {
			from = secret.Start
		}
		if secret.Start < to && to < secret.End {
			to = secret.End
		}
	}
	return Part{Data: text[from:to], Offset: window.Start + int64(from), Next: window.Start + int64(to), Size: window.Size}
}

// runeStart moves back to the start of a character that spans at.
func runeStart(text string, at int) int {
	for start := at - 1; start >= max(at-utf8.UTFMax+1, 0); start-- {
		if _, size := utf8.DecodeRuneInString(text[start:]); start+size > at {
			return start
		}
	}
	return at
}
