package flowcmd

import (
	"cmp"
	"context"
	"fmt"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/flow"
	"github.com/deckhand/deckhand/internal/session"
)

type resumeParams struct {
	Run    string `json:"run" is:"required" help:"the id of a run that stopped"`
	Skip   bool   `json:"skip" help:"leave out the step at which it stopped"`
	Repeat bool   `json:"repeat" help:"do that step again, although it may have had its effect"`
	Here   bool   `json:"here" help:"go on in this session's page, although it is not as the run left it"`
	assignments
	pace
}

func (p resumeParams) Validate() error {
	if p.Skip && p.Repeat {
		return errcode.Invalid("give skip or repeat, not both")
	}
	return nil
}

func (t *Toolset) resume(ctx context.Context, call *command.Call, p resumeParams) (*report, error) {
	record, err := t.store.Record(p.Run)
	if err != nil {
		return &report{}, err
	}
	program, client, err := t.programOf(call, record)
	if err != nil {
		return &report{}, err
	}
	secrets, err := p.values()
	if err != nil {
		return &report{}, err
	}
	if !p.Here && record.Places != nil {
		if err := checkSession(call, record); err != nil {
			return &report{}, err
		}
	}
	how := flow.AsItStands
	if p.Skip {
		how = flow.Skip
	} else if p.Repeat {
		how = flow.Repeat
	}
	before, reported := record.Finished, len(record.Entries)
	err = t.host(call, client, p.pace).Resume(ctx, program, record, secrets, how)
	if record.Finished.Equal(before) {
		return &report{}, err
	}
	if record.Row > 0 && err == nil {
		call.Note(fmt.Sprintf("this was row %d alone; later rows that have not run need --from-row", record.Row))
	}
	return conclude(call, record, reported, err)
}

// checkSession keeps a run from going on in a page that another has filled in.
func checkSession(call *command.Call, record *flow.Record) error {
	switch last := session.Of(call).History.LastRun(); {
	case record.Session != session.NameOf(call.Client):
		return errcode.Invalid("the run was in another session, %s; resume it there, or set here", cmp.Or(record.Session, "a private one"))
	case last != "" && last != record.ID:
		return errcode.Invalid("the run %s has used the session since, so its page is another; start again, "+
			"or bring the page back and set here", last)
	}
	return nil
}

// programOf loads a run's flow as it is now, and returns the client whose grants its steps have.
func (t *Toolset) programOf(call *command.Call, record *flow.Record) (*flow.Program, *command.Client, error) {
	if !record.Published {
		program, err := t.loadForeign(call, source{File: cmp.Or(record.File, record.Flow), Partial: true}, false)
		if err == nil {
			err = program.Permit(call.Client)
		}
		return program, call.Client, err
	}
	published, err := t.store.Published()
	if err != nil {
		return nil, nil, err
	}
	approved, found := published[record.Flow]
	if !found {
		return nil, nil, errcode.Errorf(errcode.NotFound, "the flow %s is no longer published", record.Flow)
	}
	program, err := approved.Load(record.Flow, t.Registry)
	return program, withGrants(call.Client, approved.Toolsets), err
}
