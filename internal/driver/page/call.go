package page

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// Calls to the methods of the injected script.

// A Handle is a remote object in the page. As an argument it stands for that object.
type Handle string

func arguments(values ...any) []protocol.RuntimeCallArgument {
	args := make([]protocol.RuntimeCallArgument, len(values))
	for i, value := range values {
		if handle, ok := value.(Handle); ok {
			args[i].ObjectID = string(handle)
		} else {
			args[i] = protocol.Value(value)
		}
	}
	return args
}

// Thrown is what a script threw, with its stack.
func Thrown(details *protocol.RuntimeExceptionDetails) string {
	if details.Exception == nil {
		return details.Text
	}
	return cmp.Or(details.Exception.Description, strings.TrimSpace(details.Text+" "+string(details.Exception.Value)))
}

func (s *script) call(method string, args []any) protocol.RuntimeCallFunctionOn {
	return protocol.RuntimeCallFunctionOn{
		FunctionDeclaration: cdp.CallMethod, ObjectID: string(s.self),
		Arguments: arguments(append([]any{method}, args...)...), AwaitPromise: true, Silent: true, ReturnByValue: true,
	}
}

// invoke runs a method. configure may change how its result comes back.
func invoke(
	ctx context.Context, d *Document, method string, args []any, configure func(*protocol.RuntimeCallFunctionOn),
) (none protocol.RuntimeRemoteObject, _ error) {
	running, err := d.injected(ctx)
	if err != nil {
		return none, err
	}
	call := running.call(method, args)
	if configure != nil {
		configure(&call)
	}
	answer, err := call.Call(ctx, d.CDP())
	switch thrown := answer.ExceptionDetails; {
	case cdp.IsTooLarge(err):
		return none, errcode.Errorf(errcode.Unsupported,
			"the page holds more than the limit of 64 MB of that; ask for a part, with a target")
	case err != nil:
		return none, d.goneIfRefused(ctx, err)
	case thrown == nil:
		return answer.Result, nil
	case thrown.Exception != nil && thrown.Exception.Type == "string": // how the script reports a missing element
		return none, ErrGone
	case strings.HasPrefix(Thrown(thrown), "RangeError: Maximum call stack"):
		return none, errcode.Suggest(errcode.UseScript,
			errcode.Errorf(errcode.Unsupported, "the page's elements are nested too deeply to be read"))
	default:
		message, _, _ := strings.Cut(Thrown(thrown), "\n")
		return none, fmt.Errorf("deckhand's script failed on this page, in %s: %s", method, message)
	}
}

// Call runs a method of the injected script, and decodes what it returns into result, which may be nil.
func (d *Document) Call(ctx context.Context, result any, method string, args ...any) error {
	object, err := invoke(ctx, d, method, args, nil)
	if err != nil || result == nil || object.Value == nil {
		return err
	}
	return cdp.Decode(object.Value, result)
}

// CallSlow is Call for a method that may take longer than [AnswerTimeout].
func (d *Document) CallSlow(ctx context.Context, result any, method string, args ...any) error {
	running, err := d.injected(ctx)
	if err != nil {
		return err
	}
	answer, err := running.call(method, args).Call(ctx, d.Session)
	if err != nil {
		return d.goneIfRefused(ctx, err)
	}
	return cdp.Decode(answer.Result.Value, result)
}

// CallAsync sends a call without waiting. If the script is not running, it does nothing and returns nil.
func (d *Document) CallAsync(method string, args ...any) *cdp.Pending {
	running := locked(d.Page, func() *script { return d.script })
	if running == nil {
		return nil
	}
	return running.call(method, args).Send(d.Session).Pending
}

// CallThen is CallAsync with a function that gets the result in its place among the events, unless the call fails.
func (d *Document) CallThen(then func(result cdp.Raw), method string, args ...any) {
	running := locked(d.Page, func() *script { return d.script })
	if running == nil {
		return
	}
	running.call(method, args).Then(d.Session, func(answer protocol.RuntimeCallFunctionOnResult, err error) {
		if err == nil && answer.ExceptionDetails == nil {
			then(answer.Result.Value)
		}
	})
}

// CallForHandle runs a method that returns an object. The handle is valid until the next Release.
func (d *Document) CallForHandle(ctx context.Context, method string, args ...any) (Handle, error) {
	object, err := invoke(ctx, d, method, args, func(call *protocol.RuntimeCallFunctionOn) {
		call.ReturnByValue, call.ObjectGroup = false, objectGroup(d)
	})
	return Handle(object.ObjectID), err
}

// A Node is known by backend node ids, which hold in every world.
type Node struct {
	ID int
	// ShadowRoot is 0 if the node has none.
	ShadowRoot int
}

