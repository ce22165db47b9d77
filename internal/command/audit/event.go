// Package audit writes the lines of the home's audit.jsonl.
package audit

import (
	"maps"
	"slices"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
)

// An Event is one line of the audit log.
type Event struct {
	Tool   string
	Front  command.Front
	Code   errcode.Code // empty for a success
	Fields map[string]any
}

// Record appends the event. The pipeline does this for calls; it is exported for what happens outside one.
func (e Event) Record(home store.Home, redactor *redact.Redactor) error {
	result := "ok"
	if e.Code != "" {
		result = string(e.Code)
	}
	object := command.Object{
		{Name: "timestamp", Value: time.Now().UTC().Format(time.RFC3339Nano)},
		{Name: "tool", Value: e.Tool},
		{Name: "result", Value: result},
		{Name: "front", Value: e.Front},
	}
	for _, name := range slices.Sorted(maps.Keys(e.Fields)) {
		object = append(object, command.Member{Name: name, Value: redactor.Value(name, e.Fields[name])})
	}
	line, err := textfmt.JSON(object)
	if err != nil {
		return err
	}
	_, err = (&store.Log{Path: home.Path("audit.jsonl")}).Write(append(line, '\n'))
	return err
}
