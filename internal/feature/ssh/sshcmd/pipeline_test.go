//go:build unix

package sshcmd_test

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/feature/ssh/sshtest"
	"github.com/deckhand/deckhand/internal/testkit"
)

func (f *fixture) pipeline(text string) result {
	f.t.Helper()
	return parse(f.t, f.agent.Call("exec_pipeline", onWeb("line", text, "working_dir", f.Path("logs"))))
}

const pipelineRules = `allowlist_exact: [cat, grep, zgrep, tail, sort, uniq, echo, touch, ln, tee, sh, cp, 'false', sleep],
  working_dir_allow: [$DIR/logs], write_allow: [$DIR/logs/out], arg_deny_regex: ['\.env$']`

func TestPipesAndGlobsWork(t *testing.T) {
	f := newFixture(t).allow(pipelineRules)
	f.Write("logs/a.log", "error 1\nok\n")
	f.Write("logs/b $(x).log", "error 2\nerror 2\n")
	f.Write("logs/.hidden.log", "error 3\n")
	f.Write("logs/-f.txt", "")
	f.Write("logs/out/x", "x\n")
	for text, want := range map[string]string{
		"grep -h error " + f.Path("logs") + "/*.log | tail -n 2": "error 2\nerror 2\n",
		"cat *.log | sort | uniq | grep -c error":                "2\n",
		`echo '*.log' "a  b" \* ?.log [ab].log .h* none*`:        "*.log a  b * a.log a.log .hidden.log none*\n",
		"echo *.txt */x */ */none":                               "./-f.txt out/x out/ */none\n",
		"touch c.new && echo *.new && false && echo never":       "c.new\n",
		`echo 'a|b;$(c)' "\$d" | tee out/copy`:                   "a|b;$(c) $d\n",
	} {
		equal(t, text, f.pipeline(text).Stdout, want)
	}
	equal(t, "the exit code", f.pipeline("echo a | grep b").ExitCode, 1)
	_, late := f.agent.Try("exec_pipeline", onWeb("line", "echo first && sleep 100 | cat", "timeout_sec", 2))
	testkit.Contains(t, late, "TIMEOUT", `"stdout":"first\n"`, "killed")
	equal(t, "piped input", f.user.Pipe("b\na\n", "ssh", "run", "web", "sort | tail -n 1").Out, "b")
}

func TestAPipelineDoesNoMoreThanItsStagesMay(t *testing.T) {
	f := newFixture(t).allow(pipelineRules)
	secret := f.Write("private/key", "TOP SECRET")
	f.Write("logs/a.log", "a")
	f.Write("logs/app.env", "TOP SECRET")
	f.link("logs/b.lnk", secret)
	f.link("logs/dirs/up", f.Path("private"))
	f.link("logs/z.gz", secret)
	f.link("logs/out/link", secret)
	for text, want := range map[string]string{
		"rm a.log": "allowlist_exact", "echo a | id": "allowlist_exact", "echo a | cat " + secret: "path_allow",
		"cat *.lnk": "path_allow", "echo *.lnk": "path_allow", "echo " + f.Dir + "/*": "path_allow", "echo dirs/*/*": "path_allow",
		"echo dirs/*/key": "path_allow", "echo dirs/*/none": "path_allow", "cat app.e*": "arg_deny_regex", "cat ../private/*": "`..`",
		"zgrep . z": "path_allow", "sort " + secret: "path_allow",
		"echo id | sh": "stdin_allow", "echo a | cp /dev/stdin b": "stdin_allow",
		"echo a | tee a.log": "write_allow", "echo a | tee -a out/link": "write_allow", "echo a | sort -o a.log": "write_allow",
		"echo a | uniq - a.log": "write_allow",
		"echo $(id)":            "command substitution", "echo `id`": "command substitution", `echo "$HOME"`: "variable",
		"A=1 echo": "variable", "echo a > b": "redirection", "echo a 2>&1": "redirection", "cat <(id)": "process substitution",
		"echo a; echo b": "list of commands", "echo a || echo b": "||", "echo a &": "background", "(echo a)": "subshell",
		"echo ~": "tilde", "echo {a,b}": "brace", "sudo cat a.log": "sudo.commands",
	} {
		call := onWeb("line", "touch ran && "+text, "working_dir", f.Path("logs"))
		if got := f.agent.Fails(deny, "exec_pipeline", call); !strings.Contains(got, want) {
			t.Errorf("%s gave %s", text, got)
		}
		if os.Remove(f.Path("logs/ran")) == nil {
			t.Errorf("%s ran in part", text)
		}
	}
	linked := onWeb("line", "ln -s "+secret+" new && cat new", "working_dir", f.Path("logs"))
	late := f.agent.Fails("OUTCOME_UNKNOWN", "exec_pipeline", linked)
	testkit.Contains(t, late, "ran as far as", deny)
	testkit.Lacks(t, late, "TOP SECRET")
	f.fails(deny, line("cat", "a.log", "|", "grep", "x"), "exec_pipeline")
	f.fails("INVALID_ARGUMENT", line("cat a.log | grep x"), "exec_pipeline")
}

// follow starts a command line, and returns its output so far.
func (f *fixture) follow(words ...string) (cmd *exec.Cmd, output func() string) {
	cmd = f.user.Command(words...)
	file, err := os.CreateTemp(f.t.TempDir(), "")
	sshtest.Must(f.t, err)
	cmd.Stdout = struct{ io.Writer }{file} // through a pipe
	sshtest.Must(f.t, cmd.Start())
	f.t.Cleanup(func() { _, _, _ = cmd.Process.Signal(os.Interrupt), cmd.Wait(), file.Close() })
	return cmd, func() string { return contentOf(f.t, file.Name()) }
}