// CallForNodes runs a method that returns a list of nodes. The list is kept until the next Release.
func (d *Document) CallForNodes(ctx context.Context, method string, args ...any) ([]Node, error) {
	list, err := invoke(ctx, d, method, args, func(call *protocol.RuntimeCallFunctionOn) {
		call.ReturnByValue, call.ObjectGroup = false, objectGroup(d)
		call.SerializationOptions = &protocol.RuntimeSerializationOptions{
			Serialization: "deep", MaxDepth: new(1), AdditionalParameters: map[string]any{"maxNodeDepth": 0},
		}
	})
	if err != nil || list.DeepSerializedValue == nil || list.DeepSerializedValue.Value == nil {
		return nil, err
	}
	var items []struct {
		Value struct {
			BackendNodeID int
			ShadowRoot    struct{ Value struct{ BackendNodeID int } }
		}
	}
	err = cdp.Decode(list.DeepSerializedValue.Value, &items)
	nodes := make([]Node, len(items))
	for i, item := range items {
		nodes[i] = Node{item.Value.BackendNodeID, item.Value.ShadowRoot.Value.BackendNodeID}
	}
	return nodes, err
}

// NextFrame waits for the document's next animation frame.
func (d *Document) NextFrame(ctx context.Context) error { return d.Call(ctx, nil, "nextFrame") }

// objectGroup holds the handles that are released after use. Frames of one process are read at the same time,
// so each has a group of its own.
func objectGroup(d *Document) string { return "temporary " + d.Frame.ID }

// Release lets go of the document's handles.
func (d *Document) Release() {
	protocol.RuntimeReleaseObjectGroup{ObjectGroup: objectGroup(d)}.Send(d.Session)
}

// Resolve makes handles in the isolated world from backend node ids. A node that is gone gets an empty one.
func (d *Document) Resolve(ctx context.Context, nodes []int) ([]Handle, error) {
	running, err := d.injected(ctx)
	if err != nil {
		return nil, err
	}
	sent := make([]*cdp.Pending, len(nodes))
	for i, node := range nodes {
		resolve := protocol.DOMResolveNode{BackendNodeID: node, ExecutionContextID: running.contextID, ObjectGroup: objectGroup(d)}
		sent[i] = resolve.Send(d.Session).Pending
	}
	handles := make([]Handle, len(nodes))
	for i, pending := range sent {
		var resolved protocol.DOMResolveNodeResult
		if err := d.Await(ctx, pending, &resolved); err != nil && !cdp.IsRefusal(err) {
			return nil, err
		}
		handles[i] = Handle(resolved.Object.ObjectID)
	}
	return handles, nil
}

func (d *Document) resolveOne(ctx context.Context, node int) (Handle, error) {
	handles, err := d.Resolve(ctx, []int{node})
	if err != nil {
		return "", err
	}
	if handles[0] == "" {
		return "", ErrGone
	}
	return handles[0], nil
}

// EventListeners lists those of every node in the document, shadow trees included.
func (d *Document) EventListeners(ctx context.Context) ([]protocol.DOMDebuggerEventListener, error) {
	running, err := d.injected(ctx)
	if err != nil || running.document == "" {
		return nil, err
	}
	found, err := protocol.DOMDebuggerGetEventListeners{ObjectID: string(running.document), Depth: new(-1), Pierce: true}.Call(ctx, d.CDP())
	return found.Listeners, d.goneIfRefused(ctx, err)
}

// HasListener reports whether the window or any node listens for one of those events.
func (d *Document) HasListener(ctx context.Context, events ...string) (bool, error) {
	running, err := d.injected(ctx)
	if err != nil || running.document == "" {
		return false, err
	}
	defer d.Release()
	getWindow := protocol.RuntimeCallFunctionOn{
		FunctionDeclaration: "function(){return window}", ObjectID: string(running.document), ObjectGroup: objectGroup(d),
	}
	isWanted := func(listener protocol.DOMDebuggerEventListener) bool { return slices.Contains(events, listener.Type) }
	window, err := getWindow.Call(ctx, d.CDP())
	if err != nil {
		return false, d.goneIfRefused(ctx, err)
	}
	onWindow, err := protocol.DOMDebuggerGetEventListeners{ObjectID: window.Result.ObjectID}.Call(ctx, d.CDP())
	if err != nil || slices.ContainsFunc(onWindow.Listeners, isWanted) {
		return err == nil, d.goneIfRefused(ctx, err)
	}
	onNodes, err := d.EventListeners(ctx)
	return slices.ContainsFunc(onNodes, isWanted), err
}
