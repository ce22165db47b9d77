package chains

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/chain"
	"github.com/deckhand/deckhand/internal/reply"
)

const maxImages = 4

type stepReport struct {
	Command  string          `json:"command"`
	Raw      string          `json:"raw"`
	Success  bool            `json:"success"`
	Data     json.RawMessage `json:"data"`
	Tips     []string        `json:"tips,omitempty"`
	Error    errcode.Code    `json:"error,omitempty"`
	Message  string          `json:"message,omitempty"`
	Duration int64           `json:"duration"`

	text    string
	failure *errcode.Error
}

type report struct {
	Steps         []stepReport `json:"steps"`
	TotalDuration int64        `json:"totalDuration"`
	StoppedAt     int          `json:"stoppedAt,omitempty"`
	StoppedReason string       `json:"stoppedReason,omitempty"`

	lastPlace int // of the last step that ran, among all that are written
	changes   string
	images    []command.Image
	limited   bool
}

func (r *report) add(step *chain.Step, plan plan, reply command.Reply, took time.Duration) {
	entry := stepReport{
		Command: step.Words[0].Text, Raw: step.Raw, Success: reply.Err == nil, Data: reply.Data, Tips: reply.Tips,
		Duration: took.Milliseconds(),
		text:     reply.Text, failure: reply.Err,
	}
	if strings.Contains(plan.command.Name, " ") {
		entry.Command = plan.command.Name
	}
	if reply.Err != nil {
		entry.Error, entry.Message = reply.Err.Code, reply.Err.Message
	}
	// A step that failed may have targeted a password field.
	var data struct{ Concealed bool }
	isCredential := func(param command.Param) bool { return param.Private && redact.IsSensitive(param.Name) }
	mayBeConcealed := plan.hasPrivate() && (json.Unmarshal(reply.Data, &data) != nil || data.Concealed)
	if mayBeConcealed || slices.ContainsFunc(plan.command.Params(), isCredential) {
		entry.Raw = plan.masked(step)
	}
	r.Steps, r.images = append(r.Steps, entry), append(r.images, reply.Images...)
	r.images = r.images[max(len(r.images)-maxImages, 0):]
}

// stop makes the last step's failure the chain's.
func (r *report) stop(notRun int) error {
	last := r.Steps[len(r.Steps)-1]
	r.StoppedAt, r.StoppedReason = len(r.Steps), last.Message
	failure := *last.failure
	failure.Message = fmt.Sprintf("[FAIL] %s: %s", redact.Credentials(last.Raw), last.Message)
	if notRun > 0 {
		failure.Message += fmt.Sprintf("\nStopped: %s did not run", textfmt.Count(notRun, "later step"))
	}
	failure.Question = nil // an answer would run the whole chain again
	return &failure
}

func (r *report) GotSomewhere() bool      { return len(r.Steps) > 0 }
func (r *report) Images() []command.Image { return r.images }

// Text is for agents, who know what they wrote: it names only the steps that failed.
func (r *report) Text() string {
	return r.join(func(step stepReport) string { return step.text })
}

func (r *report) Print() string {
	return r.join(func(step stepReport) string {
		return strings.TrimSuffix("[OK] "+step.Raw+strings.ReplaceAll("\n"+step.text, "\n", "\n     "), "\n     ")
	})
}

func (r *report) join(success func(stepReport) string) string {
	var parts []string
	room := reply.MaxBudget
	for i, step := range r.Steps {
		text := success(step)
		if !step.Success {
			text = step.text
			if i+1 != r.StoppedAt {
				text = strings.TrimSpace(fmt.Sprintf("%s\n[FAIL] %s: %s", text, step.Raw, step.Message))
			}
		}
		if r.limited && len(text) > max(room, 500) && i > 0 {
			text = fmt.Sprintf("(the %d bytes from step %d do not fit this reply)", len(text), i+1)
		}
		room, parts = room-len(text), append(parts, text)
	}
	return strings.Join(slices.DeleteFunc(append(parts, r.changes), func(part string) bool { return part == "" }), "\n")
}

func (p plan) hasPrivate() bool {
	return slices.ContainsFunc(p.command.Params(), func(param command.Param) bool { return param.Private })
}

// masked is the step as it was written, less the values of its private parameters.
func (p plan) masked(step *chain.Step) string {
	var given map[string]any
	_ = json.Unmarshal(p.args, &given) // it was decoded before it ran
	var private []string
	for _, param := range p.command.Params() {
		if !param.Private {
			continue
		}
		values := given[param.Name]
		if list, isList := values.([]any); isList && param.Pairs {
			for i := 0; i < len(list); i += 2 {
				list[i] = nil
			}
		}
		private = append(private, wordsOf(values)...)
	}
	raw := step.Raw
	for i, word := range slices.Backward(step.Words) {
		_, value, hasValue, _ := word.Flag()
		if slices.Contains(private, word.Text) && i > 0 || hasValue && slices.Contains(private, value) {
			raw = raw[:step.Offsets[i][0]] + redact.Mask + raw[step.Offsets[i][1]:]
		}
	}
	return raw
}

func wordsOf(value any) (words []string) {
	switch value := value.(type) {
	case string:
		words, _ = command.AsList(value)
		return append(words, value)
	case []any:
		for _, item := range value {
			words = append(words, wordsOf(item)...)
		}
	}
	return words
}
