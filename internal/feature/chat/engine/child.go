package engine

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/process"
	"github.com/deckhand/deckhand/internal/base/textfile"
)

const (
	maxLineBytes = 64 << 20
	// An engine writes its own record of the conversation as it exits.
	exitTimeout    = 2 * time.Second
	maxStderrBytes = 1000
)

type object = map[string]any

// A child is a program that speaks JSON, one value a line.
type child struct {
	kind    Kind
	onEvent func(Event)
	// exited is closed once the program has ended and all that it wrote has been read.
	exited  chan struct{}
	exitErr error // why it ended
	closing atomic.Bool
	askEnd  func()

	mu      sync.Mutex
	input   *os.File
	written chan struct{} // closed when the last line that was sent has been written
}

// start runs the program, and gives each line that it writes to read.
func (c *child) start(launch Launch, args []string, read func(line []byte)) error {
	theirInput, input, err := os.Pipe()
	if err != nil {
		return err
	}
	defer theirInput.Close()
	output, theirOutput, err := os.Pipe()
	if err != nil {
		return errors.Join(err, input.Close())
	}
	defer theirOutput.Close()
	var stderr tail
	cmd := process.Command(launch.Program, args...)
	// What npm installs needs the node beside it, and a browser starts its native host with only the system's PATH.
	cmd.Env = process.Complete(launch.Env, "PATH="+filepath.Dir(launch.Program))
	cmd.Dir, cmd.WaitDelay = launch.Dir, time.Second
	cmd.Stdin, cmd.Stdout, cmd.Stderr = theirInput, theirOutput, &stderr
	askEnd, kill, err := process.StartTethered(cmd)
	if err != nil {
		_, _ = input.Close(), output.Close()
		return errcode.Errorf(errcode.PlatformError, "cannot start %s: %v", c.kind.Title, textfile.Cause(err))
	}
	c.input, c.askEnd, c.exited, c.written = input, askEnd, make(chan struct{}), make(chan struct{})
	close(c.written)
	waited := make(chan error, 1)
	go func() {
		waited <- cmd.Wait()
		kill()
		_ = output.SetReadDeadline(time.Now().Add(exitTimeout)) // a child that left the group may hold the pipe
	}()
	go func() {
		lines := bufio.NewScanner(output)
		lines.Buffer(nil, maxLineBytes)
		for lines.Scan() {
			read(lines.Bytes())
		}
		askEnd()
		ended := <-waited
		_, _ = input.Close(), output.Close()
		why := strings.TrimSpace(strings.ToValidUTF8(string(stderr), ""))
		if why == "" {
			why = cmp.Or(ended, errors.New("it gave no reason")).Error()
		}
		if errors.Is(lines.Err(), bufio.ErrTooLong) {
			why = "it wrote a message of over 64 MB"
		}
		c.exitErr = errcode.Errorf(errcode.PlatformError, "%s has exited: %s", c.kind.Title, why)
		c.emit(Exited{c.exitErr})
		close(c.exited)
	}()
	return nil
}

func (c *child) emit(event Event) {
	if !c.closing.Load() {
		c.onEvent(event)
	}
}

// send writes in order, and does not wait for a program that is slow to read.
func (c *child) send(message any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	earlier, written := c.written, make(chan struct{})
	c.written = written
	go func() {
		defer close(written)
		<-earlier
		_ = json.NewEncoder(c.input).Encode(message) // it fails only if the program has exited, which is an event
	}()
}

// Close implements [Engine].
func (c *child) Close() {
	c.closing.Store(true)
	_ = c.input.Close()
	defer time.AfterFunc(exitTimeout, c.askEnd).Stop()
	<-c.exited
}

// A tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(more []byte) (int, error) {
	*t = append(*t, more...)
	*t = (*t)[max(len(*t)-maxStderrBytes, 0):]
	return len(more), nil
}

// decode reads what it can: a member whose type a newer engine has changed is left empty.
func decode(data []byte, into any) bool {
	err := json.Unmarshal(data, into)
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || mistyped
}
