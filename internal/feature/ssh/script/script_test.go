package script_test

import (
	"flag"
	"os"
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/deckhand/deckhand/internal/feature/ssh/script"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func TestAValueArrivesLiterallyWhereverTheTemplatePutsIt(t *testing.T) {
	const quoted = `printf '%s,' {{.v}} "{{.v}}" '{{.v}}' {{shellQuote .v}}`
	piece := rapid.SampledFrom([]string{
		"'", `"`, `\`, " ", "\n", "$(echo ran)", "`echo ran`", "; echo ran", "$HOME", "*", "é", "{{.v}}", "#",
	})
	rapid.Check(t, func(t *rapid.T) {
		value := strings.Join(rapid.SliceOfN(piece, 0, 6).Draw(t, "value"), "")
		s := script.Script{Name: "s", Template: quoted + ` {{raw "v"}}`, Parameters: []script.Parameter{{Name: "v", Type: "string"}}}
		s.UseShell = rapid.Bool().Draw(t, "shell")
		if s.UseShell {
			s.Template = "# it's a comment\n" + `x="$(printf '%s,' {{.v}})"; printf %s "$x"; ` + ": $((1<<2)) <<'A'\nit's\nA\n" + quoted
		}
		words, err := s.Render(map[string]any{"v": value})
		if err != nil {
			t.Fatal(err)
		}
		if out, err := exec.Command(words[0], words[1:]...).Output(); err != nil || string(out) != strings.Repeat(value+",", 5) {
			t.Fatalf("%q printed %q, %v", words, out, err)
		}
	})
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

func TestValuesInHereDocuments(t *testing.T) {
	const value = "a \"b\"\nEOF\n$(echo ran)"
	s := script.Script{
		Name: "s", UseShell: true, Template: "cat <<EOF\nit's {{.v}}\nEOF\nprintf %s {{.v}}",
		Parameters: []script.Parameter{{Name: "v", Type: "string"}},
	}
	words, err := s.Render(map[string]any{"v": value})
	if err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command(words[0], words[1:]...).Output(); err != nil || string(out) != "it's "+value+"\n"+value {
		t.Errorf("%q printed %q, %v", words, out, err)
	}
	for s.Template = range map[string]bool{"cat <<'EOF'\n{{.v}}\nEOF": true, "echo {v}": true} {
		if words, err := s.Render(map[string]any{"v": value}); err == nil {
			t.Errorf("%q would run as %q", s.Template, words)
		}
	}
}
