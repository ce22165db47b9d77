// Package wire is what the daemon and its clients say to each other: one JSON object a line,
// starting with a [Hello].
package wire

import (
	"bufio"
	"net"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
)

// Hello opens a connection. Its Build and Stop members never change, so that any client can stop
// any daemon.
type Hello struct {
	Build  string          `json:"build"`
	Stop   bool            `json:"stop,omitempty"`
	Client *command.Client `json:"client,omitempty"`
	// Yield asks a daemon that nobody uses to stop. One that is in use sends an [Answer] instead.
	Yield bool `json:"yield,omitempty"`
	// Hurried makes a daemon that is in use say so at once, since a call is waiting.
	Hurried bool `json:"hurried,omitempty"`
}

// An Ask starts the call with that ID, or gives it input, or with neither cancels it.
type Ask struct {
	ID       int              `json:"id"`
	Request  *command.Request `json:"request,omitempty"`
	Progress bool             `json:"progress,omitempty"`
	HasStdin bool             `json:"has_stdin,omitempty"`
	Stdin    *Chunk           `json:"stdin,omitzero"`
}

// A Chunk is the next part of the client's standard input. One with neither data nor an error is its end.
type Chunk struct {
	Data []byte `json:"data,omitempty"`
	Err  string `json:"error,omitempty"`
}

// An Answer with only an ID says that the call is about to start. A call that
// got none has not run, and is safe to send again.
type Answer struct {
	ID       int               `json:"id"`
	Progress *command.Progress `json:"progress,omitzero"`
	Reply    *command.Reply    `json:"reply,omitzero"`
	// WantsStdin asks for one [Chunk], so the client reads no faster than the command does.
	WantsStdin bool `json:"wants_stdin,omitempty"`
}

// A Record is daemon.json in the home, which says where the daemon listens.
// A daemon removes it before it stops listening, so one that nobody answers for was left by a kill.
type Record struct {
	Version   int       `json:"version"`
	Build     string    `json:"build"`
	PID       int       `json:"pid"`
	Socket    string    `json:"socket"`
	StartedAt time.Time `json:"startedAt"`
	Program   Program   `json:"program"`
}

// RecordVersion is the format of daemon.json.
const RecordVersion = 1

// RecordPath is where the [Record] is kept.
func RecordPath(home store.Home) string { return home.Path("daemon.json") }

// LockPath is the file that the daemon holds locked for as long as it lives.
func LockPath(home store.Home) string { return home.Path("daemon.lock") }

// Ready is the line that a starting daemon prints once it listens.
const Ready = "deckhand daemon ready"

// A Conn carries messages. Any goroutine may send; one receives.
type Conn struct {
	net.Conn
	reader  *bufio.Reader
	sending sync.Mutex
}

// NewConn wraps a socket.
func NewConn(socket net.Conn) *Conn {
	return &Conn{Conn: socket, reader: bufio.NewReaderSize(socket, 64<<10)}
}

func options() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), jsonv1.FormatDurationAsNano(true))
}

// Send writes one message.
func (c *Conn) Send(message any) error {
	line, err := json.Marshal(message, options())
	if err != nil {
		return err
	}
	c.sending.Lock()
	defer c.sending.Unlock()
	_, err = c.Write(append(line, '\n'))
	return err
}

// Receive reads one message.
func (c *Conn) Receive(message any) error {
	line, err := c.reader.ReadBytes('\n')
	if err != nil {
		return err
	}
	return json.Unmarshal(line, message, options())
}
