package engine

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/deckhand/deckhand/internal/command"
)

// An Event is one of the types below.
type Event interface{ isEvent() }

// Began gives the engine's own name for the conversation, and the model that it chose.
type Began struct{ Thread, Model string }

// Said is the model's text: a further piece of the passage with that ID, or if Whole, all of it.
type Said struct {
	ID, Text string
	Whole    bool
}

// Called announces a tool call, or updates one.
type Called struct{ Call }

// Asked waits for [Engine.Answer]. A Call with no Name is one that was announced already.
type Asked struct {
	Question, Reason string
	Call
}

// Returned is a tool call's result.
type Returned struct {
	ID, Output string
	Images     []command.Image
	Failed     bool
	// Diff, if there is one, is what was really changed.
	Diff string
}

// Warned is trouble that the engine is still working on, such as a request that it sends again.
type Warned struct{ Text string }

// Ended ends a turn. Usage is that of the turn.
type Ended struct {
	Interrupted bool
	Err         error
	Usage       Usage
}

// Exited is the last event of a program that ended by itself.
type Exited struct{ Err error }

func (Began) isEvent()    {}
func (Said) isEvent()     {}
func (Called) isEvent()   {}
func (Asked) isEvent()    {}
func (Returned) isEvent() {}
func (Warned) isEvent()   {}
func (Ended) isEvent()    {}
func (Exited) isEvent()   {}

// Usage counts tokens. Only Claude Code reports a cost.
type Usage struct {
	Input   int     `json:"input"`
	Output  int     `json:"output"`
	Dollars float64 `json:"dollars,omitempty"`
}

// A Class says what sort of thing a tool call does.
type Class string

// The classes.
const (
	Plan   Class = "plan"
	Edit   Class = "edit"   // changes a file, or a page through the editor
	Write  Class = "write"  // makes or replaces a file
	Run    Class = "run"    // a shell command, or any other action
	Search Class = "search" // read-only
)

// A Call is a use of a tool.
type Call struct {
	ID, Name string
	// Ours is set for deckhand's tools, whose class the engine cannot know.
	Ours  bool
	Class Class
	// Summary is the file, command or target. Detail is the whole input, unless Diff shows that.
	Summary, Detail, Diff string
}

// CountDiff counts the lines that a diff adds and removes.
func CountDiff(diff string) (added, removed int) {
	for line := range strings.Lines(diff) {
		switch line[0] {
		case '+':
			added++
		case '-':
			removed++
		}
	}
	return added, removed
}

// hunks is a unified diff without its header, in which a line that starts with --- is a removed one.
func hunks(before, after string) string {
	ended := func(text string) string {
		if text == "" || strings.HasSuffix(text, "\n") {
			return text
		}
		return text + "\n"
	}
	diff := udiff.Unified("a", "b", ended(before), ended(after))
	return diff[max(strings.Index(diff, "@@"), 0):]
}

// mcpCall describes a call to any MCP server.
func mcpCall(id, server, tool string, input json.RawMessage) Call {
	call := Call{ID: id, Name: tool, Ours: server == ServerName, Class: Run}
	if !call.Ours {
		call.Name = server + ": " + tool
	}
	call.Summary, call.Detail = summarize(input)
	return call
}

// summarize picks the argument that says most about a call, and lays all of them out.
func summarize(input json.RawMessage) (summary, detail string) {
	var members map[string]json.RawMessage
	var laidOut bytes.Buffer
	if json.Unmarshal(input, &members) != nil || len(members) == 0 || json.Indent(&laidOut, input, "", "  ") != nil {
		return "", ""
	}
	const preferredNames = "command script url selector pattern query file_path notebook_path path index key text subject description"
	for name := range strings.FieldsSeq(preferredNames) {
		if value, has := members[name]; has {
			if json.Unmarshal(value, &summary) != nil {
				summary = name + " " + string(value)
			}
			break
		}
	}
	return summary, laidOut.String()
}

// A step is one line of a plan.
type step struct{ Content, Step, Status string }

func planCall(id, name string, steps []step) Call {
	call := Call{ID: id, Name: name, Class: Plan}
	for _, s := range steps {
		mark := "[ ] "
		if s.Status == "completed" {
			mark = "[x] "
		} else if call.Summary == "" {
			call.Summary = s.Content + s.Step
		}
		call.Detail += mark + s.Content + s.Step + "\n"
	}
	return call
}

// A block is a part of a tool's result, as MCP or the Messages API writes it.
type block struct {
	Type, Text, MimeType string
	Data                 []byte
	Source               struct {
		MediaType string `json:"media_type"`
		Data      []byte
	}
}

// outputOf reads a result that is text, or a list of blocks.
func outputOf(content json.RawMessage) (text string, images []command.Image) {
	var blocks []block
	if json.Unmarshal(content, &text) == nil {
		return text, nil
	}
	_ = json.Unmarshal(content, &blocks) // a block of another shape is left out
	var texts []string
	for _, b := range blocks {
		switch {
		case b.Type == "text":
			texts = append(texts, b.Text)
		case b.Type == "image" && b.Data != nil:
			images = append(images, command.Image{MIME: b.MimeType, Data: b.Data})
		case b.Type == "image":
			images = append(images, command.Image{MIME: b.Source.MediaType, Data: b.Source.Data})
		}
	}
	return strings.Join(texts, "\n"), images
}
