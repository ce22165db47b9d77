package site

import (
	"context"
	"fmt"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
)

const stampsVersion = 1

// stamps are on the disk, so that the pace holds across restarts and standalone runs.
type stamps struct {
	Version int       `json:"version"`
	Visit   time.Time `json:"visit,omitzero"`
	Write   time.Time `json:"write,omitzero"`
	Block   time.Time `json:"block,omitzero"`
	// Reason is the message with which the block was reported.
	Reason string `json:"reason,omitempty"`
}

func (a *Account) stamps() (s stamps, err error) {
	_, err = store.ReadJSON(a.Path("pace.json"), stampsVersion, &s)
	if err != nil {
		err = fmt.Errorf("%w; it is in sites/%s in deckhand's home, and may be deleted", err, a.Profile)
	}
	return s, err
}

func (a *Account) stamp(change func(*stamps)) error {
	s, err := a.stamps()
	if err != nil {
		return err
	}
	change(&s)
	s.Version = stampsVersion
	return store.WriteJSON(a.Path("pace.json"), s)
}

// remaining is what is left of a gap. A clock that was set back cannot lengthen it.
func remaining(since time.Time, gap time.Duration) time.Duration {
	return min(time.Until(since.Add(gap)), gap)
}

// Paced runs work under a pace, for a site that cannot tell beforehand whether it will make a visit. Visits within it do not wait again.
func (o *Operation) Paced(ctx context.Context, pace Pace, purpose Purpose, work func() error) error {
	o.pace = pace
	if err := o.awaitPace(ctx, purpose); err != nil {
		return err
	}
	o.pace = Pace{}
	err := work()
	if unsaved := o.stampEnd(purpose, err); unsaved != nil {
		o.Note("warning: the account's state was not saved: " + errcode.From(unsaved).Message)
	}
	return err
}

func (o *Operation) awaitPace(ctx context.Context, purpose Purpose) error {
	last, err := o.account.stamps()
	if err != nil || purpose == ToShow {
		return err
	}
	if left := remaining(last.Block, o.pace.AfterBlock); left > 0 && purpose != ToCheck {
		return errcode.Errorf(errcode.VerificationRequired,
			"the site was not contacted, and is left alone for another %s, because of this: %s",
			left.Round(time.Second), last.Reason)
	}
	wait := remaining(last.Visit, o.pace.Visits)
	if purpose == ToWrite {
		wait = max(wait, remaining(last.Write, o.pace.Writes))
	}
	if wait <= 0 {
		return nil
	}
	o.Report(command.Progress{Message: fmt.Sprintf("waiting %s, to space out calls", wait.Round(100*time.Millisecond))})
	return o.account.pause(ctx, wait)
}

func (o *Operation) stampEnd(purpose Purpose, outcome error) error {
	return o.account.stamp(func(s *stamps) {
		s.Visit = time.Now()
		if o.wrote {
			s.Write = s.Visit
		}
		switch {
		case errcode.Of(outcome) == errcode.VerificationRequired:
			s.Block, s.Reason = s.Visit, outcome.Error()
		case outcome == nil && (purpose == ToCheck || purpose == ToShow):
			s.Block, s.Reason = time.Time{}, ""
		}
	})
}
