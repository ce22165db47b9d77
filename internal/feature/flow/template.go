package flow

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
)

// A Part of a text is literal, or the path of a value, as in ${order.items[0].name}.
type Part struct {
	Literal string
	Path    []string
}

// Escape makes text stand for itself in a flow.
func Escape(text string) string { return strings.ReplaceAll(text, "${", "$${") }

// Reference is how a flow's text uses a variable.
func Reference(name string) string { return "${" + name + "}" }

// Parts splits a text at its references.
func Parts(text string) (parts []Part, err error) {
	var literal strings.Builder
	for {
		before, after, found := strings.Cut(text, "${")
		if escaped, is := strings.CutSuffix(before, "$"); found && is {
			literal.WriteString(escaped + "${")
			text = after
			continue
		}
		literal.WriteString(before)
		if literal.Len() > 0 {
			parts = append(parts, Part{Literal: literal.String()})
			literal.Reset()
		}
		if !found {
			return parts, nil
		}
		inner, rest, closed := strings.Cut(after, "}")
		path := strings.FieldsFunc(strings.TrimSpace(inner), func(r rune) bool { return r == '.' || r == '[' || r == ']' })
		if !closed || len(path) == 0 || !IsVariableName(path[0]) {
			return nil, fmt.Errorf("%.40q is no reference such as ${name}; write $${ for the characters themselves", "${"+after)
		}
		parts, text = append(parts, Part{Path: path}), rest
	}
}

// The length is not in the pattern, since a counted Unicode class takes milliseconds to compile at each start.
var nameForm = regexp.MustCompile(`^[\p{L}_][\p{L}\p{N}_]*$`)

// IsVariableName reports whether a flow may call a value so.
func IsVariableName(name string) bool {
	return utf8.RuneCountInString(name) <= 64 && nameForm.MatchString(name)
}

// Text is a value as it is written into a longer text.
func Text(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	}
	text, _ := textfmt.JSON(value) // it came from JSON or YAML
	return string(text)
}

// FromJSON decodes with numbers kept as they were written.
func FromJSON(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// Values are a run's variables, and what its steps have saved.
type Values map[string]any

func (v Values) lookup(path []string) (any, error) {
	var value any = map[string]any(v)
	for i, key := range path {
		found := false
		switch holder := value.(type) {
		case map[string]any:
			value, found = holder[key]
			if !found && i > 0 {
				return nil, errcode.Errorf(errcode.NotFound, "${%s} has no %s; it has %s", strings.Join(path[:i], "."), key,
					strings.Join(slices.Sorted(maps.Keys(holder)), ", "))
			}
		case []any:
			if index, err := strconv.Atoi(key); err == nil && index >= 0 && index < len(holder) {
				value, found = holder[index], true
			} else if key == "length" {
				value, found = json.Number(strconv.Itoa(len(holder))), true
			}
		}
		if !found {
			return nil, errcode.Errorf(errcode.NotFound, "${%s} has no value", strings.Join(path[:i+1], "."))
		}
	}
	return value, nil
}

const (
	maxValueBytes = 16 << 20
	maxValueDepth = 100
)

var (
	errTooLarge = errcode.Invalid("a value has grown past the limit of %d MB", maxValueBytes>>20)
	errTooDeep  = errcode.Invalid("a value is nested deeper than the limit of %d", maxValueDepth)
)

// checkLimits stops at the first excess, since a list that holds another twice doubles with each round of a loop.
func checkLimits(value any) error {
	const bytesPerValue = 16
	room := maxValueBytes
	var visit func(value any, depth int) error
	visit = func(value any, depth int) error {
		room -= bytesPerValue
		var inner []any
		switch value := value.(type) {
		case string:
			room -= len(value)
		case []any:
			inner = value
		case map[string]any:
			inner = slices.Collect(maps.Values(value))
		}
		switch {
		case room <= 0:
			return errTooLarge
		case depth > maxValueDepth:
			return errTooDeep
		}
		for _, item := range inner {
			if err := visit(item, depth+1); err != nil {
				return err
			}
		}
		return nil
	}
	return visit(value, 0)
}

// expandText keeps the type of a value that is the whole text. In an address, a value that follows
// the host is escaped, so that it stays one piece of the path or the query.
func (v Values) expandText(text string, isAddress bool) (any, error) {
	parts, err := Parts(text)
	if err != nil {
		return nil, errcode.Invalid("%v", err)
	}
	var out strings.Builder
	escapes := false
	for _, part := range parts {
		if part.Path == nil {
			out.WriteString(part.Literal)
			continue
		}
		value, err := v.lookup(part.Path)
		if err != nil || len(parts) == 1 {
			return value, err
		}
		escapes = escapes || isAddress && IsPastHost(out.String())
		if escapes {
			value = strings.ReplaceAll(url.QueryEscape(Text(value)), "+", "%20")
		}
		out.WriteString(Text(value))
		if out.Len() > maxValueBytes {
			return nil, errTooLarge
		}
	}
	return out.String(), nil
}

// IsPastHost reports whether what follows the start of an address is in its path or its query.
func IsPastHost(start string) bool {
	return strings.ContainsAny(strings.Replace(start, "://", "", 1), "/?#")
}

// Expand fills in the references at any depth.
func (v Values) Expand(value any) (any, error) {
	return mapTexts("", value, func(key, text string) (any, error) { return v.expandText(text, key == "url") })
}

// mapTexts copies a value with each text changed. key is the name of the member that holds the text.
// Scripts are left alone: ${} is JavaScript's own there, and data must not become code.
func mapTexts(key string, value any, change func(key, text string) (any, error)) (_ any, err error) {
	switch value := value.(type) {
	case string:
		if key == "script" || key == "fn" {
			return value, nil
		}
		return change(key, value)
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i], err = mapTexts(key, item, change)
			if err != nil {
				return nil, err
			}
		}
		return list, nil
	case map[string]any:
		members := make(map[string]any, len(value))
		for _, name := range slices.Sorted(maps.Keys(value)) {
			members[name], err = mapTexts(name, value[name], change)
			if err != nil {
				return nil, err
			}
		}
		return members, nil
	}
	return value, nil
}

// References lists the names that a value uses.
func References(value any) (names []string, err error) {
	_, err = mapTexts("", value, func(_, text string) (any, error) {
		parts, err := Parts(text)
		for _, part := range parts {
			if part.Path != nil {
				names = append(names, part.Path[0])
			}
		}
		return nil, err
	})
	return names, err
}
