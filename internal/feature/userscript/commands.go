package userscript

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/files"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/reply"
	"github.com/deckhand/deckhand/internal/reply/paging"
	"github.com/deckhand/deckhand/internal/session"
)

// A Toolset is the library, and the browsers that its changes are synced to.
type Toolset struct {
	Library  *Library
	Sessions *session.Manager
}

// Sync gives every browser the scripts as they are now. The notes say where that fell short.
func (t Toolset) Sync(ctx context.Context) (notes []string) {
	t.Sessions.Preload(ctx)
	// A browser that is not running reads them when it connects.
	browser.EachExtension(ctx, t.Library.Home, func(ctx context.Context, extension *browser.Relayed) {
		allowed, err := extension.SyncUserscripts(ctx)
		switch {
		case err != nil:
			notes = append(notes, "warning: Chrome still has the userscripts as they were: "+reply.Error(err))
		case !allowed && len(t.Library.Running()) > 0:
			notes = append(notes, `in Chrome, userscripts run only in tabs that an agent drives `+
				`until a person turns on "Allow user scripts" in the extension's details at chrome://extensions`)
		}
	})
	return notes
}

// CheckMayRun refuses to run a script while all are switched off, or while the page holds a secret that it could read.
func (t Toolset) CheckMayRun(turn *session.Turn) error {
	if err := t.Library.RefuseWhileOff(); err != nil {
		return err
	}
	return turn.RefuseWhileSecretIsHeld()
}

type idParams struct {
	ID string `json:"id" is:"required" help:"the script's id or name"`
}

type sourceParams struct {
	File string `json:"file" help:"a .js or .css file, in place of script"`
	Fields
}

type updateParams struct {
	idParams
	sourceParams
}

type approveParams struct {
	idParams
	Revision string `json:"revision" help:"approve it only if it is still the one that userscript get showed"`
}

type exportParams struct {
	ID string `json:"id" help:"one script, as a file with a Tampermonkey header; with none, all as JSON"`
	files.Destination
}

type sendParams struct {
	idParams
	Action  string `json:"action" is:"required" help:"the handler's first argument"`
	Payload any    `json:"payload" type:"string" is:"private" help:"its second; a word that is JSON is read as JSON"`
}

// Commands declares `deckhand userscript ...`, which only a person may run.
func (t Toolset) Commands() []*command.Command {
	commands := slices.Concat(t.editing(), t.reading(), t.inTab())
	for _, cmd := range commands {
		cmd.Topic = "Tabs"
	}
	return commands
}

// changed ends a command that has changed a script.
func (t Toolset) changed(ctx context.Context, call *command.Call, verb string, s Script, err error) (command.Told, error) {
	if err != nil {
		return command.Told{}, err
	}
	call.Audit("userscript", s.ID)
	call.Audit("revision", s.Revision())
	call.Note(t.Sync(ctx)...)
	text := fmt.Sprintf("%s %s; open pages follow when they load again", verb, s)
	return command.Tell(text, "id", s.ID, "status", s.Status(), "revision", s.Revision()), nil
}

