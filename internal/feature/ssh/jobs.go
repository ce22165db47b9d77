package ssh

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/ssh/policy"
	"github.com/deckhand/deckhand/internal/feature/ssh/remote"
)

const (
	maxRunningJobs = 16
	maxEndedJobs   = 50
)

// A JobState is a job with what its host says of it. Err is set if the host could not be asked.
type JobState struct {
	Job
	remote.JobStatus
	Err error
}

// StartJob starts a command in the background, if the policy or a person allows that command.
func (s *Service) StartJob(ctx context.Context, client *command.Client, order ExecRequest, opts ExecOptions) (Job, error) {
	t, request, err := s.resolve(client, order)
	if err != nil {
		return Job{}, err
	}
	if err := t.needShell("jobs"); err != nil {
		return Job{}, err
	}
	if request.PTY {
		return Job{}, errcode.Invalid("a job has no terminal; start it without one")
	}
	stage := t.stage(request.Words())
	job := Job{
		ID: "j" + strings.ToLower(rand.Text()[:9]), HostID: t.ID, Account: t.account(), Elevated: stage.Elevated,
		Line: request.Masked(opts.Redactor).String(),
	}
	verdict := t.Group.JudgeJob(request)
	_, err = s.guard(t, guardedCall{client: client, request: request, verdict: verdict, beforeSend: opts.BeforeSend}, func(p permit) error {
		if !t.Group.IgnoresStdin(request) {
			refusal := &policy.Refusal{Rule: "the rule for jobs", Reason: "a job gets no standard input"}
			if _, err := t.stdinFor(ctx, opts, refusal); err != nil {
				return err
			}
		}
		cmd := t.command(request)
		if p.lifted == nil {
			cmd.Confined = verdict.Confinement
		}
		job.Private = client.Person && p.lifted != nil
		job.StartedAt = time.Now().UTC().Truncate(time.Second)
		return s.launch(ctx, t, job, cmd, p)
	})
	return job, err
}

func (s *Service) launch(ctx context.Context, t target, job Job, cmd remote.Command, p permit) (err error) {
	cmd.Sudo, err = t.sudo(job.Elevated)
	if err != nil {
		return err
	}
	if err := p.count(); err != nil {
		return err
	}
	// One at a time, or parallel starts would all find room.
	if err := t.state.starts.enter(ctx, 1); err != nil {
		return err
	}
	defer t.state.starts.leave()
	if err := s.makeRoom(ctx, t); err != nil {
		return err
	}
	cmd = cmd.AsJob(job.ID)
	recorded := false
	cmd.Commit = func() error {
		if err := p.commit(); err != nil {
			return err
		}
		recorded = true
		return s.jobs.add(job) // first, so that no job runs that cannot be found
	}
	_, err = s.script(ctx, t, cmd)
	switch code := errcode.Of(err); {
	case err == nil || !recorded:
		return err
	case code == errcode.SecurityDeny || code == errcode.InvalidArgument || code == errcode.SSHCommandFailed:
		if err := s.jobs.remove(job.ID); err != nil {
			return err
		}
		return err
	default:
		return errcode.Errorf(errcode.OutcomeUnknown, "the job %s may have started, and %s says whether: %s",
			job.ID, command.Mention("ssh jobs"), errcode.From(err).Message)
	}
}

// makeRoom refuses one more running job than the limit, and forgets the oldest that have ended.
func (s *Service) makeRoom(ctx context.Context, t target) error {
	jobs, err := s.jobs.on(t)
	if err != nil || len(jobs) < maxRunningJobs {
		return err
	}
	states, err := s.statesOf(ctx, t, jobs)
	if err != nil {
		return err
	}
	var ended []string
	for _, state := range states {
		if state.State != remote.JobRunning {
			ended = append(ended, state.ID)
		}
	}
	if len(states)-len(ended) >= maxRunningJobs {
		return errcode.Errorf(errcode.Busy, "%d jobs run on %s, which is the limit; end one with %s", maxRunningJobs, t.ID,
			command.Mention("ssh stop"))
	}
	if len(ended) <= maxEndedJobs {
		return nil
	}
	oldest := ended[:len(ended)-maxEndedJobs]
	if _, err := s.script(ctx, t, remote.Command{Script: remote.RemoveJobsScript(oldest...)}); err != nil {
		return err
	}
	return s.jobs.remove(oldest...)
}

