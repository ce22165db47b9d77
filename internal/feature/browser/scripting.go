package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/reply/paging"
	"github.com/deckhand/deckhand/internal/session"
)

type evalParams struct {
	Script string `json:"script" alias:"expression" is:"required" help:"an expression, statements or a function; a promise is awaited"`
}

type functionParams struct {
	Fn      string            `json:"fn" is:"required" help:"the body of an async function, which reads args[0] and so on"`
	Args    []json.RawMessage `json:"args" help:"its arguments; a word that is JSON is read as JSON"`
	Timeout *int              `json:"timeout" min:"0" max:"600000" help:"how many milliseconds it may take beyond the usual 30 seconds"`
}

func (p functionParams) Wait() time.Duration { return millis(p.Timeout, 0) }

type frameParams struct {
	Index *int   `json:"index" min:"0" help:"its place in the list of frames; 0 is the whole page again"`
	Name  string `json:"name" help:"its name"`
}

func (p frameParams) Validate() error {
	if p.Index == nil && p.Name == "" {
		return errors.New("give the frame's index or name")
	}
	return nil
}

func scripting() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "eval", Aliases: []string{"evaluate"}, Tool: "browser_evaluate", Args: "script...", Scope: command.Page,
			Effect: command.Write, Writes: command.AsScript,
			Summary:  "Run a JS expression or function in the page.",
			Details:  "The result is JSON. It is refused while a page of the session holds a secret.",
			Examples: []string{"eval document.links.length", `eval '() => fetch("/api/me").then(r => r.json())'`},
		}, func(ctx context.Context, call *command.Call, p evalParams) (command.Told, error) {
			return evaluate(ctx, call, p.Script, nil)
		}),
		command.Define(command.Spec{
			Name: "evaluate-fn", Args: "fn", Scope: command.Page, Effect: command.Write, Replay: command.CallsFunction,
			Writes:   command.AsScript,
			Summary:  "Run a function's body with arguments, which stay data.",
			Examples: []string{"evaluate-fn 'return args[0] + args[1]' --args 1 2"},
		}, func(ctx context.Context, call *command.Call, p functionParams) (command.Told, error) {
			for i, arg := range p.Args {
				var word string
				if p.areWords(call) && json.Unmarshal(arg, &word) == nil && json.Valid([]byte(word)) {
					p.Args[i] = json.RawMessage(word)
				}
			}
			return evaluate(ctx, call, "async (...args) => {"+p.Fn+"\n}", p.Args)
		}),
		command.Define(command.Spec{
			Name: "frames", Scope: command.Page, Summary: "List the page's frames.", Examples: []string{"frames"},
		}, func(_ context.Context, call *command.Call, _ command.None) (command.Told, error) {
			frames := listFrames(session.Of(call).Page.Frames())
			lines := make([]string, len(frames))
			for i, frame := range frames {
				lines[i] = fmt.Sprintf("%d %s %s", frame.Index, textfmt.Quote(frame.Name), textfmt.Shorten(frame.URL, 200))
			}
			return command.Tell(strings.Join(lines, "\n"), "frames", frames), nil
		}),
		command.Define(command.Spec{
			Name: "frame", Args: "index|name", Scope: command.Page, History: command.AlwaysInHistory,
			Summary: "Run later commands inside a frame, until the tab navigates.",
			Details: "Numbers and selectors reach into every frame without this. " +
				"It is for scripts, and for a selector that several frames match.",
			Examples: []string{"frame --name checkout", "frame 0"},
		}, func(_ context.Context, call *command.Call, p frameParams) (command.Told, error) {
			frame, err := enterFrame(session.Of(call).Page.Frames(), p)
			return command.Tell(fmt.Sprintf("in frame %d, %s", frame.Index, textfmt.Shorten(frame.URL, 200)), "name", frame.Name, "url",
				frame.URL), err
		}),
	}
}

type frameInfo struct {
	Index int    `json:"index"`
	Name  string `json:"name"`
	URL   string `json:"url"`
}

func listFrames(frames []*page.Frame) []frameInfo {
	infos := make([]frameInfo, len(frames))
	for i, frame := range frames {
		infos[i] = frameInfo{i, frame.Name(), frame.URL()}
	}
	return infos
}

func enterFrame(frames []*page.Frame, p frameParams) (frameInfo, error) {
	for i, info := range listFrames(frames) {
		if p.Index != nil && i == *p.Index || p.Index == nil && info.Name == p.Name {
			frames[i].Enter()
			return info, nil
		}
	}
	name := textfmt.Quote(p.Name)
	if p.Index != nil {
		name = strconv.Itoa(*p.Index)
	}
	return frameInfo{}, errcode.Errorf(errcode.NotFound, "there is no frame %s; %s lists them", name, command.Mention("frames"))
}

// areWords reports whether the arguments came one by one, and not as a JSON list whose strings mean strings.
func (functionParams) areWords(call *command.Call) bool {
	var given struct{ Args any }
	_ = json.Unmarshal(call.Args, &given) // decoded once already
	text, isText := given.Args.(string)
	return !isText || !strings.HasPrefix(text, "[")
}

func evaluate(ctx context.Context, call *command.Call, script string, args []json.RawMessage) (command.Told, error) {
	turn := session.Of(call)
	if err := turn.RefuseWhileSecretIsHeld(); err != nil {
		return command.Told{}, err
	}
	result, err := turn.Page.Evaluate(ctx, script, args)
	if errcode.Of(err) == errcode.DialogOpen {
		err = fmt.Errorf("the script has no result yet: %w", err)
	}
	if result == nil {
		return command.Tell("undefined", "result", nil), err
	}
	return command.Tell(paging.Cap(call, string(result)), "result", result), err
}
