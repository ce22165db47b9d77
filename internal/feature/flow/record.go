package flow

import (
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
)

const (
	recordVersion = 1
	maxEntries    = 500
)

// A Status is how a run or a step stands.
type Status string

// The statuses.
const (
	Running     Status = "running"
	Succeeded   Status = "succeeded"
	Failed      Status = "failed"
	Interrupted Status = "interrupted" // the process ended under it
	Retried     Status = "retried"
	Skipped     Status = "skipped"
)

// A Stage is how far a step has come.
type Stage string

// The stages.
const (
	Unsent  Stage = ""
	Unknown Stage = "unknown" // it may have had its effect
	Done    Stage = "done"    // only its check is left
)

// A Place is where a run stands in one list of steps.
type Place struct {
	Step      int    `json:"step"`
	Stage     Stage  `json:"stage,omitempty"`
	Otherwise bool   `json:"otherwise,omitempty"`
	Round     int    `json:"round,omitempty"`
	Items     []any  `json:"items,omitempty"`
	Results   []any  `json:"results,omitempty"`
	Values    Values `json:"values,omitempty"`
	// StaleMessage is a digest of lines that were there before the step, and must not pass for its expected message.
	StaleMessage string `json:"leftover,omitempty"`
	// Started is when the last command here was sent.
	Started time.Time `json:"started,omitzero"`
	// StepDigest identifies the step that this place belongs to, and RanDigest the steps around it that have run.
	StepDigest string `json:"step_digest,omitempty"`
	RanDigest  string `json:"ran_digest,omitempty"`
}

// An Entry is what became of one step.
type Entry struct {
	Step    string `json:"step"`
	Status  Status `json:"status"`
	Message string `json:"message,omitempty"`
	Millis  int64  `json:"ms"`
	// Notes are what a reader should know even of a step that succeeded: a healed target, or a download.
	Notes []string `json:"notes,omitempty"`
}

// A Record is one run.
type Record struct {
	Version int    `json:"version"`
	ID      string `json:"id"`
	Flow    string `json:"flow"`
	// File is where the flow was read, if it is not a stored one.
	File string `json:"file,omitempty"`
	// Session names the one that it ran in, unless that was private.
	Session string `json:"session,omitempty"`
	// Vars are the values that it was given, without the secret ones.
	Vars map[string]any `json:"vars,omitempty"`
	// At is the write that was last begun.
	At string `json:"at,omitempty"`
	// Published is set if it ran as a tool, with that copy and its grants.
	Published  bool            `json:"published,omitempty"`
	Row        int             `json:"row,omitempty"`
	Trigger    string          `json:"trigger,omitempty"`
	Status     Status          `json:"status"`
	Started    time.Time       `json:"started"`
	Finished   time.Time       `json:"finished,omitzero"`
	StepsRun   int             `json:"steps_run"`
	Entries    []Entry         `json:"entries"`
	Outputs    json.RawMessage `json:"outputs,omitempty"`
	Error      *errcode.Error  `json:"error,omitempty"`
	Screenshot string          `json:"screenshot,omitempty"`
	// Places is where it stopped, outermost first, and Digest stands for the steps before that.
	Places []*Place `json:"places,omitempty"`
	Digest string   `json:"digest,omitempty"`
	// Batch is set for a run over the rows of a file, and PartOf names that run in the record of one of its rows.
	Batch  *Batch `json:"batch,omitempty"`
	PartOf string `json:"part_of,omitempty"`
	// Wrote is set once a step may have changed something on a site.
	Wrote bool `json:"wrote,omitempty"`
	// Tabs are the session's numbers for those that the run has come to.
	Tabs []int `json:"tabs,omitempty"`
}

// NewRecord makes the record of a run that is about to begin. Ids sort by time.
func NewRecord(flow string) *Record {
	now := time.Now().UTC()
	id := strings.Replace(now.Format("20060102-150405.000"), ".", "", 1) + "-" + strings.ToLower(rand.Text()[:4])
	return &Record{Version: recordVersion, ID: id, Flow: flow, Started: now, Entries: []Entry{}}
}

func (r *Record) add(entry Entry) {
	if entry.Status == Succeeded {
		r.StepsRun++
	}
	r.Entries = append(r.Entries, entry)
	if len(r.Entries) > maxEntries {
		r.Entries = slices.Delete(r.Entries, 0, 1)
	}
}

func (r *Record) finish(outputs command.Object, err error, mask func(string) string) {
	r.Status, r.Finished = Succeeded, time.Now().UTC()
	if outputs != nil {
		r.Outputs, _ = masked(outputs, mask) // they came from JSON or YAML
	}
	if err != nil {
		r.Status, r.Error = Failed, errcode.From(err)
		r.Error.Message = mask(r.Error.Message)
	}
}

// MaskedOutputs are the outputs with mask applied to their texts.
func (r *Record) MaskedOutputs(mask func(string) string) json.RawMessage {
	if r.Outputs == nil {
		return nil
	}
	outputs, _ := masked(r.Outputs, mask) // it is JSON already
	return outputs
}

// masked is a value as JSON, with mask applied inside its strings and not to its names, its structure or some members.
func masked(value any, mask func(string) string, except ...string) (json.RawMessage, error) {
	data, err := textfmt.JSON(value)
	if err != nil || mask(string(data)) == string(data) {
		return data, err
	}
	var generic any
	if err := FromJSON(data, &generic); err != nil {
		return nil, err
	}
	generic, _ = mapTexts("", generic, func(key, text string) (any, error) {
		if slices.Contains(except, key) {
			return text, nil
		}
		return mask(text), nil
	})
	return textfmt.JSON(generic)
}
