package flow

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/session/secret"
)

const (
	recordVersion = 1
	mostEntries   = 500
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
	// Leftover is a digest of old lines that must not pass for the step's expected message.
	Leftover string `json:"leftover,omitempty"`
}

// An Entry is what became of one step.
type Entry struct {
	Step    string `json:"step"`
	Status  Status `json:"status"`
	Message string `json:"message,omitempty"`
	Millis  int64  `json:"ms"`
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
	if r.Entries = append(r.Entries, entry); len(r.Entries) > mostEntries {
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

// digest stands for the steps before each of the places. It is "" unless the program has a step at each.
func (p *Program) digest(places []*Place) string {
	var before [][]*Step
	steps := p.Steps
	for _, place := range places {
		if place.Step >= len(steps) {
			return ""
		}
		before = append(before, steps[:place.Step])
		switch step := steps[place.Step]; {
		case step.Kind == KindFlow:
			steps = p.Flows[step.Flow].Steps
		case place.Otherwise:
			steps = step.Else
		default:
			steps = step.Body
		}
	}
	if before == nil {
		return ""
	}
	data, _ := json.Marshal(before) // they came from YAML
	return fmt.Sprintf("%.8x", sha256.Sum256(data))
}

// A Resumption says what to do with the step at which a run stopped.
type Resumption int

// The ways to resume.
const (
	AsItStands Resumption = iota // do what is known not to be done
	Repeat
	Skip
)

// Resume goes on with a run that stopped. secrets gives again the values that its record does not hold.
func (h Host) Resume(ctx context.Context, program *Program, record *Record, secrets map[string]any, how Resumption) error {
	switch {
	case record.Status == Running:
		return errcode.Errorf(errcode.Busy, "the run %s is still going", record.ID)
	case len(record.Places) == 0:
		return errcode.Invalid("the run %s has no step left to resume at", record.ID)
	case record.Digest == "" || record.Digest != program.digest(record.Places):
		return errcode.Invalid("the steps of %s that had run have been changed since, so the run cannot be resumed", record.Flow)
	case how == AsItStands && record.Places[len(record.Places)-1].Stage == Unknown:
		return errcode.Errorf(errcode.OutcomeUnknown, "%s may have had its effect; look, and then resume with --skip or --repeat", record.At)
	}
	for _, place := range record.Places {
		for name, value := range place.Values {
			if text, is := value.(string); is && strings.Contains(text, redact.Mask) && !program.hasSecret(name) {
				return errcode.Errorf(errcode.Unsupported, "${%s} held a secret, which was not stored, so the run cannot be resumed", name)
			}
		}
	}
	given := map[string]any{}
	for name, value := range secrets {
		if variable := program.Variable(name); variable == nil || variable.Type != Secret {
			return errcode.Invalid("a run resumes with the values that it had; only a secret can be given again, and %q is none", name)
		}
		given[name] = value
	}
	for _, variable := range program.Variables {
		if stored := record.Places[0].Values[variable.Name]; given[variable.Name] == nil && (variable.Type != Secret || strings.HasPrefix(Text(stored), secret.Prefix)) {
			given[variable.Name] = stored
		}
	}
	values, err := program.Bind(given)
	if err != nil {
		return err
	}
	record.Error, record.Screenshot, record.Finished = nil, "", time.Time{}
	return (&runner{Host: h, program: program, record: record, ahead: record.Places, resuming: how}).run(ctx, values)
}

func (p *Program) hasSecret(name string) bool {
	for _, f := range p.Flows {
		if variable := f.Variable(name); variable != nil && variable.Type == Secret {
			return true
		}
	}
	return false
}
