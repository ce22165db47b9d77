package sshcmd

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/ssh"
	"github.com/deckhand/deckhand/internal/feature/ssh/inventory"
	"github.com/deckhand/deckhand/internal/feature/ssh/remote"
)

type logsParams struct {
	jobParam
	spanParams
	Follow     bool    `json:"follow" alias:"f" hint:"wait for its end, up to timeout_sec" help:"wait for the job's end; the command line prints the output as it comes"`
	TimeoutSec float64 `json:"timeout_sec" alias:"timeout" min:"0" max:"86400" help:"how long to follow; for a tool 30 by default, and otherwise no limit"`
}

type jobOutput struct {
	jobEntry
	Output string `json:"output"`
	partFacts
	// DroppedBytes were asked for, and are no longer kept.
	DroppedBytes int64 `json:"dropped_bytes,omitempty"`
	// Incomplete says that the host could not store some of the output.
	Incomplete bool `json:"incomplete,omitempty"`

	printed bool
}

func (j jobOutput) Print() string {
	var lines []string
	if !j.printed && j.Output != "" {
		lines = append(lines, strings.TrimSuffix(j.Output, "\n"))
	}
	if j.DroppedBytes > 0 {
		lines = append(lines, fmt.Sprintf("[%d earlier bytes are no longer kept]", j.DroppedBytes))
	}
	if j.Incomplete {
		lines = append(lines, "[the host could not store all of the output]")
	}
	if j.Truncated {
		lines = append(lines, j.rest())
	}
	return strings.Join(append(lines, fmt.Sprintf("[%s; next offset %d]", j.status(), j.NextOffset)), "\n")
}

// RawOutput keeps the job's state out of standard output.
func (j jobOutput) RawOutput() *command.RawOutput { return alreadyPrinted(j.printed) }

// GotSomewhere lets the output be shown beside the job's failure.
func (j jobOutput) GotSomewhere() bool { return j.JobID != "" }

func (t Toolset) jobLogs() *command.Command {
	return command.Define(tool(command.Spec{
		Name: "ssh logs", Tool: "get_job", Args: "job_id",
		Summary: "Get a job's state, exit code and output.",
		Details: "With --follow, the command line, a chain or a flow fails unless the job exits with 0. " +
			"Interrupting it leaves the job running.",
		Examples: []string{"ssh logs j4k2m7qx3a --follow"},
	}), func(ctx context.Context, call *command.Call, p logsParams) (jobOutput, error) {
		reader := newLogReader(call, p)
		if err := t.JobLog(ctx, call.Client, p.JobID, reader.span, reader.add); err != nil {
			return jobOutput{}, err
		}
		result := reader.result()
		call.Audit("host_id", result.HostID)
		if p.Follow && (call.Client.Front == command.CLI || call.Parent != nil) {
			return result, cmp.Or(result.failure(), reader.out.alteredFailure())
		}
		return result, reader.out.alteredFailure()
	})
}

func (j jobOutput) failure() error {
	switch {
	case j.State == remote.JobRunning:
		return errcode.Errorf(errcode.Timeout, "the job %s still runs", j.JobID)
	case j.State != remote.JobExited || j.ExitCode == nil || *j.ExitCode != 0:
		return errcode.Errorf(errcode.SSHCommandFailed, "the job %s did not succeed: %s", j.JobID, j.status())
	}
	return nil
}

// A logReader prints the parts of a log, or gathers as many as one reply holds.
type logReader struct {
	params   logsParams
	span     ssh.Span
	out      *stream
	printing bool
	deadline time.Time // zero for none

	parts   int
	kept    ssh.Part
	full    bool
	goal    int64 // the log's size at the first reading
	dropped int64
	last    ssh.LogPart
}

func newLogReader(call *command.Call, p logsParams) *logReader {
	r := &logReader{params: p, span: p.span(call), out: &stream{call: call}, printing: printsRaw(call)}
	switch {
	case p.TimeoutSec > 0:
		r.deadline = time.Now().Add(inventory.Seconds(p.TimeoutSec))
	case call.Client.Front != command.CLI && call.Parent == nil:
		r.deadline = time.Now().Add(defaultFollowTimeout)
	}
	return r
}

func (r *logReader) add(part ssh.LogPart) (more bool) {
	r.parts++
	r.last = part
	if r.parts == 1 {
		r.kept, r.goal = ssh.Part{Offset: part.Offset, Next: part.Offset}, part.Size
	}
	r.keep(part)
	ended := part.State != remote.JobRunning
	switch {
	case !r.params.Follow:
		return r.printing && r.params.Limit == 0 && part.Next < r.goal
	case !r.deadline.IsZero() && time.Now().After(r.deadline):
		return false
	}
	return !ended || !r.full && part.Next < part.Size
}

// keep takes a part while the parts fit in one reply and leave no gap in it.
func (r *logReader) keep(part ssh.LogPart) {
	r.kept.Size = part.Size
	switch {
	case r.printing:
		r.out.report(part.Data, false)
	case r.full || r.parts > 1 && (part.Dropped > 0 || int64(len(r.kept.Data)+len(part.Data)) > part.Limit):
		r.full = true
		return
	default:
		r.kept.Data += part.Data
	}
	r.kept.Next, r.dropped = part.Next, r.dropped+part.Dropped
}

func (r *logReader) result() jobOutput {
	result := jobOutput{jobEntry: jobEntryOf(r.last.JobState), DroppedBytes: r.dropped, Incomplete: r.last.Incomplete, printed: r.printing}
	result.Output, result.partFacts = textOf(r.kept)
	return result
}
