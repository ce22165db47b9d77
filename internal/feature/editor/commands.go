package editor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/feature/chat/chatcmd"
	"github.com/deckhand/deckhand/internal/feature/userscript"
	"github.com/deckhand/deckhand/internal/reply/paging"
	"github.com/deckhand/deckhand/internal/session"
)

const (
	grant        = "edit"
	maxEditBytes = 64 << 10
)

// A Toolset is the editor's commands, and where its changes go.
type Toolset struct {
	Chat        chatcmd.Toolset
	Userscripts userscript.Toolset
	// CallAs runs a command as a call of its own.
	CallAs func(ctx context.Context, client *command.Client, request command.Request) command.Reply
}

// Commands declares the tools, and then what only a person may run.
func (t Toolset) Commands() []*command.Command {
	commands := slices.Concat(t.tools(), t.personal())
	for _, cmd := range commands {
		cmd.Topic = "Serve"
	}
	return commands
}

type setParams struct {
	Index    *int     `json:"index" min:"0" alias:"ref" help:"the element's number, from a reply"`
	Selector string   `json:"selector" alias:"s" help:"a visible name, CSS, XPath, text= or role="`
	Text     *string  `json:"text" is:"private" help:"its own text"`
	Piece    int      `json:"piece" min:"1" hint:"which text, if it has several" help:"which of its texts, if child elements split that"`
	Classes  *string  `json:"classes" hint:"replaces all" help:"all of its classes"`
	Styles   []string `json:"styles" alias:"style" hint:"each \"property: value\"" help:"each as property: value; with no value, the inline style is removed"`
	DX       int      `json:"dx" min:"-100000" max:"100000" hint:"move by px" help:"move it right by this many pixels"`
	DY       int      `json:"dy" min:"-100000" max:"100000" help:"move it down"`
	Width    *int     `json:"width" min:"0" max:"100000" help:"in pixels"`
	Height   *int     `json:"height" min:"0" max:"100000" help:"in pixels"`
}

func (p setParams) target() locator.Target {
	if digits, marked := strings.CutPrefix(p.Selector, "@"); marked && p.Index == nil {
		if number, err := strconv.Atoi(digits); err == nil {
			return locator.Target{Ref: &number}
		}
	}
	if p.Index != nil {
		return locator.Target{Ref: p.Index}
	}
	return locator.Target{Selector: strings.TrimSpace(p.Selector)}
}

func (p setParams) Validate() error {
	switch {
	case p.target().IsZero():
		return errors.New("give a target: index, the element's number, or selector")
	case p.Text == nil && p.Classes == nil && len(p.Styles) == 0 && p.DX == 0 && p.DY == 0 && p.Width == nil && p.Height == nil:
		return errors.New("give something to change: text, classes, styles, dx, dy, width or height")
	case len(*cmp.Or(p.Text, new("")))+len(*cmp.Or(p.Classes, new("")))+len(strings.Join(p.Styles, "")) > maxEditBytes:
		return fmt.Errorf("an edit is at most %d KB", maxEditBytes>>10)
	}
	return nil
}

func (p setParams) edit() Edit {
	return Edit{
		Text: p.Text, Piece: p.Piece, Classes: p.Classes, Styles: p.Styles,
		DX: p.DX, DY: p.DY, Width: p.Width, Height: p.Height,
	}
}

type keepParams struct {
	Name string `json:"name" help:"what to call the script"`
}

// editorOf refuses a page that holds a secret, since CSS can read a field's value out.
func editorOf(ctx context.Context, call *command.Call) (Editor, error) {
	turn := session.Of(call)
	turn.Page.Network.NoteInput(ctx, network.Input{}) // a style can name an address
	return Editor{Page: turn.Page}, turn.RefuseWhileSecretIsHeld()
}

