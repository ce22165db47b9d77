package page

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// Scripts that callers and users supply.

// A World is where a probe runs.
type World int

// The worlds.
const (
	// Isolated sees the DOM, and the page cannot see it. Its globals last as long as the document.
	Isolated World = iota
	// Main is the page's own, with its variables.
	Main
)

// A Script is source text with the world to run it in.
type Script struct {
	Source string
	// World names an isolated world, or is "" for the page's own.
	World string
}

// Statements that would parse as something else if they were not put in parentheses.
var needsParentheses = regexp.MustCompile(`(?s)^\s*((async\s+)?function\s*\w*\s*\(.*\}|\{\s*(["']?[\w-]+["']?\s*[:,}]|\.\.\.|\}).*)\s*$`)

// callOrAwait calls a value that is a function, and awaits one that is a promise.
const callOrAwait = "async function(...args){return typeof this==='function'?this(...args):this}"

type evaluation = protocol.RuntimeCallFunctionOnResult

// Probe calls a function, and decodes what it returns into result. In the isolated world, its this is the injected script.
func (d *Document) Probe(ctx context.Context, world World, function string, result any, args ...any) error {
	return d.Page.Use(ctx, func(ctx context.Context) error {
		running, err := d.injected(ctx)
		if err != nil {
			return err
		}
		receiver := running.self
		if world == Main {
			receiver = running.document
		}
		answer, err := protocol.RuntimeCallFunctionOn{
			ObjectID: string(receiver), FunctionDeclaration: function, Arguments: arguments(args...),
			ReturnByValue: true, AwaitPromise: true, Silent: true,
		}.Call(ctx, d.CDP())
		switch {
		case err != nil:
			return d.goneIfRefused(ctx, err)
		case answer.ExceptionDetails != nil:
			return scriptError(Thrown(answer.ExceptionDetails), 200)
		case result == nil || answer.Result.Value == nil:
			return nil
		}
		return cdp.Decode(answer.Result.Value, result)
	})
}

// Evaluate runs a function, an expression or statements in the page's own world, and returns JSON, or nil for undefined.
func (d *Document) Evaluate(ctx context.Context, source string, args []json.RawMessage) (json.RawMessage, error) {
	if needsParentheses.MatchString(source) {
		source = "(" + strings.TrimRight(source, "; \n") + "\n)"
	}
	return evaluate(ctx, d, func(ctx context.Context) (answer evaluation, err error) {
		if d.Frame.IsMain() {
			answer, err = evaluateInMainFrame(ctx, d, source)
		} else {
			answer, err = evaluateInChildFrame(ctx, d, source)
		}
		value := answer.Result
		if err != nil || answer.ExceptionDetails != nil || value.Type != "function" && value.Subtype != "promise" {
			return answer, err
		}
		call := userCall(d, Handle(value.ObjectID), callOrAwait)
		for _, arg := range args {
			call.Arguments = append(call.Arguments, protocol.Value(cdp.Raw(arg)))
		}
		return call.Call(ctx, d.Session)
	})
}

// EvaluateOnNodes calls a function in the page's own world, with a list of nodes and then arg, which may be nil.
func (d *Document) EvaluateOnNodes(ctx context.Context, nodes []Node, function string, arg json.RawMessage) (json.RawMessage, error) {
	return evaluate(ctx, d, func(ctx context.Context) (evaluation, error) {
		document, err := mainWorld(ctx, d)
		if err != nil {
			return evaluation{}, err
		}
		call := userCall(d, document, "async function(arg,...found){return("+function+"\n)(found,arg)}")
		call.Arguments = []protocol.RuntimeCallArgument{{}}
		if arg != nil {
			call.Arguments[0] = protocol.Value(cdp.Raw(arg))
		}
		var sent []protocol.Pending[protocol.DOMResolveNodeResult]
		for _, node := range nodes {
			sent = append(sent, protocol.DOMResolveNode{BackendNodeID: node.ID, ObjectGroup: objectGroup(d)}.Send(d.Session))
		}
		for _, pending := range sent {
			resolved, err := pending.Result(ctx)
			if err != nil {
				return evaluation{}, err
			}
			call.Arguments = append(call.Arguments, protocol.RuntimeCallArgument{ObjectID: resolved.Object.ObjectID})
		}
		return call.Call(ctx, d.Session)
	})
}

// Run runs statements as the body of an async function, and returns JSON, or nil for undefined.
func (d *Document) Run(ctx context.Context, script Script) (json.RawMessage, error) {
	return evaluate(ctx, d, func(ctx context.Context) (evaluation, error) {
		call := userCall(d, "", "async function(){return(async function(){"+script.Source+"\n}).call(globalThis)}")
		call.UserGesture = false
		if script.World == "" {
			document, err := mainWorld(ctx, d)
			if err != nil {
				return evaluation{}, err
			}
			call.ObjectID = string(document)
			return call.Call(ctx, d.Session)
		}
		// Asked for a name again, the browser gives the same world.
		world, err := protocol.PageCreateIsolatedWorld{FrameID: d.Frame.ID, WorldName: script.World}.Call(ctx, d.CDP())
		if err != nil {
			return evaluation{}, d.goneIfRefused(ctx, err)
		}
		call.ExecutionContextID = world.ExecutionContextID
		return call.Call(ctx, d.Session)
	})
}

