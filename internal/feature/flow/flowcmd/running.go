package flowcmd

import (
	"context"
	"maps"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/flow"
	"github.com/deckhand/deckhand/internal/session"
	"github.com/deckhand/deckhand/internal/session/secret"
)

type pace struct {
	SlowMo    int  `json:"slow_mo" is:"unlisted" min:"0" max:"60000" help:"milliseconds to pause before each command"`
	Exact     bool `json:"exact" is:"unlisted" help:"stop at an element whose name has changed, however clear the match"`
	KeepGoing bool `json:"keep_going" alias:"continue-on-error" is:"unlisted" help:"go on after a failed step, or with data, a failed row"`
}

type runParams struct {
	Name string `json:"name" is:"required" help:"a stored flow, or a file"`
	assignments
	Data      string `json:"data" hint:"CSV or XLSX file: a run per row" help:"a CSV or XLSX file whose columns are variables: one run for each row"`
	Encoding  string `json:"encoding" is:"unlisted" help:"of the CSV file, if it is not UTF-8, UTF-16 or GBK"`
	FromRow   int    `json:"from_row" is:"unlisted" min:"1" help:"leave out the rows before this one; the first below the header is 1"`
	Output    string `json:"output" hint:"file for the rows' results" help:"with data, a CSV or XLSX file for each row's outcome and outputs"`
	Overwrite bool   `json:"overwrite" is:"unlisted" help:"replace the output if it exists"`
	Parallel  int    `json:"parallel" is:"unlisted" min:"1" max:"32" help:"with data, how many rows to run at once"`
	DryRun    bool   `json:"dry_run" is:"unlisted" help:"stop at the first write, show it, and send nothing"`
	pace
}

// runSpec makes a command hold the session's queue with no timeout, since each step has its own.
func runSpec(spec command.Spec) command.Spec {
	spec.Scope, spec.Effect, spec.Timeout, spec.History = command.Browser, command.Write, -1, command.NeverInHistory
	return spec
}

func (t *Toolset) running() []*command.Command {
	return []*command.Command{
		command.Define(runSpec(command.Spec{
			Name: "flow run", Tool: "flow_run", Args: "name", Summary: "Run a saved flow.",
			Details: "Nothing runs if the flow, a variable or a row has a mistake. A failure names its step and keeps a screenshot.",
			Examples: []string{"flow run order --var item=Teapot", "flow run order --data orders.csv --keep-going",
				"flow run order --data orders.xlsx --output results.xlsx --parallel 4",
				"flow run ./order.yaml --slow-mo 500", "flow run order --dry-run"},
		}), func(ctx context.Context, call *command.Call, p runParams) (*report, error) {
			program, err := t.load(call.Client, p.Name)
			if err != nil {
				return &report{}, err
			}
			return t.run(ctx, call, program, p)
		}),
		command.Define(runSpec(command.Spec{
			Name: "flow resume", Tool: "flow_resume", Args: "run", Summary: "Go on with a run at the step where it stopped.",
			Details: "It uses the session as it is now. A step that may have had its effect is done again only with --repeat. " +
				"For a run with --data, it does the rows that are not done.",
			Examples: []string{"flow resume 20260105-093000123-abcd", "flow resume 20260105-093000123-abcd --skip",
				"flow resume 20260105-093000123-abcd --use 14 --keep"},
		}), t.resume),
	}
}

// host runs steps with the grants of client.
func (t *Toolset) host(call *command.Call, client *command.Client, p pace) flow.Host {
	return flow.Host{
		Registry: t.Registry, Store: t.store, Tab: session.Of(call).Current, TabNumber: session.Of(call).CurrentNumber,
		Progress: call.Report, Mask: call.Mask,
		OnStart: session.Of(call).History.BeginRun, Hide: session.Of(call).Redactor().Add, Secrets: t.Secrets,
		CheckTimeout: 2 * client.Settings.ActionTimeout, SlowMo: time.Duration(p.SlowMo) * time.Millisecond, KeepGoing: p.KeepGoing,
		Exact:           p.Exact,
		FinishDownloads: session.Of(call).FinishDownloads, Effects: session.Of(call).EffectsSince,
		OnEntry: func(entry flow.Entry) {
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
	if p.DryRun {
		return t.dryRun(ctx, call, program, given, p)
	}
	if p.Data != "" {
		return t.runRows(ctx, call, program, given, p)
	}
	if p.FromRow > 0 || p.Encoding != "" || p.Output != "" || p.Parallel > 0 {
		return &report{}, errcode.Invalid("from_row, encoding, output and parallel go with data")
	}
	return t.runOnce(ctx, call, t.host(call, call.Client, p.pace), program, given, newRecord(call, program))
}

func newRecord(call *command.Call, program *flow.Program) *flow.Record {
	record := flow.NewRecord(program.Name)
	record.Session = session.NameOf(call.Client)
	if isFile(program.Name) {
		record.File = config.AbsPath(program.Name, call.Client.WorkDir)
	}
	return record
}

func (t *Toolset) runOnce(
	ctx context.Context, call *command.Call, host flow.Host, program *flow.Program, given map[string]any, record *flow.Record,
) (*report, error) {
	values, err := program.Bind(given)
	if err != nil {
		return &report{}, err
	}
	call.Audit("run", record.ID)
	record.Vars = withoutSecrets(program, given)
	return t.conclude(call, record, 0, host.Run(ctx, program, values, record))
}

// withoutSecrets keeps the values that a record may hold. The name of a stored secret is one.
func withoutSecrets(program *flow.Program, given map[string]any) map[string]any {
	kept := maps.Clone(given)
	maps.DeleteFunc(kept, func(name string, value any) bool {
		variable := program.Variable(name)
		return variable == nil || variable.Type == flow.Secret && !strings.HasPrefix(flow.Text(value), secret.Prefix)
	})
	return kept
}
