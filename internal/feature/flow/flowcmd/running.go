package flowcmd

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/spelling"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/flow"
	"github.com/deckhand/deckhand/internal/feature/flow/sheet"
	"github.com/deckhand/deckhand/internal/session"
)

type pace struct {
	SlowMo    int  `json:"slow_mo" is:"unlisted" min:"0" max:"60000" help:"milliseconds to pause before each command"`
	Exact     bool `json:"exact" is:"unlisted" help:"stop at an element whose name has changed, however clear the match"`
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
		Began: session.Of(call).NoteRun, Hide: session.Of(call).Redactor().Add, Secrets: t.Secrets,
		Patience: 2 * client.Settings.ActionTimeout, SlowMo: time.Duration(p.SlowMo) * time.Millisecond, KeepGoing: p.KeepGoing, Exact: p.Exact,
		FinishDownloads: session.Of(call).FinishDownloads,
		Logged: func(entry flow.Entry) {
			if call.Client.Front == command.UI {
				call.Emit(entry)
			}
		},
		Step: func(ctx context.Context, request command.Request, brief bool) command.Reply {
			request.Unmasked = true // a later step may send what this one reads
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
		return &report{}, errcode.Invalid("from_row and encoding go with data")
	}
	return runOnce(ctx, call, t.host(call, call.Client, p.pace), program, given, newRecord(call, program))
}

func newRecord(call *command.Call, program *flow.Program) *flow.Record {
	record := flow.NewRecord(program.Name)
	record.Session = session.NameOf(call.Client)
	if isFile(program.Name) {
		record.File = config.AbsPath(program.Name, call.Client.WorkDir)
	}
	return record
}

func runOnce(ctx context.Context, call *command.Call, host flow.Host, program *flow.Program, given map[string]any, record *flow.Record) (*report, error) {
	values, err := program.Bind(given)
	if err != nil {
		return &report{}, err
	}
	call.Audit("run", record.ID)
	return conclude(call, record, 0, host.Run(ctx, program, values, record))
}

func (t *Toolset) resume(ctx context.Context, call *command.Call, p resumeParams) (*report, error) {
	record, err := t.store.Record(p.Run)
	if err != nil {
		return &report{}, err
	}
	program, client, err := t.programOf(call, record)
	secrets, badSecrets := p.values()
	if err = cmp.Or(err, badSecrets); err == nil && !p.Here && record.Places != nil {
		err = checkPlace(call, record)
	}
	if err != nil {
		return &report{}, err
	}
	how := flow.AsItStands
	if p.Skip {
		how = flow.Skip
	} else if p.Repeat {
		how = flow.Repeat
	}
	before, told := record.Finished, len(record.Entries)
	err = t.host(call, client, p.pace).Resume(ctx, program, record, secrets, how)
	if record.Finished.Equal(before) {
		return &report{}, err
	}
	if record.Row > 0 && err == nil {
		call.Note(fmt.Sprintf("this was row %d alone; later rows that have not run need --from-row", record.Row))
	}
	return conclude(call, record, told, err)
}

// checkPlace keeps a run from going on in a page that another has filled in.
func checkPlace(call *command.Call, record *flow.Record) error {
	switch last := session.Of(call).LastRun(); {
	case record.Session != session.NameOf(call.Client):
		return errcode.Invalid("the run was in another session, %s; resume it there, or set here", cmp.Or(record.Session, "a private one"))
	case last != "" && last != record.ID:
		return errcode.Invalid("the run %s has used the session since, so its page is another; start again, or bring the page back and set here", last)
	}
	return nil
}

// programOf returns what a run was a run of, and the client whose grants its steps have.
func (t *Toolset) programOf(call *command.Call, record *flow.Record) (*flow.Program, *command.Client, error) {
	if !record.Published {
		program, err := t.loadForeign(call, source{File: cmp.Or(record.File, record.Flow), Partial: true}, false)
		if err == nil {
			err = program.Permit(call.Client)
		}
		return program, call.Client, err
	}
	published, err := t.store.Published()
	approved, found := published[record.Flow]
	if err != nil || !found {
		return nil, nil, cmp.Or[error](err, errcode.Errorf(errcode.NotFound, "the flow %s is no longer published", record.Flow))
	}
	program, err := approved.Load(record.Flow, t.Registry)
	return program, withGrants(call.Client, approved.Toolsets), err
}

