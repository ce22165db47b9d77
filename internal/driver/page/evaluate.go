package page

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/cdp"
)

// Statements that would parse as something else if they were not put in parentheses.
var needsParentheses = regexp.MustCompile(`(?s)^\s*((async\s+)?function\s*\w*\s*\(.*\}|\{\s*(["']?[\w-]+["']?\s*[:,}]|\.\.\.|\}).*)\s*$`)

// finish calls a value that is a function, and awaits one that is a promise.
const finish = "async function(...args){return typeof this==='function'?this(...args):this}"

// Evaluate runs a function, an expression or statements in the page's own world, and returns JSON,
// or nil for undefined.
func (p *Page) Evaluate(ctx context.Context, script string, args []json.RawMessage) (json.RawMessage, error) {
	d := p.topDocument()
	return p.evaluateWith(ctx, d, func(ctx context.Context) (evaluation, error) { return p.evaluateIn(ctx, d, script, args) })
}

// evaluateWith words what became of the script that run starts in a document.
func (p *Page) evaluateWith(ctx context.Context, d *document, run func(context.Context) (evaluation, error)) (result json.RawMessage, err error) {
	err = p.use(ctx, func(ctx context.Context) error {
		if deadline, has := ctx.Deadline(); has {
			var cancel func()
			ctx, cancel = context.WithDeadlineCause(ctx, deadline.Add(-time.Second), errUnanswered)
			defer cancel()
		}
		defer d.release()
		answer, err := run(ctx)
		switch {
		case errors.Is(err, errUnanswered):
			_, _ = p.Unstick(context.WithoutCancel(ctx)) // if that fails, the next call says so
			return errcode.Errorf(errcode.Timeout, "the script did not finish in time, and may have run in part")
		case cdp.IsRefusal(err) || errors.Is(err, cdp.ErrDetached):
			if ended := p.waitFor(ctx, time.Second, func() bool { return d.life.Err() != nil }); ended != nil || p.Ended() != nil {
				return cmp.Or(p.Ended(), ended)
			}
			if d.life.Err() == nil {
				return errcode.Errorf(errcode.ScriptError, "the script ran, but its result cannot be returned: %v", err)
			}
			return errcode.Errorf(errcode.OutcomeUnknown, "the page was replaced while the script ran, so its result is lost")
		case err != nil:
			return err
		}
		result, err = answer.outcome()
		return err
	})
	return result, err
}

func (p *Page) evaluateIn(ctx context.Context, d *document, script string, args []json.RawMessage) (answer evaluation, err error) {
	run := func(method string, params cdp.Params) error {
		params["awaitPromise"], params["userGesture"], params["objectGroup"] = true, true, d.passing()
		params["serializationOptions"] = cdp.Params{"serialization": "deep", "maxDepth": 16}
		answer = evaluation{}
		return d.session.Call(ctx, method, params, &answer)
	}
	if needsParentheses.MatchString(script) {
		script = "(" + strings.TrimRight(script, "; \n") + "\n)"
	}
	body := "async function(){" + script + "\n}"
	// A syntax error means that nothing ran, so it is safe to read the script in another way.
	unparsed := func(hint string) bool {
		thrown := answer.ExceptionDetails
		return err == nil && thrown != nil && strings.HasPrefix(thrown.String(), "SyntaxError: "+hint) && !strings.Contains(thrown.String(), "\n    at ")
	}
	if d.frame.parent == nil {
		if err = run("Runtime.evaluate", cdp.Params{"expression": script, "replMode": true}); unparsed("Illegal return") {
			err = run("Runtime.evaluate", cdp.Params{"expression": "(" + body + ")()"})
		}
	} else {
		var installed *agent
		if installed, err = d.install(ctx); err != nil || installed.document == "" {
			return answer, cmp.Or(err, errcode.Errorf(errcode.Unsupported, "this frame runs no scripts"))
		}
		root := installed.document
		if err = run("Runtime.callFunctionOn", cdp.Params{"objectId": root, "functionDeclaration": "async function(){return(" + script + "\n)}"}); unparsed("") {
			err = run("Runtime.callFunctionOn", cdp.Params{"objectId": root, "functionDeclaration": body})
		}
	}
	if value := answer.Result; err == nil && answer.ExceptionDetails == nil && (value.Type == "function" || value.Subtype == "promise") {
		values := make([]cdp.Params, len(args))
		for i, arg := range args {
			values[i] = cdp.Params{"value": cdp.Raw(arg)}
		}
		err = run("Runtime.callFunctionOn", cdp.Params{"objectId": value.ObjectID, "functionDeclaration": finish, "arguments": values})
	}
	return answer, err
}

// A deepValue is the browser's own serialization, which a page's toJSON cannot bend and a cycle cannot break.
type deepValue struct {
	Type                     string
	Value                    cdp.Raw
	WeakLocalObjectReference int
}

func (v *deepValue) plain() any { return v.plainAmong(map[int]any{}) }

// An object's content is given only where it first appears. done holds those that are complete.
func (v *deepValue) plainAmong(done map[int]any) (value any) {
	if v == nil {
		return nil
	}
	if id := v.WeakLocalObjectReference; id != 0 && v.Value == nil && done[id] != nil {
		return done[id]
	} else if id != 0 {
		defer func() { done[id] = value }()
	}
	switch {
	case v.Type == "undefined" || v.Type == "null":
		return nil
	case v.Value == nil && v.WeakLocalObjectReference != 0 && (v.Type == "object" || v.Type == "array"):
		return "[circular]"
	case v.Value == nil:
		return "[" + v.Type + "]"
	}
	switch v.Type {
	case "array", "set", "nodelist", "htmlcollection":
		var items []*deepValue
		_ = cdp.Decode(v.Value, &items)
		list := make([]any, len(items))
		for i, item := range items {
			list[i] = item.plainAmong(done)
		}
		return list
	case "object", "map":
		return v.members(done)
	case "node":
		var node struct{ LocalName, NodeValue string }
		if _ = cdp.Decode(v.Value, &node); node.LocalName == "" {
			return node.NodeValue
		}
		return "<" + node.LocalName + ">"
	case "window":
		return "[window]"
	case "string":
		var text string
		_ = cdp.Decode(v.Value, &text)
		return text
	}
	return json.RawMessage(v.Value)
}

func (v *deepValue) members(done map[int]any) command.Object {
	var pairs [][2]cdp.Raw
	_ = cdp.Decode(v.Value, &pairs)
	object := command.Object{}
	for _, pair := range pairs {
		var name string
		var key, member deepValue
		if cdp.Decode(pair[0], &name) != nil && cdp.Decode(pair[0], &key) == nil {
			name = string(key.Value)
		}
		if cdp.Decode(pair[1], &member) == nil && member.Type != "undefined" {
			object = append(object, command.Member{Name: name, Value: member.plainAmong(done)})
		}
	}
	return object
}

// outcome is a script's result as JSON, nil for undefined, or what it threw.
func (e *evaluation) outcome() (json.RawMessage, error) {
	switch {
	case e.ExceptionDetails != nil:
		message, _, _ := strings.Cut(e.ExceptionDetails.String(), "\n    at ")
		return nil, errcode.Errorf(errcode.ScriptError, "the script threw %s", textfmt.Quote(textfmt.Shorten(message, 1000)))
	case e.Result.Type == "undefined":
		return nil, nil
	}
	return textfmt.JSON(e.Result.DeepSerializedValue.plain())
}
