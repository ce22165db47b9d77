package setup_test

import (
	"encoding/json"
	"errors"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/daemon/wire"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestDoctorPassesASoundMachineAndLeavesNoSession(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t, "DECKHAND_PROXY=http://ann:hunter2@127.0.0.1:1", "DECKHAND_ALLOWED_DOMAINS=shop.test",
		"DECKHAND_USER_AGENT=Mine", "DECKHAND_SESSION=work")
	report := user.Run("doctor")
	testkit.Contains(t, report, "## deckhand ", "**daemon**, ok", "**call**, ok: opened a page in Chrome ", "~/.deckhand is writable",
		"an upload and a download came through whole")
	if left, _ := os.ReadDir(filepath.Join(user.Home, "downloads")); len(left) > 0 {
		t.Errorf("it has left %v", left)
	}
	testkit.Lacks(t, report, "FAULT", "hunter2", user.Home)
	user.Env = append(user.Env, "DECKHAND_SESSION=")
	user.Serve("--tools", "ssh") // it displaces only a daemon with no session
}

func TestDoctorGivesARemedyForEachFault(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ variable, config, check, want string }{
		{"DECKHAND_BROWSER=/no/such/browser", "", "browser", "DECKHAND_BROWSER"},
		{"DECKHAND_BROWSER=false", "", "call", "exited at once"},
		{"DECKHAND_GRID=http://ann:hunter2@127.0.0.1:1", "", "call", "cannot reach the Grid"},
		{"DECKHAND_DOWNLOADS=/dev/null/downloads", "", "call", "download"},
		{"DECKHAND_VIEWPORT=big", "", "settings", "DECKHAND_VIEWPORT: expected a size"},
		{"DECKHAND_HOME=/dev/null/home", "", "home", "DECKHAND_HOME"},
		{"", "\ufeffheaded: false\r\nveiwport: 1x1\r\n", "settings", `line 2: there is no setting "veiwport"`},
		{"", "security: [{denylist_regex: ['(']}]", "servers", "missing closing )"},
	} {
		user := testkit.NewUser(t, strings.Fields(c.variable)...)
		user.Write("../.deckhand/config.yaml", c.config)
		outcome := user.Try("doctor", "--json")
		var report struct {
			Checks []struct{ Name, Status, Detail, Remedy string }
		}
		found := false
		err := json.Unmarshal([]byte(outcome.Out), &report)
		for _, check := range report.Checks {
			found = found || check.Name == c.check && check.Status == "fault" && check.Remedy != "" &&
				strings.Contains(check.Detail+check.Remedy, c.want)
		}
		testkit.Lacks(t, outcome.Out, "hunter2")
		if !found || err != nil || outcome.Code != 1 {
			t.Errorf("%+v: exit %d, %v:\n%s", c, outcome.Code, err, outcome.Out)
		}
	}
}

func TestDoctorFixesOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	const stale = `{"mcp": {"deckhand": {"command": ["/moved/deckhand", "mcp", "--isolated"]}}} // mine`
	file := user.Write("../.config/opencode/opencode.json", stale)
	if err := errors.Join(os.Mkdir(user.Home, 0o700), os.Chmod(user.Home, 0o755)); err != nil {
		t.Fatal(err)
	}
	testkit.Contains(t, user.Try("doctor").Out, "**home**, **FAULT**", "/moved/deckhand, which is gone", "  - Remedy: ", "doctor --fix")
	if read(file) != stale {
		t.Error("the file was changed unasked")
	}
	testkit.Contains(t, user.Run("doctor", "--fix"), "**home**, fixed", "**clients**, fixed", "opencode.json.deckhand-backup")
	testkit.Contains(t, read(file), `["`+testkit.Binary()+`", "mcp", "--isolated"]}}} // mine`)
}

// oldDaemon stands in for a daemon of another version, which refuses everything but to stop.
func oldDaemon(t *testing.T, home store.Home) {
	dir, err := os.MkdirTemp("", "old") // short enough for a socket
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	listener, err := net.Listen("unix", filepath.Join(dir, "socket"))
	lock := flock.New(wire.LockPath(home))
	if err != nil || store.WriteJSON(wire.RecordPath(home), wire.Record{Version: 1, Socket: listener.Addr().String()}) != nil ||
		lock.Lock() != nil {
		t.Fatal("cannot start the stand-in: ", err)
	}
	go func() {
		defer lock.Close()
		defer listener.Close()
		for hello := (wire.Hello{}); !hello.Stop; {
			socket, err := listener.Accept()
			if err != nil {
				return
			}
			conn, ask := wire.NewConn(socket), wire.Ask{}
			hello = wire.Hello{}
			_ = conn.Receive(&hello)
			if hello.Yield {
				_ = conn.Send(wire.Answer{}) // it is in use
			}
			for !hello.Stop && conn.Receive(&ask) == nil {
				_ = conn.Send(wire.Answer{
					ID: ask.ID, Reply: new(command.Failed(errcode.Errorf(errcode.Unsupported, "the running daemon is version 0.0.1"))),
				})
			}
			_ = conn.Close()
		}
	}()
}

func TestDoctorReplacesADaemonOfAnotherVersion(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	oldDaemon(t, store.Home(user.Home))
	testkit.Contains(t, user.Try("doctor").Out, "**daemon**, **FAULT**: the running daemon is version 0.0.1", "deckhand daemon stop")
	testkit.Contains(t, user.Run("doctor", "--fix"), "**daemon**, fixed", "**call**, ok")
}

func TestTheSkillUsesOnlyCommandsAndFlagsThatExist(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	uses := regexp.MustCompile("(?m)(?:^|`)deckhand ((?:session |plugin )?[a-z-]+)([^`#\n]*)").FindAllStringSubmatch(user.Run("skill"), -1)
	if len(uses) < 8 {
		t.Fatalf("found only %q", uses)
	}
	settings := user.Run("help", "settings")
	for _, use := range uses {
		testkit.Contains(t, user.Run("help", use[1])+settings, regexp.MustCompile(`--[a-z-]+`).FindAllString(use[2], -1)...)
	}
}