func (t Toolset) tools() []*command.Command {
	spec := func(name, summary string, effect command.Effect) command.Spec {
		return command.Spec{
			Name: "edit " + name, Tool: "edit_" + name, Toolset: grant, Scope: command.Element, Effect: effect,
			Summary: summary, Examples: []string{"edit " + name},
		}
	}
	undoOrRedo := func(name, summary string, back bool) *command.Command {
		run := func(ctx context.Context, call *command.Call, _ command.None) (command.Told, error) {
			e, err := editorOf(ctx, call)
			if err == nil {
				err = e.UndoOrRedo(ctx, back)
			}
			if err != nil {
				return command.Told{}, err
			}
			return changes(ctx, call, command.None{})
		}
		return command.Define(spec(name, summary, command.Write), run)
	}
	set := spec("set", "Change an element's text, classes, styles, place or size in the open page, until it reloads.", command.Write)
	set.Args = "index|selector"
	set.Examples = []string{"edit set h1 --text 'Spring sale' --style 'color: crimson'", "edit set 12 --dx 16 --width 240"}
	list := spec("changes", "List the page's edits, before and after, with their source files where known.", command.Read)
	return []*command.Command{
		command.Define(set, setElement),
		undoOrRedo("undo", "Undo the page's last edit.", true),
		undoOrRedo("redo", "Redo an edit that was undone.", false),
		command.Define(list, changes),
		command.Define(spec("keep", "Keep the page's edits as a userscript. An agent's waits for a person's approval.", command.Write),
			func(ctx context.Context, call *command.Call, p keepParams) (command.Told, error) {
				return t.keep(ctx, call, Editor{Page: session.Of(call).Page}, p.Name)
			}),
	}
}

func setElement(ctx context.Context, call *command.Call, p setParams) (command.Told, error) {
	e, err := editorOf(ctx, call)
	if err != nil {
		return command.Told{}, err
	}
	edited, err := e.Edit(ctx, p.target(), session.Of(call).Timeout(nil), p.edit())
	text := fmt.Sprintf("%s\nit is %.0fx%.0f", Report{Elements: edited.Changes}.Text(), edited.Width, edited.Height)
	return command.Tell(paging.Cap(call, text), "changes", edited.Changes, "width", edited.Width, "height", edited.Height), err
}

func changes(ctx context.Context, call *command.Call, _ command.None) (command.Told, error) {
	report, err := Editor{Page: session.Of(call).Page}.Report(ctx, false)
	return command.Tell(paging.Cap(call, report.Text()), "url", report.URL, "viewport", report.Viewport, "elements", report.Elements), err
}

var errUnchanged = &errcode.Error{Code: errcode.NotFound, Message: "nothing in this page is changed; edits are lost when it reloads"}

func (t Toolset) keep(ctx context.Context, call *command.Call, e Editor, name string) (command.Told, error) {
	report, err := e.Report(ctx, false)
	if err != nil || len(report.Elements) == 0 {
		return command.Told{}, cmp.Or(err, error(errUnchanged))
	}
	source, matches, err := report.Userscript()
	if err != nil {
		return command.Told{}, err
	}
	_, address, _ := strings.Cut(matches[0], "://")
	name = cmp.Or(name, "Edits of "+textfmt.Shorten(address, 60))
	script, _, err := userscript.New(userscript.Fields{
		Script: &source, Name: &name, Matches: matches, Kind: userscript.JS,
		RunAt: "document_end", AllFrames: new(false), Tags: []string{"editor"},
	}, true, "")
	if err == nil {
		err = t.Userscripts.Library.Add(&script, call.Client.Person)
	}
	if err != nil {
		return command.Told{}, err
	}
	call.Audit("userscript", script.ID)
	warnings := append(t.removePrevious(ctx, call, e, script), t.Userscripts.Sync(ctx)...)
	if !call.Client.Person {
		warnings = append(warnings, "it runs once a person has approved it with "+command.Mention("userscript approve"))
	}
	text := strings.Join(append([]string{"kept " + script.String()}, warnings...), "\n")
	return command.Tell(text, "id", script.ID, "status", script.Status(), "warning", strings.Join(warnings, "; ")), nil
}

// removePrevious removes the userscript that was last saved from this document, since it would run before its successor.
func (t Toolset) removePrevious(ctx context.Context, call *command.Call, e Editor, successor userscript.Script) (warnings []string) {
	id, err := e.Kept(ctx, successor.ID)
	if err != nil || id == "" {
		return nil
	}
	earlier, err := t.Userscripts.Library.Get(id)
	if err != nil || !slices.Equal(earlier.Matches, successor.Matches) {
		return nil // it was removed, or is for another address of a one-page application
	}
	if call.Client.Person || earlier.Status() == userscript.Pending {
		if _, err := t.Userscripts.Library.Remove(id); err == nil {
			return nil
		}
	}
	return []string{id + " still makes the earlier edits, and may win; a person can remove it with " + command.Mention("userscript remove")}
}
