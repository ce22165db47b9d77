// Package shell writes and reads words as a POSIX shell does.
package shell

import (
	"errors"
	"fmt"
	"strings"
)

// Quote makes any text without a NUL byte one literal word.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// QuoteAll quotes each word, and puts spaces between them.
func QuoteAll(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, " ")
}

// IsPlain reports whether word means itself to every shell, without quotes.
func IsPlain(word string) bool {
	return word != "" && !strings.ContainsFunc(word, func(r rune) bool {
		return !isAlphanumeric(r) && !strings.ContainsRune("_-+.,:/=@%", r)
	})
}

// IsName reports whether text can name a variable.
func IsName(text string) bool {
	return text != "" && (text[0] < '0' || text[0] > '9') &&
		!strings.ContainsFunc(text, func(r rune) bool { return !isAlphanumeric(r) && r != '_' })
}

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// Show writes words for a person to judge: on one line, with nothing invisible.
func Show(words ...string) string {
	shown := make([]string, len(words))
	for i, word := range words {
		shown[i] = word
		if !IsPlain(word) {
			shown[i] = fmt.Sprintf("%q", word)
		}
	}
	return strings.Join(shown, " ")
}

// Split reads one simple command. It removes quotes, expands nothing, and refuses operators.
func Split(line string) ([]string, error) {
	var words []string
	var word strings.Builder
	var quote byte
	inWord := false
	line = strings.TrimSpace(line)
	for i := 0; i < len(line); i++ {
		c := line[i]
		escapes := c == '\\' && i+1 < len(line) && (quote == 0 || quote == '"' && strings.IndexByte("$`\"\\\n", line[i+1]) >= 0)
		switch {
		case escapes:
			i++
			if line[i] == '\n' {
				continue
			}
			word.WriteByte(line[i])
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
			word.WriteByte(c)
		case c == '\'' || c == '"':
			quote = c
		case strings.IndexByte(";&|<>()`\n", c) >= 0:
			return nil, fmt.Errorf("it holds the shell operator %q", c)
		case c == ' ' || c == '\t':
			if inWord {
				words = append(words, word.String())
			}
			word.Reset()
			inWord = false
			continue
		default:
			word.WriteByte(c)
		}
		inWord = true
	}
	switch {
	case quote != 0:
		return nil, errors.New("a quote is not closed")
	case inWord:
		return append(words, word.String()), nil
	case words == nil:
		return nil, errors.New("it is empty")
	}
	return words, nil
}
