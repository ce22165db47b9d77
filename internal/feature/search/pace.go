package search

import (
	"context"
	"sync"
	"time"
)

const (
	// Resting four times as long as it worked leaves a worker a fifth of its core, so it still ends under constant calls.
	restPerWork = 4
	maxRest     = time.Second
	// A call that has taken this long waits for something other than the processor, so background work stops yielding to it.
	maxYieldTime = time.Second
)

// A pace makes the work in the background give way to calls that drive a page.
//
// A lower priority for its threads would not do: every goroutine waits for a starved thread whenever garbage is collected.
type pace struct {
	mu    sync.Mutex
	calls int
	began time.Time // the latest call
}

// call counts one as under way until end is called.
func (p *pace) call() (end func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.calls, p.began = p.calls+1, time.Now()
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.calls--
	}
}

// restAfter is how long to rest after a step of work.
func (p *pace) restAfter(began, ended time.Time) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.calls == 0 || ended.Sub(p.began) > maxYieldTime {
		return 0
	}
	return min(restPerWork*ended.Sub(began), maxRest)
}

// breaks returns what a worker calls after each short step.
func (p *pace) breaks(ctx context.Context) func() {
	began := time.Now()
	return func() {
		if rest := p.restAfter(began, time.Now()); rest > 0 {
			select {
			case <-time.After(rest):
			case <-ctx.Done():
			}
		}
		began = time.Now()
	}
}
