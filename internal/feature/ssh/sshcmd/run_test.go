//go:build unix

package sshcmd_test

import (
	"context"
	"errors"
	"fmt"
	"os/user"
	"slices"
	"strings"
	"syscall"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/feature/ssh/inventory"
	"github.com/deckhand/deckhand/internal/feature/ssh/sshtest"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestArgumentsArriveByteForByte(t *testing.T) {
	f := newFixture(t).allow(`allowlist_exact: [printf, echo, eval, printenv, pwd, cat], env_allow_keys: [NOTE], enable_pty: true`)
	f.Write(".bashrc", "echo welcome; printf 'no newline'")
	words := []string{
		"", "a b", "it's", `"q"`, `\n\\`, "~", "$HOME", "*", "{a,b}", "!x", "a\nb", "; echo x", "$(id)", "`id`", "-n", "世界", "\x1a\x03",
		"[1]", "%s",
	}
	want := strings.Join(words, ",") + ","
	f.prints(want, line("printf", append([]string{"%s,"}, words...)...))
	f.prints(strings.ReplaceAll(want, "\n", "\r\n"), with(line("printf", append([]string{"%s,"}, words...)...), "enable_pty", true))
	f.prints(want+"\n", with(line("printenv", "NOTE"), "options", args{"env": args{"NOTE": want}}))
	long := strings.Repeat("'x", 50_000)
	f.prints(long, line("printf", "%s", long))
	f.fails("INVALID_ARGUMENT", with(line("printf", long), "enable_pty", true), "too long")
	f.prints(`a\nb`+"\n", line("echo", `a\nb`))
	f.prints("", line("cat")) // standard input is empty
	if got := f.exec(line("eval", "echo builtin")); got.ExitCode != 127 || !strings.Contains(got.Stderr, "not found") {
		t.Errorf("a builtin gave %+v", got)
	}
	me, err := user.Current()
	sshtest.Must(t, err)
	f.prints(me.HomeDir+"\n", line("pwd"))
}

func TestExitCodesAndStreams(t *testing.T) {
	f := newFixture(t).allow(`allowlist_exact: [both, die, detach, tty], enable_pty: true`)
	f.Stub("both", "echo out; echo err >&2; exit 3")
	f.Stub("die", "kill -s KILL $$")
	for _, c := range []struct {
		call args
		want result
	}{
		{line("both"), result{Stdout: "out\n", Stderr: "err\n", ExitCode: 3}},
		{with(line("both"), "options", args{"merge_stderr": true}), result{Stdout: "out\nerr\n", ExitCode: 3}},
		{with(line("both"), "enable_pty", true), result{Stdout: "out\r\nerr\r\n", ExitCode: 3}},
		{line("die"), result{ExitCode: 137}},
		{with(line("die"), "enable_pty", true), result{ExitCode: 137}},
	} {
		if got := f.exec(c.call); got != c.want {
			t.Errorf("%v gave %+v, want %+v", c.call, got, c.want)
		}
	}
	testkit.Contains(t, f.exec(with(line("tty"), "enable_pty", true)).Stdout, "/dev/")
	want := testkit.Outcome{Out: "out", Err: "err\nSSH_COMMAND_FAILED: the command exited with 3", Code: 1}
	if got := f.user.Try("ssh", "exec", "web", "both"); got != want {
		t.Errorf("the command line gave %+v", got)
	}
	testkit.Contains(t, f.user.Try("ssh", "exec", "--json", "web", "both").Out, `"success": false`, `"exit_code": 3`, `"stdout": "out\n"`)
	testkit.Contains(t, f.user.Try("ssh exec web both && ssh exec web tty").Err, "exited with 3", "1 later step did not run")

	// What a command leaves running on purpose is not killed when it ends.
	f.Stub("detach", `cd; mkfifo go; (cat go > done) >/dev/null 2>&1 &`)
	f.prints("", line("detach"))
	go f.Write("go", "alive")
	testkit.Eventually(t, "the detached child answers", func() bool { return f.Read("done") == "alive" })
}

func TestOutputBeyondTheCapIsDrained(t *testing.T) {
	f := newFixture(t).allow(`allowlist_exact: [flood], max_output_bytes: 1000`)
	f.Stub("flood", "yes 世界 | head -c 3000000; yes 世界 | head -c 3000000 >&2; exit 7")
	got := f.exec(line("flood"))
	kept := got.Stdout + got.Stderr
	if len(kept) > 1000 || len(kept) < 997 || strings.Contains(kept, "\ufffd") || !got.Truncated || got.Code != "OUTPUT_TRUNCATED" ||
		got.ExitCode != 7 {
		t.Errorf("kept %d bytes of %+v", len(kept), got)
	}
}

func TestOutputIsStreamedInWholeCharacters(t *testing.T) {
	f := newFixture(t)
	news := make(chan *sdk.ProgressNotificationParams, 10)
	f.configure("ssh_hosts: [%s]\nsecurity: {allowlist_exact: [slow]}", f.Entry("web", ""))
	f.connect(&sdk.ClientOptions{ProgressNotificationHandler: func(_ context.Context, r *sdk.ProgressNotificationClientRequest) {
		news <- r.Params
	}}, "")
	f.Stub("slow", `cd; mkfifo go; printf 'one\344\270'; cat go; printf '\226two'`)
	call := &sdk.CallToolParams{Name: "exec_command", Arguments: line("slow")}
	call.SetProgressToken("t")
	done := make(chan error)
	go func() { _, err := f.agent.CallTool(t.Context(), call); done <- err }()
	first := <-news
	f.Write("go", "")
	if second := <-news; first.Message != "one" || second.Message != "世two" || second.Progress <= first.Progress {
		t.Errorf("progress was %+v, then %+v", first, second)
	}
	sshtest.Must(t, <-done)
}

func TestATimeOutKillsTheWholeTree(t *testing.T) {
	for name, c := range map[string]struct {
		sshd string
		call args
	}{
		"plain":                       {"", with(line("stubborn"), "timeout_sec", 2)},
		"forced command":              {`ForceCommand eval "$SSH_ORIGINAL_COMMAND"`, with(line("stubborn"), "options", args{"timeout": 2})},
		"terminal":                    {"", with(with(line("stubborn"), "timeout_sec", 2), "enable_pty", true)},
		"terminal with no free slot":  {"MaxSessions 1", with(with(line("stubborn"), "timeout_sec", 2), "enable_pty", true)},
		"child that holds the output": {"", with(line("leaver"), "timeout_sec", 2)},
	} {
		t.Run(strings.ReplaceAll(name, " ", "-"), func(t *testing.T) {
			f := newFixture(t, c.sshd).allow(`allowlist_exact: [stubborn, leaver, echo], enable_pty: true`)
			f.Stub("stubborn", stubborn)
			f.Stub("leaver", `sleep 100 & echo $! > "$HOME/pids"; echo so far`)
			_, text := f.agent.Try("exec_command", c.call)
			testkit.Contains(t, text, `"error":"TIMEOUT"`, "were killed", `"stdout":"so far`)
			f.awaitTheirEnd()
			f.prints("next\n", line("echo", "next"))
		})
	}
}

func TestCancellingOrStoppingKillsTheWholeTree(t *testing.T) {
	f := newFixture(t).allow(`allowlist_exact: [stubborn], enable_pty: true`)
	f.Stub("stubborn", stubborn)
	for _, pty := range []bool{false, true} {
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			_, _ = f.agent.CallTool(ctx,
				&sdk.CallToolParams{Name: "exec_command", Arguments: with(with(line("stubborn"), "enable_pty", pty), "timeout_sec", 90)})
		}()
		f.awaitPids()
		cancel()
		f.awaitTheirEnd()
	}
	testkit.Contains(t, f.audit()[1], `"result":"CANCELLED"`)

	mcp := f.user.Command("mcp", "--tools", "ssh", "--standalone")
	f.agent = testkit.Connect(t, &sdk.CommandTransport{Command: mcp}, nil)
	f.start(with(with(line("stubborn"), "enable_pty", true), "timeout_sec", 90))
	f.awaitPids()
	sshtest.Must(t, mcp.Process.Signal(syscall.SIGTERM))
	f.awaitTheirEnd()

	mcp = f.user.Command("mcp", "--tools", "ssh", "--standalone")
	input, inputErr := mcp.StdinPipe()
	output, outputErr := mcp.StdoutPipe()
	sshtest.Must(t, errors.Join(inputErr, outputErr, mcp.Start()))
	f.agent = testkit.Connect(t, &sdk.IOTransport{Reader: output, Writer: input}, nil)
	f.start(with(with(line("stubborn"), "enable_pty", true), "timeout_sec", 90))
	f.awaitPids()
	sshtest.Must(t, input.Close())
	f.awaitTheirEnd()
	sshtest.Must(t, mcp.Wait())

	standalone := f.user.Command("--standalone", "ssh", "exec", "web", "--timeout", "90", "stubborn")
	sshtest.Must(t, standalone.Start())
	f.awaitPids()
	sshtest.Must(t, standalone.Process.Kill())
	_ = standalone.Wait()
	f.awaitTheirEnd()
}

