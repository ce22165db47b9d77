package flowcmd

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/spelling"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/flow"
	"github.com/deckhand/deckhand/internal/feature/flow/sheet"
)

// runRows checks every row before it runs the first.
func (t *Toolset) runRows(
	ctx context.Context, call *command.Call, program *flow.Program, given map[string]any, p runParams,
) (*report, error) {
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
		r.add(call, record, 0)
		if err == nil {
			continue
		}
		failed, failure = append(failed, fmt.Sprint(i+1)), err
		if p.KeepGoing && ctx.Err() == nil {
			continue
		}
		err = fmt.Errorf("row %d: %w", i+1, withAdvice(call, record, err))
		if i+1 < len(rows) {
			err = fmt.Errorf("%w\n%s did not run; --from-row %d runs them", err, textfmt.Count(len(rows)-i-1, "later row"), i+2)
		}
		return r, err
	}
	if failure != nil {
		return r, errcode.Errorf(errcode.Of(failure), "%d of %s failed: %s", len(failed), textfmt.Count(len(r.runs), "row"),
			strings.Join(failed, ", "))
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
			return nil, errcode.Invalid("%s has the column %.40q, and the flow the variable %s; rename it, or give that variable. "+
				"Nothing ran", p.Data, slip, variable.Name)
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
				return nil, errcode.Invalid("%s, line %d: in a file with semicolons, the dot in %s may group thousands; "+
					"write it without. Nothing ran", p.Data, row.Line, row.Cells[name])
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
