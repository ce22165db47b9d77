package site

import (
	"context"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/session"
	"github.com/deckhand/deckhand/internal/session/queue"
)

// An Account is one login to a site: a profile, and the queue of the calls that use it.
type Account struct {
	Profile string
	// Journal remembers its writes.
	Journal *Journal

	sessions *session.Manager
	queue    *queue.Queue

	mu    sync.Mutex
	lease *Lease
	// paused is all the time that pacing has taken, up to pausedUntil.
	paused      time.Duration
	pausedUntil time.Time
}

func newAccount(sessions *session.Manager, name string) *Account {
	a := &Account{Profile: name, sessions: sessions, queue: queue.New()}
	a.Journal = &Journal{path: a.Path("writes.json")}
	return a
}

// Home is where deckhand stores things.
func (a *Account) Home() store.Home { return a.sessions.Home }

// Path is where the account keeps a file of its own.
func (a *Account) Path(name string) string { return a.Home().Path("sites", a.Profile, name) }

// SignOut ends the lease, and deletes the profile with what the browser holds of it. Call it in an operation.
func (a *Account) SignOut() (wasStored bool, err error) {
	a.Lease().Release()
	a.sessions.CloseWarmContext(a.Profile)
	stored, err := a.sessions.Pools.Profiles.Lock(a.Profile)
	if err != nil {
		return false, err
	}
	defer stored.Close()
	return stored.Delete(context.Background())
}

// clock is a time that stands still while a call is being paced.
func (a *Account) clock() time.Time {
	a.mu.Lock()
	defer a.mu.Unlock()
	return time.Now().Add(max(time.Until(a.pausedUntil), 0) - a.paused)
}

// pause waits with the clock stopped, so that it costs no call in the queue any of its time.
func (a *Account) pause(ctx context.Context, wait time.Duration) error {
	a.mu.Lock()
	a.paused, a.pausedUntil = a.paused+wait, time.Now().Add(wait)
	a.mu.Unlock()
	err := clock.Sleep(ctx, wait)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.paused, a.pausedUntil = a.paused-max(time.Until(a.pausedUntil), 0), time.Time{}
	return err
}

// enter waits until the account is free, and returns what is then left of limit.
func (a *Account) enter(ctx context.Context, limit time.Duration) (time.Duration, error) {
	deadline := a.clock().Add(limit)
	left := func() time.Duration { return deadline.Sub(a.clock()) }
	waiting, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		for left() > 0 && waiting.Err() == nil {
			_ = clock.Sleep(waiting, max(left(), 100*time.Millisecond)) // the loop checks why it ended
		}
		stop()
	}()
	err := a.queue.Enter(waiting)
	if errcode.Of(err) == errcode.Cancelled && ctx.Err() == nil {
		err = errcode.Errorf(errcode.Timeout, "the call ran out of time while it waited for earlier ones, and did not run")
	}
	return left(), err
}
