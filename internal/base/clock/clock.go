// Package clock has the time helpers that the standard library lacks.
package clock

import (
	"context"
	"time"
)

// Sleep waits for a duration, or until ctx ends.
func Sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(duration):
		return nil
	}
}

// Millis converts a count of milliseconds, as scripts give it.
func Millis(count float64) time.Duration { return time.Duration(count * float64(time.Millisecond)) }

// Later returns the later of two times.
func Later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// Earlier returns the earlier of two times.
func Earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}
