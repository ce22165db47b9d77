//go:build unix

package sshcmd_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/feature/ssh/remote"
	"github.com/deckhand/deckhand/internal/feature/ssh/sshtest"
	"github.com/deckhand/deckhand/internal/testkit"
)

func (f *fixture) startJob(script string) string {
	id := f.user.Run("ssh", "start", "web", "--", "sh", "-c", script)
	f.t.Cleanup(func() { f.user.Try("ssh", "stop", id) })
	return id
}

func TestAJobOutlivesTheConnectionAndTheDaemon(t *testing.T) {
	f := newFixture(t).rules("allowlist_exact: [sh]")
	id := f.startJob(`echo one; until [ -e ~/go ]; do sleep 0.01; done; echo two >&2; exit 3`)
	testkit.Contains(t, f.user.Run("ssh", "jobs"), id, "running")
	f.Cut()
	f.user.Run("daemon", "stop")

	cmd, output := f.follow("ssh", "logs", id, "--follow")
	testkit.Eventually(t, "the first line is printed", func() bool { return output() == "one\n" })
	f.Write("go", "")
	if cmd.Wait() == nil {
		t.Error("following a job that failed succeeded")
	}
	equal(t, "the output", output(), "one\ntwo\n")
	equal(t, "the rest", f.user.Run("ssh", "logs", id, "--offset", "4"), "two")
	testkit.Contains(t, f.user.Run("ssh", "stop", id), "exited, exit code 3")
	f.connect(nil, "")
	testkit.Contains(t, f.agent.Call("get_job", args{"job_id": id}), `"state":"exited","exit_code":3`, `"output":"one\ntwo\n"`)
	f.agent.Fails("NOT_FOUND", "get_job", args{"job_id": "../" + id})

	sshtest.Must(t, os.RemoveAll(f.Path(".deckhand-jobs")))
	testkit.Contains(t, f.agent.Call("list_jobs", nil), `"state":"lost"`)
}

func TestFollowingSplitsNoCharacterAndNoSecret(t *testing.T) {
	f := newFixture(t).rules("allowlist_exact: [sh]")
	f.user.Pipe("hunter2-hunter3", "secret", "set", "db", "--domain", "example.com")
	const wait = "; until [ -e ~/%s ]; do sleep 0.01; done; "
	id := f.startJob(fmt.Sprintf(`printf '1 \303'`+wait+`printf '\251 hunter2-'`+wait+"echo hunter3", "a", "b"))
	cmd, output := f.follow("ssh", "logs", id, "--follow")
	testkit.Eventually(t, "the first part is printed", func() bool { return output() == "1 " })
	f.Write("a", "")
	testkit.Eventually(t, "the second part is printed", func() bool { return output() == "1 é " })
	f.Write("b", "")
	_ = cmd.Wait()
	equal(t, "the output", output(), "1 é ***\n")
}

func TestAJobsOutputIsBounded(t *testing.T) {
	f := newFixture(t).allow("allowlist_exact: [sh]")
	id := f.startJob("seq 1000000 2999999") // eight bytes a line
	got := f.agent.Call("get_job", args{"job_id": id, "follow": true, "limit": 8})
	testkit.Contains(t, got, `"exit_code":0`, `"size":16000000`, `"truncated":true`)
	testkit.Contains(t, f.agent.Call("get_job", args{"job_id": id}), `"dropped_bytes":`)
	testkit.Contains(t, f.agent.Call("get_job", args{"job_id": id, "offset": 15_000_000, "limit": 8}), `"output":"2875000\n"`)
	testkit.Contains(t, f.agent.Call("get_job", args{"job_id": id, "offset": -8}), `"output":"2999999\n"`, `"truncated":false`)
	if size := len(f.Read(".deckhand-jobs/" + id + "/log")); size < 2<<20 || size > 5<<20 {
		t.Errorf("the log has %d bytes", size)
	}
}

