package flowcmd

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/flow"
	"github.com/deckhand/deckhand/internal/session"
)

// runWorkers runs the rows in the caller's session, and in as many others as parallel asks for.
func (b *batch) runWorkers(ctx context.Context) {
	// A worker that still waits for a Grid's node gives up once no row is left for it.
	waiting, stopWaiting := context.WithCancel(ctx)
	defer stopWaiting()
	b.reportProgress()
	var workers sync.WaitGroup
	for range min(b.record.Batch.Parallel, b.total) - 1 {
		call := &command.Call{Request: b.call.Request, Command: b.call.Command, Client: b.call.Client, Parent: b.call,
			Redactor: b.call.Redactor}
		call.Progress = nil
		turn, err := session.Of(b.call).OpenSibling(ctx, call)
		if err != nil {
			b.stop(err)
			break
		}
		call.Session = turn
		workers.Go(func() {
			defer turn.Close()
			b.work(ctx, waiting, stopWaiting, call)
		})
	}
	b.work(ctx, waiting, stopWaiting, b.call)
	workers.Wait()
}

// work runs rows in one session until none is left. It takes a row only once it has a browser.
func (b *batch) work(ctx, waiting context.Context, stopWaiting func(), call *command.Call) {
	turn := session.Of(call)
	host := b.host(call, call.Client, pace{SlowMo: b.pace.SlowMo, Exact: b.pace.Exact})
	host.Progress, host.OnEntry = func(command.Progress) {}, nil
	usesPage := slices.ContainsFunc(b.program.Commands, func(cmd *command.Command) bool { return cmd.Scope >= command.Page })
	needsOwnTab := usesPage && (call != b.call || turn.Settings().Grid != "")
	var last *flow.Record
	for b.hasRows() && ctx.Err() == nil {
		if needsOwnTab {
			if err := turn.EnsureTab(waiting); err != nil {
				b.noteLostWorker(waiting, err)
				return
			}
		}
		row := b.takeRow()
		if row == 0 {
			break
		}
		if last != nil {
			closePopups(ctx, turn, last)
		}
		if last != nil && last.Error != nil || last == nil && b.journal.State(row).Status != "" || hasDialog(turn) {
			host.Recover(ctx, b.program)
		}
		last = b.runRow(ctx, host, row, turn.Name)
	}
	stopWaiting()
}

func hasDialog(turn *session.Turn) bool {
	return turn.Current() != nil && turn.Current().Dialog() != nil
}

// closePopups keeps the tabs that each row opens from adding up.
func closePopups(ctx context.Context, turn *session.Turn, row *flow.Record) {
	for _, number := range row.Tabs[min(1, len(row.Tabs)):] {
		if number > row.Tabs[0] && !turn.IsPersons() {
			_ = turn.CloseTab(ctx, number) // the row may have closed it
		}
	}
}

func (b *batch) hasRows() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.waiting) > 0 && !b.stopped
}

// takeRow returns 0 if none may begin.
func (b *batch) takeRow() (row int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.waiting) > 0 && !b.stopped {
		row, b.waiting = b.waiting[0], b.waiting[1:]
	}
	return row
}

func (b *batch) stop(cause error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.stopped, b.broken = true, cmp.Or(b.broken, cause)
}

// noteLostWorker keeps why a session got no browser. That matters only if the others leave rows undone too.
func (b *batch) noteLostWorker(waiting context.Context, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if waiting.Err() == nil {
		b.noBrowser = err
	}
}

func (b *batch) runRow(ctx context.Context, host flow.Host, row int, sessionName string) *flow.Record {
	record := newRecord(b.call, b.program)
	record.Row, record.PartOf, record.Session = row, b.record.ID, sessionName
	state := flow.RowState{Row: row, Digest: b.program.RowDigest(b.rows.Rows[row-1].Cells)}
	beganWrite := false
	host.BeforeWrite = sync.OnceValue(func() error {
		beganWrite = true
		return b.journal.Set(flow.RowState{Row: row, Digest: state.Digest, Status: flow.Unsure, Error: "it has not ended"})
	})
	err := host.Run(ctx, b.program, maps.Clone(b.rows.values[row-1]), record)
	state.Status, state.Outputs = flow.Succeeded, record.Outputs
	lostBrowser := errcode.Of(err) == errcode.BrowserCrashed
	if err != nil {
		record.Status, record.Error = flow.Failed, errcode.From(err)
		state.Status, state.Run = flow.Failed, record.ID
		state.Error, _, _ = strings.Cut(b.Registry.Word(err.Error(), b.fileFront()), "\n")
		// With the browser went its log of requests.
		if record.Wrote || beganWrite && (lostBrowser || ctx.Err() != nil) {
			state.Status = flow.Unsure
		}
	}
	if err := b.journal.Set(state); err != nil {
		b.stop(fmt.Errorf("the state of row %d cannot be stored: %w", row, err))
	}
	b.results.touch()
	if b.call.Client.Front == command.UI {
		b.emitRow(state)
	}
	b.endRow(record, err != nil && !b.record.Batch.KeepGoing && (!lostBrowser || b.record.Batch.Parallel < 2))
	b.reportProgress()
	return record
}

func (b *batch) endRow(record *flow.Record, stops bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	kept := *record
	if record.Error != nil {
		b.failed++
	} else { // thousands of rows would hold on to every step's reply
		kept.Entries = append([]flow.Entry{}, slices.DeleteFunc(record.Entries, func(entry flow.Entry) bool {
			return entry.Status == flow.Succeeded && entry.Notes == nil
		})...)
	}
	b.ran, b.stopped = append(b.ran, &kept), b.stopped || stops
}

// fileFront words what goes into the output file, where the UI cannot word it.
func (b *batch) fileFront() command.Front {
	if b.call.Client.Front == command.UI {
		return command.CLI
	}
	return b.call.Client.Front
}

func (b *batch) emitRow(state flow.RowState) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.call.Emit(state)
}

func (b *batch) reportProgress() {
	const width = 24
	b.mu.Lock()
	defer b.mu.Unlock()
	message := fmt.Sprintf("%d of %s", len(b.ran), textfmt.Count(b.total, "row"))
	if b.failed > 0 {
		message += fmt.Sprintf(", %d failed", b.failed)
	}
	if filled := width * len(b.ran) / max(b.total, 1); b.call.Client.Front == command.CLI {
		message = "[" + strings.Repeat("#", filled) + strings.Repeat("-", width-filled) + "] " + message
	}
	b.call.Report(command.Progress{Done: float64(len(b.ran)), Total: float64(b.total), Message: message})
}
