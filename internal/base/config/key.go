package config

import (
	"cmp"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/deckhand/deckhand/internal/base/spelling"
)

// A Key describes one setting.
type Key struct {
	Name, Help, Default string

	aliases    []string
	kind       string
	perSession bool
	field      reflect.StructField
}

// Keys lists the settings in the order of their declaration.
func Keys() []Key { return keys() }

var keys = sync.OnceValue(func() []Key {
	var all []Key
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Settings]()) {
		if _, internal := field.Tag.Lookup("internal"); internal {
			continue
		}
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		_, perSession := field.Tag.Lookup("session")
		all = append(all, Key{
			Name: name, Help: field.Tag.Get("help"), Default: field.Tag.Get("default"),
			aliases: splitList(field.Tag.Get("alias")), kind: field.Tag.Get("kind"),
			perSession: perSession, field: field,
		})
	}
	return all
})

// FindKey finds a setting by any spelling of its name.
func FindKey(name string) (Key, bool) {
	same := func(other string) bool { return spelling.Fold(other) == spelling.Fold(name) }
	for _, key := range Keys() {
		if same(key.Name) || slices.ContainsFunc(key.aliases, same) {
			return key, true
		}
	}
	return Key{}, false
}

// UnknownKey is the error for a name that is no setting.
func UnknownKey(name string) error {
	var names []string
	for _, key := range Keys() {
		names = append(names, key.Name)
	}
	if nearest := spelling.Nearest(name, names); nearest != "" {
		return fmt.Errorf("there is no setting %q; did you mean %q?", name, nearest)
	}
	return fmt.Errorf("there is no setting %q; `deckhand config list` shows them", name)
}

// Variable is the setting's name in the environment.
func (k Key) Variable() string { return "DECKHAND_" + strings.ToUpper(k.Name) }

// Flag is the setting's name on the command line.
func (k Key) Flag() string { return "--" + spelling.Kebab(k.Name) }

// IsSwitch reports whether the flag stands alone, with no value after it.
func (k Key) IsSwitch() bool { return k.field.Type.Kind() == reflect.Bool }

// Value is the setting's typed value in s.
func (k Key) Value(s *Settings) any { return k.in(s).Interface() }

// Format writes the setting's value in s as a flag would give it.
func (k Key) Format(s *Settings) string {
	items, isList := k.Value(s).([]string)
	if !isList {
		return fmt.Sprint(k.Value(s))
	}
	return strings.Join(items, k.separator())
}

func (k Key) separator() string {
	return cmp.Or(map[string]string{"words": " ", "paths": string(filepath.ListSeparator), "headers": "\n"}[k.kind], ",")
}

// addsUp reports whether a second flag adds to the first, and does not replace it.
func (k Key) addsUp() bool { return k.kind == "headers" || k.kind == "paths" || k.kind == "requests" }

func (k Key) in(s *Settings) reflect.Value {
	return reflect.ValueOf(s).Elem().FieldByIndex(k.field.Index)
}
