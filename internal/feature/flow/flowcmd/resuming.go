package flowcmd

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/files"
	"github.com/deckhand/deckhand/internal/feature/flow"
	"github.com/deckhand/deckhand/internal/session"
)

type resumeParams struct {
	Run    string `json:"run" is:"required" help:"the id of a run that stopped"`
	Skip   bool   `json:"skip" help:"leave out the step at which it stopped"`
	Repeat bool   `json:"repeat" help:"do that step again, although it may have had its effect"`
	Here   bool   `json:"here" help:"go on in this session's page, although it is not as the run left it"`
	Use    string `json:"use" hint:"do the step on this element" help:"the number or selector of the element to do that step on"`
	Keep   bool   `json:"keep" hint:"save use in the flow" help:"with use, put that element into the flow"`
	assignments
	pace
}

func (p resumeParams) Validate() error {
	if p.Skip && p.Repeat {
		return errcode.Invalid("give skip or repeat, not both")
	}
	if p.Use != "" && p.Skip || p.Keep && p.Use == "" {
		return errcode.Invalid("keep goes with use, and use does not go with skip")
	}
	return nil
}

func (p resumeParams) how() flow.Resumption {
	switch {
	case p.Skip:
		return flow.Skip
	case p.Repeat:
		return flow.Repeat
	}
	return flow.AsItStands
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
	if record.Batch != nil {
		return t.resumeBatch(ctx, call, program, record, secrets, p)
	}
	if !p.Here && record.Places != nil {
		if err := checkSession(call, record); err != nil {
			return &report{}, err
		}
	}
	before, reported := record.Finished, len(record.Entries)
	host := t.host(call, client, p.pace)
	if p.Use != "" {
		host.Mend = t.mendFor(call, record, p)
	}
	err = host.Resume(ctx, program, record, secrets, p.how())
	if record.Finished.Equal(before) {
		return &report{}, err
	}
	switch {
	case err != nil:
	case record.PartOf != "":
		call.Note(fmt.Sprintf("this was row %d alone; resume the run %s for the rows that are not done", record.Row, record.PartOf))
	case record.Row > 0:
		call.Note(fmt.Sprintf("this was row %d alone; later rows that have not run need %s", record.Row, command.Option("from_row")))
	}
	return t.conclude(call, record, reported, err)
}

func (t *Toolset) mendFor(call *command.Call, record *flow.Record, p resumeParams) *flow.Mend {
	mend := &flow.Mend{Use: p.Use, Permit: func(cmd *command.Command) error { return call.Client.Permit(cmd, true) }}
	if !p.Keep {
		return mend
	}
	root := cmp.Or(record.File, record.Flow)
	mend.Keep = func(name, was, text string) error {
		if now, err := t.sources(call.Client, root)(name); err != nil || now != was {
			return errcode.Invalid("%s is not the text that this run read", name)
		}
		if _, err := flow.Parse(name, text, t.Registry); err != nil {
			return err
		}
		if !isFile(name) {
			t.noteCopies(call, name)
			return t.store.Save(name, text, true)
		}
		if name != root && !filepath.IsAbs(name) {
			name = filepath.Join(filepath.Dir(root), name)
		}
		_, err := files.Access{Home: t.Home, Client: call.Client}.Save(name, []byte(text), true)
		return err
	}
	return mend
}

// checkSession keeps a run from going on in a page that another has filled in.
func checkSession(call *command.Call, record *flow.Record) error {
	switch last := session.Of(call).History.LastRun(); {
	case record.Session != session.NameOf(call.Client):
		return errOtherSession(record)
	case last != "" && last != record.ID:
		return errcode.Invalid("the run %s has used the session since, so its page is another; start again, "+
			"or bring the page back and pass %s", last, command.Option("here"))
	}
	return nil
}

func errOtherSession(record *flow.Record) error {
	return errcode.Invalid("the run was in another session, %s; resume it there, or pass %s", cmp.Or(record.Session, "a private one"),
		command.Option("here"))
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
