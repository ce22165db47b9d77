package flow

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/session"
)

var errMaxSteps = &errcode.Error{Code: errcode.Timeout, Message: "the run has reached max_steps, and may be in an endless loop"}

// runStep reports whether the step ran, and was not left out by its condition.
func (r *runner) runStep(ctx context.Context, s *scope, step *Step, place *Place, resumed bool) (ran bool, err error) {
	r.ran++
	if r.ran > cmp.Or(r.program.MaxSteps, defaultMaxSteps) {
		return false, errMaxSteps
	}
	if ctx.Err() != nil {
		return false, context.Cause(ctx)
	}
	if resumed && len(r.ahead) == 0 && r.resuming != AsItStands {
		place.Stage = Unsent
		if r.resuming == Skip {
			r.log(s, step, Skipped, "as asked", 0)
			return true, nil
		}
	}
	if resumed && len(r.ahead) == 0 && r.Mend != nil {
		if err := r.replaceTarget(ctx, s, step); err != nil {
			return false, err
		}
	}
	if step.If != nil && len(r.ahead) == 0 && place.Stage == Unsent {
		why, err := r.unmet(ctx, s, step.If, 0)
		place.Otherwise = why != ""
		if err != nil || place.Otherwise && step.Kind != KindBranch {
			return false, err
		}
	}
	r.Progress(command.Progress{Done: float64(r.places[0].Step), Total: float64(len(r.program.Steps)), Message: r.name(s, step)})
	return true, r.attemptWithRetries(ctx, s, step, place)
}

func (r *runner) attemptWithRetries(ctx context.Context, s *scope, step *Step, place *Place) error {
	delay := cmp.Or(step.RetryDelay, defaultRetryDelay)
	for retries := 0; ; retries++ {
		err := r.attempt(ctx, s, step, place)
		if err == nil || retries >= step.Retries || ctx.Err() != nil || hasMetDryWrite(ctx) {
			return err
		}
		if step.Repeatable {
			place.Stage = Unsent
		} else if place.Stage == Unknown {
			return fmt.Errorf("%w. It may have happened, so it was not tried again", err)
		}
		r.log(s, step, Retried, err.Error(), 0)
		if err := clock.Sleep(ctx, delay); err != nil {
			return err
		}
		delay = min(2*delay, maxRetryDelay)
	}
}

// attempt does what a step has left to do: its action, unless that is done, and then its check.
func (r *runner) attempt(ctx context.Context, s *scope, step *Step, place *Place) error {
	began := time.Now()
	var result stepResult
	if !place.Started.IsZero() {
		r.sent = place.Started
	}
	if place.Stage != Done {
		before := r.expectedLines(ctx, s, step)
		var err error
		result, err = r.act(ctx, s, step, place)
		if err != nil {
			return err
		}
		if result.needless {
			r.confirmReplacement(s, step)
			r.log(s, step, Succeeded, result.text, time.Since(began))
			return nil
		}
		place.StaleMessage = ""
		if result.outcome.Ignored {
			place.StaleMessage = before
		}
		if err := r.finishDownloads(ctx, step); err != nil {
			return err
		}
		place.Stage = Done
		if step.Save != "" {
			s.values[step.Save] = result.data
		}
	}
	if err := r.awaitCondition(ctx, s, step, step.Expect, "it was done, but did not have its effect"); err != nil {
		return err
	}
	if err := r.refuseStaleMessage(ctx, s, step, place); err != nil {
		return err
	}
	// A download may also begin while the check waits. Passing the check again would not bring the file.
	if err := r.finishDownloads(ctx, step); err != nil {
		place.Stage, r.record.At = Unknown, r.name(s, step)
		return err
	}
	r.confirmReplacement(s, step)
	r.record.Wrote = r.record.Wrote || step.Expect != nil && step.Expect.Message != nil && step.Kind == ""
	if step.Kind == "" || step.Kind == KindAssert {
		r.log(s, step, Succeeded, result.text, time.Since(began))
	}
	return nil
}

// finishDownloads makes the downloads that a step began part of it.
func (r *runner) finishDownloads(ctx context.Context, step *Step) error {
	finished, err := r.FinishDownloads(ctx, r.began, cmp.Or(step.Timeout, session.DefaultStallTimeout))
	for _, download := range finished {
		r.notes = append(r.notes, download.String())
	}
	return err
}

func (r *runner) checkTimeout(step *Step) time.Duration {
	return min(cmp.Or(step.Timeout, r.CheckTimeout), maxWait)
}

func (r *runner) awaitCondition(ctx context.Context, s *scope, step *Step, c *Condition, words string) error {
	if c == nil {
		return nil
	}
	why, err := r.unmet(ctx, s, c, r.checkTimeout(step))
	if err == nil && why != "" {
		return errcode.Errorf(errcode.CheckFailed, "%s: %s", words, why)
	}
	return err
}

func (r *runner) act(ctx context.Context, s *scope, step *Step, place *Place) (result stepResult, err error) {
	if step.Kind == "" {
		return r.send(ctx, s, step, place)
	}
	if step.Timeout > 0 && step.Kind != KindAssert {
		var cancel func()
		cause := errcode.Errorf(errcode.Timeout, "%s took more than its %s", step.Label(), step.Timeout)
		ctx, cancel = clock.WithTimeout(ctx, step.Timeout, cause)
		defer cancel()
	}
	switch step.Kind {
	case KindAssert:
		err = r.awaitCondition(ctx, s, step, step.Test, "the assertion does not hold")
	case KindSet:
		err = s.set(step.Args)
	case KindBranch:
		branch := step.Body
		if place.Otherwise {
			branch = step.Else
		}
		err = r.runSteps(ctx, s, branch, nil)
	case KindFlow:
		result.data, err = r.runSubflow(ctx, s, step)
	default:
		result.data, err = r.loop(ctx, s, step, place)
	}
	return result, err
}
