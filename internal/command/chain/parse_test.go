package chain_test

import (
	"flag"
	"os"
	"os/exec"
	"strconv"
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

// draw writes one chain in our syntax and in the shell's. Step N succeeds if N is even.
func draw(t *rapid.T, depth int) (ours, shells string) {
	for i := range rapid.IntRange(1, 4).Draw(t, "units") {
		if i > 0 {
			separator := rapid.SampledFrom([]string{"&&", " && ", "||", ";", " , ", ", ", " + ", " -> "}).Draw(t, "separator")
			ours += separator
			if !strings.ContainsAny(separator, "&|;") {
				separator = "&&"
			}
			shells += separator
		}
		if depth > 0 && rapid.Bool().Draw(t, "group") {
			inner, innerShell := draw(t, depth-1)
			ours, shells = ours+"("+inner+")", shells+"{ "+innerShell+"; }"
			continue
		}
		step := "step " + strconv.Itoa(rapid.IntRange(0, 99).Draw(t, "step"))
		ours, shells = ours+step, shells+step
	}
	return ours, shells
}

func TestRunsAsAShellDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ours, shells := draw(t, 2)
		want, failure := exec.Command("sh", "-c", `step() { echo "$1"; return $(($1 % 2)); }; `+shells).Output()
		script, err := chain.Parse(ours, false)
		if err != nil {
			t.Fatal(err)
		}
		ran := ""
		succeeded := script.Run(func(step *chain.Step) bool {
			ran += step.Words[1].Text + "\n"
			number, _ := strconv.Atoi(step.Words[1].Text)
			return number%2 == 0
		})
		if ran != string(want) || succeeded != (failure == nil) {
			t.Fatalf("%s ran %q (%t), and the shell %q (%v)", ours, ran, succeeded, want, failure)
		}
	})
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
