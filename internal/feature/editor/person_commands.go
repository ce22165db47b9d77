package editor

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/chat"
	"github.com/deckhand/deckhand/internal/session"
)

type tabParams struct {
	Tab string `json:"tab_id" is:"unlisted" help:"the browser's own id of the tab; by default the one in front"`
}

func (p tabParams) editor(ctx context.Context, turn *session.Turn) (e Editor, err error) {
	if p.Tab != "" {
		e.Page, err = turn.SwitchToID(ctx, p.Tab)
	} else {
		e.Page, err = turn.InFront(ctx)
	}
	return e, err
}

type applyParams struct {
	Note       string `json:"note" is:"private" help:"what else to tell the agent"`
	Userscript bool   `json:"userscript" help:"keep the changes as a userscript instead"`
	tabParams
}

func (t Toolset) personal() []*command.Command {
	spec := func(name, summary string) command.Spec {
		return command.Spec{
			Name: "edit " + name, Scope: command.Browser, OwnChrome: true, Effect: command.Write,
			Summary: summary, Examples: []string{"edit " + name},
		}
	}
	show := func(name, summary string, wanted func(open bool) bool) *command.Command {
		return command.Define(spec(name, summary), func(ctx context.Context, call *command.Call, p tabParams) (command.Told, error) {
			return t.show(ctx, call, p, wanted)
		})
	}
	apply := spec("apply", "Hand the page's edits to the chat's agent, to make them in the project's code.")
	apply.Scope, apply.Args = command.Project, "[note...]"
	apply.Details = "The first changes from a site wait for chat send --changes --folder DIR. Later ones go straight to that conversation."
	front := spec("front", "List the edits of the page in front, in your own Chrome too, or keep them as a userscript.")
	return []*command.Command{
		show("open", "Show the visual editor on the page in front.", func(bool) bool { return true }),
		show("close", "Hide the visual editor. The edits stay.", func(bool) bool { return false }),
		show("toggle", "Show or hide the visual editor.", func(open bool) bool { return !open }),
		command.Define(apply, t.apply),
		command.Define(front, t.front),
	}
}

func (t Toolset) show(ctx context.Context, call *command.Call, p tabParams, wanted func(open bool) bool) (command.Told, error) {
	turn := session.Of(call)
	openedForEditor := session.UsesExtension(turn.Settings()) && len(turn.Pages()) == 0
	e, err := p.editor(ctx, turn)
	if err != nil {
		return command.Told{}, err
	}
	open, err := e.IsOpen(ctx)
	switch {
	case err != nil:
	case open && !wanted(open):
		err = e.Close(ctx)
	case !open && wanted(open):
		err = e.Open(ctx)
		if err == nil {
			go t.serve(e, *call.Client, turn.Session, openedForEditor)
		}
	}
	open = wanted(open)
	if !open {
		return command.Tell("the editor is closed", "open", false), err
	}
	if !turn.IsWatched() {
		call.Note("this browser has no window; see it in the Live view of " + command.Mention("ui") + ", or open the session with --headed")
	}
	text := "the editor is open on " + textfmt.Shorten(e.Page.URL(), 200) + ", in the session " + turn.Name
	return command.Tell(text, "open", true, "session", turn.Name), err
}

// serve does what the person asks for in the overlay, as calls of theirs.
func (t Toolset) serve(e Editor, person command.Client, in *session.Session, openedForEditor bool) {
	ctx := context.Background()
	person.Settings.Session = in.Name
	e.Listen(func(event OverlayEvent) {
		switch event.Kind {
		case "edited":
			in.MarkUsed()
		case "closed":
			// Closing the session removes Chrome's debugging bar, but would also lose the undo history of any edits.
			if openedForEditor && event.Changed == 0 && !t.Chat.Busy() {
				in.CloseIfOnly(e.Page)
			}
		default:
			outcome, warning := t.applyFromOverlay(ctx, e, &person, event)
			_ = e.Finished(ctx, outcome, warning) // it fails only if the page is gone
		}
	})
}

// applyFromOverlay runs `edit apply` for a click on the overlay's Apply or Keep button.
func (t Toolset) applyFromOverlay(
	ctx context.Context, e Editor, person *command.Client, event OverlayEvent,
) (outcome, warning string) {
	// An agent's clicks are trusted events too, and can reach the overlay.
	if e.Page.Actions.IsActing() {
		return "", "only a person can do this, and an agent is acting on the page"
	}
	args, _ := json.Marshal(applyParams{Note: event.Note, Userscript: event.Kind == "keep", tabParams: tabParams{e.Page.ID()}}) // strings
	reply := t.CallAs(ctx, person, command.Request{Name: "edit apply", Args: args, WantsData: true})
	if reply.Err != nil {
		return "", reply.Err.Message
	}
	var result struct{ Outcome, Warning string }
	_ = json.Unmarshal(reply.Data, &result) // apply has just encoded it
	return result.Outcome, result.Warning
}

func (t Toolset) front(ctx context.Context, call *command.Call, p applyParams) (command.Told, error) {
	e, err := p.editor(ctx, session.Of(call))
	if err != nil {
		return command.Told{}, err
	}
	if p.Userscript {
		kept, err := t.keep(ctx, call, e, "")
		return kept.With("outcome", "kept"), err
	}
	report, err := e.Report(ctx, strings.TrimSpace(p.Note) != "")
	return command.Tell(report.Text(), "url", report.URL, "viewport", report.Viewport, "elements", report.Elements), err
}

// apply reads the page in a call of its own, so that the session is free again when the agent needs it.
func (t Toolset) apply(ctx context.Context, call *command.Call, p applyParams) (command.Told, error) {
	read := t.CallAs(ctx, call.Client, command.Request{Name: "edit front", Args: call.Args, WantsData: true})
	if read.Err != nil {
		return command.Told{}, read.Err
	}
	var report struct {
		Report
		ID, Warning string
	}
	err := json.Unmarshal(read.Data, &report)
	switch {
	case p.Userscript:
		return command.Tell(read.Text, "outcome", "kept", "id", report.ID, "warning", report.Warning), err
	case err != nil || len(report.Elements) == 0:
		return command.Told{}, cmp.Or(err, error(errUnchanged))
	case len(read.Data)+len(p.Note) > chat.MaxMessageBytes:
		return command.Told{}, errcode.Invalid("the changes are over the limit of %d KB; undo some, and apply them in parts",
			chat.MaxMessageBytes>>10)
	}
	id, err := t.Chat.HandOver(ctx, call, &chat.Changes{Site: report.Site(), Note: p.Note, Report: read.Data})
	if id == "" {
		const text = "the changes wait; send them from the Chat view, or with: deckhand chat send --changes --folder DIR"
		return command.Tell(text, "outcome", "offered"), err
	}
	text := "sent to the conversation " + id + "; follow it with " + command.Mention("chat show")
	return command.Tell(text, "outcome", "sent", "conversation", id), err
}
