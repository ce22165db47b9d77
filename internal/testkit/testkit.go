// Package testkit lets tests use deckhand as its users do: the real binary, in a home of its own,
// through the command line and the official MCP client.
package testkit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

const binaryVariable = "DECKHAND_TEST_BINARY"

// Names under .test are the test's own servers; nothing else resolves.
const resolverRules = "MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"

// Main builds the binary, unless DECKHAND_TEST_BINARY names one, and runs a package's tests.
func Main(m *testing.M) int {
	if os.Getenv(binaryVariable) != "" {
		return m.Run()
	}
	dir, err := os.MkdirTemp("", "deckhand-test-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(dir)
	binary := filepath.Join(dir, "deckhand")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	output, err := exec.Command("go", "build", "-o", binary, "github.com/deckhand/deckhand/cmd/deckhand").CombinedOutput()
	err = errors.Join(err, os.Setenv(binaryVariable, binary))
	if err != nil {
		fmt.Fprintf(os.Stderr, "cannot build deckhand: %v\n%s", err, output)
		return 1
	}
	return m.Run()
}

// Binary is the program under test.
func Binary() string { return os.Getenv(binaryVariable) }

// RaceOptions is the GORACE variable for the program under test. scripts/race names the file for its reports.
func RaceOptions() string {
	if log := os.Getenv("DECKHAND_TEST_RACE_LOG"); log != "" {
		return "GORACE=atexit_sleep_ms=0 log_path=" + log
	}
	return "GORACE=halt_on_error=1 atexit_sleep_ms=0"
}

// A User has a home, a working folder and an environment that no other test shares.
type User struct {
	T       testing.TB
	Home    string // deckhand's
	WorkDir string
	Env     []string

	isObserved bool
}

// NewUser makes a user whose daemon is stopped when the test ends. env is added to a bare environment.
func NewUser(t testing.TB, env ...string) *User {
	t.Helper()
	return NewUserIn(t, t.TempDir(), env...)
}

// NewUserIn is [NewUser] with the user's own folder given.
func NewUserIn(t testing.TB, root string, env ...string) *User {
	t.Helper()
	user := &User{T: t, Home: filepath.Join(root, ".deckhand"), WorkDir: filepath.Join(root, "work")}
	if err := os.MkdirAll(user.WorkDir, 0o700); err != nil {
		t.Fatal(err)
	}
	user.Env = []string{
		"PATH=" + pathWithoutAgents(t, root), "HOME=" + root, "LANG=C.UTF-8",
		"DECKHAND_BROWSER=" + os.Getenv("DECKHAND_BROWSER"),
		"DECKHAND_BROWSER_ARGS=--host-resolver-rules=" + resolverRules,
		"DECKHAND_LOG_LEVEL=debug",           // for the CDP trace of a test that fails
		"DBUS_SESSION_BUS_ADDRESS=disabled:", // keeps tests out of the developer's keychain
		RaceOptions(),
	}
	if runtime.GOOS == "windows" {
		user.Env = append(user.Env, "USERPROFILE="+root, "APPDATA="+filepath.Join(root, "AppData", "Roaming"),
			"LOCALAPPDATA="+filepath.Join(root, "AppData", "Local"), "TEMP="+os.TempDir())
	}
	user.Env = append(user.Env, env...)
	t.Cleanup(func() {
		if t.Failed() {
			user.printTrace() // before the browser's shutdown fills it
		}
		user.Try("daemon", "stop")
		if log, _ := user.readLog(); strings.Contains(log, "goroutine ") {
			t.Errorf("deckhand panicked:\n%s", log)
		}
	})
	return user
}

// Command prepares the binary to run as this user.
func (u *User) Command(args ...string) *exec.Cmd {
	cmd := exec.Command(Binary(), args...)
	cmd.Env, cmd.Dir = u.Env, u.WorkDir
	return cmd
}

// An Outcome is how a command line ended.
type Outcome struct {
	Out, Err string
	Code     int
}

// Try runs a command line, which may fail.
func (u *User) Try(args ...string) Outcome { return u.Pipe("", args...) }

// Pipe runs a command line with text on its standard input.
func (u *User) Pipe(input string, args ...string) Outcome {
	u.T.Helper()
	var out, errs strings.Builder
	cmd := u.Command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &out, &errs
	if err := cmd.Run(); cmd.ProcessState == nil {
		u.T.Fatal(err)
	}
	return Outcome{strings.TrimSuffix(out.String(), "\n"), strings.TrimSuffix(errs.String(), "\n"), cmd.ProcessState.ExitCode()}
}

// Run runs a command line that must succeed, and returns its output.
func (u *User) Run(args ...string) string {
	u.T.Helper()
	outcome := u.Try(args...)
	if outcome.Code != 0 {
		u.T.Fatalf("deckhand %q exited with %d:\n%s\n%s", args, outcome.Code, outcome.Out, outcome.Err)
	}
	return outcome.Out
}

// Write puts a file in the working folder and returns its path.
func (u *User) Write(name, content string) string {
	u.T.Helper()
	path := filepath.Join(u.WorkDir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		u.T.Fatal(err)
	}
	return path
}

// Contains fails the test unless text holds each of parts.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in:\n%s", part, text)
		}
	}
}

// Lacks fails the test if text holds any of parts.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("unwanted %q in:\n%s", part, text)
		}
	}
}

// Eventually waits for something that another process does in its own time, such as exiting.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	for ticks := time.Tick(20 * time.Millisecond); !done(); {
		select {
		case <-ticks:
		case <-ctx.Done():
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// In is the same user, with the same daemon, in a subtest.
func (u *User) In(t testing.TB) *User {
	same := *u
	same.T = t
	return &same
}
