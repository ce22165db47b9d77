package recording

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/deckhand/deckhand/internal/base/textfmt"
)

// A field is what a result holds at one path, such as items[].title, over all the items of its lists.
type field struct {
	parent string
	types  map[string]bool
	// count is how often it occurs, and objects how often as an object.
	count, objects int
}

func fieldsOf(data json.RawMessage) map[string]*field {
	var value any
	_ = json.Unmarshal(data, &value) // a result that is not there compares as null
	fields := map[string]*field{}
	var walk func(path, parent string, value any)
	walk = func(path, parent string, value any) {
		if fields[path] == nil {
			fields[path] = &field{parent: parent, types: map[string]bool{}}
		}
		f := fields[path]
		f.count++
		f.types[typeOf(value)] = true
		switch value := value.(type) {
		case map[string]any:
			f.objects++
			for key, member := range value {
				if strings.Trim(key, "0123456789") == "" { // a map by id
					key = "*"
				}
				walk(path+"."+key, path, member)
			}
		case []any:
			for _, item := range value {
				walk(path+"[]", path, item)
			}
		}
	}
	walk("", "", value)
	return fields
}

func typeOf(value any) string {
	switch value.(type) {
	case nil:
		return "null"
	case bool:
		return "boolean"
	case float64, json.Number:
		return "number"
	case string:
		return "string"
	case []any:
		return "array"
	}
	return "object"
}

func label(path string) string { return cmp.Or(strings.TrimPrefix(path, "."), "the result") }

func (f *field) typeNames() string { return strings.Join(slices.Sorted(maps.Keys(f.types)), " or ") }

// FieldChanges says which fields of a recorded result went missing or changed type. Values may differ, and fields be added.
// A field that the recording had only in some items, or only as null, proves nothing by its absence.
func FieldChanges(recorded, now json.RawMessage) (changes []string) {
	before, after := fieldsOf(recorded), fieldsOf(now)
	for _, path := range slices.Sorted(maps.Keys(before)) {
		was, is, parent := before[path], after[path], after[before[path].parent]
		isItem := strings.HasSuffix(path, "[]")
		switch {
		case is == nil && isItem && parent != nil && parent.types["array"] && !strings.Contains(was.parent, "[]"):
			changes = append(changes, fmt.Sprintf("%s is empty; the recording has %s", label(was.parent), textfmt.Count(was.count, "item")))
		case is == nil && !isItem && parent != nil && parent.objects > 0 && was.count >= before[was.parent].objects:
			changes = append(changes, label(path)+" is missing")
		case is != nil && hasChangedType(was, is):
			changes = append(changes, fmt.Sprintf("%s changed type from %s to %s", label(path), was.typeNames(), is.typeNames()))
		}
	}
	return changes
}

func hasChangedType(was, is *field) bool {
	if was.typeNames() == "null" {
		return false
	}
	if is.typeNames() == "null" {
		return !was.types["null"]
	}
	return slices.ContainsFunc(slices.Collect(maps.Keys(is.types)), func(name string) bool { return name != "null" && !was.types[name] })
}

// times matches what a page or a plugin computes from the clock.
var times = sync.OnceValue(func() *regexp.Regexp {
	const unit = `(second|minute|hour|day|week|month|year)s?`
	return regexp.MustCompile(`(?i)\b((\d+|an?) ` + unit + ` ago|last ` + unit + `|(just )?now|today|yesterday|\d{4}-\d\d-\d\dT[\d:.]+Z)\b`)
})

// ValueChanges says where a result that came from a recording differs from the one that was recorded.
func ValueChanges(recorded, now json.RawMessage) []string {
	if changes := FieldChanges(recorded, now); changes != nil {
		return changes
	}
	var before, after any
	_, _ = json.Unmarshal(recorded, &before), json.Unmarshal(now, &after) // as in fieldsOf
	return valueChanges("", before, after)
}

func valueChanges(path string, before, after any) (changes []string) {
	switch before := before.(type) {
	case map[string]any:
		if after, is := after.(map[string]any); is {
			both := maps.Clone(before)
			maps.Copy(both, after)
			for _, key := range slices.Sorted(maps.Keys(both)) {
				changes = append(changes, valueChanges(path+"."+key, before[key], after[key])...)
			}
			return changes
		}
	case []any:
		after, is := after.([]any)
		if is && len(after) != len(before) {
			return []string{fmt.Sprintf("%s has %s; the recording has %d", label(path), textfmt.Count(len(after), "item"), len(before))}
		}
		if is {
			for i := range before {
				changes = append(changes, valueChanges(fmt.Sprintf("%s[%d]", path, i), before[i], after[i])...)
			}
			return changes
		}
	}
	was, _ := textfmt.JSON(before) // both have been decoded
	is, _ := textfmt.JSON(after)
	if bytes.Equal(times().ReplaceAll(was, nil), times().ReplaceAll(is, nil)) {
		return nil
	}
	return []string{fmt.Sprintf("%s is %s; the recording has %s", label(path),
		textfmt.Shorten(string(is), 80), textfmt.Shorten(string(was), 80))}
}
