package site

import (
	"context"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver"
)

// LeaseTimeout is when a lease is released by itself.
const LeaseTimeout = 5 * time.Minute

// A Lease is a tab that stays open between calls, outside the queue. Its methods are safe for concurrent use.
type Lease struct {
	Began time.Time

	tab     *driver.Tab
	using   chan struct{}
	done    chan struct{}
	release func()
}

func newLease(leased *driver.Tab, closeTab func()) *Lease {
	l := &Lease{Began: time.Now(), tab: leased, using: make(chan struct{}, 1), done: make(chan struct{})}
	l.release = sync.OnceFunc(func() {
		closeTab()
		close(l.done)
	})
	go func() {
		select {
		case <-time.After(LeaseTimeout):
			l.release()
		case <-l.done:
		}
	}()
	return l
}

// Lease returns the account's lease, or nil if it has none or that has been released.
func (a *Account) Lease() *Lease {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.lease != nil {
		select {
		case <-a.lease.done:
			a.lease = nil
		default:
		}
	}
	return a.lease
}

// Use runs work on the page, while nobody else does.
func (l *Lease) Use(ctx context.Context, work func(*driver.Tab) error) error {
	select {
	case l.using <- struct{}{}:
		defer func() { <-l.using }()
		return work(l.tab)
	case <-l.done:
		return errcode.Errorf(errcode.NotFound, "the page has been closed")
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Done is closed once the page is, and its logins are saved.
func (l *Lease) Done() <-chan struct{} { return l.done }

// Release saves the logins and closes the page. It may be called more than once, and on nil.
func (l *Lease) Release() {
	if l != nil {
		l.release()
	}
}
