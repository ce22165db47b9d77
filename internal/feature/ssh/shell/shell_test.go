package shell_test

import (
	"flag"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/deckhand/deckhand/internal/feature/ssh/shell"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func words() *rapid.Generator[[]string] {
	letter := rapid.OneOf(rapid.RuneFrom([]rune("'\"\\ \t\n$`!*?~{}()[];&|<>#=-a")),
		rapid.Rune().Filter(func(r rune) bool { return r != 0 }))
	return rapid.SliceOfN(rapid.StringOf(letter), 1, 8)
}

func TestSplitUndoesQuoting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := words().Draw(t, "words")
		if got, err := shell.Split(shell.QuoteAll(want)); err != nil || !slices.Equal(got, want) {
			t.Fatalf("Split = %q, %v", got, err)
		}
	})
}

func TestSplitTakesOneSimpleCommand(t *testing.T) {
	if got, _ := shell.Split(`a  "b \"c\" \d" e\ f '' $HOME`); !slices.Equal(got, []string{"a", `b "c" \d`, "e f", "", "$HOME"}) {
		t.Errorf("Split = %q", got)
	}
	for _, line := range []string{"", "a | b", "a; b", "a\nb", "a $(b)", "a 'b"} {
		if got, err := shell.Split(line); err == nil {
			t.Errorf("Split(%q) = %q, want an error", line, got)
		}
	}
}

func TestShowHidesNothing(t *testing.T) {
	if got, want := shell.Show("ls", "a b", "x\n\u202ey", ""), `ls "a b" "x\n\u202ey" ""`; got != want {
		t.Errorf("Show = %s, want %s", got, want)
	}
}
