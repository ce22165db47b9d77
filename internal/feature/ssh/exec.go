package ssh

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/ssh/inventory"
	"github.com/deckhand/deckhand/internal/feature/ssh/policy"
	"github.com/deckhand/deckhand/internal/feature/ssh/remote"
	"github.com/deckhand/deckhand/internal/feature/ssh/shell"
)

// An ExecRequest is a request as a caller gives it, before the host's defaults apply.
type ExecRequest struct {
	HostID string
	policy.Request
	// ShellGiven is whether the caller chose Shell; default_shell decides otherwise.
	ShellGiven bool
}

// ExecOptions concern the call rather than the command.
type ExecOptions struct {
	TimeoutSec  float64 // zero means the default
	MergeStderr bool
	Report      func(text string) // gets the output as it comes; may be nil
	// Stdin is what was piped to the command line, or nil. IsStep is whether other steps share it.
	Stdin  *command.Input
	IsStep bool
	// Raw keeps the bytes of the output that are not UTF-8.
	Raw bool
	// BeforeSend is called just before a command is sent, and an error keeps it from being sent.
	BeforeSend func(approved bool) error
}

// An Outcome is a command that ran to its end.
type Outcome struct {
	remote.Result
	Host     *inventory.Host
	Words    []string // as they ran, with any sudo in front
	Elevated bool
	Approved bool // the policy refused it, and a person allowed it
}

func (s *Service) resolve(client *command.Client, order ExecRequest) (target, policy.Request, error) {
	t, err := s.target(client, order.HostID)
	if err != nil {
		return t, order.Request, err
	}
	request := order.Request
	if !order.ShellGiven {
		request.Shell = t.Group.DefaultShell && slices.Contains(t.Group.AllowShellFor, request.Command)
	}
	return t, request, request.CheckShape()
}

// Judge applies the rules to an order without connecting. approved is whether a person has allowed it.
func (s *Service) Judge(client *command.Client, order ExecRequest) (verdict policy.Verdict, approved bool, err error) {
	t, request, err := s.resolve(client, order)
	if err != nil {
		return verdict, false, err
	}
	approved, err = s.approvals.Covers(t.subject(request))
	return t.Group.Judge(request), approved, err
}

