//go:build unix

package shortcut_test

import (
	"bytes"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

func TestAWarmCallInitialisesAlmostNothing(t *testing.T) {
	const text = "a \"b\" \\ \t 树"
	user := testkit.NewUser(t)
	user.Run("goto", testkit.Page(t, "<title>Hello</title>").URL)
	user.Env = append(user.Env, "GODEBUG=inittrace=1")

	outcome := user.Try("evaluate-fn", "return document.title + args[0].length", "--args", text)
	testkit.Contains(t, outcome.Out, "Hello11")
	testkit.Contains(t, outcome.Err, "init os @")
	testkit.Lacks(t, outcome.Err, "init unicode @", "init reflect @")

	// These need the client's own input, and its own process.
	outcome = user.Pipe("title", "run", "-")
	testkit.Contains(t, outcome.Out+outcome.Err, "Hello", "init unicode @")
	testkit.Contains(t, user.Try("--standalone", "--isolated", "tabs").Err, "init unicode @")
}

func TestACallSaysHowItEnded(t *testing.T) {
	user, site := testkit.NewUser(t), testkit.Page(t, "<title>Hello</title>")
	user.Run("goto", site.URL)
	interrupted := func(calls int, interrupt func(client *os.Process)) string {
		var said bytes.Buffer
		client := user.Command("--json", "eval 'report(1)' && wait --text Never")
		client.Stdout = &said
		if err := client.Start(); err != nil {
			t.Fatal(err)
		}
		site.Expect(strings.Fields(strings.Repeat("1 ", calls))...)
		if interrupt(client.Process); client.Wait() == nil {
			t.Error("it exited with 0")
		}
		return said.String()
	}
	testkit.Contains(t, interrupted(1, func(client *os.Process) { _ = client.Signal(os.Interrupt) }), `"error": "CANCELLED"`, `"steps"`)
	daemon := user.DaemonPID()
	testkit.Contains(t, interrupted(2, func(*os.Process) { _ = syscall.Kill(daemon, syscall.SIGKILL) }), `"error": "OUTCOME_UNKNOWN"`)
	testkit.Contains(t, user.Run("goto", site.URL), "Hello")
}
