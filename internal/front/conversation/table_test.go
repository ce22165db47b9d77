package conversation_test

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/front/conversation"
)

// A sleeper takes as long over a call as its name says.
type sleeper struct{ open *atomic.Int64 }

func (s sleeper) As(command.Front) command.Caller { return s }
func (s sleeper) Close()                          { s.open.Add(-1) }

func (sleeper) Call(ctx context.Context, request command.Request) command.Reply {
	length, _ := time.ParseDuration(request.Name)
	select {
	case <-time.After(length):
		return command.Reply{}
	case <-ctx.Done():
		return command.Failed(ctx.Err())
	}
}

func newTable() (table *conversation.Table, open *atomic.Int64, call func(key conversation.Key, length string) errcode.Code) {
	open = new(atomic.Int64)
	table = &conversation.Table{Forget: time.Hour, Connect: func() (conversation.Connection, error) {
		open.Add(1)
		return sleeper{open}, nil
	}}
	return table, open, func(key conversation.Key, length string) errcode.Code {
		if reply := table.Caller(key, command.MCP).Call(context.Background(), command.Request{Name: length}); reply.Err != nil {
			return reply.Err.Code
		}
		return "ok"
	}
}

func TestOnlyAnIdleConversationIsForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		table, open, call := newTable()
		handle, _ := table.Issue()
		key := conversation.Handle(handle)
		if long, next := call(key, "3h"), call(key, "0"); long != "ok" || next != "ok" {
			t.Errorf("a conversation in use answered %s, then %s", long, next)
		}
		time.Sleep(time.Hour + time.Second)
		if code := call(key, "0"); code != errcode.NotFound || open.Load() != 0 {
			t.Errorf("after the limit: %s, with %d open", code, open.Load())
		}
	})
}

func TestCloseCancelsOnlyTheCallsThatOutlastItsLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		table, open, call := newTable()
		short, long := make(chan errcode.Code, 1), make(chan errcode.Code, 1)
		go func() { short <- call(conversation.Named("a"), "9s") }()
		go func() { long <- call(conversation.Named("b"), "11s") }()
		synctest.Wait()
		table.Close(10 * time.Second)
		shortGot, longGot, late := <-short, <-long, call(conversation.Named("a"), "0")
		if shortGot != "ok" || longGot != errcode.Cancelled || late != errcode.Busy || open.Load() != 0 {
			t.Errorf("short %s, long %s, late %s, with %d open", shortGot, longGot, late, open.Load())
		}
	})
}
