package ssh

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/ssh/policy"
	"github.com/deckhand/deckhand/internal/feature/ssh/remote"
)

// A guardedCall is a request with the filter's answer to it.
type guardedCall struct {
	client  *command.Client
	request policy.Request
	verdict policy.Verdict
	// complete adds to the request what an approval is bound to, but the filter has no need of. May be nil.
	complete   func(*policy.Request) error
	beforeSend func(approved bool) error
}

// A permit lets a call go ahead.
type permit struct {
	// lifted is the refusal that a person has made an exception to, or nil. With one, no path is checked.
	lifted *policy.Refusal
	// count charges the call to the rate limit, and must come before it connects.
	count func() error
	// commit spends the approval and writes the audit line, and must come before anything is done. Both act only once.
	commit func() error
}

// guard runs a call under the policy, or else under an approval. attempt returns a [remote.OutsideError] only if it did nothing.
func (s *Service) guard(t target, call guardedCall, attempt func(permit) error) (approved bool, err error) {
	count := sync.OnceValue(t.count)
	refusal := call.verdict.Refusal
	if refusal == nil {
		err := attempt(permit{count: count, commit: sync.OnceValue(func() error { return call.beforeSend(false) })})
		refusal = refusalOf(err, call.verdict)
		if refusal == nil {
			return false, err
		}
		if call.request.Kind == policy.RunsCommand {
			refusal.Reason += t.Group.Advice(call.request)
		}
	}
	if call.complete != nil {
		if err := call.complete(&call.request); err != nil {
			return false, err
		}
	}
	subject := t.subject(call.request)
	denial := t.denial(call.client, call.request, refusal)
	covered, err := s.approvals.Covers(subject)
	switch {
	case err != nil:
		return false, err
	case !covered && !call.client.Person && s.requests.takeRefusal(subject):
		return false, fmt.Errorf("%w. It was %s", errRefused(), refusal.Err().Error())
	case !covered:
		return false, denial
	}
	// An approval is not spent on a host that cannot be reached.
	commit := func() error {
		if used, err := s.approvals.Use(subject); !used {
			return cmp.Or(err, denial)
		}
		return call.beforeSend(true)
	}
	return true, attempt(permit{lifted: refusal, count: count, commit: sync.OnceValue(commit)})
}

// refusalOf finds the refusal behind a failure. Where the host could not be asked about a path that
// is spelt as outside, the spelling decides.
func refusalOf(err error, verdict policy.Verdict) *policy.Refusal {
	if outside, ok := errors.AsType[*remote.OutsideError](err); ok {
		return outside.Refusal
	}
	switch errcode.Of(err) {
	case errcode.SSHConnect, errcode.SSHAuth, errcode.SSHHostKey, errcode.RateLimited:
		return verdict.BySpelling()
	default:
		return nil
	}
}

// judgeStdin is the group's answer, unless the call runs under an approval.
func (p permit) judgeStdin(t target, request policy.Request) *policy.Refusal {
	if p.lifted == nil {
		return t.Group.JudgeStdin(request)
	}
	return &policy.Refusal{
		Rule: p.lifted.Rule, Reason: "the approval covers the command line, and no standard input; only the policy can allow that",
	}
}

func (t target) count() error {
	if wait := t.state.calls.admit(t.Group.RatePerMin); wait > 0 {
		return errcode.Errorf(errcode.RateLimited, "rate_limit_per_min allows %d calls a minute to %s; try again in %.0f s",
			t.Group.RatePerMin, t.ID, math.Ceil(wait.Seconds()))
	}
	return nil
}

// inSlot runs use once max_sessions and max_concurrent admit it.
func (s *Service) inSlot(ctx context.Context, t target, use func() error) error {
	// Take the host's semaphore before the global one, so that a queue for one host holds up no other.
	if err := t.state.sessions.enter(ctx, t.MaxSessions); err != nil {
		return err
	}
	defer t.state.sessions.leave()
	if err := s.running.enter(ctx, t.inv.Server.MaxConcurrent); err != nil {
		return err
	}
	defer s.running.leave()
	return use()
}
