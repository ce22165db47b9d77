package flowcmd

// What a caller with no path to the files of a batch needs, such as the UI.

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/files"
	"github.com/deckhand/deckhand/internal/feature/flow"
)

type dataParams struct {
	File    string `json:"file" is:"required" help:"the name of a CSV or XLSX file"`
	Content string `json:"content" is:"required,private" help:"its bytes in base64"`
}

type rowsParams struct {
	Run string `json:"run" is:"required" help:"the id of a run with data"`
}

func (t *Toolset) batchFiles() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "flow data", Args: "file", Local: true, Effect: command.Write,
			Summary:  "For the UI: store a file of rows under the downloads folder, where a run and its resumption can read it.",
			Examples: []string{"flow data orders.csv --content aXRlbQpSb3BlCg=="},
		}, storeData),
		command.Define(command.Spec{
			Name: "flow rows", Args: "run", Local: true, Summary: "Show how each row of a run with --data stands.",
			Examples: []string{"flow rows 20260105-093000123-abcd"},
		}, t.listRows),
		command.Define(command.Spec{
			Name: "flow results", Args: "run", Local: true, Summary: "For the UI: give the output file of such a run, in base64.",
			Examples: []string{"flow results 20260105-093000123-abcd --json"},
		}, t.readResults),
	}
}

// storeData gives each file a folder of its own, so that no run replaces another's data or results.
func storeData(_ context.Context, call *command.Call, p dataParams) (command.Told, error) {
	data, err := base64.StdEncoding.DecodeString(p.Content)
	if err != nil {
		return command.Told{}, errcode.Invalid("cannot read %q: %v", p.File, err)
	}
	if len(data) > flow.MaxBytes {
		return command.Told{}, errcode.Invalid("%q is larger than the limit of %d MB", p.File, flow.MaxBytes>>20)
	}
	if err := os.MkdirAll(call.Client.Settings.Downloads, 0o700); err != nil {
		return command.Told{}, err
	}
	folder, err := os.MkdirTemp(call.Client.Settings.Downloads, "rows-")
	if err != nil {
		return command.Told{}, err
	}
	path, err := files.Claim(folder, p.File)
	if err != nil {
		return command.Told{}, err
	}
	extension := filepath.Ext(path)
	output := strings.TrimSuffix(path, extension) + "-results.csv"
	if strings.EqualFold(extension, ".xlsx") {
		output = strings.TrimSuffix(output, ".csv") + ".xlsx"
	}
	return command.Tell(path, "data", path, "output", output), os.WriteFile(path, data, 0o600)
}

func (t *Toolset) batchRecord(id string) (*flow.Record, error) {
	record, err := t.store.Record(id)
	if err == nil && record.Batch == nil {
		err = errcode.Invalid("the run %s had no data", id)
	}
	return record, err
}

func (t *Toolset) listRows(_ context.Context, _ *command.Call, p rowsParams) (command.Told, error) {
	record, err := t.batchRecord(p.Run)
	if err != nil {
		return command.Told{}, err
	}
	states, err := t.store.RowStates(record)
	lines := []string{fmt.Sprintf("%d of %s have begun", len(states), textfmt.Count(record.Batch.Rows, "row"))}
	for _, state := range states {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("row %d %s %s%s", state.Row, state.Status, state.Error, state.Outputs)))
	}
	return command.Tell(strings.Join(lines, "\n"), "total", record.Batch.Rows, "rows", append([]flow.RowState{}, states...)), err
}

func (t *Toolset) readResults(_ context.Context, call *command.Call, p rowsParams) (command.Told, error) {
	record, err := t.batchRecord(p.Run)
	if err != nil {
		return command.Told{}, err
	}
	if record.Batch.Output == "" {
		return command.Told{}, errcode.Errorf(errcode.NotFound, "the run %s wrote no output file", p.Run)
	}
	data, err := t.readFile(call.Client, record.Batch.Output)
	return command.Tell(record.Batch.Output, "name", filepath.Base(record.Batch.Output), "content", data), err
}
