//go:build unix

package script_test

import (
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/deckhand/deckhand/internal/feature/ssh/script"
)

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
