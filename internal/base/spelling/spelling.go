// Package spelling matches the names that users type to the ones that were declared.
package spelling

import (
	"strings"
	"unicode"
)

// Fold makes fullPage, full-page and full_page the same key.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// Kebab spells a camel or snake case name as a flag does.
func Kebab(name string) string {
	var out strings.Builder
	for _, r := range name {
		switch {
		case r == '_':
			out.WriteByte('-')
		case unicode.IsUpper(r):
			out.WriteByte('-')
			out.WriteRune(unicode.ToLower(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Nearest returns the candidate that name is most likely a typo of, by edit distance, or "".
func Nearest(name string, candidates []string) string {
	typed := []rune(Fold(name))
	best, least := "", min(len(typed)/3+1, 3)+1
	for _, candidate := range candidates {
		known := []rune(Fold(candidate))
		if len(typed) > len(known)+least {
			continue
		}
		if edits := distance(typed, known); edits < least {
			best, least = candidate, edits
		}
	}
	return best
}

func distance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
