package flowcmd

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/files"
	"github.com/deckhand/deckhand/internal/feature/flow"
	"github.com/deckhand/deckhand/internal/reply/paging"
	"github.com/deckhand/deckhand/internal/session"
)

// A batch runs a flow for the rows of a file.
type batch struct {
	*Toolset
	call    *command.Call
	program *flow.Program
	record  *flow.Record
	rows    *rows
	pace    pace
	journal *flow.Journal
	results *results

	mu sync.Mutex
	// waiting holds the numbers of the rows that are still to begin, and total how many there were.
	waiting []int
	total   int
	// ran holds the rows that have ended in this call, and failed counts those that did not succeed.
	ran    []*flow.Record
	failed int
	// stopped is set once no further row may begin. broken is a failure that belongs to no row.
	stopped bool
	broken  error
	// noBrowser is why a worker gave up.
	noBrowser error
}

// runRows checks every row before it runs the first.
func (t *Toolset) runRows(
	ctx context.Context, call *command.Call, program *flow.Program, given map[string]any, p runParams,
) (*report, error) {
	record := newRecord(call, program)
	record.Batch = &flow.Batch{
		Data: p.Data, Encoding: p.Encoding, Output: p.Output, FromRow: p.FromRow, Parallel: p.Parallel,
		KeepGoing: p.KeepGoing,
	}
	read, err := t.readRows(call, program, given, record.Batch)
	if err != nil {
		return &report{}, err
	}
	record.Batch.Data, _ = files.Access{Home: t.Home, Client: call.Client}.Readable(p.Data) // it has just been read
	record.Batch.Vars, record.Batch.Rows = withoutSecrets(program, given), len(read.Rows)
	b := &batch{Toolset: t, call: call, program: program, record: record, rows: read, pace: p.pace}
	return b.run(ctx, flow.AsItStands, p.Overwrite)
}

func (t *Toolset) resumeBatch(
	ctx context.Context, call *command.Call, program *flow.Program, record *flow.Record, secrets map[string]any, p resumeParams,
) (*report, error) {
	if p.Use != "" {
		return &report{}, errcode.Invalid("use mends one row; give the run that its failure names, and then resume this one")
	}
	given := map[string]any{}
	maps.Copy(given, record.Batch.Vars)
	for name, value := range secrets {
		if variable := program.Variable(name); variable == nil || variable.Type != flow.Secret {
			return &report{}, errcode.Invalid("a run resumes with the values that it had; only a secret can be given again, "+
				"and %q is none", name)
		}
		given[name] = value
	}
	read, err := t.readRows(call, program, given, record.Batch)
	if err != nil {
		return &report{}, err
	}
	if record.Session != session.NameOf(call.Client) && !p.Here {
		return &report{}, errOtherSession(record)
	}
	record.Batch.KeepGoing = record.Batch.KeepGoing || p.KeepGoing
	b := &batch{Toolset: t, call: call, program: program, record: record, rows: read, pace: p.pace}
	return b.run(ctx, p.how(), true)
}

func (b *batch) run(ctx context.Context, how flow.Resumption, overwrite bool) (_ *report, err error) {
	b.journal, err = b.store.OpenJournal(b.record, b.call.Mask)
	if err != nil {
		return &report{}, err
	}
	defer b.journal.Close()
	if err := b.chooseRows(how); err != nil {
		return &report{}, err
	}
	b.results, err = b.startResults(overwrite)
	if err != nil {
		return &report{}, err
	}
	if err := b.journal.Start(); err != nil {
		return &report{}, errors.Join(err, b.results.finish())
	}
	b.call.Audit("run", b.record.ID)
	r := &report{batch: b.record.ID}
	b.announce(r)
	b.runWorkers(ctx)
	b.broken = errors.Join(b.broken, b.results.finish())
	err = b.conclude(ctx, r, how)
	return r, errors.Join(err, b.journal.Finish(err))
}

