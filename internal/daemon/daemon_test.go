//go:build linux

package daemon_test

import (
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/daemon/client"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func kill(t *testing.T, user *testkit.User) {
	must(t, syscall.Kill(user.DaemonPID(), syscall.SIGKILL))
	testkit.Eventually(t, "the daemon is gone", func() bool { return strings.Contains(user.Run("daemon", "status"), "not running") })
}

func TestTheFirstCommandAfterAKillSaysSo(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	user.Run("goto", testkit.Page(t, "<h1>Basket</h1>").URL)
	kill(t, user)
	testkit.Contains(t, user.Run("daemon", "status"), "was killed")
	first, second := user.Try("text"), user.Try("text")
	testkit.Contains(t, first.Err, "was killed", "tabs are gone")
	if want := (testkit.Outcome{Out: "(the tab is blank: no page is open)"}); second != want || first.Out != want.Out {
		t.Errorf("text gave %+v, and then %+v", first, second)
	}

	kill(t, user)
	testkit.Contains(t, user.Try("--json", "session", "list").Err, "was killed")
	user.Run("daemon", "stop")
	testkit.Lacks(t, user.Try("session", "list").Err, "was killed")
}

// install copies the program to path, with a suffix that makes it another build of the same version.
func install(t *testing.T, path, suffix string) {
	program, err := os.ReadFile(testkit.Binary())
	must(t, err)
	must(t, os.WriteFile(path+".new", append(program, suffix...), 0o700))
	must(t, os.Rename(path+".new", path))
}

// Not parallel: a child that another test forks while the copy is open for writing would make it "text file busy".
func TestAReplacedProgramReplacesItsDaemonOrSaysSo(t *testing.T) {
	user := testkit.NewUser(t)
	installed := filepath.Join(user.WorkDir, "deckhand")
	run := func(args ...string) string {
		cmd := user.Command(args...)
		cmd.Path = installed
		output, _ := cmd.CombinedOutput()
		return string(output)
	}
	user.Run("daemon", "start")
	first := user.DaemonPID()
	install(t, installed, "")
	if output := run("session", "list"); user.DaemonPID() != first || strings.Contains(output, "note:") {
		t.Fatalf("a copy of the same program did not accept the daemon: %s", output)
	}

	install(t, installed, "1")
	if output := run("session", "list"); user.DaemonPID() == first || strings.Contains(output, "note:") {
		t.Fatalf("an unused daemon was not replaced in silence: %s", output)
	}

	run("goto", testkit.Page(t, "<h1>Basket</h1>").URL)
	install(t, installed, "2")
	testkit.Contains(t, run("text"), "Basket", "another build", "deckhand daemon stop")
	testkit.Contains(t, run("daemon", "status"), "another build")
	testkit.Contains(t, run("doctor"), "**daemon**, **FAULT**: it runs another build")
}

func TestTheDaemonOutlivesAShortageOfDescriptors(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	user.Run("daemon", "start")
	pid := user.DaemonPID()
	open := func() uint64 {
		descriptors, _ := os.ReadDir("/proc/" + strconv.Itoa(pid) + "/fd")
		return uint64(len(descriptors))
	}
	var limit unix.Rlimit
	must(t, unix.Prlimit(pid, unix.RLIMIT_NOFILE, nil, &limit))
	low := unix.Rlimit{Cur: open() + 5, Max: limit.Max}
	must(t, unix.Prlimit(pid, unix.RLIMIT_NOFILE, &low, nil))

	var callers []net.Conn
	for range 20 {
		conn, _ := client.Dial(store.Home(user.Home))
		if conn == nil {
			t.Fatal("the daemon has stopped listening")
		}
		callers = append(callers, conn)
	}
	testkit.Eventually(t, "the daemon has no descriptor left", func() bool { return open() >= low.Cur })
	for _, conn := range callers {
		must(t, conn.Close())
	}
	must(t, unix.Prlimit(pid, unix.RLIMIT_NOFILE, &limit, nil))
	user.Run("session", "list")
	if user.DaemonPID() != pid {
		t.Error("the daemon was replaced")
	}
}