func TestParallelCallsShareAConnectionAndWaitTheirTurn(t *testing.T) {
	for name, c := range map[string]struct {
		sshd, host, server string
		limit              int
	}{
		"max_sessions":   {"", "", "", 4},
		"max_concurrent": {"", "max_sessions: 8", "max_concurrent: 2", 2},
		"MaxSessions":    {"MaxSessions 3", "max_sessions: 30", "", 3},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, c.sshd)
			f.configure("server: {%s}\nssh_hosts: [%s]\nsecurity: {allowlist_exact: [work]}", c.server, f.Entry("web", c.host))
			f.Stub("work", `cd; printf + >> turns; until [ -e go ]; do sleep 0.02; done; printf - >> turns; echo "$1"`)
			f.connect(nil, "")
			var calls []<-chan string
			for i := range 30 {
				calls = append(calls, f.start(line("work", fmt.Sprint(i))))
			}
			testkit.Eventually(t, "every slot is in use", func() bool { return len(f.Read("turns")) >= c.limit })
			f.Write("go", "")
			for i, call := range calls {
				testkit.Contains(t, <-call, fmt.Sprintf(`"stdout":"%d\n"`, i))
			}
			running := 0
			for _, turn := range f.Read("turns") {
				running += map[rune]int{'+': 1, '-': -1}[turn]
				if running > c.limit {
					t.Fatalf("more than %d ran at once: %s", c.limit, f.Read("turns"))
				}
			}
			if f.Connections() != 1 {
				t.Errorf("%d connections", f.Connections())
			}
		})
	}
}

