// Package protocol has Go types for the commands and events of the Chrome DevTools Protocol that deckhand uses.
// https://chromedevtools.github.io/devtools-protocol/ says what each means.
//
// # Commands
//
// A command is a struct of its parameters, with three ways to send it:
//
//	result, err := protocol.PageNavigate{URL: address}.Call(ctx, session) // waits; only err if there is no result
//	pending := protocol.PageGetFrameTree{}.Send(session)                  // does not wait; pending.Result(ctx) does
//	protocol.PageGetFrameTree{}.Then(session, func(result protocol.PageGetFrameTreeResult, err error) { ... })
//
// Then runs its function in order with the events, under the rules of [cdp.Session.Listen].
// Call takes any [Caller], so a type that adds a timeout or translates errors can stand in for the session.
// [Send] and [Command] serve code that picks the command at run time.
//
// An optional field is left out when it has its zero value. Where the zero value must be sendable, the field is a pointer
// (DeltaX: new(0.0)). A nil slice is left out and an empty one is sent. Binary fields are []byte. Ids and enums are plain strings.
//
// # Events
//
//	session.Listen(func(event cdp.Event) {
//		switch e := protocol.Parse(event).(type) {
//		case protocol.PageFrameNavigated:
//			use(e.Frame.URL)
//		}
//	})
//
// To filter without decoding, compare event.Method with a constant such as [EventPageFrameNavigated], and decode with
// cdp.ParamsOf[protocol.PageFrameNavigated](event). Either way an event is decoded once for all its listeners, so they must not
// change its slices and maps.
//
// Unknown fields, events and enum values are ignored. A field of an unexpected type stays zero, and is logged.
//
// # Adding a command or event
//
// Add its name to messages.txt and run `make generate`. The definitions come from the devtools-protocol package in package.json.
package protocol

//go:generate go run ./generate ../../../../node_modules/devtools-protocol/json messages.txt generated.go

import (
	"context"

	"github.com/deckhand/deckhand/internal/driver/cdp"
)

// A Command is the parameters of any command.
type Command interface {
	// CommandName is the method in the protocol, such as "Page.navigate".
	CommandName() string
}

// A Caller sends a command and decodes its answer into result, which may be nil. [cdp.Session] is one.
type Caller interface {
	Call(ctx context.Context, method string, params, result any) error
}

// Send writes any command without waiting.
func Send(session *cdp.Session, command Command) *cdp.Pending {
	return session.Send(command.CommandName(), command)
}

// A Pending is a command that has been sent, and whose answer is an R.
type Pending[R any] struct{ *cdp.Pending }

// Result waits for the answer. If ctx ends first, it returns the cause.
func (p Pending[R]) Result(ctx context.Context) (result R, err error) {
	err = p.Wait(ctx, &result)
	return result, err
}

// Value passes a Go value to Runtime.callFunctionOn as JSON. nil becomes null, whereas an empty argument is undefined.
func Value(value any) RuntimeCallArgument {
	if value == nil {
		value = cdp.Raw("null")
	}
	return RuntimeCallArgument{Value: value}
}

func call[R any](ctx context.Context, caller Caller, command Command) (result R, err error) {
	err = caller.Call(ctx, command.CommandName(), command, &result)
	return result, err
}

func then[R any](session *cdp.Session, command Command, onResult func(R, error)) *cdp.Pending {
	return session.Then(command.CommandName(), command, func(raw cdp.Raw, err error) {
		var result R
		if err == nil {
			err = session.Decode(command.CommandName(), raw, &result)
		}
		onResult(result, err)
	})
}

func thenWithoutResult(session *cdp.Session, command Command, onDone func(error)) *cdp.Pending {
	return session.Then(command.CommandName(), command, func(_ cdp.Raw, err error) { onDone(err) })
}
