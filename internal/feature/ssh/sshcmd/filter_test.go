//go:build unix

package sshcmd_test

import (
	"os"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/feature/ssh/sshtest"
	"github.com/deckhand/deckhand/internal/testkit"
)

const deny = "SECURITY_DENY"

func TestARefusedCommandDoesNotRun(t *testing.T) {
	f := newFixture(t).allow(`denylist_exact: [wipe], denylist_regex: ['^mkstub\.'], arg_deny_regex: [--force], allow_shell_for: [sh],
  allowlist_exact: [mark], allowlist_regex: [wipe, mkstub], working_dir_allow: [$DIR], env_allow_keys: [GOOD]`)
	for _, name := range []string{"mark", "wipe", "mkstub.ext4", "other"} {
		f.Stub(name, `echo ran >> "$HOME/canary"`)
	}
	for _, command := range []string{"", "wipe x", "mark;wipe", "$(wipe)", "wipe\n", "A=wipe", "-wipe", "wipe*", "~/wipe"} {
		f.fails("INVALID_ARGUMENT", line(command), "command")
	}
	f.fails("INVALID_ARGUMENT", line("mark", "a\x00b"), "NUL")
	f.fails("INVALID_ARGUMENT", line("mark", strings.Repeat("x", 270_000)), "limit")
	f.fails("INVALID_ARGUMENT", with(line("mark"), "host_id", "wbe"), "choose from web")
	f.fails("INVALID_ARGUMENT", with(with(line("mark"), "working_dir", "/a"), "options", args{"cwd": "/b"}), "disagree")
	f.fails(deny, line("wipe"), "denylist_exact", "allowed: mark")
	f.fails(deny, line(f.Path("bin/wipe")), "denylist_exact")
	f.fails(deny, line("mkstub.ext4"), "denylist_regex")
	f.fails(deny, line("mark", "a", "--force"), "arg_deny_regex")
	f.fails(deny, line("mark", "a/../b"), "`..`")
	f.fails(deny, line("../mkstub"), "`..`")
	f.fails(deny, with(line("mark"), "working_dir", f.Dir+"/bin/.."), "`..`")
	f.fails(deny, with(line("mark"), "enable_pty", true), "enable_pty")
	f.fails(deny, with(line("mark"), "options", args{"allocate_pty": true}), "enable_pty")
	f.fails(deny, with(line("mark"), "use_shell", true), "allow_shell_for")
	f.fails(deny, line("sh", "-c", "mark"), "only with use_shell")
	for _, text := range []string{
		"mark; mark", "mark && mark", "mark | mark", "mark < x", "mark >/dev/null", "mark &", "$(mark)", "`mark`", "mark\nmark",
	} {
		f.fails(deny, with(line("sh", "-c", text), "use_shell", true), "shell operator")
	}
	f.fails(deny, line("other"), "allowlist_exact", "approve_command")
	f.fails(deny, line(f.Path("bin/mark")), "allowlist_exact")
	f.fails(deny, with(line("mark"), "working_dir", "bin"), "not absolute")
	f.fails(deny, with(line("mark"), "options", args{"env": args{"LD_PRELOAD": "x"}}), "env_allow_keys", "GOOD")
	if f.Connections() != 0 {
		t.Error("a refusal made a connection")
	}
	f.prints("hi\n", with(line("sh", "-c", "echo hi"), "use_shell", true))
	f.prints("", line("mark"))
	if ran := f.Read("canary"); ran != "ran\n" {
		t.Errorf("only the allowed stub should have run: %q", ran)
	}
}

