package ssh

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/ssh/policy"
	"github.com/deckhand/deckhand/internal/feature/ssh/remote"
	"github.com/deckhand/deckhand/internal/feature/ssh/shell"
)

// A pipelineRun is one line on its way through the filter to a host.
type pipelineRun struct {
	service *Service
	target
	dir    string
	steps  []shell.Pipeline // joined by &&
	opts   ExecOptions
	permit permit
}

func parseLine(request policy.Request) ([]shell.Pipeline, error) {
	steps, err := shell.ParseLine(request.Command)
	if _, unsupported := errors.AsType[*shell.UnsupportedError](err); unsupported {
		return nil, errcode.Errorf(errcode.SecurityDeny, "refused, since no shell runs the line: %v", err)
	}
	if err != nil {
		return nil, errcode.Invalid("the line cannot be read: %v", err)
	}
	for _, stage := range slices.Concat(steps...) {
		if stage[0].Glob != "" {
			return nil, errcode.Invalid("the program's name %.80q is a glob; spell it out", stage[0].Text)
		}
		if err := unexpanded(stage, request.Dir).CheckShape(); err != nil {
			return nil, err
		}
	}
	return steps, nil
}

func unexpanded(stage shell.Stage, dir string) policy.Request {
	request := policy.Request{Command: stage[0].Text, Dir: dir}
	for _, word := range stage[1:] {
		request.Args = append(request.Args, word.Text)
	}
	return request
}

// judgeLine filters every stage as it is written. What its globs match is filtered again on the host.
func judgeLine(group *policy.Group, steps []shell.Pipeline, dir string) (whole policy.Verdict) {
	for _, step := range steps {
		for i, stage := range step {
			verdict := group.JudgeStage(policy.Stage{Request: unexpanded(stage, dir), IsFed: i > 0})
			if verdict.Refusal != nil {
				return verdict
			}
			whole.AllowedBy = verdict.AllowedBy
			whole.Add(verdict.Confinement)
		}
	}
	return whole
}

// Pipeline runs a line of commands that | and && join, if the policy or a person allows all of it.
func (s *Service) Pipeline(ctx context.Context, client *command.Client, order ExecRequest, opts ExecOptions) (outcome Outcome, _ error) {
	t, request, err := s.resolve(client, order)
	if err != nil {
		return outcome, err
	}
	steps, err := parseLine(request)
	if err != nil {
		return outcome, err
	}
	if err := t.needShell("pipelines"); err != nil {
		return outcome, err
	}
	verdict := policy.Verdict{Refusal: judgeLine(t.Group, steps, request.Dir).Refusal}
	call := guardedCall{client: client, request: request, verdict: verdict, beforeSend: opts.BeforeSend}
	approved, err := s.guard(t, call, func(p permit) (err error) {
		outcome, err = pipelineRun{s, t, request.Dir, steps, opts, p}.run(ctx)
		return err
	})
	outcome.Approved = approved
	return outcome, err
}

func (r pipelineRun) run(ctx context.Context) (Outcome, error) {
	whole := Outcome{Host: r.Host}
	stdin, err := r.stdin(ctx)
	if err != nil {
		return whole, err
	}
	if err := r.permit.count(); err != nil {
		return whole, err
	}
	if err := r.checkAhead(ctx); err != nil {
		return whole, err
	}
	// Each step is expanded and checked just before it runs, since the one before may have made files or links.
	for i, step := range r.steps {
		cmd, err := r.command(ctx, step)
		var outcome Outcome
		if err == nil {
			cmd.Stdin, cmd.Commit, cmd.Elapsed = stdin, r.permit.commit, whole.Duration
			cmd.MaxOutput = r.Group.MaxOutputBytes - len(whole.Stdout) - len(whole.Stderr)
			outcome, err = r.service.run(ctx, r.target, cmd, r.opts)
		}
		whole.append(outcome)
		if err != nil && i > 0 {
			return whole, ranInPart(whole, i, errcode.From(err))
		}
		if err != nil || outcome.ExitCode != 0 {
			return whole, err
		}
	}
	return whole, nil
}

// ranInPart is the failure of a line whose first steps have run. The cause's own code could say that nothing was sent,
// and a flow would then repeat them. A timeout and a cancellation never say so.
func ranInPart(whole Outcome, steps int, cause *errcode.Error) error {
	code, why := cause.Code, cause.Message
	if code != errcode.Timeout && code != errcode.Cancelled {
		code, why = errcode.OutcomeUnknown, fmt.Sprintf("%s: %s", cause.Code, cause.Message)
	}
	return &errcode.Error{
		Code: code, Message: fmt.Sprintf("the line ran as far as && number %d, and then: %s", steps, why),
		Fields: map[string]any{"stdout": whole.Stdout, "stderr": whole.Stderr, "truncated": whole.Truncated},
	}
}

