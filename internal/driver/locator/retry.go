package locator

import (
	"context"
	"errors"
	"time"
)

const (
	// busyTimeout is how long a wait goes on past its limit while the page is visibly at work.
	busyTimeout = 15 * time.Second
	// afterBusyTimeout is how long the page then has to run or show what it has loaded.
	afterBusyTimeout = 3 * time.Second
)

// A Timeout is how long to wait for a target.
type Timeout struct {
	Limit time.Duration
	// Exact keeps to the limit even while the page is visibly at work.
	Exact bool
}

// A RetryableError is a failure that waiting may cure.
type RetryableError struct {
	Err error
	// Transient is set if it is known to end by itself.
	Transient bool
}

func (e RetryableError) Error() string { return e.Err.Error() }
func (e RetryableError) Unwrap() error { return e.Err }

// Retryable marks a failure for [Finder.Retry].
func Retryable(err error) error { return RetryableError{Err: err} }

// Retry repeats attempt after each change to the page, while it fails with a [RetryableError] and time is left.
func (f *Finder) Retry(ctx context.Context, timeout Timeout, attempt func() error) error {
	began := time.Now()
	var lastBusy time.Time
	for {
		err := attempt()
		retryable, ok := errors.AsType[RetryableError](err)
		if !ok {
			return err
		}
		waited, isBusy := time.Since(began), f.IsBusy()
		if isBusy {
			lastBusy = time.Now()
		}
		wasBusy := isBusy || time.Since(lastBusy) < min(timeout.Limit, afterBusyTimeout)
		extends := !timeout.Exact && waited < busyTimeout && (retryable.Transient || wasBusy)
		if waited >= timeout.Limit && !extends {
			return retryable.Err
		}
		if err := f.Page.NextChange(ctx); err != nil {
			return err
		}
	}
}
