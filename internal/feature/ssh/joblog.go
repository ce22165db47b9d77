package ssh

import (
	"context"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/ssh/remote"
)

// The host cannot announce output, so a log that is followed is polled, less often as it stays silent.
const (
	minLogPoll = 50 * time.Millisecond
	maxLogPoll = time.Second
)

// A LogPart is some of a job's output.
type LogPart struct {
	JobState
	Part
	Dropped    int64 // bytes before the part that were asked for, and are no longer kept
	Incomplete bool
	Limit      int64 // the most that a part may hold
}

// JobLog gives each part of a job's output to more, until that returns false. Where there is nothing new, it waits first.
func (s *Service) JobLog(ctx context.Context, client *command.Client, id string, span Span, more func(LogPart) bool) error {
	t, job, err := s.findJob(client, id)
	if err != nil {
		return err
	}
	span.Limit = t.partLimit(span.Limit)
	for poll := minLogPoll; ; poll = min(2*poll, maxLogPoll) {
		output, err := s.script(ctx, t, remote.Command{Script: remote.JobLogScript(id, span.Offset, span.Limit, partMargin)})
		if err != nil {
			return err
		}
		log, err := remote.ParseJobLog(id, output)
		if err != nil {
			return err
		}
		log.HoldBack(span.Redactor.Values())
		part := LogPart{JobState: JobState{Job: job, JobStatus: log.JobStatus}, Part: span.cut(log.Window), Incomplete: log.Incomplete}
		part.Limit = span.Limit
		if span.Offset >= 0 {
			part.Dropped = max(log.First-span.Offset, 0)
		}
		if !more(part) {
			return nil
		}
		span.Offset = part.Next
		if part.Data != "" {
			poll = minLogPoll
		}
		if part.Next == part.Size {
			if err := clock.Sleep(ctx, poll); err != nil {
				return err
			}
		}
	}
}
