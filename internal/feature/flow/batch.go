package flow

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"
	"time"
)

// A Batch is what a run over the rows of a file needs to be resumed. It holds no row: the file is read again.
type Batch struct {
	Data     string `json:"data"`
	Encoding string `json:"encoding,omitempty"`
	Output   string `json:"output,omitempty"`
	Rows     int    `json:"rows,omitempty"` // how many the file has
	// Vars are the values that every row shares, without the secret ones.
	Vars      map[string]any `json:"vars,omitempty"`
	FromRow   int            `json:"from_row,omitempty"`
	Parallel  int            `json:"parallel,omitempty"`
	KeepGoing bool           `json:"keep_going,omitempty"`
}

// Unsure is the status of a row that did not succeed, and whose write may have happened.
const Unsure Status = "unknown"

// A RowState is how a row stands. A row that has none has not run.
type RowState struct {
	Row    int    `json:"row"`
	Status Status `json:"status"`
	// Digest stands for its cells, so that a row which has moved does not inherit another's state.
	Digest  string          `json:"digest"`
	Outputs json.RawMessage `json:"outputs,omitempty"`
	Error   string          `json:"error,omitempty"`
	// Run is the record of a row that failed.
	Run string `json:"run,omitempty"`
}

// RowDigest stands for a row's cells, apart from those of secret variables.
func (f *Flow) RowDigest(cells map[string]string) string {
	cells = maps.Clone(cells)
	maps.DeleteFunc(cells, func(name, _ string) bool { return f.Variable(name).Type == Secret })
	return digestOf(cells)
}

// A Journal is a batch's run, with a file that gets a line for each change of a row's state. The last line for a row holds.
type Journal struct {
	store   Store
	record  *Record
	mask    func(string) string
	release func()

	mu     sync.Mutex
	file   *os.File
	states map[int]RowState
}

// OpenJournal locks a batch's run, and reads what an earlier attempt has left.
func (s Store) OpenJournal(record *Record, mask func(string) string) (_ *Journal, err error) {
	j := &Journal{store: s, record: record, mask: mask, states: map[int]RowState{}}
	j.release, err = s.begin(record)
	if err != nil {
		return nil, err
	}
	j.file, err = os.OpenFile(s.runPath(record.ID, ".rows"), os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		err = j.read()
	}
	if err != nil {
		j.Close()
		return nil, err
	}
	return j, nil
}

// RowStates lists the rows of a batch that have run, also while it goes on.
func (s Store) RowStates(record *Record) (_ []RowState, err error) {
	j := &Journal{store: s, record: record, states: map[int]RowState{}}
	j.file, err = os.Open(s.runPath(record.ID, ".rows"))
	if err != nil {
		return nil, err
	}
	defer j.file.Close()
	err = j.read()
	return j.States(), err
}

func (j *Journal) read() error {
	lines := bufio.NewScanner(j.file)
	lines.Buffer(nil, 8*maxValueBytes)
	for lines.Scan() {
		var state RowState
		if json.Unmarshal(lines.Bytes(), &state) == nil { // a crash may have cut a line short
			j.states[state.Row] = state
		}
	}
	for row, state := range j.states {
		// A failed row may have been resumed by itself since.
		switch own, err := j.store.Record(state.Run); {
		case err != nil:
		case own.Status == Succeeded:
			j.states[row] = RowState{Row: row, Status: Succeeded, Digest: state.Digest, Outputs: own.Outputs}
		case own.Wrote || own.Status != Failed:
			state.Status = Unsure
			j.states[row] = state
		}
	}
	return lines.Err()
}

// Start stores the run as one that is going.
func (j *Journal) Start() error {
	j.record.Error, j.record.Finished, j.record.Entries = nil, time.Time{}, []Entry{}
	return j.save()
}

// save masks nothing in Batch, with which a resumed run goes on.
func (j *Journal) save() error {
	return j.store.saveRecord(j.record, func(text string) string { return text })
}

// State has no status for a row that has not run.
func (j *Journal) State(row int) RowState {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.states[row]
}

// States lists the rows that have run, in order.
func (j *Journal) States() []RowState {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.SortedFunc(maps.Values(j.states), func(a, b RowState) int { return a.Row - b.Row })
}

// Set notes a row's state. Only Unsure waits for the disk: where another is lost, the row stays as it was, which is safe.
func (j *Journal) Set(state RowState) error {
	line, err := masked(state, j.mask, "status", "digest", "run")
	if err != nil {
		return err
	}
	j.mu.Lock()
	j.states[state.Row] = state
	_, err = fmt.Fprintf(j.file, "\n%s", line)
	j.mu.Unlock()
	if err == nil && state.Status == Unsure {
		err = j.file.Sync()
	}
	return err
}

// Finish stores how the batch ended, with an entry for each row that is not done.
func (j *Journal) Finish(failure error) error {
	for _, state := range j.States() {
		if state.Status != Succeeded {
			j.record.add(Entry{Step: fmt.Sprintf("row %d", state.Row), Status: state.Status, Message: j.mask(state.Error)})
		}
	}
	j.record.finish(nil, failure, j.mask)
	return errors.Join(j.file.Sync(), j.save())
}

// Close unlocks the run.
func (j *Journal) Close() {
	if j.file != nil {
		_ = j.file.Close() // Finish has reported what was not written
	}
	j.release()
}
