package tokenizer

import (
	"encoding/json"
	"errors"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

type wordPiece struct {
	normalizer    stage
	vocabulary    map[string]int32
	unknown       int32
	prefix        string
	maxWordLength int
}

func newWordPiece(d *description) (splitter, []int32, error) {
	w := &wordPiece{normalizer: d.Normalizer, prefix: d.Model.Prefix, maxWordLength: d.Model.MaxWordLength}
	if err := json.Unmarshal(d.Model.Vocab, &w.vocabulary); err != nil {
		return nil, nil, err
	}
	var known bool
	w.unknown, known = w.vocabulary[d.Model.Unknown]
	if !known {
		return nil, nil, errors.New("it has no token for unknown words")
	}
	if w.normalizer.StripAccents == nil {
		w.normalizer.StripAccents = &w.normalizer.Lowercase
	}
	return w, slices.Collect(maps.Values(w.vocabulary)), nil
}

func (w *wordPiece) words(text string) iter.Seq[string] {
	var cleaned, out strings.Builder
	for _, r := range text {
		switch {
		case w.normalizer.CleanText && isUnprintable(r):
		case w.normalizer.SplitChinese && isIdeograph(r):
			cleaned.WriteString(" " + string(r) + " ")
		default:
			cleaned.WriteRune(r)
		}
	}
	strips := *w.normalizer.StripAccents
	text = cleaned.String()
	if strips {
		text = norm.NFD.String(text)
	}
	for _, r := range text {
		switch {
		case strips && unicode.Is(unicode.Mn, r):
		case unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r):
			out.WriteString(" " + string(r) + " ")
		case w.normalizer.Lowercase:
			out.WriteRune(unicode.ToLower(r))
		default:
			out.WriteRune(r)
		}
	}
	return strings.FieldsSeq(out.String())
}

func isUnprintable(r rune) bool {
	return r == utf8.RuneError || r != '\t' && r != '\n' && r != '\r' && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co)
}

// isIdeograph has the ranges of Hugging Face's tokenizers, which are fewer than Unicode's Han.
func isIdeograph(r rune) bool {
	return 0x4E00 <= r && r <= 0x9FFF || 0x3400 <= r && r <= 0x4DBF || 0xF900 <= r && r <= 0xFAFF ||
		0x20000 <= r && r <= 0x2A6DF || 0x2A700 <= r && r <= 0x2B81F || 0x2B920 <= r && r <= 0x2CEAF || 0x2F800 <= r && r <= 0x2FA1F
}

// appendIDs takes the longest known piece each time. A word with a part that has none is unknown as a whole.
func (w *wordPiece) appendIDs(ids []int32, word string) []int32 {
	if utf8.RuneCountInString(word) > w.maxWordLength {
		return append(ids, w.unknown)
	}
	before := len(ids)
	for prefix := ""; word != ""; prefix = w.prefix {
		id, length := w.longestPiece(prefix, word)
		if length == 0 {
			return append(ids[:before], w.unknown)
		}
		ids, word = append(ids, id), word[length:]
	}
	return ids
}

func (w *wordPiece) longestPiece(prefix, word string) (id int32, length int) {
	for piece := prefix + word; len(piece) > len(prefix); piece = piece[:len(piece)-1] {
		if id, known := w.vocabulary[piece]; known {
			return id, len(piece) - len(prefix)
		}
	}
	return 0, 0
}
