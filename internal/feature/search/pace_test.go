package search

import (
	"testing"
	"testing/synctest"
	"time"
)

// The clock in this test is not real.
func TestWorkRestsOnlyWhileACallIsInAHurry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p pace
		rest := p.breaks(t.Context())
		expect := func(when string, work, want time.Duration) {
			t.Helper()
			time.Sleep(work)
			began := time.Now()
			rest()
			if time.Since(began) != want {
				t.Errorf("%s, it rested %v after %v, want %v", when, time.Since(began), work, want)
			}
		}
		expect("with no call", 5*time.Millisecond, 0)
		end := p.call()
		expect("during a call", 5*time.Millisecond, 20*time.Millisecond)
		expect("after a long step", 900*time.Millisecond, maxRest)
		expect("while the call only waits", 5*time.Millisecond, 0)
		p.call()()
		end()
		expect("after the calls", 5*time.Millisecond, 0)
	})
}
