package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// ReplaceArgs rewrites a line's arguments in place, also in a line that [ParseLine] refuses. replace gets an argument and
// the word before it, both without their quotes. A line that is no shell syntax stays as it is.
func ReplaceArgs(line string, replace func(previous, arg string) string) string {
	if len(line) > maxLineBytes {
		return line
	}
	file, err := syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(line), "")
	if err != nil {
		return line
	}
	var out strings.Builder
	copied := 0
	syntax.Walk(file, func(node syntax.Node) bool {
		call, isCall := node.(*syntax.CallExpr)
		if !isCall {
			return true
		}
		previous := ""
		for i, word := range call.Args {
			start, end := int(word.Pos().Offset()), int(word.End().Offset())
			if start < copied || end < start || end > len(line) {
				continue
			}
			written, text := line[start:end], line[start:end]
			if read, err := readWord(word); err == nil {
				text = read.Text
			}
			if replaced := replace(previous, text); i > 0 && replaced != text {
				written = Quote(replaced)
			}
			// Or a log's mask for NAME=VALUE, which runs up to a space, would take in the next program.
			if strings.Contains(text, "=") && strings.HasPrefix(line[end:], "|") {
				written += " "
			}
			out.WriteString(line[copied:start] + written)
			copied, previous = end, text
		}
		return false
	})
	return out.String() + line[copied:]
}
