package ssh

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const rateWindow = time.Minute

// hostState is what outlives an edit of the configuration. Limits are therefore given with each use.
type hostState struct {
	sessions      semaphore
	edits, starts semaphore
	calls         rateLimiter
	lastRefused   atomic.Pointer[deniedCall]
}

// A semaphore admits callers in the order of their arrival.
type semaphore struct {
	mu      sync.Mutex
	inside  int
	waiting []*waiter
}

type waiter struct {
	limit    int
	admitted chan struct{}
}

// enter waits until fewer than limit are inside. Unless it fails, the caller must leave.
func (g *semaphore) enter(ctx context.Context, limit int) error {
	me := &waiter{limit, make(chan struct{})}
	g.change(func() { g.waiting = append(g.waiting, me) })
	select {
	case <-me.admitted:
		return nil
	case <-ctx.Done():
		g.change(func() {
			if i := slices.Index(g.waiting, me); i >= 0 {
				g.waiting = slices.Delete(g.waiting, i, i+1)
			} else {
				g.inside--
			}
		})
		return ctx.Err()
	}
}

func (g *semaphore) leave() { g.change(func() { g.inside-- }) }

func (g *semaphore) change(edit func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	edit()
	for len(g.waiting) > 0 && g.inside < g.waiting[0].limit {
		close(g.waiting[0].admitted)
		g.inside, g.waiting = g.inside+1, g.waiting[1:]
	}
}

// A rateLimiter counts the calls of the last minute.
type rateLimiter struct {
	mu    sync.Mutex
	times []time.Time
}

// admit counts a call, or says how long it is until one will be admitted.
func (w *rateLimiter) admit(limit int) (wait time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	now := time.Now()
	for len(w.times) > 0 && now.Sub(w.times[0]) >= rateWindow {
		w.times = w.times[1:]
	}
	if len(w.times) >= limit {
		return rateWindow - now.Sub(w.times[len(w.times)-limit])
	}
	w.times = append(w.times, now)
	return 0
}

func (w *rateLimiter) inUse() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.times) > 0 && time.Since(w.times[len(w.times)-1]) < rateWindow
}
