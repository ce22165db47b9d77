package session

import (
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/session/queue"
)

// An idleTimer calls onIdle, with the queue's turn held, once timeout has passed since its last restart.
type idleTimer struct {
	timeout time.Duration // zero for never
	queue   *queue.Queue
	onIdle  func()

	mu       sync.Mutex
	timer    *time.Timer
	lastUsed time.Time
	stopped  bool
}

func (t *idleTimer) restart() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.timeout <= 0 || t.stopped {
		return
	}
	t.lastUsed = time.Now()
	if t.timer == nil {
		t.timer = time.AfterFunc(t.timeout, t.fire)
	} else {
		t.timer.Reset(t.timeout)
	}
}

func (t *idleTimer) stop() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stopped = true
	if t.timer != nil {
		t.timer.Stop()
	}
}

// fire waits for the queue, because a trigger's poll holds that without restarting the timer.
func (t *idleTimer) fire() {
	t.queue.EnterUncounted()
	defer t.queue.Leave()
	t.mu.Lock()
	isIdle := time.Since(t.lastUsed) >= t.timeout
	t.mu.Unlock()
	if isIdle {
		t.onIdle()
	}
}
