package chat_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/deckhand/deckhand/internal/testkit"
)

// A tape is what a real engine was sent (>) and what it said (<), a line each, with = where a process began.
// Started under an engine's name, this program plays the tape that lies beside it, or records one.
func TestMain(m *testing.M) {
	if name := filepath.Base(os.Args[0]); name == "claude" || name == "codex" {
		if err := standIn(filepath.Dir(os.Args[0])); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	os.Exit(testkit.Main(m))
}

func standIn(dir string) error {
	log, err := os.OpenFile(filepath.Join(dir, "log"), os.O_CREATE|os.O_APPEND|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	earlier, _ := os.ReadFile(log.Name())
	fmt.Fprintf(log, "= %d %q %q\n", os.Getpid(), os.Args[1:], os.Environ())
	if program, err := os.Readlink(filepath.Join(dir, "real")); err == nil {
		return relay(program, log)
	}
	tape, err := os.ReadFile(filepath.Join(dir, "tape"))
	if err != nil {
		return err
	}
	processes := strings.Split("\n"+strings.ReplaceAll(string(tape), "$ROOT", filepath.Dir(dir)), "\n=")
	return play(processes[1+bytes.Count(append([]byte("\n"), earlier...), []byte("\n= "))], log)
}

func play(tape string, log io.Writer) error {
	input := bufio.NewReader(os.Stdin)
	for line := range strings.Lines(tape) {
		switch kind, recorded, _ := strings.Cut(strings.TrimSpace(line), " "); kind {
		case "<":
			fmt.Println(recorded)
		case ">":
			got, err := input.ReadString('\n')
			if err != nil {
				return nil
			}
			fmt.Fprint(log, "> "+got)
			if gist(got) != gist(recorded) {
				return fmt.Errorf("the tape has %s, but deckhand sent %s", gist(recorded), gist(got))
			}
		case "hang": // as an engine does whose tool runs on, whatever becomes of its input
			child := exec.Command("sleep", "600")
			if err := child.Start(); err != nil {
				return err
			}
			fmt.Fprintf(log, "child %d\n", child.Process.Pid)
			time.Sleep(10 * time.Minute)
		case "crash":
			return fmt.Errorf("%s", recorded)
		}
	}
	_, err := io.Copy(io.Discard, input)
	return err
}

// gist is what must be the same in a message of deckhand's as on the tape.
func gist(line string) string {
	var m struct {
		ID, Type, Method any
		Request          struct{ Subtype string }
		Result           struct{ Action, Decision string }
		Params           struct{ ThreadID, TurnID string }
		Response         struct {
			RequestID string `json:"request_id"`
			Response  struct{ Behavior string }
		}
	}
	return fmt.Sprint(json.Unmarshal([]byte(line), &m), m)
}

func relay(program string, log io.Writer) error {
	var mu sync.Mutex
	pass := func(mark string, from io.Reader, to io.WriteCloser) {
		defer to.Close()
		for lines := bufio.NewReader(from); ; {
			line, err := lines.ReadString('\n')
			if err != nil {
				return
			}
			mu.Lock()
			fmt.Fprint(log, mark+line)
			mu.Unlock()
			fmt.Fprint(to, line)
		}
	}
	cmd := exec.Command(program, os.Args[1:]...)
	cmd.Stderr = os.Stderr
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	err := errors.Join(inErr, outErr)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	go pass("> ", os.Stdin, in)
	pass("< ", out, os.Stdout)
	return cmd.Wait()
}

// A rig is a user whose only engine is the stand-in.
type rig struct {
	*testkit.User
	engine, dir string
}

func newRig(t *testing.T, engine string) rig {
	t.Helper()
	user := testkit.NewUser(t)
	r := rig{user, engine, filepath.Join(filepath.Dir(user.Home), "engine")}
	self, err := os.Executable()
	r.check(err)
	r.check(os.Mkdir(r.dir, 0o700))
	r.check(os.Symlink(self, filepath.Join(r.dir, engine)))
	user.Write("../.deckhand/config.yaml", fmt.Sprintf("chat_%s: %s\n", engine, filepath.Join(r.dir, engine)))
	return r
}

// playing gives the stand-in a recorded tape.
func playing(t *testing.T, engine, name string) rig {
	t.Helper()
	r := newRig(t, engine)
	tape, err := os.ReadFile(filepath.Join("testdata", engine+"-"+name+".tape"))
	r.check(err)
	r.Write("../engine/tape", string(tape))
	return r
}

func (r rig) check(err error) {
	r.T.Helper()
	if err != nil {
		r.T.Fatal(err)
	}
}

// log is how the engine was started, and what it was sent.
func (r rig) log() string {
	text, _ := os.ReadFile(filepath.Join(r.dir, "log"))
	isOutput := func(line string) bool { return strings.HasPrefix(line, "<") }
	return strings.Join(slices.DeleteFunc(strings.Split(string(text), "\n"), isOutput), "\n")
}

// said is what the person's messages told the engine.
func (r rig) said() (text string) {
	type parts []struct{ Text string }
	for line := range strings.Lines(r.log()) {
		var m struct {
			Message struct{ Content parts }
			Params  struct{ Input parts }
		}
		_ = json.Unmarshal([]byte(line[1:]), &m) // other lines hold no message
		for _, part := range append(m.Message.Content, m.Params.Input...) {
			text += part.Text
		}
	}
	return text
}