// evaluate gives the result of the script that run starts, or says what became of it.
func evaluate(ctx context.Context, d *Document, run func(context.Context) (evaluation, error)) (result json.RawMessage, err error) {
	err = d.Page.Use(ctx, func(ctx context.Context) error {
		if deadline, ok := ctx.Deadline(); ok {
			var cancel func()
			margin := min(time.Second, time.Until(deadline)/10) // to reply in
			ctx, cancel = clock.WithTimeout(ctx, time.Until(deadline)-margin, ErrNoAnswer)
			defer cancel()
		}
		defer d.Release()
		answer, err := run(ctx)
		switch {
		case errors.Is(err, ErrNoAnswer):
			_, _ = d.Page.StopHungScript(context.WithoutCancel(ctx)) // if that fails, the next call says so
			return errcode.Errorf(errcode.Timeout, "the script did not finish in time, and may have run in part")
		case cdp.IsRefusal(err) || errors.Is(err, cdp.ErrDetached):
			return explainLostResult(ctx, d, err)
		case err != nil:
			return err
		case answer.ExceptionDetails != nil:
			message, _, _ := strings.Cut(Thrown(answer.ExceptionDetails), "\n    at ")
			return scriptError(message, 1000)
		case answer.Result.Type != "undefined":
			result, err = textfmt.JSON(plainValue(answer.Result.DeepSerializedValue, map[int]any{}))
		}
		return err
	})
	return result, err
}

func explainLostResult(ctx context.Context, d *Document, refusal error) error {
	if err := d.Page.Explain(d.Page.WaitFor(ctx, time.Second, d.IsGone)); err != nil {
		return err
	}
	if d.IsGone() {
		return errcode.Errorf(errcode.OutcomeUnknown, "the page was replaced while the script ran, so its result is lost")
	}
	return errcode.Errorf(errcode.ScriptError, "the script ran, but its result cannot be returned: %v", refusal)
}

func scriptError(thrown string, limit int) error {
	return errcode.Errorf(errcode.ScriptError, "the script threw %s", textfmt.Quote(textfmt.Shorten(thrown, limit)))
}

func evaluateInMainFrame(ctx context.Context, d *Document, source string) (evaluation, error) {
	command := protocol.RuntimeEvaluate{
		Expression: source, ReplMode: true, AwaitPromise: true, UserGesture: true,
		ObjectGroup: objectGroup(d), SerializationOptions: deepSerialization(),
	}
	answer, err := command.Call(ctx, d.Session)
	if err == nil && isSyntaxError(evaluation(answer), "Illegal return") {
		command.Expression, command.ReplMode = "(async function(){"+source+"\n})()", false
		answer, err = command.Call(ctx, d.Session)
	}
	return evaluation(answer), err
}

func evaluateInChildFrame(ctx context.Context, d *Document, source string) (evaluation, error) {
	document, err := mainWorld(ctx, d)
	if err != nil {
		return evaluation{}, err
	}
	answer, err := userCall(d, document, "async function(){return("+source+"\n)}").Call(ctx, d.Session)
	if err == nil && isSyntaxError(answer, "") {
		return userCall(d, document, "async function(){"+source+"\n}").Call(ctx, d.Session)
	}
	return answer, err
}

// isSyntaxError reports whether nothing ran, so that it is safe to read the source in another way.
func isSyntaxError(answer evaluation, start string) bool {
	if answer.ExceptionDetails == nil {
		return false
	}
	thrown := Thrown(answer.ExceptionDetails)
	return strings.HasPrefix(thrown, "SyntaxError: "+start) && !strings.Contains(thrown, "\n    at ")
}

// mainWorld returns the document as an object of the page's own world.
func mainWorld(ctx context.Context, d *Document) (Handle, error) {
	running, err := d.injected(ctx)
	if err != nil {
		return "", err
	}
	if running.document == "" {
		return "", errcode.Errorf(errcode.Unsupported, "this frame runs no scripts")
	}
	return running.document, nil
}

func userCall(d *Document, receiver Handle, function string) protocol.RuntimeCallFunctionOn {
	return protocol.RuntimeCallFunctionOn{
		ObjectID: string(receiver), FunctionDeclaration: function, AwaitPromise: true, UserGesture: true,
		ObjectGroup: objectGroup(d), SerializationOptions: deepSerialization(),
	}
}
