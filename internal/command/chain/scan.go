package chain

import (
	"strings"

	"github.com/deckhand/deckhand/internal/command/argv"
)

type kind int

const (
	word kind = iota
	and
	or
	semicolon
	newline
	open
	closing
	end
)

type token struct {
	kind       kind
	word       argv.Word
	start, end int
}

type scanner struct {
	text   string
	pipes  bool
	at     int
	groups int
	tokens []token
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }
func isQuote(c byte) bool { return c == '\'' || c == '"' }

func (s *scanner) scan() error {
	for s.at < len(s.text) {
		c := s.text[s.at]
		if kind, width := s.operator(s.at); width > 0 {
			if kind == closing {
				s.groups--
			}
			s.emit(kind, width)
			continue
		}
		switch {
		case isSpace(c):
			s.at++
		case c == '#' && (s.atCommandStart() || s.spaceAt(s.at+1)):
			// Elsewhere a # starts a CSS id, so a comment after a command needs a space after it.
			line, _, _ := strings.Cut(s.text[s.at:], "\n")
			s.at += len(line)
		case c == '(' && s.atCommandStart():
			s.groups++
			s.emit(open, 1)
		default:
			if err := s.word(); err != nil {
				return err
			}
		}
	}
	s.emit(end, 0)
	return nil
}

func (s *scanner) emit(kind kind, width int) {
	s.tokens = append(s.tokens, token{kind: kind, start: s.at, end: s.at + width})
	s.at += width
}

func (s *scanner) atCommandStart() bool {
	return len(s.tokens) == 0 || s.tokens[len(s.tokens)-1].kind != word
}

func (s *scanner) spaceAt(i int) bool { return i >= 0 && i < len(s.text) && isSpace(s.text[i]) }

// operator returns the separator that starts at i, with its width, or a width of 0.
func (s *scanner) operator(i int) (kind, int) {
	switch rest := s.text[i:]; {
	case rest[0] == '\n':
		return newline, 1
	case rest[0] == ';':
		return semicolon, 1
	case rest[0] == ')' && s.groups > 0:
		return closing, 1
	case strings.HasPrefix(rest, "&&"):
		return and, 2
	case strings.HasPrefix(rest, "||"):
		return or, 2
	case rest[0] == '|' && s.pipes && s.spaceAt(i-1) && s.spaceAt(i+1):
		return and, 1
	case (rest[0] == ',' || rest[0] == '+') && (s.spaceAt(i-1) || s.spaceAt(i+1)):
		return and, 1
	case strings.HasPrefix(rest, "->") && s.spaceAt(i-1) && s.spaceAt(i+2):
		return and, 2
	}
	return word, 0
}

// word reads one argument. Quotes that open it (or follow --flag=) are removed as a shell would.
// Quotes and parentheses further in belong to a selector or a script: they stay, and protect what
// is inside them.
func (s *scanner) word() error {
	start := s.at
	var text strings.Builder
	var parentheses []int
	unquote := isQuote(s.text[start])
	for s.at < len(s.text) {
		c := s.text[s.at]
		if _, width := s.operator(s.at); len(parentheses) == 0 && (width > 0 || isSpace(c)) {
			break
		}
		switch {
		case isQuote(c):
			length := strings.IndexByte(s.text[s.at+1:], c)
			if length < 0 {
				return syntaxError(s.text, s.at, "this quote is never closed; to type one, put it inside the other kind")
			}
			quoted := s.text[s.at : s.at+length+2]
			unquote = unquote || isFlagName(s.text[start:s.at])
			if unquote {
				quoted = quoted[1 : len(quoted)-1]
			}
			text.WriteString(quoted)
			s.at += length + 2
			continue
		case c == '(':
			parentheses = append(parentheses, s.at)
		case c == ')' && len(parentheses) == 0:
			return syntaxError(s.text, s.at, "this parenthesis closes nothing; put text that holds one in quotes")
		case c == ')':
			parentheses = parentheses[:len(parentheses)-1]
		}
		text.WriteByte(c)
		s.at++
	}
	if len(parentheses) > 0 {
		return syntaxError(s.text, parentheses[0], "this parenthesis is never closed; put text that holds one in quotes")
	}
	value := argv.Word{Text: text.String(), Literal: isQuote(s.text[start])}
	s.tokens = append(s.tokens, token{kind: word, word: value, start: start, end: s.at})
	return nil
}

func isFlagName(prefix string) bool {
	return strings.HasPrefix(prefix, "--") && strings.IndexByte(prefix, '=') == len(prefix)-1
}

// Quote writes text as one literal word.
func Quote(text string) string {
	if !strings.Contains(text, "'") {
		return "'" + text + "'"
	}
	return `"` + strings.ReplaceAll(text, `"`, `"'"'"`) + `"`
}
