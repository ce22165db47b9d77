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
	if r.ran++; r.ran > cmp.Or(r.program.MaxSteps, defaultMaxSteps) {
		return false, errMaxSteps
	}
	if ctx.Err() != nil {
		return false, context.Cause(ctx)
	}
	if resumed && len(r.ahead) == 0 && r.resuming != AsItStands {
		if place.Stage = Unsent; r.resuming == Skip {
			r.log(s, step, Skipped, "as asked", 0)
			return true, nil
		}
	}
	if step.If != nil && len(r.ahead) == 0 && place.Stage == Unsent {
		why, err := r.unmet(ctx, s, step.If, 0)
		if place.Otherwise = why != ""; err != nil || place.Otherwise && step.Kind != KindBranch {
			return false, err
		}
	}
	r.Progress(command.Progress{Done: float64(r.places[0].Step), Total: float64(len(r.program.Steps)), Message: r.name(s, step)})
	for attempt, delay := 0, cmp.Or(step.RetryDelay, defaultRetryDelay); ; attempt, delay = attempt+1, min(2*delay, maxRetryDelay) {
		err = r.attempt(ctx, s, step, place)
		if err == nil || attempt >= step.Retries || ctx.Err() != nil {
			return true, err
		}
		if step.Repeatable {
			place.Stage = Unsent
		} else if place.Stage == Unknown {
			return true, fmt.Errorf("%w. It may have happened, so it was not tried again", err)
		}
		r.log(s, step, Retried, err.Error(), 0)
		if err := clock.Sleep(ctx, delay); err != nil {
			return true, err
		}
	}
}

// attempt does what a step has left to do: its action, unless that is done, and then its check.
func (r *runner) attempt(ctx context.Context, s *scope, step *Step, place *Place) error {
	began, said := time.Now(), ""
	if place.Stage != Done {
		result, words, err := r.actAndNoteStaleMessage(ctx, s, step, place)
		if err != nil {
			return err
		}
		downloaded, err := r.finishDownloads(ctx, step)
		if err != nil {
			return err
		}
		place.Stage, said = Done, words+downloaded
		if step.Save != "" {
			s.values[step.Save] = result
		}
	}
	if err := r.awaitCondition(ctx, s, step, step.Expect, "it was done, but did not have its effect"); err != nil {
		return err
	}
	if err := r.refuseStaleMessage(ctx, s, step, place); err != nil {
		return err
	}
	// A download may also begin while the check waits. Passing the check again would not bring the file.
	downloaded, err := r.finishDownloads(ctx, step)
	if err != nil {
		place.Stage, r.record.At = Unknown, r.name(s, step)
		return err
	}
	if step.Kind == "" || step.Kind == KindAssert {
		r.log(s, step, Succeeded, said+downloaded, time.Since(began))
	}
	return nil
}

// finishDownloads makes the downloads that a step began part of it. It returns a line for each that the step's reply left unfinished.
func (r *runner) finishDownloads(ctx context.Context, step *Step) (lines string, err error) {
	finished, err := r.FinishDownloads(ctx, r.began, cmp.Or(step.Timeout, session.DefaultStallTimeout))
	for _, download := range finished {
		lines += "\n" + download.String()
	}
	return lines, err
}

func (r *runner) checkTimeout(step *Step) time.Duration {
	return min(cmp.Or(step.Timeout, r.CheckTimeout), 10*time.Minute)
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

func (r *runner) act(ctx context.Context, s *scope, step *Step, place *Place) (result any, said string, err error) {
	r.acted = session.Outcome{}
	if step.Kind == "" {
		return r.send(ctx, s, step, place)
	}
	if step.Timeout > 0 && step.Kind != KindAssert {
		var cancel func()
		ctx, cancel = context.WithTimeoutCause(ctx, step.Timeout, errcode.Errorf(errcode.Timeout, "%s took more than its %s", step.Label(), step.Timeout))
		defer cancel()
	}
	switch step.Kind {
	case KindAssert:
		err = r.awaitCondition(ctx, s, step, step.Test, "the assertion does not hold")
	case KindSet:
		err = s.set(step.Args)
	case KindBranch:
		if place.Otherwise {
			return nil, "", r.runSteps(ctx, s, step.Else, nil)
		}
		err = r.runSteps(ctx, s, step.Body, nil)
	case KindFlow:
		result, err = r.runSubflow(ctx, s, step)
	default:
		result, err = r.loop(ctx, s, step, place)
	}
	return result, "", err
}
