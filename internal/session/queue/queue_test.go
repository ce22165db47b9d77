package queue_test

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/session/queue"
)

func TestCallsRunInOrderAndTheRestAreRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := queue.New()
		if !q.TryEnter() || q.TryEnter() {
			t.Fatal("an empty queue gives exactly one turn")
		}
		var ran []int
		for i := range 10 {
			go func() {
				if err := q.Enter(t.Context()); err != nil {
					t.Error(err)
					return
				}
				ran = append(ran, i)
				q.Leave()
			}()
			synctest.Wait()
		}
		if err := q.Enter(t.Context()); errcode.Of(err) != errcode.Busy || q.Depth() != 11 {
			t.Errorf("the eleventh to wait got %v, at a depth of %d", err, q.Depth())
		}
		q.Leave()
		synctest.Wait()
		if !slices.Equal(ran, []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}) || q.Depth() != 0 {
			t.Errorf("they ran as %v, and left a depth of %d", ran, q.Depth())
		}
	})
}

func TestACallThatGivesUpLeavesNoTrace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := queue.New()
		q.EnterUncounted()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if err := q.Enter(ctx); errcode.Of(err) != errcode.Timeout {
			t.Errorf("got %v, want a timeout", err)
		}
		q.Leave()
		if q.Depth() != 0 || !q.TryEnter() {
			t.Error("the queue is still taken")
		}
	})
}
