package clock

import (
	"context"
	"sync"
	"time"
)

// A Pause stops a call's timeouts while it waits for a person. A nil one never does.
type Pause struct {
	// outer is that of the chain or flow of which the call is a step.
	outer *Pause

	mu    sync.Mutex
	depth int
	since time.Time
	total time.Duration
	over  chan struct{}
}

type pauseKey struct{}

// WithPause gives ctx a pause of its own, which also stops the timeouts of the one that it had.
func WithPause(ctx context.Context) context.Context {
	return context.WithValue(ctx, pauseKey{}, &Pause{outer: PauseOf(ctx)})
}

// PauseOf may return nil.
func PauseOf(ctx context.Context) *Pause {
	pause, _ := ctx.Value(pauseKey{}).(*Pause)
	return pause
}

// Begin stops the timeouts until end is called. Pauses may overlap.
func (p *Pause) Begin() (end func()) {
	if p == nil {
		return func() {}
	}
	endOuter := p.outer.Begin()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.depth++
	if p.depth == 1 {
		p.since, p.over = time.Now(), make(chan struct{})
	}
	return func() {
		defer endOuter()
		p.mu.Lock()
		defer p.mu.Unlock()
		p.depth--
		if p.depth == 0 {
			p.total += time.Since(p.since)
			close(p.over)
		}
	}
}

// Await returns once there is no pause, or ctx has ended. It reports whether there was one.
func (p *Pause) Await(ctx context.Context) (waited bool) {
	if p == nil {
		return false
	}
	p.mu.Lock()
	isPaused, over := p.depth > 0, p.over
	p.mu.Unlock()
	if isPaused {
		select {
		case <-over:
		case <-ctx.Done():
		}
	}
	return isPaused
}

func (p *Pause) elapsed() time.Duration {
	if p == nil {
		return 0
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.depth > 0 {
		return p.total + time.Since(p.since)
	}
	return p.total
}

// A Deadline moves on by the length of each pause after it was set.
type Deadline struct {
	pause *Pause
	// unpaused is the deadline less the pauses before it was set.
	unpaused time.Time
}

// NewDeadline follows the pause of ctx.
func NewDeadline(ctx context.Context, at time.Time) Deadline {
	return Deadline{pause: PauseOf(ctx)}.MovedTo(at)
}

// MovedTo returns another deadline that follows the same pause.
func (d Deadline) MovedTo(at time.Time) Deadline {
	return Deadline{d.pause, at.Add(-d.pause.elapsed())}
}

// At is where the deadline stands now.
func (d Deadline) At() time.Time { return d.unpaused.Add(d.pause.elapsed()) }

// WithTimeout is [context.WithTimeoutCause], but the time of a pause does not count. cause may be nil.
func WithTimeout(ctx context.Context, timeout time.Duration, cause error) (context.Context, context.CancelFunc) {
	if PauseOf(ctx) == nil {
		return context.WithTimeoutCause(ctx, timeout, cause)
	}
	if cause == nil {
		cause = context.DeadlineExceeded
	}
	inner, cancel := context.WithCancelCause(ctx)
	c := &pausable{Context: inner, deadline: NewDeadline(ctx, time.Now().Add(timeout)), done: make(chan struct{})}
	end := func(err, cause error) {
		c.once.Do(func() {
			cancel(cause)
			c.err = err
			close(c.done)
		})
	}
	go func() {
		for inner.Err() == nil && time.Now().Before(c.deadline.At()) {
			_ = Sleep(inner, time.Until(c.deadline.At())) // the loop's condition sees the end
			c.deadline.pause.Await(inner)
		}
		if err := ctx.Err(); err != nil {
			end(err, context.Cause(ctx))
		}
		end(context.DeadlineExceeded, cause)
	}()
	return c, func() { end(context.Canceled, nil) }
}

// A pausable has a Done channel of its own, since only then do derived contexts take their error from its Err.
type pausable struct {
	context.Context
	deadline Deadline
	once     sync.Once
	done     chan struct{}
	err      error
}

func (c *pausable) Deadline() (time.Time, bool) {
	if outer, has := c.Context.Deadline(); has {
		return Earlier(outer, c.deadline.At()), true
	}
	return c.deadline.At(), true
}

func (c *pausable) Done() <-chan struct{} { return c.done }

func (c *pausable) Err() error {
	select {
	case <-c.done:
		return c.err
	default:
		return nil
	}
}
