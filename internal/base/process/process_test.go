package process

import (
	"slices"
	"testing"
)

func TestABatchFileGetsItsArgumentsQuotedForCmd(t *testing.T) {
	if !isBatchFile("windows", `C:\npm\codex.CMD`) || isBatchFile("windows", `C:\npm\claude.exe`) || isBatchFile("linux", "/bin/x.cmd") {
		t.Error("only Windows has batch files")
	}
	got, err := batchLine(`C:\Users\Ann Lee\codex.cmd`, []string{"", `--dir=C:\a b\`, `x="1 & 2"`, `\"`, "%PATH%"})
	const want = `cmd.exe /d /e:on /v:off /s /c ""C:\Users\Ann Lee\codex.cmd" "" "--dir=C:\a b\\" "x=""1 & 2""" "\\""" ` +
		`"%%cd:~,%PATH%%cd:~,%""`
	if err != nil || got != want {
		t.Errorf("got  %s, %v\nwant %s", got, err, want)
	}
	if _, err := batchLine("a.cmd", []string{"one\ntwo"}); err == nil {
		t.Error("cmd.exe would drop what follows a line break")
	}
}

func TestAStrippedEnvironmentIsCompleted(t *testing.T) {
	for _, c := range []struct {
		system              string
		env, defaults, want []string
	}{
		{"darwin", []string{"PATH=/mine:/bin", "HOME=/h"}, []string{"HOME=/other", "USER=ann", "PATH=/usr/bin:/bin"},
			[]string{"PATH=/mine:/bin:/usr/bin", "HOME=/h", "USER=ann"}},
		{"linux", nil, []string{"PATH=/bin"}, []string{"PATH=/bin"}},
		{"linux", []string{"PATH="}, []string{"PATH=/bin"}, []string{"PATH=/bin"}},
		{"windows", []string{`PATH=C:\mine`, `PROGRAMFILES=D:\P`},
			[]string{`Path=C:\Windows`, `ProgramFiles=C:\P`, `ProgramFiles(x86)=C:\X`},
			[]string{`PATH=C:\mine;C:\Windows`, `PROGRAMFILES=D:\P`, `ProgramFiles(x86)=C:\X`}},
	} {
		if got := complete(c.system, c.env, c.defaults); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.system, got, c.want)
		}
	}
}