func TestTheCommandLinePrintsOutputAsItComes(t *testing.T) {
	f := newFixture(t).rules("allowlist_exact: [sh]")
	f.user.Pipe("hunter2-hunter3", "secret", "set", "db", "--domain", "example.com")
	cmd, output := f.follow(execLine("sh", "-c", `printf 'one hunter2-'; until [ -e ~/go ]; do sleep 0.01; done; echo hunter3`)...)
	testkit.Eventually(t, "the first part is printed", func() bool { return output() == "one " })
	f.Write("go", "")
	_ = cmd.Wait()
	equal(t, "the output", output(), "one ***\n")

	got := f.user.Try("ssh", "exec", "web", "--timeout", "1", "--", "sh", "-c", "echo once; exec sleep 100")
	equal(t, "the output before a time-out", got.Out, "once")
	testkit.Lacks(t, got.Err, "once")
}

func TestSeveralHostsEachHaveTheirPolicyAndResult(t *testing.T) {
	f := newFixture(t)
	f.configure(`ssh_hosts: [%s, %s, %s, %s]
security: [{allowlist_exact: [echo, 'false'], path_allow: [$DIR]}, {group: locked}]`,
		f.Entry("web1", ""), f.Entry("web2", ""), f.Entry("web3", "security_group: locked"), f.Entry("db", ""))
	got := f.user.Try("ssh", "exec", "web*", "--", "echo", "hi")
	equal(t, "the exit status", got.Code, 1)
	testkit.Contains(t, got.Out, "web1: hi", "web2: hi")
	testkit.Contains(t, got.Err, "1 of 3 hosts", "web3: SECURITY_DENY")
	testkit.Lacks(t, got.Out+got.Err, "db")
	testkit.Contains(t, strings.Join(f.audit(), "\n"), `"host_id":"web1"`, `"host_id":"web3"`)
	testkit.Contains(t, f.user.Try("ssh", "exec", "web*", "--json", "--", "echo", "hi").Out, `"stdout": "hi\n"`, `"error": "SECURITY_DENY"`)
	testkit.Contains(t, f.user.Run("ssh", "run", "web1,db", "echo a && echo b"), "db: a", "web1: b")
	testkit.Contains(t, f.user.Try("ssh", "exec", "web1,wbe2", "--", "echo").Err, `no host matches "wbe2"`)
	f.user.Run("ssh", "get", "web1,db", f.Write("note", "x"), "all")
	testkit.Contains(t, f.user.Try("ssh", "get", "db", f.Path("note"), "all/db/note").Err, "exists")

	f.connect(nil, "")
	var all struct {
		Success bool
		Results []result
	}
	sshtest.Must(t, json.Unmarshal([]byte(f.agent.Call("exec_command", args{"host": "web2,web3", "command": "false"})), &all))
	if all.Success || len(all.Results) != 2 || all.Results[0].ExitCode != 1 || all.Results[1].Error != deny {
		t.Errorf("the results are %+v", all)
	}
}

func TestAFlowUsesTheServerSteps(t *testing.T) {
	f := newFixture(t).rules("allowlist_exact: [cat, wc, echo], write_allow: [$DIR/out]")
	f.Write("out/keep", "")
	f.user.Write("report.csv", "a\nb\n")
	flow := f.user.Write("ship.yaml", strings.ReplaceAll(`version: 1
steps:
  - ssh put: {host_id: web, local: report.csv, remote: DIR/out/}
  - edit_file: {host_id: web, path: DIR/out/report.csv, old: b, new: "b\nc"}
  - ssh run: {host_id: web, line: cat DIR/out/*.csv | wc -l}
    save: lines
  - ssh start: {host_id: web, command: echo, args: [done]}
    save: job
  - ssh logs: {job_id: "${job.job_id}", follow: true}
    save: log
outputs: {lines: "${lines.stdout}", log: "${log.output}"}
`, "DIR", f.Dir))
	testkit.Contains(t, f.user.Run("flow", "run", flow, "--json"), `"lines": "3\n"`, `"log": "done\n"`)
}

func TestAFlowDoesNotRepeatALineThatRanInPart(t *testing.T) {
	f := newFixture(t).rules("allowlist_exact: [once, cat]")
	f.Stub("once", `echo ran >> ~/runs; ln -sf `+f.user.Write("outside", "")+` ~/link`)
	flow := f.user.Write("part.yaml",
		"version: 1\nsteps:\n  - ssh run: {host_id: web, line: once && cat "+f.Path("link")+"}\n    retries: 1\n")
	got := f.user.Try("flow", "run", flow)
	testkit.Contains(t, got.Out+got.Err, "ran as far as", "not tried again")
	equal(t, "the runs", f.Read("runs"), "ran\n")
}

func TestTheAuditLogMasksOneWordOfALine(t *testing.T) {
	f := newFixture(t).allow("allowlist_exact: [echo]")
	for text, want := range map[string]string{
		`echo --password 'cat x' && cat x`: `echo --password '***' && cat x`,
		`echo --password hunter\ 2 | id`:   `echo --password '***' | id`,
		`echo --password='hunter 2' a`:     `echo '--password=***' a`,
		`echo --token "hun"ter2; id`:       `echo --token '***'; id`,
		`echo token=hunter2|id`:            `echo 'token=***' |id`,
		`echo token=|id`:                   `echo token= |id`,
	} {
		f.agent.Try("exec_pipeline", onWeb("line", text))
		var logged struct{ Line string }
		lines := f.audit()
		sshtest.Must(t, json.Unmarshal([]byte(lines[len(lines)-1]), &logged))
		equal(t, text, logged.Line, want)
	}
}
