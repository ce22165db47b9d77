package script

import (
	"regexp"
	"strings"
)

// The marker of a here-document on the stack of open quotes.
const (
	document        = 'D'
	literalDocument = 'L'
)

var documentStart = regexp.MustCompile(`^<<-?[ \t]*(['"\\]?)([\w.-]+)['"]?`)

// A quoteState follows a shell script far enough to know how a value must be quoted.
type quoteState struct {
	open []byte // quotes, parentheses, comments and here-documents, innermost last
	// announced are the here-documents that begin after this line, or have begun, in order.
	announced []hereDocument
}

type hereDocument struct {
	kind      byte
	delimiter string
}

// after reads more of the script, and returns what is then innermost.
func (q *quoteState) after(text string) byte {
	for i := 0; i < len(text); i++ {
		c, open := text[i], q.innermost()
		inDocument := open == document || open == literalDocument
		switch {
		case c == '\n' && (inDocument || open == 0 || open == '(' || open == '#'):
			i += q.endLine(text[i+1:])
		case open == '\'' && c == '\'', open == '"' && c == '"', open == '(' && c == ')':
			q.open = q.open[:len(q.open)-1]
		case open == '\'' || open == '#' || open == literalDocument:
		case c == '\\':
			i++
		case strings.HasPrefix(text[i:], "$("):
			q.open = append(q.open, '(')
			i++
		case open == '"' || inDocument:
		case c == '<' && !strings.HasSuffix(text[:i], "<") && !strings.Contains(string(q.open), "(("):
			i += q.announce(text[i:])
		case c == '\'' || c == '"' || c == '(', c == '#' && (i == 0 || strings.IndexByte(" \t\n", text[i-1]) >= 0):
			q.open = append(q.open, c)
		}
	}
	return q.innermost()
}

// announce notes a here-document if text begins with one, and returns how much more it has read.
func (q *quoteState) announce(text string) int {
	found := documentStart.FindStringSubmatch(text)
	if found == nil {
		return 0
	}
	next := hereDocument{document, found[2]}
	if found[1] != "" {
		next.kind = literalDocument
	}
	q.announced = append(q.announced, next)
	return len(found[0]) - 1
}

// endLine ends a comment, and begins or ends a here-document. It returns how much of rest it has read.
func (q *quoteState) endLine(rest string) int {
	if q.innermost() == '#' {
		q.open = q.open[:len(q.open)-1]
	}
	if len(q.announced) == 0 {
		return 0
	}
	current := q.announced[0]
	if !strings.ContainsAny(string(q.open), string([]byte{document, literalDocument})) {
		q.open = append(q.open, current.kind)
	}
	line, _, whole := strings.Cut(rest, "\n")
	if !whole || q.innermost() != current.kind || strings.TrimLeft(line, "\t") != current.delimiter {
		return 0
	}
	q.open, q.announced = q.open[:len(q.open)-1], q.announced[1:]
	return len(line)
}

func (q *quoteState) innermost() byte {
	if len(q.open) == 0 {
		return 0
	}
	return q.open[len(q.open)-1]
}
