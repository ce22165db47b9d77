package app_test

import (
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// Gemini CLI leaves out a tool in whose schema anything has no type.
func TestEveryListedParameterHasAType(t *testing.T) {
	t.Parallel()
	var check func(path string, schema any)
	check = func(path string, schema any) {
		members := schema.(map[string]any)
		if members["type"] == nil {
			t.Errorf("%s has no type", path)
		}
		properties, _ := members["properties"].(map[string]any)
		for name, property := range properties {
			check(path+"."+name, property)
		}
		if items := members["items"]; items != nil {
			check(path+"[]", items)
		}
	}
	for tool, err := range testkit.NewUser(t).Agent("--tools", "all").Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		check(tool.Name, tool.InputSchema)
	}
}
