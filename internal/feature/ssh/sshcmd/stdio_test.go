//go:build unix

package sshcmd_test

import (
	"bytes"
	"crypto/rand"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/deckhand/deckhand/internal/feature/ssh/sshtest"
	"github.com/deckhand/deckhand/internal/testkit"
)

func (f *fixture) rules(rules string) *fixture {
	f.configure("ssh_hosts: [%s]\nsecurity: [{path_allow: [$DIR], %s}]", f.Entry("web", ""), rules)
	return f
}

func execLine(words ...string) []string {
	return append([]string{"ssh", "exec", "web", "--"}, words...)
}

func randomBytes(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.Read(data)
	return data
}

// A piped is a running command line whose standard input stays open until the test closes it.
type piped struct {
	*exec.Cmd
	stdin          io.WriteCloser
	stdout, stderr strings.Builder
}

func (f *fixture) startPiped(words ...string) *piped {
	p := &piped{Cmd: f.user.Command(words...)}
	p.Stdout, p.Stderr = &p.stdout, &p.stderr
	var err error
	p.stdin, err = p.StdinPipe()
	sshtest.Must(f.t, err)
	sshtest.Must(f.t, p.Start())
	return p
}

func TestInputAndOutputPassByteForByte(t *testing.T) {
	f := newFixture(t).rules("allowlist_exact: [tee, both], max_output_bytes: 4000000")
	f.Stub("both", `printf 'out\377\033[m'; printf '\376err' >&2`)
	data := randomBytes(3 << 20)
	for _, mode := range [][]string{nil, {"--standalone"}} {
		var out, errs bytes.Buffer
		cmd := f.user.Command(append(mode, execLine("tee", f.Path("copy"))...)...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(data), &out, &errs
		sshtest.Must(t, cmd.Run())
		if f.Read("copy") != string(data) || !bytes.Equal(out.Bytes(), data) || errs.Len() > 0 {
			t.Errorf("%v: of %d bytes, %d arrived and %d came back; %s", mode, len(data), len(f.Read("copy")), out.Len(), &errs)
		}
		sshtest.Must(t, os.Remove(f.Path("copy")))

		idle := f.startPiped(append(mode, execLine("both")...)...)
		sshtest.Must(t, idle.Wait())
		if idle.stdout.String() != "out\xff\x1b[m" || idle.stderr.String() != "\xfeerr" {
			t.Errorf("%v gave %q and %q", mode, &idle.stdout, &idle.stderr)
		}
	}
}

func TestOutputThatIsNotExactFailsAtTheCommandLine(t *testing.T) {
	f := newFixture(t).rules("allowlist_exact: [cat], max_output_bytes: 100")
	fails := func(code string, words ...string) testkit.Outcome {
		t.Helper()
		got := f.user.Try(words...)
		if got.Code != 1 || !strings.Contains(got.Out+got.Err, code) {
			t.Errorf("%q gave %+v, not %s", words, got, code)
		}
		return got
	}
	f.user.Run(execLine("cat", f.Write("full", strings.Repeat("\xff", 100)))...)
	long := f.Write("long", strings.Repeat("x", 101))
	fails("OUTPUT_TRUNCATED", execLine("cat", long)...)
	fails("OUTPUT_TRUNCATED", "--json", "ssh", "exec", "web", "cat", long)
	fails("OUTPUT_TRUNCATED", "ssh exec web cat "+long)
	fails("OUTPUT_ALTERED", "--json", "ssh", "exec", "web", "cat", f.Write("binary", "a\xff"))

	f.configure("server: {auth_token: hunter22}\nssh_hosts: [%s]\nsecurity: {allowlist_exact: [cat], path_allow: [$DIR]}",
		f.Entry("web", ""))
	secret := execLine("cat", f.Write("conf", "token = hunter22\n"))
	if got := fails("OUTPUT_ALTERED", secret...); got.Out != "token = ***" {
		t.Errorf("a pipe got %q", got.Out)
	}
	file, err := os.Create(filepath.Join(f.user.WorkDir, "copy"))
	sshtest.Must(t, err)
	defer file.Close()
	cmd := f.user.Command(secret...)
	cmd.Stdout = file
	sshtest.Must(t, cmd.Run())
	if copied, _ := os.ReadFile(file.Name()); string(copied) != "token = hunter22\n" {
		t.Errorf("a file got %q", copied)
	}
}

func TestInputDoesNotBypassThePolicy(t *testing.T) {
	f := newFixture(t)
	f.configure(`ssh_hosts: [%s]
security: {allowlist_exact: [sh, /bin/dash, console, trusted, tee], stdin_allow: [trusted], programs: {console: {}, trusted: {}}}
scripts:
  - {name: closed, template: sh, allowed_hosts: [web]}
  - {name: open, template: sh, allowed_hosts: [web], stdin: true}`, f.Entry("web", ""))
	for _, name := range []string{"console", "trusted", "unlisted"} {
		f.Stub(name, "exec sh")
	}
	f.user.Run("ssh", "approve", "web", "--", "unlisted")
	text := "echo ran > " + f.Path("mark") + "\n"
	for _, words := range [][]string{
		execLine("sh"), execLine("/bin/dash"), execLine("console"), execLine("unlisted"),
		{"ssh", "script", "web", "closed"}, {"ssh exec web tee " + f.Path("mark")},
	} {
		testkit.Contains(t, f.user.Pipe(text, words...).Err, deny, "Nothing ran")
	}
	if _, err := os.Stat(f.Path("mark")); err == nil {
		t.Fatal("a refused command ran")
	}
	f.user.Run(execLine("unlisted")...) // the refusal did not spend the approval

	f.Stub("console", `echo > "$HOME/began"; exec sh`)
	late := f.startPiped(execLine("console")...)
	testkit.Eventually(t, "the command runs", func() bool { return f.Read("began") != "" })
	_, _ = io.WriteString(late.stdin, text)
	if late.Wait() == nil || f.Read("mark") != "" {
		t.Fatal("late input was run, or dropped without a failure")
	}
	testkit.Contains(t, late.stderr.String(), deny, "after the command had started", "were killed")

	for _, words := range [][]string{execLine("trusted"), {"ssh", "script", "web", "open"}} {
		if got := f.user.Pipe("echo $((6 * 7))", words...); got.Out != "42" {
			t.Errorf("%q gave %+v", words, got)
		}
	}
}

func TestALoopKeepsItsInput(t *testing.T) {
	f := newFixture(t).rules("allowlist_exact: [echo, tail], programs: {echo: {operands: .}}")
	loop := exec.Command("sh", "-c", `while read word; do "$0" ssh exec web echo $word; "$0" ssh exec web tail "$1"; done`,
		testkit.Binary(), f.Write("notes", "line\n"))
	loop.Env, loop.Stdin = f.user.Env, strings.NewReader("a\nb\n")
	if out, err := loop.CombinedOutput(); string(out) != "a\nline\nb\nline\n" {
		t.Errorf("the loop gave %q, %v", out, err)
	}
}

func TestACommandWithInputIsStoppedAndOnRecord(t *testing.T) {
	f := newFixture(t).rules("allowlist_exact: [stubborn, save]")
	f.Stub("stubborn", stubborn)
	f.Stub("save", `cd; echo $$ > pids; cat > part; echo whole > saved`)

	interrupted := f.startPiped(execLine("save")...)
	f.awaitPids()
	sshtest.Must(t, interrupted.Process.Signal(os.Interrupt))
	_ = interrupted.Wait()
	f.awaitTheirEnd()
	if f.Read("saved") != "" {
		t.Error("an interrupted input passed for a whole one")
	}

	orphaned := f.startPiped(execLine("stubborn")...)
	f.awaitPids()
	sshtest.Must(t, syscall.Kill(f.user.DaemonPID(), syscall.SIGKILL))
	_ = orphaned.Wait()
	f.awaitTheirEnd()
	lines := f.audit()
	if len(lines) != 3 {
		t.Fatalf("the audit log has %q", lines)
	}
	testkit.Contains(t, lines[1], `"result":"CANCELLED"`, `"command":"save"`)
	testkit.Contains(t, lines[2], `"result":"started"`, `"command":"stubborn"`, `"host_id":"web"`)
}

func TestNothingIsSentBeforeItsAuditLine(t *testing.T) {
	f := newFixture(t)
	f.configure("ssh_hosts: [%s]\nsecurity: {allowlist_exact: [touch]}\nscripts: [{name: log, template: 'cat %s', allowed_hosts: [web]}]",
		f.Entry("web", ""), filepath.Join(f.user.Home, "audit.jsonl"))
	testkit.Contains(t, f.user.Run("ssh", "script", "web", "log"), `"tool":"exec_script","result":"started"`)
	testkit.Contains(t, f.audit()[1], `"result":"ok"`, `"exit_code":0`, `"call_id"`)

	log := filepath.Join(f.user.Home, "audit.jsonl")
	sshtest.Must(t, os.Remove(log))
	sshtest.Must(t, os.Mkdir(log, 0o700))
	testkit.Contains(t, f.user.Try(execLine("touch", f.Path("mark"))...).Err, "nothing ran, because the audit log was not written")
	if _, err := os.Stat(f.Path("mark")); err == nil {
		t.Error("the command ran")
	}
}