func TestStoppingAJobEndsItsWholeTree(t *testing.T) {
	f := newFixture(t).allow("allowlist_exact: [sh, cat], path_allow: [$DIR/logs]")
	id, other := f.startJob(stubborn), f.startJob("exec sleep 100")
	f.awaitPids()
	testkit.Contains(t, f.agent.Call("stop_job", args{"job_id": id}), `"state":"stopped"`)
	f.awaitTheirEnd()
	testkit.Contains(t, f.agent.Call("get_job", args{"job_id": id}), "so far")
	testkit.Contains(t, f.agent.Call("get_job", args{"job_id": other, "follow": true, "timeout_sec": 0.1}), `"state":"running"`)
	testkit.Contains(t, f.agent.Call("stop_job", args{"job_id": other}), `"state":"stopped","exit_code":143`)

	f.link("logs/link", f.KnownHosts)
	f.agent.Fails(deny, "start_job", line("cat", f.Path("logs/link")))
	f.agent.Fails(deny, "start_job", line("id"))
	equal(t, "the jobs", strings.Count(f.agent.Call("list_jobs", nil), "job_id"), 2)
}

func TestAJobThatSurvivedAStopIsNotCalledStopped(t *testing.T) {
	f := newFixture(t).allow("allowlist_exact: [sh]")
	f.Write("hold", "")
	id := f.startJob(`(setsid sh -c 'echo > ~/began; while [ -e ~/hold ]; do sleep 0.05; done' &); echo > ~/left`)
	testkit.Eventually(t, "a process has left the group", func() bool { return f.Read("began") != "" && f.Read("left") != "" })
	testkit.Contains(t, f.agent.Fails("SSH_SESSION_ERROR", "stop_job", args{"job_id": id}), "still runs")
	sshtest.Must(t, os.Remove(f.Path("hold")))
	testkit.Contains(t, f.agent.Call("get_job", args{"job_id": id, "follow": true}), `"state":"exited"`)
}

func TestAJobIsStoredWithoutItsSecrets(t *testing.T) {
	f := newFixture(t).allow("allowlist_exact: [echo], env_allow_keys: [DB]")
	call := line("echo", "--password", "hunter2", "--token=hunter3 hunter4", "https://me:hunter5@db/", "plain")
	f.agent.Call("start_job", with(call, "options", args{"env": args{"DB": "hunter6"}}))
	for _, text := range []string{f.agent.Call("list_jobs", nil), contentOf(t, f.user.Home, "ssh-jobs.json")} {
		testkit.Contains(t, text, "--password", "plain", "DB=***")
		testkit.Lacks(t, text, "hunter")
	}
}

func TestAPersonsApprovedJobIsClosedToAgents(t *testing.T) {
	f := newFixture(t).allow("allowlist_exact: [echo]")
	f.user.Run("ssh", "approve", "web", "--max-uses", "2", "--", "sh", "-c", "exec sleep 100")
	private, allowed := f.startJob("exec sleep 100"), f.user.Run("ssh", "start", "web", "--", "echo")
	f.agent.Fails(deny, "get_job", args{"job_id": private})
	f.agent.Fails(deny, "stop_job", args{"job_id": private})
	testkit.Lacks(t, f.agent.Call("list_jobs", nil), private)
	testkit.Contains(t, f.user.Run("ssh", "jobs"), private+"  web  running")
	f.agent.Call("get_job", args{"job_id": allowed})

	own := regexp.MustCompile(`"job_id":"(\w+)"`).FindStringSubmatch(f.agent.Call("start_job", line("sh", "-c", "exec sleep 100")))[1]
	testkit.Contains(t, f.agent.Call("stop_job", args{"job_id": own}), `"state":"stopped"`)
}

func TestAJobsTeeWritesOnlyWithinWriteAllow(t *testing.T) {
	f := newFixture(t).allow("allowlist_exact: [tee], write_allow: [$DIR/out]")
	outside, inside := f.Write("conf", "kept"), f.Write("out/a", "old")
	f.link("out/link", outside)
	for _, file := range []string{outside, f.Path("out/link")} {
		testkit.Contains(t, f.agent.Fails(deny, "start_job", line("tee", file)), "write_allow")
	}
	testkit.Contains(t, f.user.Try("ssh", "check", "web", "--tool", "start_job", "--", "tee", outside).Err, "write_allow")
	f.user.Run("ssh", "logs", f.user.Run("ssh", "start", "web", "--", "tee", inside), "--follow")
	equal(t, "the files", f.Read("conf")+f.Read("out/a"), "kept")
}