func (t Toolset) editing() []*command.Command {
	write := func(name, args, summary, details string, examples ...string) command.Spec {
		return command.Spec{
			Name: "userscript " + name, Args: args, Effect: command.Write, Summary: summary, Details: details, Examples: examples,
		}
	}
	enable := func(name, summary string, on bool) *command.Command {
		spec := write(name, "id", summary, "", "userscript "+name+" 'Dark mode'")
		return command.Define(spec, func(ctx context.Context, call *command.Call, p idParams) (command.Told, error) {
			s, err := t.Library.Enable(p.ID, on, true)
			return t.changed(ctx, call, name+"d", s, err)
		})
	}
	flip := func(name, summary string, on bool) *command.Command {
		spec := write(name, "", summary, "", "userscript "+name)
		return command.Define(spec, func(ctx context.Context, call *command.Call, _ command.None) (command.Told, error) {
			err := t.Library.Switch(on)
			call.Note(t.Sync(ctx)...)
			return command.Tell("userscripts are "+name+"; open pages follow when they load again", "off", !on), err
		})
	}
	create := write("create", "[file]", "Add JavaScript or CSS that runs in the pages which it matches.",
		"What you add yourself needs no approval.",
		"userscript create tidy.user.js",
		"userscript create --script 'nav { display: none }' --match 'https://news.example/*' --name 'No menu'")
	update := write("update", "id [file]", "Change a userscript.", "",
		"userscript update Tidy tidy.user.js", "userscript update Tidy --world MAIN")
	approve := write("approve", "id", "Let a script that an agent wrote run by itself.",
		"Read it first, with userscript get. Any later change by an agent needs a new approval.", "userscript approve 'Dark mode'")
	remove := write("remove", "id", "Delete a userscript.", "", "userscript remove 'Dark mode'")
	remove.Effect = command.Destructive
	return []*command.Command{
		command.Define(create, t.create),
		command.Define(update, t.update),
		command.Define(approve, func(ctx context.Context, call *command.Call, p approveParams) (command.Told, error) {
			s, err := t.Library.Approve(p.ID, p.Revision)
			return t.changed(ctx, call, "approved", s, err)
		}),
		enable("enable", "Turn a userscript on again.", true),
		enable("disable", "Turn a userscript off. No agent can undo that.", false),
		command.Define(remove, func(ctx context.Context, call *command.Call, p idParams) (command.Told, error) {
			s, err := t.Library.Remove(p.ID)
			s.Enabled = false
			return t.changed(ctx, call, "removed", s, err)
		}),
		flip("off", "Stop all userscripts.", false),
		flip("on", "Undo userscript off.", true),
	}
}

func (t Toolset) fields(call *command.Call, p sourceParams) (Fields, error) {
	if p.File == "" {
		return p.Fields, nil
	}
	if p.Script != nil {
		return p.Fields, errcode.Invalid("give a file or script, not both")
	}
	path, err := files.Access{Home: t.Library.Home, Client: call.Client}.Readable(p.File)
	if err != nil {
		return p.Fields, err
	}
	text, err := textfile.Read(path, MaxBytes)
	if err != nil {
		return p.Fields, errcode.Invalid("cannot read %q: %v", p.File, err)
	}
	kinds := map[string]string{".js": JS, ".css": CSS}
	p.Script, p.Kind = &text, cmp.Or(p.Kind, kinds[strings.ToLower(filepath.Ext(path))])
	return p.Fields, nil
}

func (t Toolset) create(ctx context.Context, call *command.Call, p sourceParams) (command.Told, error) {
	fields, err := t.fields(call, p)
	if err != nil || fields.Script == nil {
		return command.Told{}, cmp.Or(err, errcode.Invalid("give a file, or the source as script"))
	}
	s, warnings, err := New(fields, true, "")
	if s.Name == s.ID && p.File != "" {
		s.Name, _, _ = strings.Cut(filepath.Base(p.File), ".")
	}
	call.Note(warnings...)
	if err == nil {
		err = t.Library.Add(&s, true)
	}
	return t.changed(ctx, call, "created", s, err)
}

func (t Toolset) update(ctx context.Context, call *command.Call, p updateParams) (command.Told, error) {
	fields, err := t.fields(call, p.sourceParams)
	if err != nil {
		return command.Told{}, err
	}
	s, warnings, err := t.Library.Update(p.ID, fields, nil, true)
	call.Note(warnings...)
	return t.changed(ctx, call, "updated", s, err)
}

