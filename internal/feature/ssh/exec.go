package ssh

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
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
	// IsJob asks [Service.Judge] about the command as a job.
	IsJob bool
}

// ExecOptions concern the call rather than the command.
type ExecOptions struct {
	TimeoutSec  float64 // zero means the default
	MergeStderr bool
	Report      func(text string, isStderr bool) //  gets the output as it comes; may be nil
	// Redactor knows what will be masked, and so must not be split between two reports.
	Redactor *redact.Redactor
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
	if !order.ShellGiven && request.Kind == policy.RunsCommand {
		request.Shell = t.Group.DefaultShell && slices.Contains(t.Group.AllowShellFor, request.Command)
	}
	return t, request, request.CheckShape()
}

// Judge applies the rules to an order without connecting. approved is whether a person has allowed it.
func (s *Service) Judge(client *command.Client, order ExecRequest) (verdict policy.Verdict, approved bool, err error) {
	t, request, err := s.resolveSubject(client, order)
	if err != nil {
		return verdict, false, err
	}
	approved, err = s.approvals.Covers(t.subject(request))
	if order.IsJob {
		return t.Group.JudgeJob(request), approved, err
	}
	return t.judge(request), approved, err
}

// judge takes a request of any kind, which resolveSubject has checked.
func (t target) judge(request policy.Request) policy.Verdict {
	switch request.Kind {
	case policy.RunsCommand:
		return t.Group.Judge(request)
	case policy.RunsPipeline:
		steps, _ := parseLine(request)
		return judgeLine(t.Group, steps, request.Dir)
	default:
		return t.Group.JudgeFile(request)
	}
}

// Exec runs a command if the policy or a person allows it.
func (s *Service) Exec(ctx context.Context, client *command.Client, order ExecRequest, opts ExecOptions) (outcome Outcome, _ error) {
	t, request, err := s.resolve(client, order)
	if err != nil {
		return outcome, err
	}
	if t.Group.IgnoresStdin(request) {
		opts.Stdin = nil
	}
	verdict := t.Group.Judge(request)
	call := guardedCall{client: client, request: request, verdict: verdict, beforeSend: opts.BeforeSend}
	approved, err := s.guard(t, call, func(p permit) (err error) {
		cmd := t.command(request)
		cmd.Commit = p.commit
		if p.lifted == nil {
			cmd.Confined = verdict.Confinement
		}
		cmd.Stdin, err = t.stdinFor(ctx, opts, p.judgeStdin(t, request))
		if err != nil {
			return err
		}
		if err := p.count(); err != nil {
			return err
		}
		outcome, err = s.run(ctx, t, cmd, opts)
		return err
	})
	outcome.Approved = approved
	return outcome, err
}

func (t target) command(request policy.Request) remote.Command {
	return remote.Command{
		Stages: []remote.Stage{t.stage(request.Words())}, Dir: request.Dir, Env: request.Env, PTY: request.PTY,
		MaxOutput: t.Group.MaxOutputBytes,
	}
}

// stage puts sudo in front of a command that the policy lists for it.
func (t target) stage(words []string) remote.Stage {
	prefix := t.Group.Sudo.Prefix(words[0])
	return remote.Stage{Words: slices.Concat(prefix, words), Elevated: prefix != nil}
}

func (t target) sudo(elevated bool) (remote.Sudo, error) {
	if !elevated {
		return remote.Sudo{}, nil
	}
	rules := t.Group.Sudo
	sudo := remote.Sudo{Password: rules.Password}
	if kill := t.stage([]string{"kill"}); kill.Elevated {
		sudo.Kill = kill.Words
	}
	if rules.PasswordErr != nil {
		return sudo, errcode.Errorf(errcode.SSHAuth, "nothing ran, since sudo on %s has no password: %v", t.ID, rules.PasswordErr)
	}
	return sudo, nil
}

func (t target) timeout(seconds float64) time.Duration {
	return inventory.Seconds(cmp.Or(seconds, t.inv.Server.RequestTimeoutSec))
}

func (t target) needShell(what string) error {
	if !t.HasShell() {
		return errcode.Invalid("%s is a %s host, which has no %s", t.ID, t.Type, what)
	}
	return nil
}

func (s *Service) run(ctx context.Context, t target, cmd remote.Command, opts ExecOptions) (outcome Outcome, err error) {
	outcome.Host = t.Host
	for _, stage := range cmd.Stages {
		outcome.Words, outcome.Elevated = stage.Words, outcome.Elevated || stage.Elevated
	}
	cmd.MergeStderr, cmd.Report, cmd.Raw = opts.MergeStderr, opts.Report, opts.Raw
	cmd.Arrived, cmd.Timeout, cmd.Secrets = time.Now(), t.timeout(opts.TimeoutSec), opts.Redactor.Values()
	cmd.Sudo, err = t.sudo(outcome.Elevated)
	if err == nil && !t.HasShell() {
		cmd.Verbatim, err = consoleLine(t, cmd)
	}
	if err != nil {
		return outcome, err
	}
	outcome.Result, err = s.send(ctx, t, cmd)
	return outcome, err
}

func (s *Service) send(ctx context.Context, t target, cmd remote.Command) (result remote.Result, err error) {
	err = s.inSlot(ctx, t, func() (err error) {
		result, err = s.pool.Run(ctx, t.Endpoint, &cmd)
		return err
	})
	return result, err
}

// consoleLine writes a command for a host whose quoting is not a shell's, from words that need none.
func consoleLine(t target, cmd remote.Command) (string, error) {
	if cmd.Dir != "" || len(cmd.Env) > 0 || len(cmd.Confined.Rules()) > 0 {
		return "", errcode.Invalid("%s is a %s host, which has no working directory, variables or paths that could be checked",
			t.ID, t.Type)
	}
	for _, word := range cmd.Stages[0].Words {
		if !shell.IsPlain(word) {
			return "", errcode.Invalid("%s is a %s host, where a word may hold only letters, digits and _-+.,:/=@%%; %.80q does not",
				t.ID, t.Type, word)
		}
	}
	return strings.Join(cmd.Stages[0].Words, " "), nil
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
			err = key.CheckStorable()
			if err == nil {
				err = accept(hop, key)
			}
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
