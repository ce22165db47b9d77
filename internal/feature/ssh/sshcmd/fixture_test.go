//go:build unix

package sshcmd_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/feature/ssh/sshtest"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

type args = testkit.Args

// A fixture is a server, and a user whose config.yaml knows it as "web".
type fixture struct {
	*sshtest.Server
	t     testing.TB
	user  *testkit.User
	agent *testkit.Agent
}

func newFixture(t testing.TB, sshdSettings ...string) *fixture {
	if test, ok := t.(*testing.T); ok {
		test.Parallel()
	}
	return &fixture{Server: sshtest.Start(t, sshdSettings...), t: t, user: testkit.NewUser(t)}
}

// configure writes config.yaml, in which $DIR is the server's folder.
func (f *fixture) configure(format string, values ...any) {
	text := strings.ReplaceAll(fmt.Sprintf(format, values...), "$DIR", f.Dir)
	sshtest.Must(f.t, os.MkdirAll(f.user.Home, 0o700))
	sshtest.Must(f.t, os.WriteFile(filepath.Join(f.user.Home, "config.yaml"), []byte(text), 0o600))
}

// allow gives the host one group with these rules, and connects an agent.
func (f *fixture) allow(rules string) *fixture {
	f.configure("ssh_hosts: [%s]\nsecurity: [{%s}]", f.Entry("web", ""), rules)
	return f.connect(nil, "")
}

// connect starts an agent, which goes through the daemon. An empty version is the newest.
func (f *fixture) connect(options *sdk.ClientOptions, version string) *fixture {
	transport := &sdk.CommandTransport{Command: f.user.Command("mcp", "--tools", "ssh")}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, options).
		Connect(f.t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: version})
	sshtest.Must(f.t, err)
	f.t.Cleanup(func() { _ = session.Close() })
	f.agent = &testkit.Agent{T: f.t, ClientSession: session}
	return f
}

// line is the arguments of exec_command on "web".
func line(command string, words ...string) args {
	return args{"host_id": "web", "command": command, "args": words}
}

func with(base args, name string, value any) args {
	base[name] = value
	return base
}

type result struct {
	Stdout, Stderr, Code, Error, Message string
	Success, Truncated                   bool
	ExitCode                             int `json:"exit_code"`
}

func parse(t testing.TB, text string) (r result) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &r); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return r
}

func (f *fixture) exec(call args) result {
	f.t.Helper()
	return parse(f.t, f.agent.Call("exec_command", call))
}

func (f *fixture) prints(want string, call args) {
	f.t.Helper()
	if got := f.exec(call); got.Stdout != want || !got.Success {
		f.t.Errorf("%.200v gave %+v, want %.200q", call, got, want)
	}
}

func (f *fixture) fails(code string, call args, parts ...string) {
	f.t.Helper()
	testkit.Contains(f.t, f.agent.Fails(code, "exec_command", call), parts...)
}

// start makes a call without waiting for it.
func (f *fixture) start(call args) <-chan string {
	done := make(chan string, 1)
	go func() {
		if reply, err := f.agent.CallTool(f.t.Context(), &sdk.CallToolParams{Name: "exec_command", Arguments: call}); err != nil {
			done <- err.Error()
		} else {
			done <- reply.Content[0].(*sdk.TextContent).Text
		}
	}()
	return done
}

func (f *fixture) audit() []string {
	data, _ := os.ReadFile(filepath.Join(f.user.Home, "audit.jsonl"))
	return strings.Split(strings.TrimSpace(string(data)), "\n")
}

// stubborn is a command that ignores polite signals, with a child and a grandchild in a session of
// its own. Once all run, their ids are in the file "pids".
const stubborn = `trap '' HUP TERM INT
sleep 100 & child=$!
setsid sh -c 'echo $$ > "$HOME/stray"; exec sleep 100' &
until [ -s "$HOME/stray" ]; do sleep 0.01; done
echo so far
echo $$ $child $(cat "$HOME/stray") > "$HOME/pids"; rm "$HOME/stray"
wait`

func (f *fixture) awaitPids() {
	f.t.Helper()
	testkit.Eventually(f.t, "the command runs", func() bool { return strings.HasSuffix(f.Read("pids"), "\n") })
}

func (f *fixture) awaitTheirEnd() {
	f.t.Helper()
	pids := strings.Join(strings.Fields(f.Read("pids")), ",")
	if pids == "" {
		f.t.Fatal("the command never ran")
	}
	testkit.Eventually(f.t, "the processes have ended", func() bool {
		states, err := exec.Command("ps", "-o", "stat=", "-p", pids).Output()
		if errors.Is(err, exec.ErrNotFound) {
			f.t.Fatal(err)
		}
		return !strings.ContainsAny(string(states), "SRDT")
	})
	sshtest.Must(f.t, os.Remove(f.Path("pids")))
}