func (t Toolset) reading() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "userscript list", Args: "[query]", Summary: "List the userscripts.",
			Examples: []string{"userscript list", "userscript list --status pending"},
		}, func(_ context.Context, call *command.Call, filter Filter) (command.Told, error) {
			contents, err := t.Library.Read()
			if contents.Off {
				call.Note("all are switched off; " + command.Mention("userscript on") + " undoes that")
			}
			lines, items := []string{}, []command.Object{}
			for _, s := range contents.Scripts {
				if filter.Admits(s) {
					lines, items = append(lines, s.String()), append(items, s.Summary())
				}
			}
			return command.Tell(cmp.Or(strings.Join(lines, "\n"), "no userscripts"), "off", contents.Off, "items", items), err
		}),
		command.Define(command.Spec{
			Name: "userscript get", Args: "id", Summary: "Show a userscript with its source.",
			Examples: []string{"userscript get 'Dark mode'"},
		}, func(_ context.Context, _ *command.Call, p idParams) (command.Told, error) {
			s, err := t.Library.Get(p.ID)
			text := fmt.Sprintf("%s\nexcept on %q, at %s, in the %s world\n\n%s",
				s, strings.Join(s.Excludes, " "), s.RunAt, s.World, EscapeUnprintable(s.Source))
			if s.Approved != s.Revision() {
				text += fmt.Sprintf("\n\nto let this run by itself: deckhand userscript approve %s --revision %s", s.ID, s.Revision())
			}
			return command.Told{Words: strings.Replace(text, `except on "", `, "", 1), Members: s.Record()}, err
		}),
		command.Define(command.Spec{
			Name: "userscript export", Args: "[id]", Summary: "Print or save userscripts.",
			Examples: []string{"userscript export Tidy --output tidy.user.js", "userscript export"},
		}, t.export),
	}
}

func (t Toolset) export(_ context.Context, call *command.Call, p exportParams) (command.Told, error) {
	text, err := t.Library.Export(p.ID)
	if err != nil || p.Output == "" {
		return command.Tell(paging.Printable(text), "data", text), err
	}
	path, err := files.Access{Home: t.Library.Home, Client: call.Client}.Save(p.Output, []byte(text), p.Overwrite)
	return command.Tell("saved "+textfmt.QuotePath(path), "output", path), err
}

func (t Toolset) inTab() []*command.Command {
	spec := func(name, args, summary, details string, examples ...string) command.Spec {
		return command.Spec{
			Name: "userscript " + name, Args: args, Scope: command.Browser, OwnChrome: true, Effect: command.Write,
			Summary: summary, Details: details, Examples: examples,
		}
	}
	find := func(ctx context.Context, call *command.Call, id string) (s Script, tab *driver.Tab, leave func(), err error) {
		s, err = t.Library.Get(id)
		if err == nil {
			err = t.CheckMayRun(session.Of(call))
		}
		if err != nil {
			return s, nil, nil, err
		}
		tab, leave, err = session.Of(call).Visit(ctx)
		return s, tab, leave, err
	}
	return []*command.Command{
		command.Define(spec("run", "id", "Run a userscript in the page in front, now.",
			"It gives no approval, so it is a way to try a script out.", "userscript run 'Dark mode'"),
			func(ctx context.Context, call *command.Call, p idParams) (command.Told, error) {
				s, tab, leave, err := find(ctx, call, p.ID)
				if err != nil {
					return command.Told{}, err
				}
				defer leave()
				frames, err := s.Start(ctx, tab)
				if frames == 0 && err == nil {
					err = errcode.Invalid("the script is for %.200q, and not for %s",
						strings.Join(s.Sites(), " "), textfmt.Shorten(tab.URL(), 200))
				}
				return command.Tell("it is running in "+textfmt.Count(frames, "frame"), "frames", frames), err
			}),
		command.Define(spec("send", "id action [payload]", "Send a command to a userscript in the page in front.",
			"It goes to the function that the script set as window.__userscript_onCommand, whose result is printed.",
			`userscript send Tidy hide '{"ads":true}'`),
			func(ctx context.Context, call *command.Call, p sendParams) (command.Told, error) {
				s, tab, leave, err := find(ctx, call, p.ID)
				if err != nil {
					return command.Told{}, err
				}
				defer leave()
				result, err := s.Send(ctx, tab, p.Action, Payload(p.Payload))
				return command.Tell(cmp.Or(string(result), "undefined"), "result", result), err
			}),
	}
}