func TestWaitingDoesNotUseUpTheTimeOut(t *testing.T) {
	f := newFixture(t)
	f.configure("ssh_hosts: [%s]\nsecurity: {allowlist_exact: [stubborn, echo]}", f.Entry("web", "max_sessions: 1"))
	f.Stub("stubborn", stubborn)
	first := f.connect(nil, "").start(with(line("stubborn"), "timeout_sec", 2))
	f.awaitPids()
	f.prints("late\n", with(line("echo", "late"), "timeout_sec", 1))
	testkit.Contains(t, <-first, "TIMEOUT")
}

func TestADeadConnectionIsRedialledAndNothingRunsTwice(t *testing.T) {
	f := newFixture(t).allow(`allowlist_exact: [echo, once]`)
	f.prints("1\n", line("echo", "1"))
	f.Cut()
	f.prints("2\n", line("echo", "2"))
	f.Freeze()
	f.prints("3\n", line("echo", "3"))

	f.Stub("once", `echo ran >> "$HOME/runs"`+"\n"+stubborn)
	call := f.start(line("once"))
	f.awaitPids()
	f.Cut()
	testkit.Contains(t, <-call, "SSH_SESSION_ERROR", "may have run")
	f.awaitTheirEnd()
	if f.Read("runs") != "ran\n" || f.Connections() != 3 {
		t.Errorf("runs %q over %d connections", f.Read("runs"), f.Connections())
	}
}

