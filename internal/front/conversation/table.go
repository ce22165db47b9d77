// Package conversation keeps apart the many clients of one server: each conversation has a
// connection of its own to the engine, and so a private session.
package conversation

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"maps"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
)

// Default is the id of the conversation that a program joins by naming none.
const Default = "default"

// A Connection is a private session that any front can act in.
type Connection interface {
	As(front command.Front) command.Caller
	Close()
}

// A Key names a conversation. The kinds never meet, so that a model, which supplies handles, cannot
// reach a conversation by guessing the id that its host gave it.
type Key struct {
	id     string
	handle string
	owner  any
}

// Named is the key for an id that a host application chose.
func Named(id string) Key { return Key{id: id} }

// Handle is the key for what [Table.Issue] returned.
func Handle(handle string) Key { return Key{handle: handle} }

// Owned is the key for a conversation that lasts as long as owner, which must be a pointer.
func Owned(owner any) Key { return Key{owner: owner} }

// A Table holds the open conversations.
type Table struct {
	Connect func() (Connection, error)
	Logger  *slog.Logger
	// Forget ends a conversation that has had no call for this long. Zero never does.
	Forget time.Duration

	mu       sync.Mutex
	open     map[Key]*entry
	draining bool
	calls    sync.WaitGroup
	ending   sync.WaitGroup
}

type entry struct {
	Connection
	life   context.Context
	cancel context.CancelFunc
	calls  sync.WaitGroup
	forget *time.Timer
	active int // guarded by the table's lock
}

// Issue opens a conversation, and returns the unguessable handle to it.
func (t *Table) Issue() (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.draining {
		return "", ShuttingDown()
	}
	handle := rand.Text()
	_, err := t.add(Handle(handle))
	return handle, err
}

// ShuttingDown is the refusal of a call that came too late.
func ShuttingDown() error {
	return errcode.Errorf(errcode.Busy, "deckhand is shutting down or has closed; the call did not run")
}

// Caller runs calls in a conversation. The first one opens it, unless it takes a handle.
func (t *Table) Caller(key Key, front command.Front) command.Caller { return caller{t, key, front} }

type caller struct {
	table *Table
	key   Key
	front command.Front
}

func (c caller) Call(ctx context.Context, request command.Request) (reply command.Reply) {
	open, err := c.table.enter(c.key)
	if err != nil {
		return command.Failed(err)
	}
	defer c.table.leave(open)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(open.life, cancel)()
	// The pipeline contains a handler's panic, but not one in rendering its result.
	defer func() {
		if cause := recover(); cause != nil {
			c.table.Logger.Error("a reply panicked", "command", request.Name, "cause", fmt.Sprint(cause), "stack", string(debug.Stack()))
			reply = command.Failed(errcode.Errorf(errcode.Internal,
				"deckhand has a bug, and the call may have run; deckhand.log in its home has the details"))
		}
	}()
	return open.As(c.front).Call(ctx, request)
}

func (t *Table) enter(key Key) (open *entry, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	open = t.open[key]
	switch {
	case t.draining:
		return nil, ShuttingDown()
	case open == nil && key.handle != "":
		return nil, errcode.Errorf(errcode.NotFound, "that session has ended, or never was; leave out session to start a new one")
	case open == nil:
		open, err = t.add(key)
		if err != nil {
			return nil, err
		}
	}
	open.active++
	open.calls.Add(1)
	t.calls.Add(1)
	return open, nil
}

func (t *Table) leave(open *entry) {
	t.mu.Lock()
	defer t.mu.Unlock()
	open.active--
	if open.forget != nil {
		open.forget.Reset(t.Forget)
	}
	open.calls.Done()
	t.calls.Done()
}

func (t *Table) add(key Key) (*entry, error) {
	connection, err := t.Connect()
	if err != nil {
		return nil, err
	}
	open := &entry{Connection: connection}
	open.life, open.cancel = context.WithCancel(context.Background())
	if t.Forget > 0 {
		open.forget = time.AfterFunc(t.Forget, func() { t.end(key, true) })
	}
	if t.open == nil {
		t.open = map[Key]*entry{}
	}
	t.open[key] = open
	return open, nil
}

// End cancels a conversation's calls and closes its session. It reports whether there was one.
func (t *Table) End(key Key) bool { return t.end(key, false) }

func (t *Table) end(key Key, onlyIfIdle bool) bool {
	t.mu.Lock()
	open := t.open[key]
	if open == nil || onlyIfIdle && open.active > 0 {
		t.mu.Unlock()
		return false
	}
	delete(t.open, key)
	if open.forget != nil {
		open.forget.Stop()
		open.forget = nil
	}
	t.ending.Add(1)
	defer t.ending.Done()
	t.mu.Unlock()

	open.cancel()
	open.calls.Wait()
	open.Close()
	return true
}

// Close refuses further calls, gives the running ones until limit to finish, and ends every conversation.
func (t *Table) Close(limit time.Duration) {
	t.mu.Lock()
	t.draining = true
	keys := slices.Collect(maps.Keys(t.open))
	t.mu.Unlock()

	drained, done := context.WithTimeout(context.Background(), limit)
	go func() {
		t.calls.Wait()
		done()
	}()
	<-drained.Done()
	var all sync.WaitGroup
	for _, key := range keys {
		all.Go(func() { t.End(key) })
	}
	all.Wait()
	t.ending.Wait()
}
