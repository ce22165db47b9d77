package config

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"
)

// ParseYAML reads a text that holds one YAML document, or none. yaml.Unmarshal would drop a second
// one without a word, with any allow list or deny list in it.
func ParseYAML(text string) (yaml.Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var first yaml.Node
	err := decoder.Decode(&first)
	for err == nil {
		var next yaml.Node
		err = decoder.Decode(&next)
		if err == nil && next.Content[0].ShortTag() != "!!null" {
			return first, fmt.Errorf("line %d: `---` starts a second YAML document, and the file may hold only one; remove that line",
				next.Line)
		}
	}
	if errors.Is(err, io.EOF) {
		return first, nil
	}
	return first, err
}