func TestPathsAreResolvedOnTheHost(t *testing.T) {
	f := newFixture(t).allow(
		`allowlist_exact: [pwd, cat, head, tail, grep, ls, wc, stat, du], working_dir_allow: [$DIR/alias, /no/such/folder]`)
	inside, canary := f.Write("a/it's here", "open\n"), f.Write("a-b/canary", "closed\n")
	f.Write("a\n/canary", "closed\n")
	for name, target := range map[string]string{
		"alias": "a", "a/out": "../a-b", "a/leak": canary, "a/dangling": f.Path("a-b/none"), "a/odd": "../a\n", "in": inside,
	} {
		sshtest.Must(t, os.Symlink(target, f.Path(name)))
	}
	in := func(dir string, call args) args { return with(call, "working_dir", f.Path(dir)) }

	f.prints(f.Path("a")+"\n", in("a", line("pwd")))
	f.prints(f.Path("a")+"\n", with(line("pwd"), "options", args{"cwd": f.Path("alias")}))
	for _, dir := range []string{"a-b", "a/out", "a/odd", "a/out/none", "."} {
		f.fails(deny, in(dir, line("pwd")), "working_dir_allow")
	}
	f.fails("INVALID_ARGUMENT", in("a/none", line("pwd")), "does not exist")

	f.prints("open\nopen\n", line("cat", inside, f.Path("in")))
	f.prints("open\n", in("a", line("grep", "-r", "-h", "e")))
	if got := f.exec(in("a", line("cat", "none/at/all"))); got.ExitCode != 1 {
		t.Errorf("a missing file gave %+v", got)
	}
	for _, reader := range []string{"cat", "head", "tail", "ls", "wc", "stat", "du"} {
		f.fails(deny, line(reader, inside, canary), "path_allow", canary)
	}
	for _, file := range []string{"leak", "out/canary", "out/", "dangling", "odd/canary"} {
		f.fails(deny, in("a", line("grep", "e", file)), "path_allow")
	}
	f.fails(deny, in("a", line("grep", "-f", "leak", inside)), "path_allow")
	f.fails(deny, line("cat", "relative-to-the-login-directory"), "path_allow")
	f.fails(deny, line("ls"), "working directory")
}

func TestTheRateLimitIsPerHost(t *testing.T) {
	f := newFixture(t)
	f.configure("ssh_hosts: [%s, %s]\nsecurity: {allowlist_exact: ['true'], rate_limit_per_min: 3}", f.Entry("web", ""), f.Entry("db", ""))
	f.connect(nil, "")
	for range 3 {
		f.prints("", line("true"))
	}
	f.fails("RATE_LIMITED", line("true"), "3 calls a minute")
	f.prints("", with(line("true"), "host_id", "db"))
}

func TestSudoGoesInFrontAfterTheFilter(t *testing.T) {
	f := newFixture(t).allow(`allowlist_exact: [restart, echo], denylist_exact: [sudo],
  sudo: {enabled: true, commands: [restart, other], binary: elevate, args: [-u, app], preserve_env: true}`)
	f.Stub("elevate", `printf "%s\n" "$*"`)
	testkit.Contains(t, f.agent.Call("exec_command", line("restart", "x")), `"stdout":"-n -E -u app restart x\n"`,
		`"elevation_applied":true`, `"effective_command":"elevate"`, `"command":"restart","args":["x"]`)
	f.prints("x\n", line("echo", "x"))
	f.fails(deny, line("other"))
}

func TestCheckNamesTheRuleAndRunsNothing(t *testing.T) {
	f := newFixture(t)
	f.configure("# mine\nssh_hosts: [%s]", f.Entry("web", ""))
	testkit.Contains(t, f.user.Run("ssh", "init"), "config.yaml")
	testkit.Contains(t, f.user.Try("ssh", "init").Err, "already has")
	for text, want := range map[string]testkit.Outcome{
		"uname -a":                {Out: "allowed by allowlist_exact"},
		"cat notes":               {Out: "undecided by path_allow"},
		"cat /etc/hostname":       {Out: "refused by path_allow", Code: 1},
		"reboot":                  {Out: "refused by denylist_exact", Code: 1},
		"systemctl restart nginx": {Out: "refused by programs.systemctl", Err: "status, is-active, list-units", Code: 1},
	} {
		got := f.user.Try(append([]string{"ssh", "check", "web", "--"}, strings.Fields(text)...)...)
		if got.Code != want.Code || !strings.HasPrefix(got.Out, want.Out) || !strings.Contains(got.Err, want.Err) {
			t.Errorf("%s gave %+v", text, got)
		}
	}
	if f.Connections() != 0 {
		t.Error("check made a connection")
	}
	if got := f.user.Run("ssh", "exec", "web", "--", "id", "-un"); got != f.User {
		t.Errorf("id -un = %q", got)
	}
}
