package flowcmd

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/files"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/recorder"
	"github.com/deckhand/deckhand/internal/feature/flow"
	"github.com/deckhand/deckhand/internal/session"
)

type recordStartParams struct {
	URL string `json:"url" help:"where to begin; at the current page by default"`
}

type recordStopParams struct {
	Name        string `json:"name" help:"what to call the flow; recording- and the time by default"`
	Output      string `json:"output" alias:"o" help:"write the flow to this file, and do not store it"`
	Description string `json:"description" help:"what the flow does"`
	assignments
	Overwrite bool `json:"overwrite" help:"replace a flow of that name"`
	Discard   bool `json:"discard" help:"keep nothing"`
}

func (t *Toolset) recording() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "record start", Args: "[url]", Scope: command.Page, Effect: command.Write, Timeout: time.Minute,
			Summary: "Record what you do in the session's tabs.", Examples: []string{"--headed record start shop.example"},
		}, startRecording),
		command.Define(command.Spec{
			Name: "record status", Scope: command.Browser, Turn: command.Ahead, Summary: "Say whether the session is being recorded.",
			Examples: []string{"record status"},
		}, func(_ context.Context, call *command.Call, _ command.None) (command.Told, error) {
			began, gestures := session.Of(call).Recorder().Status()
			if began.IsZero() {
				return command.Tell("not recording", "recording", false), nil
			}
			return command.Tell(fmt.Sprintf("recording: %s in %s", textfmt.Count(len(gestures), "event"),
				time.Since(began).Round(time.Second)),
				"recording", true, "events", len(gestures), "duration", time.Since(began).Milliseconds()), nil
		}),
		command.Define(command.Spec{
			Name: "record stop", Args: "[name]", Scope: command.Browser, Effect: command.Write,
			Summary: "End the recording, and save it as a flow.", Details: "If it cannot be saved, the recording goes on.",
			Examples: []string{"record stop order --var item=Kettle", "record stop --output order.yaml"},
		}, t.stopRecording),
	}
}

func startRecording(ctx context.Context, call *command.Call, p recordStartParams) (command.Told, error) {
	turn := session.Of(call)
	if began, _ := turn.Recorder().Status(); !began.IsZero() {
		return command.Told{}, errcode.Errorf(errcode.Busy, "this session is being recorded already; end that with %s",
			command.Mention("record stop"))
	}
	if p.URL != "" {
		args, _ := textfmt.JSON(command.Members("url", p.URL)) // a string always can be
		if reply := call.Step(ctx, command.Request{Name: "goto", Args: args}, true); reply.Err != nil {
			return command.Told{}, reply.Err
		}
	}
	current := turn.Current()
	if current == nil {
		return command.Told{}, errcode.Errorf(errcode.NotFound, "the tab has closed")
	}
	// A page answers no CDP call while its dialog is open.
	if dialog := current.Dialog(); dialog != nil {
		return command.Told{}, errcode.Errorf(errcode.DialogOpen, "%s", dialog)
	}
	pages := []*page.Page{current.Page}
	for _, other := range turn.Pages() {
		if other != current {
			pages = append(pages, other.Page)
		}
	}
	if err := turn.Recorder().Start(ctx, pages); err != nil {
		turn.Recorder().Stop()
		return command.Told{}, err
	}
	if !turn.IsWatched() && call.Client.Front != command.UI {
		call.Note("this session's browser has no window; for one, record in a new session with --headed")
	}
	return command.Tell(fmt.Sprintf("recording at %s; end with %s", current.URL(), command.Mention("record stop")), "ok", true,
		"url", current.URL()), nil
}

func (t *Toolset) stopRecording(_ context.Context, call *command.Call, p recordStopParams) (told command.Told, err error) {
	recording := session.Of(call).Recorder()
	began, gestures := recording.Status()
	if began.IsZero() {
		return told, errcode.Errorf(errcode.NotFound, "this session is not being recorded")
	}
	told = command.Tell("discarded the recording")
	if !p.Discard {
		told, err = t.keepRecording(call, gestures, p)
		if err != nil {
			return told, fmt.Errorf("%w. The recording goes on; %s ends it", err, command.Option("discard"))
		}
	}
	for _, what := range recording.Missed() {
		call.Note(what + " was not recorded")
	}
	recording.Stop()
	return told.With("ok", true, "events", len(gestures), "duration", time.Since(began).Milliseconds()), nil
}

func (t *Toolset) keepRecording(call *command.Call, gestures []recorder.Gesture, p recordStopParams) (command.Told, error) {
	const recorded, goal = "the recorded element", "its goal"
	var entries []session.HistoryEntry
	for _, g := range gestures {
		args, entry := map[string]any{}, session.HistoryEntry{Command: t.Registry.Named(commandFor(g.Kind)), From: g.From, To: g.To,
			Tab: g.Tab, Filled: 1}
		maps.Copy(args, g.Args)
		if g.Target != nil {
			args["selector"], entry.Seen = recorded, map[string]locator.Described{recorded: *g.Target}
		}
		if g.Goal != nil {
			args["to_selector"], entry.Seen[goal] = goal, *g.Goal
		}
		if options, _ := args["values"].([]any); len(options) == 1 {
			args["value"], args["values"] = options[0], nil
		}
		if g.Kind == "upload" {
			call.Note(fmt.Sprintf("a page learns only the names of files, so a run looks for %s in its working folder",
				flow.Text(args["files"])))
		}
		entry.Args, _ = textfmt.JSON(args) // it came as JSON
		entries = append(entries, entry)
	}
	text, err := draft(call, entries, p.Description, p.assignments)
	if err != nil {
		return command.Told{}, err
	}
	if p.Output != "" {
		path, err := files.Access{Home: t.Home, Client: call.Client}.Save(p.Output, []byte(text), true)
		return command.Tell("wrote "+path, "path", path), err
	}
	if p.Name == "" {
		p.Name = time.Now().Format("recording-20060102-150405")
	}
	return t.keep(call, p.Name, text, p.Overwrite)
}

// commandFor names the command that repeats a gesture. Most have the gesture's own name.
func commandFor(kind recorder.Kind) string {
	names := map[recorder.Kind]string{recorder.Navigate: "goto", recorder.OpenTab: "new-tab", recorder.SwitchTab: "switch-tab"}
	return cmp.Or(names[kind], string(kind))
}
