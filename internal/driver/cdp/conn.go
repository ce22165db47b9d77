// Package cdp is a connection that speaks the Chrome DevTools Protocol. It keeps events in order, lets commands be written
// without waiting, and traces every message at the debug level. Package protocol has the typed commands and events.
package cdp

import (
	"errors"
	"fmt"
	"log/slog"
	"sync"

	"github.com/deckhand/deckhand/internal/base/errcode"
)

// The reasons for which a command gets no answer.
var (
	ErrClosed   error = errcode.Errorf(errcode.BrowserCrashed, "the browser has exited, or the connection to it has ended")
	ErrDetached error = errcode.Errorf(errcode.NotFound, "the tab or frame is gone")
)

// An Error is the browser's refusal of a command.
type Error struct {
	Method  string `json:"-"`
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return fmt.Sprintf("the browser refused %s: %s", e.Method, e.Message) }

// IsRefusal reports whether the browser answered a command with an error.
func IsRefusal(err error) bool {
	_, refused := errors.AsType[*Error](err)
	return refused
}

// Params are the parameters of a command that has no type in package protocol, such as one of the extension's.
type Params = map[string]any

type message struct {
	ID        int64  `json:"id,omitzero"`
	SessionID string `json:"sessionId,omitzero"`
	Method    string `json:"method,omitzero"`
	Params    Raw    `json:"params,omitzero"`
	Result    Raw    `json:"result,omitzero"`
	Error     *Error `json:"error,omitzero"`
}

// An outgoing is a command that waits for the writer.
type outgoing struct {
	message
	encoded []byte
}

// A Conn is a connection to one browser.
type Conn struct {
	transport Transport
	logger    *slog.Logger
	wake      chan struct{}
	root      *Session

	mu       sync.Mutex
	lastID   int64
	outbox   []outgoing
	pending  map[int64]*Pending
	sessions map[string]*Session
}

// NewConn starts to read from a transport. logger may be nil.
func NewConn(transport Transport, logger *slog.Logger) *Conn {
	if logger == nil {
		logger = slog.New(slog.DiscardHandler)
	}
	c := &Conn{transport: transport, logger: logger, wake: make(chan struct{}, 1), pending: map[int64]*Pending{}}
	c.root = &Session{conn: c, done: make(chan struct{})}
	c.sessions = map[string]*Session{"": c.root}
	go c.read()
	go c.write()
	return c
}

// Root is the session of the browser itself.
func (c *Conn) Root() *Session { return c.root }

// Close ends the connection, and with it every session.
func (c *Conn) Close() {
	_ = c.transport.Close()
	<-c.root.done
}

// write is a goroutine of its own so that event handlers can send without ever blocking the reader.
func (c *Conn) write() {
	for {
		select {
		case <-c.root.done:
			return
		case <-c.wake:
		}
		c.mu.Lock()
		commands := c.outbox
		c.outbox = nil
		c.mu.Unlock()
		batch := make([][]byte, len(commands))
		for i, command := range commands {
			batch[i] = command.encoded
			if c.isTracing() {
				c.trace("send", command.ID, command.SessionID, command.Method, summarize(command.Method, command.Params))
			}
		}
		if c.transport.Write(batch) != nil {
			_ = c.transport.Close()
			return
		}
	}
}

func (c *Conn) read() {
	defer c.end(c.root, ErrClosed)
	defer c.transport.Close()
	for {
		data, err := c.transport.Read()
		if err != nil {
			return
		}
		var m message
		if err := Decode(data, &m); err != nil {
			// The id comes first, so the command can fail now instead of timing out.
			m = message{ID: m.ID, Method: m.Method, Error: &Error{Message: "its answer is not JSON that deckhand can read"}}
			c.logger.Warn("a CDP message cannot be decoded", "id", m.ID, "method", m.Method, "bytes", len(data))
		} else if m.ID == 0 && m.Error != nil {
			c.logger.Warn("a CDP message was dropped", "reason", m.Error.Message)
		}
		switch {
		case m.ID != 0:
			c.onAnswer(&m)
		case m.Error == nil:
			c.onEvent(&m)
		}
	}
}

func (c *Conn) onAnswer(m *message) {
	c.mu.Lock()
	pending := c.pending[m.ID]
	delete(c.pending, m.ID)
	c.mu.Unlock()
	switch {
	case pending == nil:
	case m.Error != nil:
		m.Error.Method = pending.method
		c.trace("error", m.ID, m.SessionID, pending.method, m.Error.Message)
		pending.settle(nil, m.Error)
	default:
		if c.isTracing() {
			c.trace("result", m.ID, m.SessionID, pending.method, summarize(pending.method, m.Result))
		}
		pending.settle(m.Result, nil)
	}
}

func (c *Conn) onEvent(m *message) {
	if c.isTracing() {
		c.trace("event", 0, m.SessionID, m.Method, summarize(m.Method, m.Params))
	}
	var child struct{ SessionID string }
	detached := m.Method == "Target.detachedFromTarget" && Decode(m.Params, &child) == nil && child.SessionID != ""
	c.mu.Lock()
	session, ended := c.sessions[m.SessionID], c.sessions[child.SessionID]
	var listeners []*listener
	if session != nil {
		listeners = session.listeners
	}
	c.mu.Unlock()
	if detached && ended != nil {
		c.end(ended, ErrDetached)
	}
	event := Event{Method: m.Method, Params: m.Params, shared: &sharedParams{logger: c.logger}}
	for _, l := range listeners {
		l.onEvent(event)
	}
}

// end fails what a session and those below it still wait for.
func (c *Conn) end(top *Session, cause error) {
	var ended []*Session
	var failed []*Pending
	c.mu.Lock()
	for id, session := range c.sessions {
		if session.isBelow(top) {
			session.err = cause
			ended = append(ended, session)
			delete(c.sessions, id)
		}
	}
	for id, pending := range c.pending {
		if pending.session.err != nil {
			failed = append(failed, pending)
			delete(c.pending, id)
		}
	}
	c.mu.Unlock()
	// Listeners run first, so that whoever a failed command wakes finds the reason recorded.
	for _, session := range ended {
		close(session.done)
	}
	for _, session := range ended {
		for _, l := range session.currentListeners() {
			l.onEvent(Event{Method: Ended})
		}
	}
	for _, pending := range failed {
		pending.settle(nil, cause)
	}
}
