package inventory

import "testing"

func TestWindowsHasAnAgentWithoutTheVariable(t *testing.T) {
	for _, c := range [][3]string{
		{"windows", "", `\\.\pipe\openssh-ssh-agent`}, {"windows", `\\.\pipe\mine`, `\\.\pipe\mine`},
		{"linux", "", ""}, {"darwin", "/a", "/a"},
	} {
		if got := defaultAgent(c[0], c[1]); got != c[2] {
			t.Errorf("%q: got %q", c, got)
		}
	}
}
