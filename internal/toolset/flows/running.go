package flows

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/config"
	"github.com/deckhand/deckhand/internal/flow"
	"github.com/deckhand/deckhand/internal/flow/sheet"
	"github.com/deckhand/deckhand/internal/page"
	"github.com/deckhand/deckhand/internal/session"
)

type pace struct {
	SlowMo    int  `json:"slow_mo" is:"unlisted" min:"0" max:"60000" help:"milliseconds to pause before each command"`
	KeepGoing bool `json:"keep_going" alias:"continue-on-error" is:"unlisted" help:"go on after a step fails; with data, go on with the next row"`
}

type runParams struct {
	Name string `json:"name" is:"required" help:"a stored flow, or a file"`
	assignments
	Data     string `json:"data" hint:"CSV file: a run per row" help:"a CSV file whose columns are variables: one run for each row"`
	Encoding string `json:"encoding" is:"unlisted" help:"of the CSV file, if it is not UTF-8, UTF-16 or GBK"`
	FromRow  int    `json:"from_row" is:"unlisted" min:"1" help:"leave out the rows before this one; the first below the header is 1"`
	pace
}

type resumeParams struct {
	Run    string `json:"run" is:"required" help:"the id of a run that stopped"`
	Skip   bool   `json:"skip" help:"leave out the step at which it stopped"`
	Repeat bool   `json:"repeat" help:"do that step again, although it may have had its effect"`
	assignments
	pace
}

func (p resumeParams) Validate() error {
	if p.Skip && p.Repeat {
		return command.Invalid("give skip or repeat, not both")
	}
	return nil
}

// runSpec holds the session's turn throughout. Each step has a time-out of its own.
func runSpec(spec command.Spec) command.Spec {
	spec.Scope, spec.Effect, spec.Timeout = command.Browser, command.Write, -1
	return spec
}

func (t *Toolset) running() []*command.Command {
	return []*command.Command{
		command.Define(runSpec(command.Spec{
			Name: "flow run", Tool: "flow_run", Args: "name", Summary: "Run a saved flow.",
			Details:  "Nothing runs if the flow, a variable or a row has a mistake. A failure names its step and keeps a screenshot.",
			Examples: []string{"flow run order --var item=Teapot", "flow run order --data orders.csv --keep-going", "flow run ./order.yaml --slow-mo 500"},
		}), func(ctx context.Context, call *command.Call, p runParams) (*report, error) {
			program, err := t.load(call.Client, p.Name)
			if err != nil {
				return &report{}, err
			}
			return t.run(ctx, call, program, p)
		}),
		command.Define(runSpec(command.Spec{
			Name: "flow resume", Tool: "flow_resume", Args: "run", Summary: "Go on with a run at the step where it stopped.",
			Details:  "It uses the session as it is now. A step that may have had its effect is done again only with --repeat.",
			Examples: []string{"flow resume 20260105-093000123-abcd", "flow resume 20260105-093000123-abcd --skip"},
		}), t.resume),
	}
}

// host runs steps with the grants of client.
func (t *Toolset) host(call *command.Call, client *command.Client, p pace) flow.Host {
	return flow.Host{
		Registry: t.Registry, Store: t.store, Tab: session.Of(call).Current, TabNumber: session.Of(call).CurrentNumber, Progress: call.Report, Mask: call.Mask,
		Patience: 2 * client.Settings.ActionTimeout, SlowMo: time.Duration(p.SlowMo) * time.Millisecond, KeepGoing: p.KeepGoing,
		Step: func(ctx context.Context, request command.Request, brief bool) command.Reply {
			return t.CallAs(ctx, client, request, call, brief)
		},
	}
}

func (t *Toolset) run(ctx context.Context, call *command.Call, program *flow.Program, p runParams) (*report, error) {
	given, err := p.values()
	if err == nil {
		err = program.Permit(call.Client)
	}
	if err != nil {
		return &report{}, err
	}
	if p.Data != "" {
		return t.runRows(ctx, call, program, given, p)
	}
	if p.FromRow > 0 || p.Encoding != "" {
		return &report{}, command.Invalid("from_row and encoding go with data")
	}
	return runOnce(ctx, call, t.host(call, call.Client, p.pace), program, given)
}

func newRecord(call *command.Call, program *flow.Program) *flow.Record {
	record := flow.NewRecord(program.Name)
	if isFile(program.Name) {
		record.File = config.AbsPath(program.Name, call.Client.WorkDir)
	}
	return record
}

