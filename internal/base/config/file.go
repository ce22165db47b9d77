package config

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfile"
)

const (
	versionKey   = "version"
	fileVersion  = 1
	maxFileBytes = 4 << 20
)

// A File is a YAML file of settings. Editing it keeps its comments and its other keys.
type File struct {
	Path     string
	document yaml.Node
}

// Open reads a file of settings.
func Open(path string) (*File, error) {
	text, err := textfile.Read(path, maxFileBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return parseFile(path, text)
}

func parseFile(path, text string) (*File, error) {
	document, err := ParseYAML(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	file := &File{Path: path, document: document}
	if len(file.document.Content) == 0 || file.root().ShortTag() == "!!null" {
		// The parser drops the comments of a file that holds nothing else.
		root := &yaml.Node{Kind: yaml.MappingNode}
		file.document = yaml.Node{Kind: yaml.DocumentNode, HeadComment: commentsOf(text), Content: []*yaml.Node{root}}
	}
	if file.root().Kind != yaml.MappingNode {
		return nil, fmt.Errorf("%s: expected lines of the form `key: value`", path)
	}
	seen := map[string]bool{}
	for name := range file.entries() {
		if seen[name.Value] {
			return nil, fmt.Errorf("%s line %d: %s is set twice", path, name.Line, name.Value)
		}
		seen[name.Value] = true
	}
	if node := file.Section(versionKey); node != nil {
		if version, err := strconv.Atoi(node.Value); err != nil || version > fileVersion {
			return nil, fmt.Errorf("%s has format version %s, and this deckhand reads %d; upgrade it", path, node.Value, fileVersion)
		}
	}
	return file, nil
}

func commentsOf(text string) string {
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
		return !strings.HasPrefix(strings.TrimSpace(line), "#")
	})
	return strings.Join(lines, "\n")
}

func (f *File) root() *yaml.Node { return f.document.Content[0] }

func (f *File) entries() iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(name, value *yaml.Node) bool) {
		for pair := range slices.Chunk(f.root().Content, 2) {
			if !yield(pair[0], pair[1]) {
				return
			}
		}
	}
}

// Section returns the value of a top-level key, or nil.
func (f *File) Section(name string) *yaml.Node {
	for key, value := range f.entries() {
		if key.Value == name {
			return value
		}
	}
	return nil
}

func (f *File) indexOf(key Key) int {
	for i := 0; i < len(f.root().Content); i += 2 {
		if found, known := FindKey(f.root().Content[i].Value); known && found.Name == key.Name {
			return i
		}
	}
	return -1
}

// Set gives the key the value that it has in settings.
func (f *File) Set(key Key, settings *Settings) error {
	value := key.Value(settings)
	if duration, ok := value.(time.Duration); ok {
		value = duration.String()
	}
	node := new(yaml.Node)
	if err := node.Encode(value); err != nil {
		return err
	}
	if i := f.indexOf(key); i >= 0 {
		node.LineComment = f.root().Content[i+1].LineComment
		f.root().Content[i+1] = node
		return nil
	}
	if f.Section(versionKey) == nil {
		f.add(versionKey, &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.Itoa(fileVersion)})
	}
	f.add(key.Name, node)
	return nil
}

func (f *File) add(name string, value *yaml.Node) {
	f.root().Content = append(f.root().Content, &yaml.Node{Kind: yaml.ScalarNode, Value: name}, value)
}

// Unset removes the key, and reports whether it was there.
func (f *File) Unset(key Key) bool {
	i := f.indexOf(key)
	if i >= 0 {
		f.root().Content = slices.Delete(f.root().Content, i, i+2)
	}
	return i >= 0
}

// Save writes the file back.
func (f *File) Save() error {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(&f.document), encoder.Close()); err != nil {
		return err
	}
	return store.WriteFile(f.Path, out.Bytes())
}
