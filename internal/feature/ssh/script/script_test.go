package script_test

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/feature/ssh/script"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func TestATemplateCanTestItsValues(t *testing.T) {
	s := script.Script{
		Name: "s", Template: `run {{if eq .mode "fast"}}-f{{end}} {{if .all}}-a{{end}} {{if .absent}}-x{{end}} {{.n}} {{.ratio}}`,
		Parameters: []script.Parameter{
			{Name: "mode"}, {Name: "absent"}, {Name: "all", Type: "boolean", Default: false}, {Name: "n", Type: "integer"},
			{Name: "ratio", Type: "float"},
		},
	}
	if err := s.Complete(); err != nil {
		t.Fatal(err)
	}
	values, err := s.Bind(map[string]any{"mode": "fast", "n": 3e7, "ratio": "1e21"})
	if err != nil {
		t.Fatal(err)
	}
	if words, err := s.Render(values); strings.Join(words, " ") != "run -f 30000000 1000000000000000000000" {
		t.Errorf("Render = %q, %v", words, err)
	}
}