func TestKeepAlivesFindAHostThatFrozeInMidCommand(t *testing.T) {
	f := newFixture(t)
	f.configure("ssh_hosts: [%s]\nsecurity: {allowlist_exact: [stubborn]}", f.Entry("web", "keepalive_sec: 0.1, connect_timeout_sec: 3"))
	f.Stub("stubborn", stubborn)
	call := f.connect(nil, "").start(line("stubborn"))
	f.awaitPids()
	f.Freeze()
	testkit.Contains(t, <-call, "SSH_SESSION_ERROR")
}

func TestAHostThatRunsNoCommandsSaysSo(t *testing.T) {
	for setting, want := range map[string]string{
		"MaxSessions 0": "refuses to open a session", "ForceCommand echo closed": `said "closed"`, "PermitTTY no": "pty-req",
	} {
		t.Run(strings.Fields(setting)[0], func(t *testing.T) {
			f := newFixture(t, setting).allow("allowlist_exact: [echo], enable_pty: true")
			f.fails("SSH_SESSION_ERROR", with(line("echo"), "enable_pty", true), want)
		})
	}
}

func TestARouterGetsPlainWordsWithNoWrapper(t *testing.T) {
	f := newFixture(t, `ForceCommand echo "$SSH_ORIGINAL_COMMAND"`)
	f.configure("ssh_hosts: [%s]\nsecurity: {allowlist_exact: [interface]}", f.Entry("web", "type: "+inventory.RouterOS))
	f.connect(nil, "").prints("interface print name=ether1\n", line("interface", "print", "name=ether1"))
	f.fails("INVALID_ARGUMENT", line("interface", "print; other"), inventory.RouterOS)
}

func TestEveryCallIsAudited(t *testing.T) {
	f := newFixture(t)
	f.configure("server: {auth_token: '4242'}\nssh_hosts: [%s]\nsecurity: {allowlist_exact: [echo, 'false'], env_allow_keys: "+
		"[A], max_output_bytes: 4242}",
		f.Entry("web", "password: hunter2"))
	f.connect(nil, "")
	for i, c := range []struct {
		tool string
		call args
		want string
	}{
		{
			"exec_command", line("echo", "hunter2", "4242"),
			`"tool":"exec_command","result":"ok" "args":["***","***"] "command":"echo" "exit_code":0 "host_id":"web" "timestamp"`,
		},
		{
			"exec_command", with(line("false", "--password", "other"), "options", args{"env": args{"A": "hidden"}}),
			`"result":"ok" "exit_code":1 ["--password","***"] "env":["A"]`,
		},
		{"exec_command", line("nope"), `"result":"SECURITY_DENY" "args":[] "exit_code":null`},
		{"test_connection", args{"host_id": "web"}, `"tool":"test_connection","result":"ok" "host_id":"web"`},
		{"test_connection", args{}, `"result":"INVALID_ARGUMENT"`},
		{"list_hosts", args{}, `"tool":"list_hosts"`},
	} {
		_, text := f.agent.Try(c.tool, c.call)
		parse(t, text)
		testkit.Lacks(t, text, "hunter2")
		lines := slices.DeleteFunc(f.audit(), func(line string) bool { return strings.Contains(line, `"result":"started"`) })
		if len(lines) != i+1 {
			t.Fatalf("%d lines after %d calls", len(lines), i+1)
		}
		testkit.Contains(t, lines[i], strings.Fields(c.want)...)
		testkit.Lacks(t, lines[i], "hunter2", "hidden")
	}
}
