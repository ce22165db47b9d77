// Package client calls the daemon, and starts it when there is none.
package client

import (
	"context"
	"sync"
	"sync/atomic"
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
	// lostTabs is set from a restart of the daemon until a reply has told of it.
	lostTabs atomic.Bool
}

// Call implements command.Caller.
func (c *Client) Call(ctx context.Context, request command.Request) command.Reply {
	for range deliveries {
		link, replaced, err := c.connected(ctx)
		if err != nil {
			return command.Failed(err)
		}
		if replaced {
			c.lostTabs.Store(true)
		}
		reply, started := link.call(ctx, request)
		switch {
		case reply != nil && c.usesTabs(request) && c.lostTabs.Swap(false):
			return noteRestart(*reply)
		case reply != nil:
			return *reply
		case started:
			return command.Failed(diedDuring(c.Registry.Named(request.Name)))
		}
	}
	return command.Failed(errcode.Errorf(errcode.Internal, "the daemon keeps hanging up; see deckhand.log in its home"))
}

func (c *Client) usesTabs(request command.Request) bool {
	cmd := c.Registry.Named(request.Name)
	return cmd != nil && cmd.Scope != command.Project
}

func noteRestart(reply command.Reply) command.Reply {
	const note = "note: the daemon was restarted, so earlier tabs and numbers are gone; saved logins are kept\n"
	if reply.Err != nil {
		reply.Err.Message = note + reply.Err.Message
	} else {
		reply.Text = note + reply.Text
	}
	return reply
}

// diedDuring is the failure of a call whose daemon ended under it. cmd may be nil.
func diedDuring(cmd *command.Command) error {
	if cmd != nil && cmd.Effect == command.Read {
		return errcode.Errorf(errcode.BrowserCrashed, "the daemon ended during the call, and its tabs with it; the next call starts a new one")
	}
	return errcode.Errorf(errcode.OutcomeUnknown,
		"the daemon ended during the call, which may have taken effect; check before repeating it. The next call starts a new daemon")
}

func (c *Client) connected(ctx context.Context) (_ *link, replaced bool, _ error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.link != nil && !c.link.isDead() {
		return c.link, false, nil
	}
	conn, err := Start(ctx, c.Home, c.Identity.Settings)
	if err != nil {
		return nil, false, err
	}
	replaced = c.link != nil && c.link.wasUsed()
	c.link = newLink(conn)
	_ = conn.Send(wire.Hello{Build: version.Build, Client: &c.Identity}) // the reader sees a failure too
	return c.link, replaced, nil
}

// Close hangs up, which ends the client's private session.
func (c *Client) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.link != nil {
		_ = c.link.conn.Close()
	}
}

// A link is one life of the connection.
type link struct {
	conn *wire.Conn
	dead chan struct{}

	mu      sync.Mutex
	lastID  int
	used    bool
	waiting map[int]*waiter
}

type waiter struct {
	progress func(command.Progress)
	started  bool // the reader's, until dead is closed
	reply    chan *command.Reply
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
		default:
			w.started = true
		}
	}
}

// call returns no reply if the link died; started then says whether the call had begun.
func (l *link) call(ctx context.Context, request command.Request) (reply *command.Reply, started bool) {
	w := &waiter{progress: request.Progress, reply: make(chan *command.Reply, 1)}
	l.mu.Lock()
	l.lastID++
	id := l.lastID
	l.waiting[id] = w
	l.mu.Unlock()
	defer func() {
		l.mu.Lock()
		delete(l.waiting, id)
		l.mu.Unlock()
	}()
	if l.conn.Send(wire.Ask{ID: id, Request: &request, Progress: request.Progress != nil}) != nil {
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
