// Package flowcmd declares the flows toolset, `deckhand flow ...`, and the tools that published flows become.
package flowcmd

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/files"
	"github.com/deckhand/deckhand/internal/feature/flow"
	"github.com/deckhand/deckhand/internal/feature/flow/trigger"
	"github.com/deckhand/deckhand/internal/session"
	"github.com/deckhand/deckhand/internal/session/secret"
)

// Options are what flows need from the rest of the program.
type Options struct {
	Home     store.Home
	Registry *command.Registry
	Logger   *slog.Logger
	Sessions *session.Manager
	Secrets  *secret.Store
	// CallAs runs a command through the pipeline for a client, as a step of parent unless that is nil.
	CallAs func(ctx context.Context, client *command.Client, request command.Request, parent *command.Call, brief bool) command.Reply
}

// A Toolset is the flows subsystem.
type Toolset struct {
	Options
	store     flow.Store
	published publishedTools
	scheduler *trigger.Scheduler
}

// New makes the subsystem, and gives the registry the published flows.
func New(options Options) *Toolset {
	t := &Toolset{Options: options, store: flow.Store{Home: options.Home}}
	t.scheduler = &trigger.Scheduler{Home: options.Home, Sessions: options.Sessions, Logger: options.Logger, Fire: t.fire}
	options.Registry.AddSource(t.tools)
	return t
}

// Commands declares the tools, and then what only a person may run.
func (t *Toolset) Commands() []*command.Command {
	commands := slices.Concat(t.saving(), t.running(), t.browsing(), t.publishing(), t.recording(), t.triggering(), t.converting(),
		t.editing(), t.batchFiles())
	for _, cmd := range commands {
		cmd.AlsoInUI, cmd.History = cmd.Local, command.NeverInHistory
		cmd.Topic = "Flows"
		if cmd.Tool != "" {
			cmd.Toolset = flow.Toolset
		}
	}
	return commands
}

// Sections lists no key of config.yaml.
func (*Toolset) Sections() []string { return nil }

// Check has no settings to refuse.
func (*Toolset) Check(*command.Client) error { return nil }

// StartTriggers arms the stored triggers.
func (t *Toolset) StartTriggers() { t.scheduler.Start() }

// Busy reports whether any trigger waits to fire.
func (t *Toolset) Busy() bool { return t.scheduler.Busy() }

// Close ends the triggers' runs.
func (t *Toolset) Close() { t.scheduler.Close() }

func (t *Toolset) readFile(client *command.Client, path string) ([]byte, error) {
	resolved, err := files.Access{Home: t.Home, Client: client}.Readable(path)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(resolved)
	if err != nil {
		return nil, errcode.Invalid("cannot read %q: %v", path, textfile.Cause(err))
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, flow.MaxBytes+1))
	if len(data) > flow.MaxBytes {
		return nil, errcode.Invalid("%q is larger than the limit of %d MB", path, flow.MaxBytes>>20)
	}
	return data, err
}

func (t *Toolset) readText(client *command.Client, path string) (string, error) {
	data, err := t.readFile(client, path)
	if err != nil {
		return "", err
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return "", errcode.Invalid("cannot read %q: %v", path, err)
	}
	return text, nil
}

func isFile(name string) bool { return strings.ContainsAny(name, `./\`) }

// load reads a stored flow, or a file if the name has a dot or a slash. A file's sub-flows are
// stored ones, or files beside it.
func (t *Toolset) load(client *command.Client, name string) (*flow.Program, error) {
	return flow.Load(name, t.sources(client, name), t.Registry)
}

func (t *Toolset) sources(client *command.Client, name string) func(string) (string, error) {
	return func(wanted string) (string, error) {
		switch {
		case !isFile(wanted):
			return t.store.Source(wanted)
		case !isFile(name):
			return "", errcode.Invalid("a stored flow runs only stored flows, and %q is a file", wanted)
		case wanted != name && !filepath.IsAbs(wanted):
			wanted = filepath.Join(filepath.Dir(name), wanted)
		}
		return t.readText(client, wanted)
	}
}

// assignments are values for variables: flags at the command line, and an object in a tool.
type assignments struct {
	Vars map[string]any `json:"vars" is:"private" help:"values by the names of variables, as a JSON object"`
	Var  []string       `json:"var" is:"unlisted,private" help:"NAME=VALUE; give it once for each variable"`
}

func (a assignments) values() (map[string]any, error) {
	values := map[string]any{}
	for name, value := range a.Vars {
		values[name] = value
	}
	for _, assignment := range a.Var {
		name, value, found := strings.Cut(assignment, "=")
		if _, twice := values[name]; !found {
			return nil, errcode.Invalid("write each --var as NAME=VALUE")
		} else if twice {
			return nil, errcode.Invalid("the variable %s is given twice", name)
		}
		values[name] = value
	}
	return values, nil
}

func describeVariables(f *flow.Flow) string {
	var listed []string
	for _, variable := range f.Variables {
		listed = append(listed, variable.Name)
		if variable.Default != nil {
			listed[len(listed)-1] += fmt.Sprintf("=%q", textfmt.Shorten(flow.Text(variable.Default), 60))
		}
	}
	if listed == nil {
		return ""
	}
	return "; variables: " + strings.Join(listed, ", ")
}