func runOnce(ctx context.Context, call *command.Call, host flow.Host, program *flow.Program, given map[string]any) (*report, error) {
	values, err := program.Bind(given)
	if err != nil {
		return &report{}, err
	}
	record := newRecord(call, program)
	call.Audit("run", record.ID)
	return conclude(call, record, host.Run(ctx, program, values, record))
}

func (t *Toolset) resume(ctx context.Context, call *command.Call, p resumeParams) (*report, error) {
	record, err := t.store.Record(p.Run)
	if err != nil {
		return &report{}, err
	}
	program, err := t.loadForeign(call, source{File: cmp.Or(record.File, record.Flow), Partial: true}, false)
	if err == nil {
		err = program.Permit(call.Client)
	}
	secrets, badSecrets := p.values()
	if err = cmp.Or(err, badSecrets); err != nil {
		return &report{}, err
	}
	how := flow.AsItStands
	if p.Skip {
		how = flow.Skip
	} else if p.Repeat {
		how = flow.Repeat
	}
	before := record.Finished
	err = t.host(call, call.Client, p.pace).Resume(ctx, program, record, secrets, how)
	if record.Finished.Equal(before) {
		return &report{}, err
	}
	return conclude(call, record, err)
}

// runRows checks every row before it runs the first.
func (t *Toolset) runRows(ctx context.Context, call *command.Call, program *flow.Program, given map[string]any, p runParams) (*report, error) {
	rows, err := t.readRows(call, program, given, p)
	if err != nil {
		return &report{}, err
	}
	r, failed := &report{rows: true}, []string{}
	host := t.host(call, call.Client, pace{SlowMo: p.SlowMo})
	host.Progress = func(command.Progress) {}
	var failure error
	for i := max(p.FromRow, 1) - 1; i < len(rows); i++ {
		call.Report(command.Progress{Done: float64(i), Total: float64(len(rows)), Message: fmt.Sprintf("row %d", i+1)})
		record := newRecord(call, program)
		record.Row = i + 1
		err := host.Run(ctx, program, rows[i], record)
		if r.add(call, record); err == nil {
			continue
		}
		if failed, failure = append(failed, fmt.Sprint(i+1)), err; p.KeepGoing && ctx.Err() == nil {
			continue
		}
		if err = fmt.Errorf("row %d: %w", i+1, withAdvice(call, record, err)); i+1 < len(rows) {
			err = fmt.Errorf("%w\n%s did not run; --from-row %d runs them", err, page.Count(len(rows)-i-1, "later row"), i+2)
		}
		return r, err
	}
	if failure != nil {
		return r, command.Errorf(command.CodeOf(failure), "%d of %s failed: %s", len(failed), page.Count(len(r.runs), "row"), strings.Join(failed, ", "))
	}
	return r, nil
}

func (t *Toolset) readRows(call *command.Call, program *flow.Program, given map[string]any, p runParams) (rows []flow.Values, err error) {
	if program.Variables == nil {
		return nil, command.Invalid("the flow %s has no variables for the columns to fill", program.Name)
	}
	data, err := t.readFile(call.Client, p.Data)
	if err != nil {
		return nil, err
	}
	read, err := sheet.Read(data, p.Encoding, program.VariableNames())
	if err != nil {
		return nil, command.Invalid("cannot read %s: %v. Nothing ran", p.Data, err)
	}
	for _, note := range read.Notes {
		call.Note(p.Data + ": " + note)
	}
	for _, variable := range program.Variables {
		if _, isColumn := read.Rows[0].Cells[variable.Name]; !isColumn && given[variable.Name] == nil && variable.Default != nil {
			call.Note(fmt.Sprintf("%s: no column is called %s, so each row has its default", p.Data, variable.Name))
		}
	}
	for _, row := range read.Rows {
		cells := maps.Clone(given)
		for _, name := range slices.Sorted(maps.Keys(row.Cells)) {
			if given[name] != nil {
				return nil, command.Invalid("the variable %s is given, and is a column of %s too", name, p.Data)
			}
			// An empty cell is empty text. It is not the default, which may be another row's data.
			cells[name] = row.Cells[name]
		}
		values, err := program.Bind(cells)
		if err != nil {
			return nil, fmt.Errorf("%s, line %d: %w. Nothing ran", p.Data, row.Line, err)
		}
		rows = append(rows, values)
	}
	if p.FromRow > len(rows) {
		return nil, command.Invalid("%s has only %s", p.Data, page.Count(len(rows), "row"))
	}
	return rows, nil
}