func (o *Outcome) append(next Outcome) {
	o.Stdout, o.Stderr, o.Duration, o.ExitCode = o.Stdout+next.Stdout, o.Stderr+next.Stderr, o.Duration+next.Duration, next.ExitCode
	o.Truncated, o.Replaced, o.Elevated = o.Truncated || next.Truncated, o.Replaced || next.Replaced, o.Elevated || next.Elevated
}

func (r pipelineRun) stdin(ctx context.Context) (remote.Stdin, error) {
	mayRead := func(step shell.Pipeline) bool { return !r.Group.IgnoresStdin(unexpanded(step[0], r.dir)) }
	switch {
	case !slices.ContainsFunc(r.steps, mayRead):
		return nil, nil
	case len(r.steps) == 1:
		return r.stdinFor(ctx, r.opts, r.permit.judgeStdin(r.target, unexpanded(r.steps[0][0], r.dir)))
	}
	_, err := r.stdinFor(ctx, r.opts, &policy.Refusal{Rule: "the rule for &&", Reason: "a line with && gets no standard input"})
	return nil, err
}

// checkAhead has the host check the later steps too, so that a line that is refused does not run in part.
func (r pipelineRun) checkAhead(ctx context.Context) error {
	if len(r.steps) == 1 || r.permit.lifted != nil {
		return nil
	}
	check := remote.Command{Dir: r.dir, MaxOutput: r.Group.MaxOutputBytes}
	for _, step := range r.steps[1:] {
		cmd, err := r.command(ctx, step)
		if err != nil {
			return err
		}
		check.Confined.Add(cmd.Confined)
	}
	if check.Confined.Files.Paths == nil && check.Confined.Written.Paths == nil {
		return nil
	}
	_, err := r.service.run(ctx, r.target, check, r.opts)
	return err
}

// command expands a step's globs, and filters the words that result.
func (r pipelineRun) command(ctx context.Context, step shell.Pipeline) (remote.Command, error) {
	cmd := remote.Command{Dir: r.dir}
	matches, err := r.expand(ctx, step)
	if err != nil {
		return cmd, err
	}
	for i, written := range step {
		stage := policy.Stage{Request: policy.Request{Command: written[0].Text, Dir: r.dir}, IsFed: i > 0}
		for _, word := range written[1:] {
			found := matches[word.Glob]
			stage.Args, stage.Matches = append(stage.Args, found...), append(stage.Matches, found...)
			if found == nil {
				stage.Args = append(stage.Args, word.Text) // as in a shell, a glob that matches nothing is text
			}
		}
		if err := stage.CheckShape(); err != nil {
			return cmd, err
		}
		cmd.Stages = append(cmd.Stages, r.stage(stage.Words()))
		if r.permit.lifted != nil {
			continue
		}
		verdict := r.Group.JudgeStage(stage)
		if verdict.Refusal != nil {
			return cmd, &remote.OutsideError{Refusal: verdict.Refusal}
		}
		cmd.Confined.Add(verdict.Confinement)
	}
	return cmd, nil
}

// expand returns what each glob of a step matches.
func (r pipelineRun) expand(ctx context.Context, step shell.Pipeline) (map[string][]string, error) {
	globs := slices.DeleteFunc(slices.Concat(step...), func(word shell.Word) bool { return word.Glob == "" })
	matches := map[string][]string{}
	if len(globs) == 0 {
		return matches, nil
	}
	var rules []policy.PathRule
	if r.permit.lifted == nil {
		rules = append(rules, r.Group.Readable())
	}
	timeout := r.timeout(r.opts.TimeoutSec)
	return matches, r.service.withFiles(ctx, r.target, timeout, func(ctx context.Context, files *remote.Files) error {
		boundaries, err := files.Boundaries(rules...)
		if err != nil {
			return err
		}
		for _, word := range globs {
			matches[word.Glob], err = files.Glob(ctx, r.dir, word.Glob, boundaries)
			if _, outside := errors.AsType[*remote.OutsideError](err); outside {
				refusal := rules[0].Refuse(word.Text)
				refusal.Reason += "; if it is no glob, quote it"
				return &remote.OutsideError{Refusal: refusal}
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
