// Package chat holds a person's conversations with an agent program of their own, which gets deckhand's tools.
package chat

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/feature/chat/engine"
)

// The limits.
const (
	MaxMessageBytes = 256 << 10
	MaxImages       = 8
	MaxImageBytes   = 5 << 20
	maxItems        = 2000
	maxOptions      = 50
	maxWorking      = 8
	// The limits, in bytes, on what is kept of an engine's output.
	maxPassageBytes = 1 << 20
	maxDetailBytes  = 64 << 10
	maxOutputBytes  = 8 << 10
	maxSummaryBytes = 300
)

// The permissions: what happens to a call that is not read-only.
const (
	Ask      = "ask"
	Edits    = "edits" // changes to the project's files need no approval
	ReadOnly = "read"
	All      = "all"
)

// A Setup is what the person chooses for a conversation.
type Setup struct {
	Engine      string   `json:"engine"`
	Model       string   `json:"model"`
	Folder      string   `json:"folder"`
	Permissions string   `json:"permissions"`
	Toolsets    []string `json:"toolsets"`
	EngineTools bool     `json:"engine_tools"`
	Options     []string `json:"options"`
}

func (s Setup) reach() engine.Reach {
	switch {
	case s.EngineTools:
		return engine.Everything
	case s.Folder != "":
		return engine.Project
	}
	return engine.DeckhandOnly
}

func (s Setup) check() error {
	kind, err := engine.Named(s.Engine)
	if err != nil {
		return err
	}
	if info, err := os.Stat(s.Folder); s.Folder != "" && (err != nil || !info.IsDir()) {
		return errcode.Invalid("there is no folder %q; choose the one that holds the project's code", s.Folder)
	}
	if len(s.Options) > maxOptions || len(s.Model)+len(strings.Join(s.Options, "")) > 16<<10 {
		return errcode.Invalid("give at most %d options, of 16 KB together with the model's name", maxOptions)
	}
	return kind.CheckOptions(s.Options)
}

// The states of a conversation.
const (
	Idle    = "idle"
	Working = "working"
	Asking  = "asking"
)

// A Header is all of a conversation but its items.
type Header struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	State string `json:"state"`
	Setup
	// ModelUsed and Thread are the engine's own names for the model and the conversation.
	ModelUsed string `json:"model_used"`
	Thread    string `json:"thread"`
	// Allowed lists the tools of deckhand's that the person need not be asked about again.
	Allowed []string `json:"allowed"`
	// Sites are the origins whose changes from the visual editor the person has sent here.
	Sites   []string     `json:"sites"`
	Usage   engine.Usage `json:"usage"`
	Updated time.Time    `json:"updated"`
	// Revision grows with every change.
	Revision int64 `json:"revision"`
}

// The kinds of item.
const (
	FromPerson = "person"
	FromAgent  = "agent"
	ToolCall   = "tool"
	Notice     = "notice"
)

// The severities.
const (
	Info    = "info"
	Success = "success"
	Warning = "warning"
	Failure = "error"
)

// An Item is one entry of a conversation's timeline.
type Item struct {
	// ID counts from 1. Revision is the conversation's when the item last changed.
	ID       int    `json:"id"`
	Revision int64  `json:"revision"`
	Kind     string `json:"kind"`
	Text     string `json:"text,omitempty"`
	Severity string `json:"severity,omitempty"`
	// Code is that of the failure which ended the turn.
	Code   errcode.Code `json:"code,omitempty"`
	Images []string     `json:"images,omitempty"`
	Tab    *Tab         `json:"tab,omitempty"`
	// NoTab says why the tab that was asked for could not be read.
	NoTab   string   `json:"no_tab,omitempty"`
	Changes *Changes `json:"changes,omitempty"`
	Tool    Tool     `json:"tool,omitzero"`
}

// The statuses of a tool call, beside [Asking].
const (
	Running = "running"
	Done    = "done"
	Failed  = "failed"
	Denied  = "denied"
	// Stopped calls had no result when their turn ended, so they may have run in part.
	Stopped = "stopped"
)

// A Tool is a tool call as the timeline shows it.
type Tool struct {
	Name    string       `json:"name"`
	Ours    bool         `json:"ours"`
	Class   engine.Class `json:"class"`
	Status  string       `json:"status"`
	Summary string       `json:"summary,omitempty"`
	Detail  string       `json:"detail,omitempty"`
	Diff    string       `json:"diff,omitempty"`
	Added   int          `json:"added,omitempty"`
	Removed int          `json:"removed,omitempty"`
	// Reason is why the engine asks, or why the call was denied.
	Reason string `json:"reason,omitempty"`
	Output string `json:"output,omitempty"`
}

func (i *Item) setStatus(status string) {
	severities := map[string]string{Done: Success, Failed: Failure, Asking: Warning, Denied: Warning, Stopped: Warning}
	i.Tool.Status, i.Severity = status, cmp.Or(severities[status], Info)
}

func (i *Item) isOpen() bool { return slices.Contains([]string{Running, Asking}, i.Tool.Status) }

func (t *Tool) setDiff(diff string) {
	t.Added, t.Removed = engine.CountDiff(diff)
	t.Diff = truncate(diff, maxDetailBytes)
}

// truncate keeps at most that many bytes, and says how many it left out.
func truncate(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return fmt.Sprintf("%s… (%d more bytes)", text[:limit], len(text)-limit)
}
