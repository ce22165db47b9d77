package flowcmd

import (
	"fmt"
	"maps"
	"slices"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/spelling"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/flow"
	"github.com/deckhand/deckhand/internal/feature/flow/sheet"
)

// rows are the checked contents of a data file.
type rows struct {
	sheet.Sheet
	values []flow.Values
}

func (t *Toolset) readRows(call *command.Call, program *flow.Program, given map[string]any, p *flow.Batch) (*rows, error) {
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
		if variable.Name != flow.SiteVariable { // which every saved flow has
			read.Notes = append(read.Notes, fmt.Sprintf("no column is called %s, so each row has its default", variable.Name))
		}
	}
	checked := &rows{Sheet: read}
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
		if err := flow.CheckSecrets(t.Secrets, program, values); err != nil {
			return nil, err
		}
		checked.values = append(checked.values, values)
	}
	if p.FromRow > len(read.Rows) {
		return nil, errcode.Invalid("%s has only %s", p.Data, textfmt.Count(len(read.Rows), "row"))
	}
	return checked, nil
}
