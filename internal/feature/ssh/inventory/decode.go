package inventory

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/spelling"
)

// fileWith returns the last file that has any of the keys, or nil.
func (l *loader) fileWith(keys ...string) *config.File {
	for _, file := range slices.Backward(l.files) {
		if slices.ContainsFunc(keys, func(key string) bool { return file.Section(key) != nil }) {
			return file
		}
	}
	return nil
}

func (l *loader) section(key string, into any) error {
	if file := l.fileWith(key); file != nil {
		return l.decode(file.Path, key, file.Section(key), into)
	}
	return nil
}

// each decodes the entries of a list, and then those of the files that it includes.
func each[T any](l *loader, key string, add func(entry *T, file string) error) error {
	file := l.fileWith(key, key+"_includes")
	if file == nil {
		return nil
	}
	addAll := func(path string, list *yaml.Node) error {
		for _, node := range entries(list) {
			entry := new(T)
			if err := l.decode(path, key, node, entry); err != nil {
				return err
			}
			if err := add(entry, path); err != nil {
				return fmt.Errorf("%s line %d: %w", path, node.Line, err)
			}
		}
		return nil
	}
	if err := addAll(file.Path, file.Section(key)); err != nil {
		return err
	}
	for _, include := range entries(file.Section(key + "_includes")) {
		if include.Kind != yaml.ScalarNode {
			return fmt.Errorf("%s line %d: %s_includes: expected the name of a file", file.Path, include.Line, key)
		}
		path := l.sources.path(include.Value, filepath.Dir(file.Path))
		list, err := l.included(path, key)
		if err != nil {
			return fmt.Errorf("%s, named in %s_includes: %w", path, key, err)
		}
		if err := addAll(path, list); err != nil {
			return err
		}
	}
	return nil
}

// included reads a file that holds a bare list, or a map with the list's key.
func (l *loader) included(path, key string) (*yaml.Node, error) {
	text, err := l.sources.Read(path)
	if err != nil {
		return nil, err
	}
	document, err := config.ParseYAML(text)
	if err != nil || len(document.Content) == 0 {
		return nil, err
	}
	root := document.Content[0]
	if root.Kind != yaml.MappingNode {
		return root, nil
	}
	var list *yaml.Node
	for pair := range slices.Chunk(root.Content, 2) {
		switch name := pair[0]; {
		case name.Value == key && list != nil:
			return nil, fmt.Errorf("line %d: %s is set twice", name.Line, key)
		case name.Value == key:
			list = pair[1]
		case !slices.Contains(Sections(), name.Value) || name.Value == key+"_includes":
			l.warnOfUnknownKey(path, name, []string{key})
		}
	}
	if list == nil {
		return nil, fmt.Errorf("expected a list, or a map with the key %s", key)
	}
	return list, nil
}

// entries takes one entry for a list of one, as older files write `security`.
func entries(node *yaml.Node) []*yaml.Node {
	switch {
	case node == nil || node.ShortTag() == "!!null":
		return nil
	case node.Alias != nil:
		return entries(node.Alias)
	case node.Kind == yaml.SequenceNode:
		return node.Content
	}
	return []*yaml.Node{node}
}

func (l *loader) decode(path, key string, node *yaml.Node, into any) error {
	if err := node.Decode(into); err != nil {
		return fmt.Errorf("%s: %s: %w", path, key, err)
	}
	l.warnOfUnknownKeys(path, node, reflect.TypeOf(into).Elem())
	return nil
}

// warnOfUnknownKeys does not refuse them, because ExecMCP loads such files. It warns,
// because a misspelt deny list denies nothing.
func (l *loader) warnOfUnknownKeys(path string, node *yaml.Node, t reflect.Type) {
	if node.Alias != nil {
		node = node.Alias
	}
	if t.Kind() == reflect.Slice {
		for _, item := range node.Content {
			l.warnOfUnknownKeys(path, item, t.Elem())
		}
	}
	if node.Kind != yaml.MappingNode || t.Kind() != reflect.Map && t.Kind() != reflect.Struct {
		return
	}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		switch {
		case key.ShortTag() == "!!merge":
			for _, merged := range entries(value) {
				l.warnOfUnknownKeys(path, merged, t)
			}
		case t.Kind() == reflect.Map:
			l.warnOfUnknownKeys(path, value, t.Elem())
		default:
			l.checkField(path, key, value, t)
		}
	}
}

func (l *loader) checkField(path string, key, value *yaml.Node, t reflect.Type) {
	var names []string
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if name == key.Value {
			l.warnOfUnknownKeys(path, value, field.Type)
			return
		}
		names = append(names, name)
	}
	l.warnOfUnknownKey(path, key, names)
}

func (l *loader) warnOfUnknownKey(path string, key *yaml.Node, known []string) {
	hint := ""
	if nearest := spelling.Nearest(key.Value, known); nearest != "" {
		hint = fmt.Sprintf("; did you mean %q?", nearest)
	}
	l.warn("%s line %d: the key %q is unknown, and has no effect%s", path, key.Line, key.Value, hint)
}
