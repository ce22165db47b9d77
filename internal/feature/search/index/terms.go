package index

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A term is the FNV-1a hash of a word.
type term uint64

func termOf(word string) term {
	hash := term(14695981039346656037)
	for i := range len(word) {
		hash = (hash ^ term(word[i])) * 1099511628211
	}
	return hash
}

// Among a few tabs every word is rare, so the common ones cannot be told by counting.
const stopWords = " a about an and are as at be by can did do does for from had has have how i if in is it its me my of on or" +
	" so that the their them there they this to was we were what when where which who why will with you your "

func isUnspaced(r rune) bool {
	return r >= 0xE00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// terms are words without case, accents or English endings. Scripts that have no spaces give each pair
// of neighbours, and each character that stands alone. A text gives all its characters, so that those can match.
func terms(text string, isQuery bool) (found []term) {
	var run []rune
	var unspaced bool
	flush := func() {
		if word := string(run); !unspaced && word != "" && (len(word) > 5 || !strings.Contains(stopWords, " "+word+" ")) {
			found = append(found, termOf(stem(word)))
		}
		for i := 0; unspaced && i < len(run); i++ {
			if !isQuery || len(run) == 1 {
				found = append(found, termOf(string(run[i])))
			}
			if i > 0 {
				found = append(found, termOf(string(run[i-1:i+1])))
			}
		}
		run = run[:0]
	}
	for _, r := range norm.NFC.String(strings.Map(withoutAccent, norm.NFKD.String(text))) {
		isWord := unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
		if is := isUnspaced(r); !isWord || is != unspaced {
			flush()
			unspaced = is
		}
		if isWord {
			run = append(run, unicode.ToLower(r))
		}
	}
	flush()
	return found
}

func withoutAccent(r rune) rune {
	if 0x300 <= r && r <= 0x36F {
		return -1
	}
	return r
}

// stem need not leave a word, only the same letters for "index", "indexes" and "indexing".
func stem(word string) string {
	for _, ending := range []string{"ing", "ies", "ied", "ed", "es", "s", "e", "y"} {
		if rest, found := strings.CutSuffix(word, ending); found && len(rest) >= 3 && !strings.HasSuffix(word, "ss") {
			return rest
		}
	}
	return word
}
