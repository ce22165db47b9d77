// Package cdp speaks the Chrome DevTools Protocol. It keeps events in order, lets commands be
// written without waiting, and decodes only the fields that a caller names, so that a newer
// browser's additions break nothing.
package cdp

import (
	"errors"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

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

// Params are a command's parameters.
type Params = map[string]any

// Raw is JSON that has not been decoded yet.
type Raw = jsontext.Value

// Decode reads protocol JSON, in which a page can put half an emoji.
func Decode(raw Raw, into any) error {
	return json.Unmarshal(raw, into, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), json.MatchCaseInsensitiveNames(true))
}

type message struct {
	ID        int64  `json:"id,omitzero"`
	SessionID string `json:"sessionId,omitzero"`
	Method    string `json:"method,omitzero"`
	Params    Raw    `json:"params,omitzero"`
	Result    Raw    `json:"result,omitzero"`
	Error     *Error `json:"error,omitzero"`
}

// A Conn is a connection to one browser.
type Conn struct {
	transport Transport
	wake      chan struct{}
	root      *Session

	mu       sync.Mutex
	lastID   int64
	outbox   [][]byte
	pending  map[int64]*Pending
	sessions map[string]*Session
}

// NewConn starts to read from a transport.
func NewConn(transport Transport) *Conn {
	c := &Conn{transport: transport, wake: make(chan struct{}, 1), pending: map[int64]*Pending{}}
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
		batch := c.outbox
		c.outbox = nil
		c.mu.Unlock()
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
		switch {
		case Decode(data, &m) != nil:
		case m.ID != 0:
			c.answer(&m)
		default:
			c.announce(&m)
		}
	}
}

func (c *Conn) answer(m *message) {
	c.mu.Lock()
	pending := c.pending[m.ID]
	delete(c.pending, m.ID)
	c.mu.Unlock()
	switch {
	case pending == nil:
	case m.Error != nil:
		m.Error.Method = pending.method
		pending.settle(nil, m.Error)
	default:
		pending.settle(m.Result, nil)
	}
}

func (c *Conn) announce(m *message) {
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
	for _, l := range listeners {
		l.hear(Event{Method: m.Method, Params: m.Params})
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
	// Listeners hear first, so that whoever a failed command wakes finds the reason recorded.
	for _, session := range ended {
		close(session.done)
	}
	for _, session := range ended {
		for _, l := range session.hearers() {
			l.hear(Event{Method: Ended})
		}
	}
	for _, pending := range failed {
		pending.settle(nil, cause)
	}
}
