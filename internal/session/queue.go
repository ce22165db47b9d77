package session

import (
	"context"
	"sync/atomic"

	"github.com/deckhand/deckhand/internal/command"
)

const mostWaiting = 10

// A Queue gives calls their turn in the order in which they came.
type Queue struct {
	turn    chan struct{}
	waiting atomic.Int32
}

// NewQueue makes an empty queue.
func NewQueue() *Queue { return &Queue{turn: make(chan struct{}, 1)} }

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
	if q.waiting.Add(1) > mostWaiting {
		return command.Errorf(command.Busy, "%d calls are already waiting their turn; try again when they have been answered", mostWaiting)
	}
	select {
	case q.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return command.Errorf(command.CodeOf(ctx.Err()), "the call ended while it waited for earlier ones, and did not run")
	}
}

// Leave gives the turn to the next call.
func (q *Queue) Leave() { <-q.turn }

func (q *Queue) depth() int { return len(q.turn) + int(q.waiting.Load()) }
