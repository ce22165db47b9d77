package install

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/deckhand/deckhand/internal/base/textfmt"
)

// tomlTables is TOML. No library writes it back with its comments, so this splices whole statements.
type tomlTables struct{}

func (tomlTables) decode(text string) (map[string]any, error) {
	document := map[string]any{}
	err := toml.Unmarshal([]byte(text), &document)
	if err == nil {
		return document, nil
	}
	cause := strings.TrimPrefix(err.Error(), "toml: ")
	if decodeErr, located := errors.AsType[*toml.DecodeError](err); located {
		line, _ := decodeErr.Position()
		cause = fmt.Sprintf("line %d: %s", line, cause)
	}
	return nil, fmt.Errorf("it is not valid TOML: %s", cause)
}

// A statement is a table's header, or a key with its value.
type statement struct {
	table, path []string
	isHeader    bool
	start, end  int // without the comment that may follow
}

func statementsOf(text string) ([]statement, error) {
	var parser unstable.Parser
	var all []statement
	var table []string
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		node := parser.Expression()
		var keys []string
		var keysEnd int
		for key := node.Key(); key.Next(); {
			keys, keysEnd = append(keys, string(key.Node().Data)), int(key.Node().Raw.Offset+key.Node().Raw.Length)
		}
		if node.Kind == unstable.KeyValue {
			all = append(all, statement{
				table: table, path: slices.Concat(table, keys), start: int(node.Raw.Offset), end: int(node.Raw.Offset + node.Raw.Length),
			})
			continue
		}
		table = keys
		closing := strings.TrimLeft(strings.TrimLeft(text[keysEnd:], " \t"), "]")
		all = append(all,
			statement{table: table, path: table, isHeader: true, start: lineStart(text, keysEnd), end: len(text) - len(closing)})
	}
	return all, parser.Error()
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

// lineEnd is the offset of the line's "\n", or the end of the text.
func lineEnd(text string, at int) int {
	line, _, _ := strings.Cut(text[at:], "\n")
	return at + len(line)
}

func (tomlTables) set(text string, path []string, value any) (string, error) {
	statements, err := statementsOf(text)
	if err != nil {
		return "", err
	}
	// JSON's strings, booleans and lists of them are TOML too.
	encoded, err := textfmt.JSON(value)
	assignment := func(table []string) string {
		return strings.Join(path[len(table):], ".") + " = " + string(encoded)
	}
	parent := path[:len(path)-1]
	for _, s := range statements {
		if !s.isHeader && slices.Equal(s.path, path) {
			return text[:s.start] + assignment(s.table) + text[s.end:], err
		}
	}
	for _, s := range slices.Backward(statements) {
		if hasPrefix(s.path, parent) && len(s.table) <= len(parent) {
			end := lineEnd(text, s.end)
			return text[:end] + "\n" + assignment(s.table) + text[end:], err
		}
	}
	if text != "" {
		text = strings.TrimSuffix(text, "\n") + "\n\n"
	}
	return text + "[" + strings.Join(parent, ".") + "]\n" + assignment(parent) + "\n", err
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

func (tomlTables) remove(text string, path []string) (string, error) {
	statements, err := statementsOf(text)
	for _, s := range slices.Backward(statements) {
		if !hasPrefix(s.path, path) {
			continue
		}
		start := lineStart(text, s.start)
		if s.isHeader && strings.HasSuffix(text[:start], "\n\n") {
			start-- // the blank line that set it off
		}
		text = text[:start] + strings.TrimPrefix(text[lineEnd(text, s.end):], "\n")
	}
	return text, err
}
