//go:build unix

package remote

import (
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/deckhand/deckhand/internal/feature/ssh/shell"
)

func TestThePortableLineKeepsEveryByteAndRisksNone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := string(rapid.SliceOf(rapid.ByteMin(1)).Draw(t, "text"))
		line := portableLine("printf %s " + shell.Quote(text))
		// fish alters doubled backslashes; tcsh, newlines and exclamation marks.
		if strings.ContainsAny(line, "!\n") || strings.Contains(line, `\\`) || strings.Count(line, "'") != 2 {
			t.Fatalf("the line is %s", line)
		}
		if out, err := exec.Command("/bin/sh", "-c", line).Output(); err != nil || string(out) != text {
			t.Fatalf("the shell printed %q, %v", out, err)
		}
	})
}
