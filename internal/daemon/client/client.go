// Package client calls the daemon, and starts it when there is none.
package client

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/version"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/daemon/wire"
)

const (
	// How long a cancelled call may take to say how far it got.
	cancelGrace = 4 * time.Second
	// A call is sent again only if no daemon took it: one died, or was shutting down.
	deliveries = 3
)

// A Client is one connection to the daemon, made on the first call and again after it dies.
type Client struct {
	Home     store.Home
	Identity command.Client
	Registry *command.Registry

	mu   sync.Mutex
	link *link
	// What the next reply has to tell.
	restarted bool
	found     Found
}

// Call implements command.Caller.
func (c *Client) Call(ctx context.Context, request command.Request) command.Reply {
	for range deliveries {
		link, err := c.connected(ctx)
		if err != nil {
			return command.Failed(err)
		}
		reply, started := link.call(ctx, request)
		switch {
		case reply != nil:
			return c.withNotices(*reply, request)
		case started:
			return command.Failed(diedDuring(c.Registry.Named(request.Name)))
		}
	}
	return command.Failed(errcode.Errorf(errcode.Internal, "the daemon keeps hanging up; see deckhand.log in its home"))
}

func (c *Client) withNotices(reply command.Reply, request command.Request) command.Reply {
	notices := c.takeNotices(request)
	if c.Identity.Front == command.CLI {
		reply.Notices = notices
		return reply
	}
	for _, notice := range notices {
		if reply.Err != nil {
			reply.Err.Message = "note: " + notice + "\n" + reply.Err.Message
		} else {
			reply.Text = "note: " + notice + "\n" + reply.Text
		}
	}
	return reply
}

// takeNotices tells an agent only with a command that uses tabs: the others answer in JSON, which a note would break.
func (c *Client) takeNotices(request command.Request) (notices []string) {
	cmd := c.Registry.Named(request.Name)
	if c.Identity.Front != command.CLI && (cmd == nil || cmd.Scope == command.Project) {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.restarted {
		notices = append(notices, "the daemon was restarted, so earlier tabs and numbers are gone; saved logins are kept")
	} else if c.found.Killed {
		notices = append(notices, KilledNotice)
	}
	if c.found.Outdated {
		notices = append(notices, OutdatedNotice)
	}
	c.restarted, c.found = false, Found{}
	return notices
}

// diedDuring is the failure of a call whose daemon ended under it. cmd may be nil.
func diedDuring(cmd *command.Command) error {
	if cmd != nil && cmd.Effect == command.Read {
		return errcode.Errorf(errcode.BrowserCrashed,
			"the daemon ended during the call, and its tabs with it; the next call starts a new one")
	}
	return errcode.Errorf(errcode.OutcomeUnknown,
		"the daemon ended during the call, which may have taken effect; check before repeating it. The next call starts a new daemon")
}

func (c *Client) connected(ctx context.Context) (*link, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.link != nil && !c.link.isDead() {
		return c.link, nil
	}
	conn, found, err := Start(ctx, c.Home, c.Identity.Settings)
	if err != nil {
		return nil, err
	}
	c.restarted = c.restarted || c.link != nil && c.link.wasUsed()
	c.found = Found{Killed: found.Killed || c.found.Killed, Outdated: found.Outdated}
	c.link = newLink(conn)
	_ = conn.Send(wire.Hello{Build: version.Build, Client: &c.Identity}) // the reader sees a failure too
	return c.link, nil
}

// Close hangs up, which ends the client's private session.
func (c *Client) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.link != nil {
		_ = c.link.conn.Close()
	}
}

// A link is one socket connection to the daemon, with the calls that wait on it.
type link struct {
	conn *wire.Conn
	dead chan struct{}

	mu      sync.Mutex
	lastID  int
	used    bool
	waiting map[int]*waiter
}

type waiter struct {
	progress  func(command.Progress)
	sendStdin func()
	started   bool // written by the read loop; others may read it once dead is closed
	reply     chan *command.Reply
}

func newLink(conn *wire.Conn) *link {
	l := &link{conn: conn, dead: make(chan struct{}), waiting: map[int]*waiter{}}
	go l.read()
	return l
}

func (l *link) isDead() bool {
	select {
	case <-l.dead:
		return true
	default:
		return false
	}
}

func (l *link) wasUsed() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.used
}

func (l *link) read() {
	defer close(l.dead)
	defer l.conn.Close()
	for {
		var answer wire.Answer
		if l.conn.Receive(&answer) != nil {
			return
		}
		l.mu.Lock()
		w := l.waiting[answer.ID]
		l.used = true
		l.mu.Unlock()
		switch {
		case w == nil:
		case answer.Reply != nil:
			w.reply <- answer.Reply
		case answer.Progress != nil:
			w.progress(*answer.Progress)
		case answer.WantsStdin:
			go w.sendStdin()
		default:
			w.started = true
		}
	}
}

func (l *link) sendStdin(ctx context.Context, id int, stdin *command.Input) {
	data, err := stdin.Read(ctx)
	if ctx.Err() != nil {
		return // the call is being cancelled
	}
	chunk := wire.Chunk{Data: data}
	if err != nil && !errors.Is(err, io.EOF) {
		chunk.Err = err.Error()
	}
	_ = l.conn.Send(wire.Ask{ID: id, Stdin: &chunk}) // the reader sees a failure too
}

// call returns no reply if the link died; started then says whether the call had begun.
func (l *link) call(ctx context.Context, request command.Request) (reply *command.Reply, started bool) {
	w := &waiter{progress: request.Progress, reply: make(chan *command.Reply, 1)}
	l.mu.Lock()
	l.lastID++
	id := l.lastID
	w.sendStdin = func() { l.sendStdin(ctx, id, request.Stdin) }
	l.waiting[id] = w
	l.mu.Unlock()
	defer func() {
		l.mu.Lock()
		delete(l.waiting, id)
		l.mu.Unlock()
	}()
	if l.conn.Send(wire.Ask{ID: id, Request: &request, Progress: request.Progress != nil, HasStdin: request.Stdin != nil}) != nil {
		_ = l.conn.Close()
	}
	cancelled, giveUp := ctx.Done(), (<-chan time.Time)(nil)
	for {
		select {
		case reply := <-w.reply:
			return reply, true
		case <-cancelled:
			_ = l.conn.Send(wire.Ask{ID: id})
			cancelled, giveUp = nil, time.After(cancelGrace)
		case <-giveUp:
			return new(command.Failed(ctx.Err())), true
		case <-l.dead:
			if len(w.reply) > 0 {
				return <-w.reply, true
			}
			return nil, w.started
		}
	}
}