// script runs deckhand's own shell text, and returns what it printed.
func (s *Service) script(ctx context.Context, t target, cmd remote.Command) (string, error) {
	cmd.Raw, cmd.MaxOutput = true, 2*maxPartBytes
	cmd.Arrived, cmd.Timeout = time.Now(), max(t.timeout(0), 10*time.Second)
	result, err := s.send(ctx, t, cmd)
	if err == nil && result.ExitCode != 0 {
		err = errcode.Errorf(errcode.SSHCommandFailed, "%s cannot keep jobs: %.300s", t.ID, strings.TrimSpace(result.Stderr))
	}
	if err != nil && errcode.From(err).Fields != nil {
		err = errcode.Errorf(errcode.Of(err), "%s", errcode.From(err).Message) // its output is not the caller's
	}
	return result.Stdout, err
}

func (s *Service) statesOf(ctx context.Context, t target, jobs []Job) ([]JobState, error) {
	var ids []string
	for _, job := range jobs {
		ids = append(ids, job.ID)
	}
	output, err := s.script(ctx, t, remote.Command{Script: remote.JobStatusScript(ids...)})
	statuses := remote.ParseJobStatuses(output)
	var states []JobState
	for _, job := range jobs {
		states = append(states, JobState{job, statuses[job.ID], err})
	}
	return states, err
}

// Jobs lists the jobs of the hosts that a pattern names, or of all. A host that fails hides no other's.
func (s *Service) Jobs(ctx context.Context, client *command.Client, pattern string) ([]JobState, error) {
	ids, err := s.HostsMatching(client, pattern)
	if err != nil {
		return nil, err
	}
	byHost, failures := make([][]JobState, len(ids)), make([]error, len(ids))
	var asking sync.WaitGroup
	for i, id := range ids {
		asking.Go(func() { byHost[i], failures[i] = s.jobsOn(ctx, client, id) })
	}
	asking.Wait()
	return slices.Concat(byHost...), cmp.Or(failures...)
}

func (s *Service) jobsOn(ctx context.Context, client *command.Client, hostID string) (states []JobState, _ error) {
	t, err := s.target(client, hostID)
	if err != nil {
		return nil, err
	}
	jobs, err := s.jobs.on(t)
	jobs = slices.DeleteFunc(jobs, func(job Job) bool { return job.Private && !client.Person })
	if err != nil || len(jobs) == 0 {
		return nil, err
	}
	if err := t.count(); err != nil {
		for _, job := range jobs {
			states = append(states, JobState{Job: job, Err: err})
		}
		return states, nil
	}
	states, _ = s.statesOf(ctx, t, jobs) // each has the error
	return states, nil
}

// findJob counts the call, once it has found the job on one of this client's hosts.
func (s *Service) findJob(client *command.Client, id string) (target, Job, error) {
	jobs, err := s.jobs.list()
	if err != nil {
		return target{}, Job{}, err
	}
	i := slices.IndexFunc(jobs, func(job Job) bool { return job.ID == id })
	if i < 0 {
		return target{}, Job{}, errcode.Errorf(errcode.NotFound, "there is no job %.40q; %s lists them", id, command.Mention("ssh jobs"))
	}
	if jobs[i].Private && !client.Person {
		return target{}, Job{}, errcode.Errorf(errcode.SecurityDeny,
			"a person started the job %s under an approval, so only a person can read or stop it", id)
	}
	t, err := s.target(client, jobs[i].HostID)
	switch {
	case err != nil:
		return t, Job{}, err
	case t.account() != jobs[i].Account:
		return t, Job{}, errcode.Errorf(errcode.NotFound, "the job %s was started when %s was another account or address", id, t.ID)
	}
	return t, jobs[i], t.count()
}

// StopJob ends a job with its children.
func (s *Service) StopJob(ctx context.Context, client *command.Client, id string, beforeSend func(Job) error) (JobState, error) {
	t, job, err := s.findJob(client, id)
	if err != nil {
		return JobState{}, err
	}
	var sudo remote.Sudo
	if job.Elevated {
		sudo, _ = t.sudo(true) // without its password, the signals of the account may still do
	}
	output, err := s.script(ctx, t, remote.Command{Script: remote.StopJobScript(id, sudo), Commit: func() error { return beforeSend(job) }})
	if err != nil {
		return JobState{}, err
	}
	status, err := remote.ParseJobStop(id, output, sudo)
	return JobState{Job: job, JobStatus: status}, err
}
