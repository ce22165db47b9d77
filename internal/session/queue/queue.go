// Package queue lets calls run one at a time, in the order in which they came.
package queue

import (
	"context"
	"sync/atomic"

	"github.com/deckhand/deckhand/internal/base/errcode"
)

const maxWaiting = 10

// A Queue gives calls their turn in the order in which they came.
type Queue struct {
	turn    chan struct{}
	waiting atomic.Int32
}

// New makes an empty queue.
func New() *Queue { return &Queue{turn: make(chan struct{}, 1)} }

// TryEnter takes the turn if nobody has it.
func (q *Queue) TryEnter() bool {
	select {
	case q.turn <- struct{}{}:
		return true
	default:
		return false
	}
}

// Enter waits for the turn.
func (q *Queue) Enter(ctx context.Context) error {
	if q.TryEnter() {
		return nil
	}
	defer q.waiting.Add(-1)
	if q.waiting.Add(1) > maxWaiting {
		return errcode.Errorf(errcode.Busy, "%d calls are already waiting their turn; try again when they have been answered", maxWaiting)
	}
	select {
	case q.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return errcode.Errorf(errcode.Of(ctx.Err()), "the call ended while it waited for earlier ones, and did not run")
	}
}

// EnterUncounted is Enter for background work: it waits without limit, and takes no place from a call.
func (q *Queue) EnterUncounted() { q.turn <- struct{}{} }

// Leave gives the turn to the next call.
func (q *Queue) Leave() { <-q.turn }

// Depth counts the calls that run or wait.
func (q *Queue) Depth() int { return len(q.turn) + int(q.waiting.Load()) }
