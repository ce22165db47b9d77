package cdp

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Ended is the method of the last event that a session's listeners get.
const Ended = "ended"

type listener struct{ onEvent func(Event) }

// A Session addresses the browser, a tab, or a frame that has a process of its own.
type Session struct {
	conn   *Conn
	id     string
	parent *Session
	done   chan struct{}

	// Guarded by conn.mu.
	listeners []*listener
	err       error
}

// ID is the browser's name for the session.
func (s *Session) ID() string { return s.id }

// Child returns the session that the browser announced on s under that id.
func (s *Session) Child(id string) *Session {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	child := s.conn.sessions[id]
	if child == nil {
		child = &Session{conn: s.conn, id: id, parent: s, done: make(chan struct{}), err: s.err}
		if s.err != nil {
			close(child.done)
		} else {
			s.conn.sessions[id] = child
		}
	}
	return child
}

func (s *Session) isBelow(top *Session) bool {
	return s == top || s.parent != nil && s.parent.isBelow(top)
}

// Done is closed when the session has ended.
func (s *Session) Done() <-chan struct{} { return s.done }

// Err says why the session has ended, or is nil.
func (s *Session) Err() error {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	return s.err
}

// Listen calls onEvent with each event, in order, on the goroutine that reads the connection.
// onEvent may send commands, but must not wait for one.
func (s *Session) Listen(onEvent func(Event)) (stop func()) {
	l := &listener{onEvent}
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	s.listeners = append(slices.Clip(s.listeners), l)
	return func() {
		s.conn.mu.Lock()
		defer s.conn.mu.Unlock()
		s.listeners = slices.DeleteFunc(slices.Clone(s.listeners), func(other *listener) bool { return other == l })
	}
}

func (s *Session) currentListeners() []*listener {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	return s.listeners
}

// A Pending is a command that has been sent.
type Pending struct {
	session *Session
	method  string
	then    func(Raw, error)
	done    chan struct{}
	result  Raw
	err     error
}

func (p *Pending) settle(result Raw, err error) {
	p.result, p.err = result, err
	if p.then != nil {
		p.then(result, err)
	}
	close(p.done)
}

// Wait decodes the answer into result, which may be nil. If ctx ends first, it returns the cause.
func (p *Pending) Wait(ctx context.Context, result any) error {
	select {
	case <-p.done:
	case <-ctx.Done():
		select {
		case <-p.done:
		default:
			return context.Cause(ctx)
		}
	}
	if p.err != nil || result == nil {
		return p.err
	}
	return p.session.Decode(p.method, p.result, result)
}

// Call sends a command and waits for its answer. Once ctx has ended it sends nothing.
// Call, Send and Then are for methods that package protocol lacks, such as the extension's.
func (s *Session) Call(ctx context.Context, method string, params, result any) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return s.Send(method, params).Wait(ctx, result)
}

// Send writes a command without waiting. Commands reach the browser in the order of sending.
func (s *Session) Send(method string, params any) *Pending { return s.Then(method, params, nil) }

// Then is Send with a function that gets the answer in its place among the events, under the rules
// of [Session.Listen].
func (s *Session) Then(method string, params any, then func(Raw, error)) *Pending {
	pending := &Pending{session: s, method: method, then: then, done: make(chan struct{})}
	if params == nil {
		params = struct{}{}
	}
	encoded, err := json.Marshal(params, jsontext.AllowInvalidUTF8(true))
	if err == nil {
		err = s.post(pending, encoded)
	}
	if err != nil {
		go pending.settle(nil, err) // the sender may hold a lock that then needs
	}
	return pending
}

func (s *Session) post(pending *Pending, params Raw) error {
	c := s.conn
	c.mu.Lock()
	defer c.mu.Unlock()
	if s.err != nil {
		return s.err
	}
	c.lastID++
	command := message{ID: c.lastID, SessionID: s.id, Method: pending.method}
	data, err := json.Marshal(command)
	if err != nil {
		return err
	}
	// The parameters can be large, and have just been encoded, so they are not checked again.
	data = slices.Concat(data[:len(data)-1], []byte(`,"params":`), params, []byte("}"))
	c.pending[c.lastID] = pending
	command.Params = params
	c.outbox = append(c.outbox, outgoing{command, data})
	select {
	case c.wake <- struct{}{}:
	default:
	}
	return nil
}

// WaitAll waits for commands whose results do not matter, and returns the first failure.
func WaitAll(ctx context.Context, sent ...*Pending) error {
	for _, pending := range sent {
		if err := pending.Wait(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}
