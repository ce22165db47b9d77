package deckhand

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
)

const (
	ownToolset    = "app"
	maxNameLength = 64
)

// A Spec describes a command of the application's own.
type Spec struct {
	// Name is the tool's name, of a to z, 0 to 9 and _.
	Name string
	// Summary tells a model what the tool does.
	Summary string
	// ReadOnly says that it changes nothing, so that clients need not ask and it is not audited.
	ReadOnly bool
	// Timeout bounds a call, its wait in the conversation's queue included; by default 30 seconds.
	Timeout time.Duration
}

// A Command is a tool of the application's own, for [Options].
type Command struct {
	declared *command.Command
	params   reflect.Type
}

// NewCommand declares a tool. Its parameters are the fields of the struct P that have a json tag.
// Further tags are is:"required", hint:"words for the model", enum:"a,b", min:"1" and max:"9".
// A type that parses itself from text, such as [time.Time], is given as a string, and []byte in base64.
// A model reads an R that is a string as it is, and any other as JSON.
func NewCommand[P, R any](spec Spec, run func(ctx context.Context, turn *Turn, params P) (R, error)) Command {
	declared := command.Spec{
		Name: spec.Name, Tool: spec.Name, Toolset: ownToolset, Summary: spec.Summary,
		Scope: command.Browser, Effect: command.Write, Timeout: spec.Timeout,
	}
	if spec.ReadOnly {
		declared.Effect = command.Read
	}
	handler := func(ctx context.Context, call *command.Call, params P) (any, error) {
		result, err := run(ctx, &Turn{call}, params)
		if failure, coded := errors.AsType[*Error](err); coded {
			return nil, &errcode.Error{
				Code: cmp.Or(errcode.Code(failure.Code), errcode.Internal), Message: err.Error(), Fields: failure.Fields,
			}
		}
		if text, isText := any(result).(string); isText {
			return plainText(text), err
		}
		return result, err
	}
	return Command{params: reflect.TypeFor[P](), declared: command.Define(declared, handler)}
}

type plainText string

func (t plainText) Text() string { return string(t) }

func (c Command) register(registry *command.Registry) error {
	if c.declared == nil {
		return errors.New("a Command must be made by NewCommand")
	}
	name := c.declared.Name
	switch {
	case name == "" || len(name) > maxNameLength || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") != "":
		return fmt.Errorf("%q is not a tool's name: use up to %d of a to z, 0 to 9 and _", name, maxNameLength)
	case c.params.Kind() != reflect.Struct:
		return fmt.Errorf("the parameters of %s must be a struct, not %s", name, c.params)
	case command.ContainsItself(c.params):
		return fmt.Errorf("the parameters of %s hold a type that contains itself, which a tool's schema cannot say; "+
			"take that part as json.RawMessage", name)
	}
	return registry.Add(c.declared)
}

// A Turn is a [Command]'s hold on its conversation: no other call runs there until the command returns.
type Turn struct{ call *command.Call }

// Call runs a granted tool as a step of the command, as [Engine.Call] does. Make one call at a time,
// and none after the command has returned.
func (t *Turn) Call(ctx context.Context, tool string, args any) (Result, error) {
	return run(ctx, tool, args, func(ctx context.Context, request command.Request) command.Reply {
		request.Unmasked = true // the command may send the result on, and its own reply is masked
		return t.call.Step(ctx, request, false)
	})
}