func TestJobsAreLimited(t *testing.T) {
	f := newFixture(t).allow("allowlist_exact: [sh], rate_limit_per_min: 100000")
	wait := line("sh", "-c", "while [ -e ~/hold ]; do sleep 1; done")
	f.Write("hold", "")
	for range 16 {
		f.agent.Call("start_job", wait)
	}
	testkit.Contains(t, f.agent.Fails("BUSY", "start_job", wait), "16 jobs")
	sshtest.Must(t, os.Remove(f.Path("hold")))
	for _, count := range []int{12, 12, 11, 1} {
		f.awaitJobs()
		for range count {
			f.agent.Call("start_job", wait)
		}
	}
	f.awaitJobs()
	equal(t, "the jobs that are listed", strings.Count(f.agent.Call("list_jobs", nil), "job_id"), 51)
	equal(t, "the folders on the host", len(strings.Fields(f.names(f.Path(".deckhand-jobs")))), 51)
}

func (f *fixture) awaitJobs() {
	testkit.Eventually(f.t, "the jobs have ended", func() bool { return !strings.Contains(f.agent.Call("list_jobs", nil), "running") })
}

// askingSudo takes its password as sudo -A does, unless the file nopasswd exists.
const askingSudo = `echo "$*" >> ~/sudo-lines
[ -e ~/nopasswd ] || [ "$("$SUDO_ASKPASS" "$3")" = "it's a \\n pass" ] || { echo wrong password >&2; exit 1; }
shift 3; exec "$@"`

func TestSudoTakesItsPasswordFromASecret(t *testing.T) {
	f := newFixture(t).allow("allowlist_exact: [echo, cat], sudo: {enabled: true, commands: [echo, cat], password_secret: root}")
	f.Stub("sudo", askingSudo)
	f.fails("SSH_AUTH_ERROR", line("echo"), "secret set")
	f.user.Pipe(`it's a \n pass`, "secret", "set", "root", "--domain", "web.invalid")
	f.prints("a\n", line("echo", "a"))
	equal(t, "a pipeline", f.user.Run("ssh", "run", "web", "echo a | cat"), "a")
	equal(t, "a job", f.user.Run("ssh", "logs", f.user.Run("ssh", "start", "web", "--", "echo", "a"), "--follow"), "a")
	f.Write("nopasswd", "")
	equal(t, "the input where sudo does not ask", f.user.Pipe("data", execLine("cat")...).Out, "data")
	testkit.Lacks(t, f.Read("sudo-lines")+f.Read("log")+strings.Join(f.audit(), ""), "n pass")
	for _, fifo := range regexp.MustCompile(`/tmp/\S+`).FindAllString(f.Read("sudo-lines"), -1) {
		if _, err := os.Stat(filepath.Dir(fifo)); err == nil {
			t.Errorf("the folder of %s is left", fifo)
		}
	}
}

// A test cannot become another account, so only the answer to processes that survive is checked here.
func TestWhatSurvivesAStopIsNamed(t *testing.T) {
	_, err := remote.ParseJobStop("j1", "left 12 13 \nj1 running \n", remote.Sudo{})
	testkit.Contains(t, fmt.Sprint(err), "still runs, as process 12, 13", "add kill to sudo.commands")
}

func TestATimeOutStopsACommandUnderSudo(t *testing.T) {
	f := newFixture(t).allow("allowlist_exact: [sh], sudo: {enabled: true, commands: [sh]}")
	f.Stub("sudo", `shift; exec "$@"`)
	f.fails("TIMEOUT", with(line("sh", "-c", stubborn), "timeout_sec", 2), "were killed")
	f.awaitTheirEnd()
}
