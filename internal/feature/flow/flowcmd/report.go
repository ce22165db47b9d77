package flowcmd

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/flow"
	"github.com/deckhand/deckhand/internal/reply/paging"
)

// A report is one run, or one for each row.
type report struct {
	runs []flow.Record
	// batch is the id of a run over rows.
	batch string
	// preview takes the place of the runs, for a dry run.
	preview *preview
	lines   []string
	images  []command.Image
}

// shown strips a record of its resume state and, for an agent, of local paths. It words the mentions that were stored.
func (t *Toolset) shown(call *command.Call, record *flow.Record) flow.Record {
	public := *record
	public.Entries = slices.Clone(record.Entries)
	for i, entry := range public.Entries {
		public.Entries[i].Message = t.Registry.Word(entry.Message, call.Client.Front)
	}
	if record.Error != nil {
		public.Error = new(*record.Error)
		public.Error.Message = t.Registry.Word(record.Error.Message, call.Client.Front)
	}
	public.Places, public.Digest, public.Tabs = nil, "", nil
	if !call.Client.Person {
		public.Screenshot, public.File, public.Batch, public.Vars = "", "", nil, nil
	}
	return public
}

// add leaves out the entries that an earlier call has reported.
func (r *report) add(t *Toolset, call *command.Call, record *flow.Record, reported int) {
	r.runs = append(r.runs, t.shown(call, record))
	prefix := ""
	if r.batch != "" {
		prefix = fmt.Sprintf("row %d: ", record.Row)
	}
	for i, entry := range record.Entries {
		if i < reported && len(record.Entries) > reported {
			continue
		}
		stopsHere := record.Error != nil && i == len(record.Entries)-1 && record.Places != nil
		if entry.Status != flow.Succeeded && !stopsHere {
			r.lines = append(r.lines, fmt.Sprintf("%s%s %s: %s", prefix, entry.Step, entry.Status, entry.Message))
		}
		for _, note := range entry.Notes {
			r.lines = append(r.lines, fmt.Sprintf("%s%s: %s", prefix, entry.Step, note))
		}
	}
	if record.Status == flow.Succeeded {
		r.lines = append(r.lines, fmt.Sprintf("%s%s succeeded, in %s", prefix, record.Flow, textfmt.Count(record.StepsRun, "step")))
	} else if r.batch != "" && record.Error != nil {
		r.lines = append(r.lines, fmt.Sprintf("%s%s (run %s)", prefix, record.Error.Message, record.ID))
	}
	if record.Outputs != nil {
		r.lines = append(r.lines, prefix+paging.Cap(call, string(record.Outputs)))
	}
}

func (t *Toolset) conclude(call *command.Call, record *flow.Record, reported int, err error) (*report, error) {
	r := &report{}
	if record.Status == "" {
		return r, err // it never began
	}
	r.add(t, call, record, reported)
	if err == nil {
		return r, nil
	}
	if png, unread := os.ReadFile(record.Screenshot); unread == nil && call.Client.Front == command.MCP {
		r.images = []command.Image{{MIME: "image/png", Data: png}}
	}
	return r, withAdvice(call, record, err)
}

func withAdvice(call *command.Call, record *flow.Record, err error) error {
	if record.Screenshot != "" && call.Client.Person && call.Client.Front != command.UI {
		err = fmt.Errorf("%w\nthe page as it was: %s", err, record.Screenshot)
	}
	if code := errcode.Of(err); record.Places != nil && (code == errcode.SelectorNotFound || code == errcode.Ambiguous) {
		return fmt.Errorf("%w\nto go on at that step, give %s the run %s, with %s set to the right element, and %s to mend the flow",
			err, command.Mention("flow resume"), record.ID, command.Option("use"), command.Option("keep"))
	}
	if record.Places != nil {
		err = fmt.Errorf("%w\nto go on at that step, give %s the run %s", err, command.Mention("flow resume"), record.ID)
	}
	return err
}

func (r *report) GotSomewhere() bool      { return r.runs != nil }
func (r *report) Images() []command.Image { return r.images }
func (r *report) Text() string            { return strings.Join(r.lines, "\n") }

func (r *report) MarshalJSON() ([]byte, error) {
	if r.preview != nil {
		return json.Marshal(r.preview)
	}
	if r.batch != "" {
		return command.Members("id", r.batch, "runs", r.runs).MarshalJSON()
	}
	if r.runs == nil {
		return command.Members("runs", r.runs).MarshalJSON()
	}
	return json.Marshal(r.runs[0])
}
