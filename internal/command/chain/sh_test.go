//go:build unix

package chain_test

import (
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/deckhand/deckhand/internal/command/chain"
)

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
