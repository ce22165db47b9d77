package chain_test

import (
	"flag"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command/chain"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func TestQuotedTextStaysOneWord(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("ab 你'\"&|;,+->()#\\\n\t$"))).Draw(t, "text")
		script, err := chain.Parse("fill "+chain.Quote(text)+" && title", true)
		if err != nil || len(script.Steps) != 2 || len(script.Steps[0].Words) != 2 || script.Steps[0].Words[1].Text != text {
			t.Fatalf("%s was read as %+v, %v", chain.Quote(text), script, err)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"a && (b || c) ; d", "a 'b\" c", "((a)", "a -> b , c + d | e", "# note\r\na\n\n--x='y'", "a f(1, (2)", "\xff(\x00",
	} {
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, text string, pipes bool) {
		script, err := chain.Parse(text, pipes)
		if err != nil {
			if errcode.Of(err) != errcode.InvalidArgument {
				t.Fatal(err)
			}
			return
		}
		for _, step := range script.Steps {
			last := step.Offsets[len(step.Words)-1]
			if !strings.Contains(text, step.Raw) || last[1] != len(step.Raw) || script.Place(step) == "" {
				t.Fatalf("the step %+v is not a part of %q", step, text)
			}
		}
		if !script.Run(func(*chain.Step) bool { return true }) || script.Run(func(*chain.Step) bool { return false }) {
			t.Fatalf("the status of %q is not that of its steps", text)
		}
	})
}
