package chat_test

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/base/process"
	"github.com/deckhand/deckhand/internal/testkit"
)

const userLine = `> {"type":"user"}` + "\n"

func TestMissingEngine(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t, "PATH="+t.TempDir())
	testkit.Contains(t, user.Try("chat", "send", "Hello").Err, "Claude Code is not installed", "npm install -g @openai/codex")
	testkit.Contains(t, user.Try("chat", "send", "Hello", "--engine", "codex", "--chat-codex", "./nothing").Err, "chat_codex names")
	testkit.Contains(t, user.Run("chat", "list"), "no conversations")
	refusal := user.Agent("--tools", "all").Fails("SECURITY_DENY", "browser_run", testkit.Args{"script": "chat approve"})
	testkit.Contains(t, refusal, "only a person")
}

func TestBadInput(t *testing.T) {
	t.Parallel()
	r := newRig(t, "claude")
	r.Write("notes.png", "not a picture")
	for want, args := range map[string][]string{
		"the message is empty":       {"send", " "},
		"there is no folder":         {"send", "Hi", "--folder", "nowhere"},
		"image 1 is not a PNG":       {"send", "Hi", "--image", "notes.png"},
		"cannot read image 1":        {"send", "Hi", "--image", "missing.png"},
		"sets the option resume":     {"send", "Hi", "--option", "resume=x"},
		"there is no toolset":        {"send", "Hi", "--toolset", "brwoser"},
		"no changes wait":            {"send", "--changes"},
		"cannot run with --standalo": {"send", "Hi", "--standalone"},
		"no conversation yet":        {"show"},
		`no conversation "../.."`:    {"delete", "../.."},
	} {
		testkit.Contains(t, r.Try(append([]string{"chat"}, args...)...).Err, want)
	}
	if r.log() != "" {
		t.Errorf("an engine was started:\n%s", r.log())
	}
}

func TestPermissions(t *testing.T) {
	t.Parallel()
	r := playing(t, "claude", "project")
	tape, _ := os.ReadFile(filepath.Join(r.dir, "tape"))
	denying := strings.ReplaceAll(string(tape), `"behavior":"allow"`, `"behavior":"deny"`)
	allowing := strings.ReplaceAll(string(tape), `"behavior":"deny"`, `"behavior":"allow"`)
	r.Write("../engine/tape", denying+allowing+denying)
	for _, round := range []struct {
		flags  string
		denied int
	}{{"--folder . --permissions read", 3}, {"--folder . --permissions all", 0}, {"--permissions all", 3}} {
		got := r.Run(append([]string{"chat", "send", "Rename it"}, strings.Fields(round.flags)...)...)
		if strings.Count(got, ": denied") != round.denied || !strings.HasSuffix(got, "is idle)") {
			t.Errorf("with %s, %d calls should be denied and none asked about:\n%s", round.flags, round.denied, got)
		}
	}
	testkit.Contains(t, r.Try("chat", "send", "-c", "More", "--folder", "..").Err, "keeps its engine and its folder")
}

func TestAQuestionHidesNoCharacter(t *testing.T) {
	t.Parallel()
	r := newRig(t, "claude")
	r.Write("../engine/tape", "=\n"+userLine+`< {"type":"control_request","request_id":"1",`+
		`"request":{"subtype":"can_use_tool","tool_name":"Write",`+
		`"input":{"file_path":"a.js","content":"one\u202etwo\rthree"}}}`)
	testkit.Contains(t, r.Run("chat", "send", "Hello", "--folder", "."), `+one\u{202e}two\u{d}three`)
}

func TestEngineThatCrashes(t *testing.T) {
	t.Parallel()
	r := newRig(t, "claude")
	r.Write("../engine/tape", "=\n"+userLine+`< not JSON
< {"type":"a new kind","message":7}
< {"type":"stream_event","event":{"delta":{"text":"Half an \u001b[2Janswer"}}}
crash out of memory
=
`+userLine+`< {"type":"result","is_error":true,"result":"Credit balance is too low"}`)
	outcome := r.Try("chat", "send", "Hello")
	testkit.Contains(t, outcome.Out+outcome.Err, "Half an", "Claude Code has exited: out of memory")
	testkit.Lacks(t, outcome.Out, "\x1b")
	testkit.Contains(t, r.Try("chat", "send", "-c", "Again").Err, "Claude Code says: Credit balance is too low")

	id := r.Run("chat", "list")[:8]
	r.Run("daemon", "stop")
	r.Write("../.deckhand/chats/"+id+"/items.json", `{"version":2}`)
	testkit.Contains(t, r.Try("chat", "show").Err, "written by a newer deckhand")
	testkit.Contains(t, r.Run("chat", "delete", id)+r.Run("chat", "list"), "no conversations")
}

// isRunning takes a process that nobody has reaped for ended, since a container may have no init to do that.
func isRunning(pid int) bool {
	if runtime.GOOS != "linux" {
		return process.IsAlive(pid)
	}
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func TestNoEngineOutlivesTheDaemon(t *testing.T) {
	t.Parallel()
	for _, ending := range []string{"stopped", "killed"} {
		t.Run(ending, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, "claude")
			r.Write("../engine/tape", "=\n"+userLine+"hang\n")
			r.Run("chat", "send", "Hello", "--detach")
			testkit.Eventually(t, "the engine has a child", func() bool { return strings.Contains(r.log(), "\nchild ") })
			if ending == "stopped" {
				r.Run("daemon", "stop")
			} else {
				daemon, err := os.FindProcess(r.DaemonPID())
				r.check(err)
				r.check(daemon.Kill())
			}
			for _, found := range regexp.MustCompile(`(?m)^(?:=|child) (\d+)`).FindAllStringSubmatch(r.log(), -1) {
				pid, _ := strconv.Atoi(found[1])
				testkit.Eventually(t, found[0]+" has ended", func() bool { return !isRunning(pid) })
			}
			testkit.Contains(t, r.Run("chat", "show"), "> Hello", "deckhand stopped during this turn", "is idle)")
		})
	}
}
