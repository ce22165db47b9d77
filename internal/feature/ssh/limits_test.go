package ssh

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestTheRateWindowSlides(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls rateLimiter
		for _, step := range []struct{ after, wait time.Duration }{
			{0, 0}, {20 * time.Second, 0}, {0, 40 * time.Second}, {40 * time.Second, 0}, {0, 20 * time.Second},
		} {
			time.Sleep(step.after)
			if wait := calls.admit(2); wait != step.wait {
				t.Fatalf("wait = %v, want %v", wait, step.wait)
			}
		}
		time.Sleep(time.Minute)
		if calls.inUse() {
			t.Error("the rate limiter is in use after a quiet minute")
		}
	})
}

func TestTheGateAdmitsInOrderAndSkipsWhoGaveUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var g semaphore
		cancellable, giveUp := context.WithCancel(t.Context())
		admitted := make(chan int, 4)
		for i, ctx := range []context.Context{t.Context(), cancellable, t.Context(), t.Context()} {
			go func() {
				if g.enter(ctx, 1) == nil {
					admitted <- i
				}
			}()
			synctest.Wait()
		}
		giveUp()
		for _, want := range []int{0, 2, 3} {
			synctest.Wait()
			if len(admitted) != 1 || <-admitted != want {
				t.Fatalf("caller %d should be the only one inside", want)
			}
			g.leave()
		}
	})
}
