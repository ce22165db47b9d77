package flowcmd

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command/files"
	"github.com/deckhand/deckhand/internal/feature/browser/document/office"
	"github.com/deckhand/deckhand/internal/feature/flow"
)

// The file is replaced whole, so that it is in order and can be opened at any time, but not more often than this.
const resultsInterval = 250 * time.Millisecond

// results keeps a batch's output file up to date. With no such file it is nil, and does nothing.
type results struct {
	write   func() error
	changed chan struct{}
	ending  chan struct{}
	ended   chan struct{}
}

// startResults writes the file once, so that a path at fault stops the run before its first row.
func (b *batch) startResults(overwrite bool) (*results, error) {
	batch, access := b.record.Batch, files.Access{Home: b.Home, Client: b.call.Client}
	if batch.Output == "" {
		return nil, nil
	}
	path, err := access.Writable(batch.Output)
	if err != nil {
		return nil, err
	}
	if path == batch.Data {
		return nil, errcode.Invalid("the output would replace the data; choose another file")
	}
	save := func(name string, overwrite bool) error {
		data, err := b.encodeResults()
		if err == nil {
			_, err = access.Save(name, data, overwrite)
		}
		return err
	}
	if err := save(batch.Output, overwrite); err != nil {
		return nil, err
	}
	batch.Output = path
	r := &results{func() error { return save(path, true) }, make(chan struct{}, 1), make(chan struct{}), make(chan struct{})}
	go r.follow()
	return r, nil
}

func (r *results) follow() {
	defer close(r.ended)
	for ticks := time.Tick(resultsInterval); ; {
		select {
		case <-r.ending:
			return
		case <-ticks:
		}
		select {
		case <-r.changed:
			_ = r.write() // a spreadsheet may have it open for now; finish reports a failure that lasts
		default:
		}
	}
}

func (r *results) touch() {
	if r == nil {
		return
	}
	select {
	case r.changed <- struct{}{}:
	default:
	}
}

func (r *results) finish() error {
	if r == nil {
		return nil
	}
	close(r.ending)
	<-r.ended
	return r.write()
}

// encodeResults gives every row of the data, with its outcome and outputs.
func (b *batch) encodeResults() ([]byte, error) {
	header := append(slices.Clone(b.rows.Header), "outcome", "error")
	for _, output := range b.program.Outputs {
		header = append(header, output.Name)
	}
	lines := make([][]string, len(b.rows.Rows))
	for i, row := range b.rows.Rows {
		state := b.journal.State(i + 1)
		lines[i] = append(slices.Clone(row.All), string(cmp.Or(state.Status, "not run")), b.call.Mask(state.Error))
		for at, name := range b.rows.Columns {
			if name != "" && b.program.Variable(name).Type == flow.Secret {
				lines[i][at] = redact.Mask
			}
		}
		var outputs map[string]any
		_ = flow.FromJSON(state.Outputs, &outputs) // a row that did not succeed has none
		for _, output := range b.program.Outputs {
			lines[i] = append(lines[i], flow.Text(outputs[output.Name]))
		}
	}
	if strings.EqualFold(filepath.Ext(b.record.Batch.Output), ".xlsx") {
		return office.WriteWorkbook(header, lines)
	}
	lines = append([][]string{header}, lines...)
	for _, line := range lines {
		for i, cell := range line {
			line[i] = textfmt.InertCell(cell)
		}
	}
	var out bytes.Buffer
	err := csv.NewWriter(&out).WriteAll(lines)
	return out.Bytes(), err
}
