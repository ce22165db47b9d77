package browser

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/files"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/input"
	"github.com/deckhand/deckhand/internal/reply"
	"github.com/deckhand/deckhand/internal/session/secret"
)

const timePerField = 5 * time.Second

type entry struct {
	targetParams
	Value *string `json:"value" alias:"v" is:"private" help:"text, an option, true or false, or secret:NAME"`
}

type fillParams struct {
	entry
	Fields []entry  `json:"fields" is:"private" help:"several fields, each with a target and a value"`
	More   []string `json:"more" is:"unlisted,private,pairs" help:"further targets and values, in turn"`
	Submit bool     `json:"submit" help:"then submit the form; a submit that the page's validation stops is a failure"`
	HTML   bool     `json:"html" is:"unlisted" help:"the value is HTML, to be pasted into rich text with its formats"`
	Clear  *bool    `json:"clear" help:"false adds to the text that is there"`
	timeoutParams
}

func (p fillParams) entries() []entry {
	var entries []entry
	if p.Value != nil || !p.target().IsZero() || len(p.Fields) == 0 {
		entries = append(entries, p.entry)
	}
	for i := 0; i+1 < len(p.More); i += 2 {
		target := targetParams{Selector: p.More[i]}
		if number, err := strconv.ParseUint(p.More[i], 10, 31); err == nil {
			target = targetParams{Index: new(int(number))}
		}
		entries = append(entries, entry{target, &p.More[i+1]})
	}
	return append(entries, p.Fields...)
}

func (p fillParams) Wait() time.Duration {
	return p.timeoutParams.Wait() + time.Duration(len(p.entries())-1)*timePerField
}