// runRows checks every row before it runs the first.
func (t *Toolset) runRows(ctx context.Context, call *command.Call, program *flow.Program, given map[string]any, p runParams) (*report, error) {
	rows, err := t.readRows(call, program, given, p)
	if err != nil {
		return &report{}, err
	}
	r, failed := &report{rows: true}, []string{}
	host := t.host(call, call.Client, pace{SlowMo: p.SlowMo, Exact: p.Exact})
	host.Progress = func(command.Progress) {}
	var failure error
	for i := max(p.FromRow, 1) - 1; i < len(rows); i++ {
		call.Report(command.Progress{Done: float64(i), Total: float64(len(rows)), Message: fmt.Sprintf("row %d", i+1)})
		record := newRecord(call, program)
		record.Row = i + 1
		err := host.Run(ctx, program, rows[i], record)
		if record.Status == "" {
			return r, fmt.Errorf("row %d: %w", i+1, err)
		}
		if r.add(call, record, 0); err == nil {
			continue
		}
		if failed, failure = append(failed, fmt.Sprint(i+1)), err; p.KeepGoing && ctx.Err() == nil {
			continue
		}
		if err = fmt.Errorf("row %d: %w", i+1, withAdvice(call, record, err)); i+1 < len(rows) {
			err = fmt.Errorf("%w\n%s did not run; --from-row %d runs them", err, textfmt.Count(len(rows)-i-1, "later row"), i+2)
		}
		return r, err
	}
	if failure != nil {
		return r, errcode.Errorf(errcode.Of(failure), "%d of %s failed: %s", len(failed), textfmt.Count(len(r.runs), "row"), strings.Join(failed, ", "))
	}
	return r, nil
}

func (t *Toolset) readRows(call *command.Call, program *flow.Program, given map[string]any, p runParams) (rows []flow.Values, err error) {
	if program.Variables == nil {
		return nil, errcode.Invalid("the flow %s has no variables for the columns to fill", program.Name)
	}
	data, err := t.readFile(call.Client, p.Data)
	if err != nil {
		return nil, err
	}
	read, err := sheet.Read(data, p.Encoding, program.VariableNames())
	if err != nil {
		return nil, errcode.Invalid("cannot read %s: %v. Nothing ran", p.Data, err)
	}
	for _, variable := range program.Variables {
		if _, isColumn := read.Rows[0].Cells[variable.Name]; isColumn || given[variable.Name] != nil || variable.Default == nil {
			continue
		}
		if slip := spelling.Nearest(variable.Name, read.Unused); slip != "" {
			return nil, errcode.Invalid("%s has the column %.40q, and the flow the variable %s; rename it, or give that variable. Nothing ran", p.Data, slip, variable.Name)
		}
		read.Notes = append(read.Notes, fmt.Sprintf("no column is called %s, so each row has its default", variable.Name))
	}
	for _, row := range read.Rows {
		cells := maps.Clone(given)
		for _, name := range slices.Sorted(maps.Keys(row.Cells)) {
			if given[name] != nil {
				return nil, errcode.Invalid("the variable %s is given, and is a column of %s too", name, p.Data)
			}
			if program.Variable(name).Type == flow.Number && read.MayGroupDigits(row.Cells[name]) {
				return nil, errcode.Invalid("%s, line %d: in a file with semicolons, the dot in %s may group thousands; write it without. Nothing ran", p.Data, row.Line, row.Cells[name])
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
		return nil, errcode.Invalid("%s has only %s", p.Data, textfmt.Count(len(rows), "row"))
	}
	for _, note := range read.Notes {
		call.Note(p.Data + ": " + note)
	}
	return rows, nil
}
