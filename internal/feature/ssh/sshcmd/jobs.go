package sshcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/ssh"
	"github.com/deckhand/deckhand/internal/feature/ssh/remote"
)

const defaultFollowTimeout = 30 * time.Second

type startParams struct {
	hostsParam
	lineParams
}

// Validate refuses a time-out rather than ignore it.
func (p startParams) Validate() error {
	if p.Options.TimeoutSec != 0 {
		return errors.New("a job has no time-out; stop it when it has run for long enough")
	}
	return p.lineParams.Validate()
}

type jobParam struct {
	JobID string `json:"job_id" is:"required" alias:"id,job" help:"the id of a job"`
}

type jobEntry struct {
	JobID     string    `json:"job_id"`
	HostID    string    `json:"host_id"`
	Line      string    `json:"command_line"`
	StartedAt time.Time `json:"started_at"`
	// State is running, exited, stopped, lost, or unknown if the host could not be asked.
	State    string `json:"state"`
	ExitCode *int   `json:"exit_code,omitempty"`
	Message  string `json:"message,omitempty"`
}

func jobEntryOf(job ssh.JobState) jobEntry {
	entry := jobEntry{JobID: job.ID, HostID: job.HostID, Line: job.Line, StartedAt: job.StartedAt, State: job.State, ExitCode: job.ExitCode}
	switch {
	case job.Err != nil:
		entry.State, entry.Message = "unknown", errcode.From(job.Err).Message
	case job.State == remote.JobLost:
		entry.Message = "it ended with no exit code: it was killed, the host restarted, or its folder was removed"
	}
	return entry
}

func (j jobEntry) status() string {
	if j.ExitCode == nil {
		return j.State
	}
	return fmt.Sprintf("%s, exit code %d", j.State, *j.ExitCode)
}

func (j jobEntry) Print() string { return j.JobID + ": " + j.status() }

type startedJob struct{ jobEntry }

func (j startedJob) Print() string { return j.JobID }

// Split leaves the id alone on standard output, for $(...).
func (j startedJob) Split() (out, aside string) {
	return j.JobID, fmt.Sprintf("started on %s; `deckhand ssh logs %s --follow` shows its output", j.HostID, j.JobID)
}

func (t Toolset) startJob() *command.Command {
	return command.Define(tool(command.Spec{
		Name: "ssh start", Tool: "start_job", Effect: command.Destructive, Args: lineArgs,
		Summary:  "Start an allowed program in the background on a host. It outlives the connection.",
		Details:  "It prints the job's id. The policy and approvals are those of `ssh exec`.",
		Examples: []string{"ssh start web -- du -sh /var/log"},
	}), func(ctx context.Context, call *command.Call, p startParams) (startedJob, error) {
		p.audit(call)
		job, err := t.StartJob(ctx, call.Client, p.order(p.HostID), (&stream{call: call}).execOptions(0))
		if err != nil {
			return startedJob{}, err
		}
		call.Audit("job_id", job.ID)
		return startedJob{jobEntryOf(ssh.JobState{Job: job, JobStatus: remote.JobStatus{State: remote.JobRunning}})}, nil
	})
}

type jobsParams struct {
	HostID string `json:"host_id" alias:"host" help:"the id of a host, or several; all by default"`
}

type jobList struct {
	Jobs []jobEntry `json:"jobs"`
}

func (l jobList) Print() string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, job := range l.Jobs {
		line := job.Line
		if job.Message != "" {
			line += " (" + job.Message + ")"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", job.JobID, job.HostID, job.status(), job.StartedAt.Local().Format(time.DateTime), line)
	}
	_ = table.Flush() // into memory
	return cmp.Or(strings.TrimSpace(out.String()), "there are no jobs")
}

func (t Toolset) listJobs() *command.Command {
	return command.Define(tool(command.Spec{
		Name: "ssh jobs", Tool: "list_jobs", Args: "[host_id]",
		Summary: "List the jobs, with their states and exit codes.", Examples: []string{"ssh jobs"},
	}), func(ctx context.Context, call *command.Call, p jobsParams) (jobList, error) {
		jobs, err := t.Jobs(ctx, call.Client, p.HostID)
		list := jobList{Jobs: []jobEntry{}}
		for _, job := range jobs {
			list.Jobs = append(list.Jobs, jobEntryOf(job))
		}
		return list, err
	})
}

func (t Toolset) stopJob() *command.Command {
	return command.Define(tool(command.Spec{
		Name: "ssh stop", Tool: "stop_job", Effect: command.Destructive, Args: "job_id",
		History: command.NeverInHistory, // a replay would name the job of the day it was saved
		Summary: "Stop a job with its children.", Details: "It sends TERM, and KILL after three seconds.",
		Examples: []string{"ssh stop j4k2m7qx3a"},
	}), func(ctx context.Context, call *command.Call, p jobParam) (jobEntry, error) {
		job, err := t.StopJob(ctx, call.Client, p.JobID, func(job ssh.Job) error {
			call.Audit("host_id", job.HostID)
			return call.AuditStart()
		})
		return jobEntryOf(job), err
	})
}