func (p fillParams) Validate() error {
	if len(p.More)%2 != 0 {
		return errors.New("targets and values must come in pairs; put quotes around text that has spaces")
	}
	for i, e := range p.entries() {
		err := e.require()
		if err == nil && e.Value == nil {
			err = errors.New("value is required")
		}
		if err != nil && len(p.Fields) > 0 {
			return fmt.Errorf("field %d: %w", i+1, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

type selectTextParams struct {
	requiredTarget
	Text string `json:"text" is:"required" help:"the words to select"`
}

type typeParams struct {
	targetParams
	timeoutParams
	Text  string `json:"text" alias:"v,value" is:"required,private" help:"what to type, or secret:NAME"`
	Delay int    `json:"delay" min:"0" max:"5000" help:"milliseconds between keys"`
}

func (p typeParams) Wait() time.Duration {
	return p.timeoutParams.Wait() + time.Duration(utf8.RuneCountInString(p.Text)*(p.Delay+20))*time.Millisecond
}

type selectParams struct {
	requiredTarget
	Value  *string  `json:"value" alias:"v" is:"orlist" hint:"label or value" help:"an option's label or value; a JSON list for several"`
	Values []string `json:"values" is:"unlisted" help:"further options, in a list that takes several"`
}

func (p selectParams) Validate() error {
	if p.Value == nil && p.Values == nil {
		return errors.New("value is required")
	}
	return p.require()
}

func (p selectParams) options() []string {
	if p.Value == nil {
		return p.Values
	}
	if list, isList := command.AsList(*p.Value); isList {
		return append(list, p.Values...)
	}
	return append([]string{*p.Value}, p.Values...)
}

type pressParams struct {
	Key string `json:"key" alias:"v,value" is:"required" hint:"Enter, a, Control+a" help:"a key's name, a character, or a chord such as Control+a"`
	// Models press keys where the focus is, so the tool list leaves the target out.
	Index    *int   `json:"index" is:"unlisted" min:"0" help:"the number of the element to focus first"`
	Selector string `json:"selector" is:"unlisted" alias:"s" help:"a selector for it"`
	Count    int    `json:"count" is:"unlisted" min:"1" max:"1000" help:"how many times to press it"`
	Delay    int    `json:"delay" is:"unlisted" min:"0" max:"10000" help:"how many milliseconds to hold the key down"`
	timeoutParams
}

func (p pressParams) Wait() time.Duration {
	return p.timeoutParams.Wait() + time.Duration(p.Count*(p.Delay+20))*time.Millisecond
}

func (p pressParams) Validate() error {
	_, err := input.ParseChord(p.Key)
	return reply.WithAdvice(err)
}

type uploadParams struct {
	targetParams
	Files []string `json:"files" alias:"file" is:"required" help:"paths; a relative one starts from the client's working folder"`
	timeoutParams
}

func formCommands(home store.Home, secrets *secret.Store) []*command.Command {
	toggle := func(name string, on bool, summary string) *command.Command {
		return command.Define(command.Spec{
			Name: name, Args: "index|selector", Scope: command.Element, Effect: command.Write, Summary: summary,
			Examples: []string{name + " 'Remember me'"},
		}, func(ctx context.Context, call *command.Call, p requiredTarget) (actionResult, error) {
			result, err := act(ctx, call, p.timeoutParams, func(ctx context.Context, a *action.Action) error {
				return a.Check(ctx, p.target(), on)
			})
			return result.with("selector", p.name()), err
		})
	}
	return []*command.Command{
		command.Define(command.Spec{
			Name: "fill", Tool: "browser_form_input_fill", Args: "index|selector value [more...]", Scope: command.Element,
			Effect:  command.Write,
			Replay:  command.Fills,
			Summary: "Set one field or several: text, code editor, dropdown, checkbox (true/false).",
			Details: "Each value is read back. " +
				"A field that loses it is a failure; one that reformats it is a success that shows the new value. " +
				"secret:NAME types a stored secret.",
			Examples: []string{"fill 4 ann@shop.test", "fill Email ann@shop.test Password secret:shop 'Remember me' true --submit"},
		}, func(ctx context.Context, call *command.Call, p fillParams) (actionResult, error) {
			entries := p.entries()
			result, concealed, err := fill(ctx, call, secrets, entries, p.timeoutParams,
				action.FillOptions{Append: p.Clear != nil && !*p.Clear, Submit: p.Submit, HTML: p.HTML})
			if concealed {
				return result.with("selector", entries[0].name(), "value", redact.Mask, "concealed", true), err
			}
			return result.with("selector", entries[0].name(), "value", entries[0].Value), err
		}),
		command.Define(command.Spec{
			Name: "type", Args: "[index|selector] text", Scope: command.Element, Effect: command.Write, Replay: command.Types,
			Summary:  "Type key by key: after a target's text, or into whatever has the focus.",
			Examples: []string{"type Search kettle --delay 50", "type 'ls -l'"},
		}, func(ctx context.Context, call *command.Call, p typeParams) (actionResult, error) {
			result, concealed, err := typeText(ctx, call, secrets, p)
			result = result.with("selector", p.name())
			if concealed {
				result = result.with("concealed", true)
			}
			return result, err
		}),
		command.Define(command.Spec{
			Name: "select", Tool: "browser_select", Args: "index|selector value [values...]", Scope: command.Element, Effect: command.Write,
			Summary: "Choose in a dropdown, list or radio group.", Examples: []string{"select Country Norway", "select 9 bug urgent"},
		}, func(ctx context.Context, call *command.Call, p selectParams) (actionResult, error) {
			options := p.options()
			result, err := act(ctx, call, p.timeoutParams, func(ctx context.Context, a *action.Action) error {
				return a.Select(ctx, p.target(), options)
			})
			if len(options) == 1 {
				return result.with("selector", p.name(), "value", options[0]), err
			}
			return result.with("selector", p.name(), "value", options), err
		}),
		command.Define(command.Spec{
			Name: "select-text", Args: "index|selector text", Scope: command.Element, Effect: command.Write,
			Summary: "Select words in a field, an editor or a text.", Examples: []string{"select-text Body Saturday"},
		}, func(ctx context.Context, call *command.Call, p selectTextParams) (actionResult, error) {
			result, err := act(ctx, call, p.timeoutParams, func(ctx context.Context, a *action.Action) error {
				return a.SelectText(ctx, p.target(), p.Text)
			})
			return result.with("selector", p.name(), "text", p.Text), err
		}),
		toggle("check", true, "Turn a checkbox, radio button or switch on."),
		toggle("uncheck", false, "Turn a checkbox or switch off."),
		command.Define(command.Spec{
			Name: "press", Tool: "browser_press_key", Args: "[index|selector] key", Scope: command.Element, Effect: command.Write,
			Replay:  command.Presses,
			Summary: "Press a key or chord.", Examples: []string{"press Enter", "press '#editor' Control+a", "press ArrowDown --count 5"},
		}, func(ctx context.Context, call *command.Call, p pressParams) (actionResult, error) {
			result, err := act(ctx, call, p.timeoutParams, func(ctx context.Context, a *action.Action) error {
				options := action.PressOptions{Hold: millis(&p.Delay, 0), Count: p.Count}
				return a.Press(ctx, targetParams{p.Index, p.Selector}.target(), p.Key, options)
			})
			return result.with("key", p.Key), err
		}),
		command.Define(command.Spec{
			Name: "upload", Tool: "browser_upload", Args: "[index|selector] files...", Scope: command.Element, Effect: command.Write,
			Summary:  "Give files to a file input, chooser button or drop zone.",
			Details:  "With no target, it answers the file chooser that a click has opened. Where the page asks for a folder, give one.",
			Examples: []string{"upload 'Attach receipt' receipt.pdf", "upload 14 a.png b.png"},
		}, func(ctx context.Context, call *command.Call, p uploadParams) (actionResult, error) {
			return upload(ctx, call, files.Access{Home: home, Client: call.Client}, p)
		}),
	}
}

func fill(
	ctx context.Context, call *command.Call, secrets *secret.Store, given []entry, wait timeoutParams, options action.FillOptions,
) (result actionResult, concealed bool, err error) {
	entries, targets := make([]action.Entry, len(given)), make([]string, len(given))
	for i, e := range given {
		targets[i] = e.name()
		entries[i], err = e.resolve(ctx, secrets)
		if err != nil {
			return result, false, err
		}
	}
	if len(given) > 1 {
		call.Audit("targets", targets)
	}
	result, err = act(ctx, call, wait, func(ctx context.Context, a *action.Action) error { return a.Fill(ctx, entries, options) })
	return result, result.outcome.Concealed, err
}

func typeText(
	ctx context.Context, call *command.Call, secrets *secret.Store, p typeParams,
) (result actionResult, concealed bool, err error) {
	given, delay := entry{p.targetParams, &p.Text}, millis(&p.Delay, 0)
	if !p.target().IsZero() {
		return fill(ctx, call, secrets, []entry{given}, p.timeoutParams, action.FillOptions{Append: true, ByKeys: true, Delay: delay})
	}
	text, err := given.resolve(ctx, secrets)
	if err != nil {
		return result, false, err
	}
	result, err = act(ctx, call, p.timeoutParams, func(ctx context.Context, a *action.Action) error {
		return a.Type(ctx, text, action.TypeOptions{Delay: delay})
	})
	return result, result.outcome.Concealed, err
}

// resolve puts a stored secret in place of its name.
func (e entry) resolve(ctx context.Context, secrets *secret.Store) (action.Entry, error) {
	name, isSecret := strings.CutPrefix(*e.Value, secret.Prefix)
	if !isSecret || !secret.IsName(name) {
		return action.Entry{Target: e.target(), Value: *e.Value}, nil
	}
	stored, err := secrets.Resolve(ctx, name)
	return action.Entry{Target: e.target(), Value: stored.Value, Secret: name, Domains: stored.Domains}, err
}

func upload(ctx context.Context, call *command.Call, access files.Access, p uploadParams) (_ actionResult, err error) {
	if len(p.Files) == 0 {
		return actionResult{}, errcode.Invalid("Invalid parameters: files is empty")
	}
	paths := make([]string, len(p.Files))
	for i, given := range p.Files {
		paths[i], err = access.Uploadable(given)
		if err != nil {
			return actionResult{}, err
		}
	}
	result, err := act(ctx, call, p.timeoutParams, func(ctx context.Context, a *action.Action) error {
		return a.Upload(ctx, p.target(), paths)
	})
	return result.with("selector", p.name(), "files", p.Files), err
}
