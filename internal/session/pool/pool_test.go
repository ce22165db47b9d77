package pool

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/session/policy"
)

// A fake takes a second to open, and a second to close.
type fake struct{ dead, closed atomic.Bool }

func openFake() (*fake, error) {
	time.Sleep(time.Second)
	return &fake{}, nil
}

func (f *fake) isAlive() bool { return !f.dead.Load() }

func (f *fake) close() {
	time.Sleep(time.Second)
	f.closed.Store(true)
}

func mustAcquire(t *testing.T, p *pool[*fake]) (*fake, func()) {
	value, release, err := p.acquire(t.Context(), "key", openFake)
	if err != nil {
		t.Error(err)
	}
	return value, release
}

func TestOpensOnceAndClosesAfterTheLastUser(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p pool[*fake]
		var values [2]*fake
		var releases [2]func()
		var both sync.WaitGroup
		for i := range values {
			both.Go(func() { values[i], releases[i] = mustAcquire(t, &p) })
		}
		both.Wait()
		if values[0] != values[1] {
			t.Fatal("it was opened twice")
		}
		releases[0]()
		releases[0]() // counts once
		if values[0].closed.Load() {
			t.Fatal("it was closed under its other user")
		}
		releases[1]()
		if !values[0].closed.Load() || len(p.values()) != 0 {
			t.Error("it outlived its last user")
		}
	})
}

func TestLingersForTheNextUser(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := pool[*fake]{linger: time.Minute}
		first, release := mustAcquire(t, &p)
		release()
		time.Sleep(59 * time.Second)
		second, release := mustAcquire(t, &p)
		time.Sleep(time.Hour)
		if second != first || first.closed.Load() {
			t.Fatal("the lingering one was not kept")
		}
		release()
		time.Sleep(62 * time.Second)
		if !first.closed.Load() {
			t.Error("it lingers for ever")
		}
		third, release := mustAcquire(t, &p)
		release()
		p.closeUnused()
		if !third.closed.Load() {
			t.Error("closeUnused let it linger")
		}
	})
}

// A profile's lock is held until it has closed, so opening it earlier would fail.
func TestReopensOnlyAfterClosing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p pool[*fake]
		first, release := mustAcquire(t, &p)
		go release()
		synctest.Wait()
		_, _, err := p.acquire(t.Context(), "key", func() (*fake, error) {
			if !first.closed.Load() {
				return nil, errors.New("opened while the last one was closing")
			}
			return &fake{}, nil
		})
		if err != nil {
			t.Error(err)
		}
	})
}

func TestADeadOneIsReplaced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := pool[*fake]{linger: time.Minute}
		first, releaseFirst := mustAcquire(t, &p)
		first.dead.Store(true)
		second, _ := mustAcquire(t, &p)
		releaseFirst()
		if values := p.values(); second == first || !first.closed.Load() || len(values) != 1 || values[0] != second {
			t.Errorf("the pool holds %v", values)
		}
	})
}

func TestFailuresAreNotKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p pool[*fake]
		broken := errors.New("no browser")
		go func() {
			_, _, err := p.acquire(t.Context(), "key", func() (*fake, error) {
				time.Sleep(time.Minute)
				return nil, broken
			})
			if !errors.Is(err, broken) {
				t.Errorf("the opener got %v", err)
			}
		}()
		synctest.Wait()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, _, err := p.acquire(ctx, "key", openFake); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a waiter that gave up got %v", err)
		}
		if value, _ := mustAcquire(t, &p); value == nil {
			t.Error("a waiter did not open it afresh")
		}
	})
}

func TestWhichSessionsShareAContext(t *testing.T) {
	request := func(session, profile string, settings config.Settings) Request {
		return Request{Network: policy.Network{Settings: &settings}, Profile: profile, SessionID: session}
	}
	plain, confined, grid := config.Settings{}, config.Settings{AllowedDomains: []string{"shop.test"}}, config.Settings{Grid: "http://hub"}
	for name, c := range map[string]struct {
		a, b   Request
		shared bool
	}{
		"one profile":   {request("a", "work", plain), request("b", "work", plain), true},
		"two profiles":  {request("a", "work", plain), request("b", "home", plain), false},
		"no profile":    {request("a", "", plain), request("b", "", plain), false},
		"another route": {request("a", "work", plain), request("b", "work", confined), false},
		"on a Grid":     {request("a", "work", grid), request("b", "work", grid), false},
	} {
		if shared := c.a.poolKey() == c.b.poolKey(); shared != c.shared {
			t.Errorf("%s: shared is %t", name, shared)
		}
	}
	if browserKey(&plain) == browserKey(&confined) {
		t.Error("a confined session shares a browser whose WebRTC is free")
	}
}
