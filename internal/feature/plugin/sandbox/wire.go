// Package sandbox runs a plugin's script where it can harm nothing but itself: in an engine that has no
// access to the world, in a process of its own. All that a script does, it asks of a [Handler] by message.
package sandbox

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"sync"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
)

// maxMessageSize holds the largest body or file in base64.
const maxMessageSize = 32 << 20

// A message goes either way, one a line.
type message struct {
	// To the worker: compile and describe the plugin at this path, or make a call, of Bundle if that has not been sent yet.
	Inspect string `json:"inspect,omitempty"`
	Call    *Call  `json:"call,omitempty"`
	Bundle  string `json:"bundle,omitempty"`

	// From the worker: a request, whose answer bears the same ID. With no Op, it is the end of the work.
	Op string `json:"op,omitempty"`
	ID int64  `json:"id,omitempty"`

	Value json.RawMessage `json:"value,omitempty"`
	Err   *errcode.Error  `json:"error,omitempty"`
}

// A Call is one run of a command.
type Call struct {
	Site    string          `json:"site"`
	Command string          `json:"command"`
	Params  json.RawMessage `json:"params"`
	Account string          `json:"account"`
	WorkDir string          `json:"cwd"`
	Headed  bool            `json:"headed"`
	// Replayed is set if the requests are answered from a recording, so that there is no login to check.
	Replayed bool `json:"replayed"`
	// Millis is how long the call may take, and Patience how long it waits for an element.
	Millis        int64 `json:"millis"`
	ActionTimeout int64 `json:"actionTimeout"`
}

type sender struct {
	mu  sync.Mutex
	out io.Writer
}

var errTooLarge = errcode.Invalid("a plugin can pass at most %d MB at once", maxMessageSize>>20)

func (s *sender) send(m message) error {
	line, err := textfmt.JSON(m)
	if err != nil {
		return err
	}
	if len(line) >= maxMessageSize {
		return errTooLarge
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err = s.out.Write(append(line, '\n'))
	return err
}

// answer sends a value, or else an error: err, or why the value cannot be sent. If the pipe is closed, receive notices that.
func (s *sender) answer(id int64, value json.RawMessage, err error) {
	if err == nil {
		err = s.send(message{ID: id, Value: value})
		if err == nil || errors.Is(err, io.ErrClosedPipe) {
			return
		}
	}
	_ = s.send(message{ID: id, Err: errcode.From(err)})
}

// receive hands over each message until the stream ends or stop is closed.
func receive(in io.Reader, messages chan<- message, stop <-chan struct{}) {
	defer close(messages)
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxMessageSize)
	for lines.Scan() {
		var m message
		if json.Unmarshal(lines.Bytes(), &m) != nil {
			return
		}
		select {
		case messages <- m:
		case <-stop:
			return
		}
	}
	_ = lines.Err() // the closed channel tells of any end
}
