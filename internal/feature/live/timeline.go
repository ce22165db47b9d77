// Package live is what a person sees of the engine at work: its sessions, and a timeline of calls.
package live

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/session"
)

const (
	maxEntries = 300
	maxDetail  = 200
	maxResult  = 600
)

// An Entry is one call.
type Entry struct {
	ID      int           `json:"id"`
	Began   time.Time     `json:"began"`
	Command string        `json:"command"`
	Front   command.Front `json:"front"`
	// Session is zero for a call that has none.
	Session Identity `json:"session,omitzero"`
	// Parent is the entry of the chain or the flow that it is a step of.
	Parent  int          `json:"parent,omitempty"`
	Detail  string       `json:"detail,omitempty"`
	Running bool         `json:"running,omitempty"`
	Millis  int64        `json:"ms"`
	Code    errcode.Code `json:"code,omitempty"`
	Result  string       `json:"result,omitempty"`

	revision int
}

// entryKey gives a call's steps the id of its entry, through their context.
type entryKey struct{}

// A Timeline keeps the latest calls, in memory, without the values of private parameters.
type Timeline struct {
	Sessions *session.Manager

	mu       sync.Mutex
	entries  []*Entry
	revision int
}

// Stage comes before the permission and the queue, so that refusals and waiting calls show too.
func (t *Timeline) Stage(next command.Handler) command.Handler {
	return func(ctx context.Context, call *command.Call) (result any, err error) {
		cmd := call.Command
		// The UI's own reads and input events would crowd out the agents' calls.
		if cmd.Unaudited || call.Endless || cmd.Effect == command.Read && call.Parent == nil &&
			(cmd.Toolset == "" || call.Client.Front == command.UI) {
			return next(ctx, call)
		}
		if served := t.Sessions.Serving(call); served != nil {
			call.Redactor.Include(served.Redactor())
		}
		entry := &Entry{Began: time.Now(), Command: cmd.Name, Front: call.Client.Front, Running: true, Detail: t.detail(call)}
		entry.Parent, _ = ctx.Value(entryKey{}).(int)
		t.change(entry, call, func() {
			entry.ID = t.revision
			t.entries = append(t.entries, entry)
			if len(t.entries) > maxEntries {
				t.entries = slices.Delete(t.entries, 0, 1)
			}
		})
		code, said := errcode.Internal, "" // what a panic leaves
		defer t.change(entry, call, func() {
			entry.Running, entry.Millis, entry.Code, entry.Result = false, time.Since(entry.Began).Milliseconds(), code, said
		})
		result, err = next(context.WithValue(ctx, entryKey{}, entry.ID), call)
		code, said = errcode.Of(err), t.outcome(call, result, err)
		return result, err
	}
}

func (t *Timeline) change(entry *Entry, call *command.Call, change func()) {
	served := t.sessionOf(call)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.revision++
	entry.revision = t.revision
	if served != nil {
		entry.Session = identityOf(served)
	}
	change()
}

// Aimed is a parameter struct that names the session which a person steers, by its name or id.
type Aimed interface{ SessionWanted() string }

// sessionOf is nil for a person's command that has nothing to do with their session.
func (t *Timeline) sessionOf(call *command.Call) *session.Session {
	aimed, isAimed := call.Params.(Aimed)
	switch {
	case isAimed && aimed.SessionWanted() != "":
		return Find(t.Sessions, aimed.SessionWanted())
	case !isAimed && call.Client.Person && call.Command.Scope == command.Project:
		return nil
	}
	return t.Sessions.Serving(call)
}

func (t *Timeline) detail(call *command.Call) string {
	given := call.Loggable()
	maps.DeleteFunc(given, func(name string, _ any) bool {
		return command.FindParam(call.Command.Params(), name).Private || name == "id" && strings.HasPrefix(call.Command.Name, "live ")
	})
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(given)) {
		value, _ := textfmt.JSON(call.Redactor.Value(name, given[name])) // the redactor made it plain
		parts = append(parts, name+"="+string(value))
	}
	return textfmt.Shorten(strings.Join(parts, " "), maxDetail)
}

func (t *Timeline) outcome(call *command.Call, result any, err error) (said string) {
	if err != nil {
		said = errcode.From(err).Message
	} else if acted, ok := result.(interface {
		session.Acted
		command.Texter
	}); ok {
		said, _, _ = strings.Cut(acted.Text(), "\n")
	}
	return textfmt.Shorten(call.Mask(said), maxResult)
}

// Since lists the entries that have begun or ended after a revision, oldest first, and gives the revision now.
func (t *Timeline) Since(revision int) (changed []Entry, now int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, entry := range t.entries {
		if entry.revision > revision {
			changed = append(changed, *entry)
		}
	}
	return changed, t.revision
}