// Exec runs a command if the policy or a person allows it.
func (s *Service) Exec(ctx context.Context, client *command.Client, order ExecRequest, opts ExecOptions) (Outcome, error) {
	t, request, err := s.resolve(client, order)
	if err != nil {
		return Outcome{}, err
	}
	cmd := remote.Command{Words: request.Words(), Dir: request.Dir, Env: request.Env, PTY: request.PTY}
	if t.Group.IgnoresStdin(request) {
		opts.Stdin = nil
	}
	verdict := t.Group.Judge(request)
	refusal, counted := verdict.Refusal, false
	if refusal == nil {
		confined := cmd
		confined.Confined = verdict.Confinement
		confined.Commit = func() error { return opts.BeforeSend(false) }
		confined.Stdin, err = t.stdinFor(ctx, opts, t.Group.JudgeStdin(request))
		if err != nil {
			return Outcome{}, err
		}
		outcome, err := s.countAndRun(ctx, t, confined, opts)
		refusal = refusalOf(err, verdict)
		if refusal == nil {
			return outcome, err
		}
		counted = errcode.Of(err) != errcode.RateLimited
	}

	subject := t.subject(request)
	denial := t.denial(client, request, refusal)
	covered, err := s.approvals.Covers(subject)
	switch {
	case err != nil:
		return Outcome{}, err
	case !covered && !client.Person && s.requests.takeRefusal(subject):
		return Outcome{}, fmt.Errorf("%w. It was %s", errRefused(), refusal.Err().Error())
	case !covered:
		return Outcome{}, denial
	}
	cmd.Stdin, err = t.stdinFor(ctx, opts, &policy.Refusal{
		Rule: refusal.Rule, Reason: "the approval covers the command line, and no standard input; only the policy can allow that",
	})
	if err != nil {
		return Outcome{}, err
	}
	// An approval is not spent on a host that cannot be reached.
	cmd.Commit = func() error {
		if used, err := s.approvals.Use(subject); !used {
			return cmp.Or(err, denial)
		}
		return opts.BeforeSend(true)
	}
	run := s.countAndRun
	if counted {
		run = s.run
	}
	outcome, err := run(ctx, t, cmd, opts)
	outcome.Approved = true
	return outcome, err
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

func (t target) count() error {
	if wait := t.state.calls.admit(t.Group.RatePerMin); wait > 0 {
		return errcode.Errorf(errcode.RateLimited, "rate_limit_per_min allows %d calls a minute to %s; try again in %.0f s",
			t.Group.RatePerMin, t.ID, math.Ceil(wait.Seconds()))
	}
	return nil
}

func (s *Service) countAndRun(ctx context.Context, t target, cmd remote.Command, opts ExecOptions) (Outcome, error) {
	if err := t.count(); err != nil {
		return Outcome{}, err
	}
	return s.run(ctx, t, cmd, opts)
}

func (s *Service) run(ctx context.Context, t target, cmd remote.Command, opts ExecOptions) (outcome Outcome, err error) {
	prefix := t.Group.Sudo.Prefix(cmd.Words[0])
	cmd.Words = slices.Concat(prefix, cmd.Words)
	cmd.MergeStderr, cmd.Report, cmd.Raw = opts.MergeStderr, opts.Report, opts.Raw
	cmd.Timeout = inventory.Seconds(cmp.Or(opts.TimeoutSec, t.inv.Server.RequestTimeoutSec))
	cmd.Arrived, cmd.MaxOutput, cmd.Secrets = time.Now(), t.Group.MaxOutputBytes, t.inv.Secrets
	if !t.HasShell() {
		cmd.Verbatim, err = consoleLine(t, cmd)
		if err != nil {
			return outcome, err
		}
	}
	// Take the host's semaphore before the global one, so that a queue for one host holds up no other.
	if err := t.state.sessions.enter(ctx, t.MaxSessions); err != nil {
		return outcome, err
	}
	defer t.state.sessions.leave()
	if err := s.running.enter(ctx, t.inv.Server.MaxConcurrent); err != nil {
		return outcome, err
	}
	defer s.running.leave()
	result, err := s.pool.Run(ctx, t.Endpoint, &cmd)
	return Outcome{Result: result, Host: t.Host, Words: cmd.Words, Elevated: prefix != nil}, err
}

// consoleLine writes a command for a host whose quoting is not a shell's, from words that need none.
func consoleLine(t target, cmd remote.Command) (string, error) {
	if cmd.Dir != "" || len(cmd.Env) > 0 || len(cmd.Confined.Files.Paths) > 0 {
		return "", errcode.Invalid("%s is a %s host, which has no working directory, variables or paths that could be checked",
			t.ID, t.Type)
	}
	for _, word := range cmd.Words {
		if !shell.IsPlain(word) {
			return "", errcode.Invalid("%s is a %s host, where a word may hold only letters, digits and _-+.,:/=@%%; %.80q does not",
				t.ID, t.Type, word)
		}
	}
	return strings.Join(cmd.Words, " "), nil
}

// Test makes a round trip to a host.
func (s *Service) Test(ctx context.Context, client *command.Client, hostID string) (*inventory.Host, error) {
	t, err := s.target(client, hostID)
	if err != nil {
		return nil, err
	}
	if err := t.count(); err != nil {
		return nil, err
	}
	return t.Host, s.pool.Ping(ctx, t.Endpoint)
}

// Trust goes through a host's jump hosts and then the host, and stores each unknown key that accept
// allows. It returns the keys of all.
func (s *Service) Trust(
	ctx context.Context, client *command.Client, hostID string, accept func(*remote.Endpoint, remote.HostKey) error,
) ([]remote.HostKey, error) {
	t, err := s.target(client, hostID)
	if err != nil {
		return nil, err
	}
	var keys []remote.HostKey
	for _, hop := range t.Endpoint.Hops() {
		if hop.SkipHostKeyCheck && hop != t.Endpoint {
			continue
		}
		key, err := s.pool.Scan(ctx, hop)
		if err == nil && !key.Known {
			err = accept(hop, key)
			if err == nil {
				err = key.Trust()
			}
		}
		if err != nil {
			return nil, err
		}
		keys = append(keys, key)
	}
	return keys, nil
}