// chooseRows lists the rows that are not done. Those that are, or may be, must be where they were.
func (b *batch) chooseRows(how flow.Resumption) error {
	for _, state := range b.journal.States() {
		isBinding := state.Status == flow.Succeeded || state.Status == flow.Unsure && how != flow.Repeat
		if isBinding && (state.Row > len(b.rows.Rows) || state.Digest != b.program.RowDigest(b.rows.Rows[state.Row-1].Cells)) {
			return errcode.Invalid("row %d of the data has been changed or moved since it ran; undo that, or start a new run. Nothing ran",
				state.Row)
		}
	}
	for row := max(b.record.Batch.FromRow, 1); row <= len(b.rows.Rows); row++ {
		status := b.journal.State(row).Status
		if status == "" || status == flow.Failed && how != flow.Skip || status == flow.Unsure && how == flow.Repeat {
			b.waiting = append(b.waiting, row)
		}
	}
	b.total = len(b.waiting)
	return nil
}

// announce gives the run's id at once where that can be done, since a kill would keep the reply from coming.
func (b *batch) announce(r *report) {
	line := fmt.Sprintf("run %s: %s", b.record.ID, textfmt.Count(b.total, "row"))
	if call := b.call; call.Client.Front == command.CLI && call.Parent == nil && call.Progress != nil && !call.WantsData {
		call.Report(command.Progress{Raw: &command.RawOutput{Stdout: []byte(line + "\n")}})
	} else {
		call.Report(command.Progress{Total: float64(b.total), Message: line})
		r.lines = append(r.lines, line)
	}
	for _, note := range b.rows.Notes {
		r.lines = append(r.lines, filepath.Base(b.record.Batch.Data)+": "+note)
	}
}

// conclude words the rows, and fails with the first cause if any is not done.
func (b *batch) conclude(ctx context.Context, r *report, how flow.Resumption) (err error) {
	slices.SortFunc(b.ran, func(x, y *flow.Record) int { return x.Row - y.Row })
	var failed, unsure []string
	var listed report
	listed.batch = r.batch
	for _, record := range b.ran {
		listed.add(b.Toolset, b.call, record, 0)
		if record.Error == nil {
			continue
		}
		failed = append(failed, strconv.Itoa(record.Row))
		if err == nil {
			err = b.headline(record)
		}
	}
	r.runs = append([]flow.Record{}, listed.runs...)
	if output := b.record.Batch.Output; output != "" {
		rows := textfmt.Count(b.total, "row")
		if b.total < b.record.Batch.Rows {
			rows = textfmt.Count(b.total, "resumed row")
		}
		r.lines = append(r.lines,
			fmt.Sprintf("%d of %s succeeded; each row's outcome is in %s", len(b.ran)-b.failed, rows, textfmt.Quote(output)))
	} else if listed.lines != nil {
		r.lines = append(r.lines, paging.Cap(b.call, listed.Text()))
	}
	for _, state := range b.journal.States() {
		if state.Status == flow.Unsure {
			unsure = append(unsure, strconv.Itoa(state.Row))
		}
	}
	problems := []error{err, b.broken}
	if err == nil && len(b.waiting) > 0 {
		problems = append(problems, context.Cause(ctx), b.noBrowser)
	}
	if failed != nil {
		problems = append(problems, fmt.Errorf("%d of %s failed: %s", len(failed), textfmt.Count(len(b.ran), "row"), listOf(failed)))
	}
	if unsure != nil && (how != flow.Skip || failed != nil) {
		problems = append(problems, errcode.Errorf(errcode.OutcomeUnknown,
			"the write of row %s may have happened, so a resumption leaves it; %s runs it again", listOf(unsure), command.Option("repeat")))
	}
	if len(b.waiting) > 0 {
		problems = append(problems, fmt.Errorf("%s did not run, from row %d on", textfmt.Count(len(b.waiting), "row"), b.waiting[0]))
	}
	if err := errors.Join(problems...); err != nil {
		return fmt.Errorf("%w\nfor the rows that are not done, give %s the run %s", err, command.Mention("flow resume"), b.record.ID)
	}
	return nil
}

// headline is a row's failure. It can be resumed by itself only while its page is there.
func (b *batch) headline(record *flow.Record) error {
	failed := *record
	if session.Of(b.call).History.LastRun() != record.ID {
		failed.Places = nil
	}
	return fmt.Errorf("row %d: %w", record.Row, withAdvice(b.call, &failed, record.Error))
}

func listOf(numbers []string) string { return textfmt.Shorten(strings.Join(numbers, ", "), 300) }
