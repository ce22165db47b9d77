package flowcmd

import (
	"context"
	"fmt"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/flow"
	"github.com/deckhand/deckhand/internal/session"
	"github.com/deckhand/deckhand/internal/session/writes"
)

// A preview is how far a dry run came.
type preview struct {
	Flow   string `json:"flow"`
	DryRun bool   `json:"dry_run"`
	// Step and Request are empty if the flow made no write.
	Step    string           `json:"step,omitempty"`
	Request *writes.Question `json:"request"`
	// Sent counts the requests that writes_allow let through.
	Sent int `json:"sent,omitempty"`
}

func (p preview) lines() []string {
	sent := "nothing was sent"
	if p.Sent > 0 {
		sent = "it sent only " + textfmt.Count(p.Sent, "request") + " that writes_allow covers"
	}
	if p.Request == nil {
		return []string{fmt.Sprintf("the dry run of %s came to its end without a write; %s", p.Flow, sent)}
	}
	lead := fmt.Sprintf("the dry run of %s stopped at %s, and %s. It would send:", p.Flow, p.Step, sent)
	return []string{lead, "  " + strings.Join(p.Request.Lines(), "\n  ")}
}

// dryRun runs a flow up to its first write. With rows, it checks them all and runs the first.
func (t *Toolset) dryRun(
	ctx context.Context, call *command.Call, program *flow.Program, given map[string]any, p runParams,
) (*report, error) {
	if err := session.CanHoldWrites(session.Of(call).Settings()); err != nil {
		return &report{}, errcode.Errorf(errcode.Unsupported,
			"a dry run needs a browser that deckhand launches, or its extension; leave out --cdp and --grid")
	}
	values, err := t.firstValues(call, program, given, p)
	if err != nil {
		return &report{}, err
	}
	ctx, dryRun := writes.WithDryRun(ctx)
	host, record := t.host(call, call.Client, p.pace), newRecord(call, program)
	host.BeforeWrite = func() error { return nil } // so that it leaves a record only if it fails
	if err := host.Run(ctx, program, values, record); err != nil {
		record.Places = nil // there is nothing to resume
		return t.conclude(call, record, 0, err)
	}
	shown := &preview{Flow: program.Name, DryRun: true, Request: dryRun.First(), Sent: dryRun.Passed()}
	if shown.Request != nil {
		shown.Step = record.At
	}
	return &report{preview: shown, lines: shown.lines()}, nil
}

func (t *Toolset) firstValues(call *command.Call, program *flow.Program, given map[string]any, p runParams) (flow.Values, error) {
	if p.Data == "" {
		return program.Bind(given)
	}
	read, err := t.readRows(call, program, given, &flow.Batch{Data: p.Data, Encoding: p.Encoding, FromRow: p.FromRow})
	if err != nil {
		return nil, err
	}
	return read.values[max(p.FromRow-1, 0)], nil
}
