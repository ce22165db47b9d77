package derive

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/feature/plugin/recording"
)

// maxFields is how many fields a record may have and still be returned whole.
const maxFields = 12

// A shape is what the values at one place in a site's answers have in common.
type shape struct {
	kinds []string
	// count is how many values there were, and objects how many of them were objects.
	count, objects int
	// shown is the length of the text that the session read of them, or of anything in them.
	shown  int
	keys   []string
	fields map[string]*shape
	// item is that of an array's items, or of the values of an object whose keys are ids.
	item    *shape
	isEmpty bool
}

func (s *shape) add(v *value, shown map[*value]bool) (added int) {
	if !slices.Contains(s.kinds, v.kind) {
		s.kinds = append(s.kinds, v.kind)
	}
	s.isEmpty = (s.count == 0 || s.isEmpty) && len(v.items) == 0 && (v.text == "" || v.kind == "null")
	s.count++
	if shown[v] {
		added = 1
		if v.kind == "string" {
			added = min(len(v.text), 40)
		}
	}
	if v.kind == "object" {
		s.objects++
	}
	isMap := !slices.ContainsFunc(v.keys, func(key string) bool { return idsInPath(key) == nil })
	for i, item := range v.items {
		if isMap {
			s.item = cmp.Or(s.item, &shape{})
			added += s.item.add(item, shown)
		} else {
			added += s.field(v.keys[i]).add(item, shown)
		}
	}
	s.shown += added
	return added
}

func (s *shape) field(key string) *shape {
	if s.fields == nil {
		s.fields = map[string]*shape{}
	}
	if s.fields[key] == nil {
		s.keys, s.fields[key] = append(s.keys, key), &shape{}
	}
	return s.fields[key]
}

// size counts the plain values in it, less those in lists that were read, which are records of their own.
func (s *shape) size() (size int) {
	switch {
	case s.item != nil && s.item.shown > 0 && s.item.fields != nil:
		return 1
	case s.item != nil:
		return s.item.size()
	}
	for _, field := range s.fields {
		size += field.size()
	}
	return max(size, 1)
}

// hasList reports whether what was read is in a list.
func (s *shape) hasList() bool {
	return s.shown > 0 && (s.item != nil || slices.ContainsFunc(slices.Collect(maps.Values(s.fields)), (*shape).hasList))
}

// kept lists the fields to return: all of a small record, and of a large one those that were read, or that lead to more.
func (s *shape) kept() []string {
	isWhole := s.size() <= maxFields
	leadsOn := regexp.MustCompile(`^(id|uuid|slug|sku|(html )?url|link|href|permalink|` +
		`ok|success|total.*|count|next.*|.*more|.*cursor|page info)$`)
	return slices.DeleteFunc(slices.Clone(s.keys), func(key string) bool {
		field := s.fields[key]
		isLead := leadsOn.MatchString(strings.Join(wordsOf(key), " ")) && field.size() <= maxFields
		isWanted := isWhole && key != "_links" || field.shown > 0 || isLead
		return !isWanted || recording.IsTokenName(key) || key == "__proto__" || field.isEmpty && !isWhole
	})
}

// schema is the source of a zod schema.
func (s *shape) schema() string {
	kinds := slices.DeleteFunc(slices.Clone(s.kinds), func(kind string) bool { return kind == "null" })
	switch {
	case len(kinds) != 1:
		return "z.unknown()"
	case kinds[0] == "array":
		return "z.array(" + cmp.Or(s.item, &shape{}).nullable(false) + ")"
	case kinds[0] == "object" && (s.fields == nil || len(s.kept()) == 0):
		return "z.record(z.string(), " + cmp.Or(s.item, &shape{}).nullable(false) + ")"
	case kinds[0] != "object":
		return "z." + kinds[0] + "()"
	}
	var members []string
	mostRead := slices.MaxFunc(s.keys, func(a, b string) int { return s.fields[a].shown - s.fields[b].shown })
	for _, key := range s.kept() {
		field := s.fields[key]
		// A few answers cannot show which fields may be null, so only the main one must not be.
		schema := field.nullable(key != mostRead || field.shown == 0)
		switch {
		case field.count < s.objects || schema == "z.unknown()":
			schema = field.schema() + ".nullish()"
		case (key == "ok" || key == "success") && field.schema() == "z.boolean()" && s.hasList():
			schema = "z.literal(true)"
		}
		members = append(members, member(key, schema))
	}
	return "z.object(" + enclose("{", members, "}") + ")"
}

func (s *shape) nullable(always bool) string {
	schema := s.schema()
	if schema != "z.unknown()" && (always || slices.Contains(s.kinds, "null")) {
		schema += ".nullable()"
	}
	return schema
}
