//go:build unix

package shell_test

import (
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/deckhand/deckhand/internal/feature/ssh/shell"
)

func TestAShellReadsQuotedWordsBackExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := words().Draw(t, "words")
		out, err := exec.Command("/bin/sh", "-c", `printf '%s\0' `+shell.QuoteAll(want)).Output()
		if err != nil || string(out) != strings.Join(want, "\x00")+"\x00" {
			t.Fatalf("the shell printed %q, %v", out, err)
		}
	})
}
