package page

import (
	"context"
	"errors"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// Calls in the page's own world, for the objects that a library keeps behind its elements.

// inPageWorld makes a handle from a backend node id. It is valid until the next Release.
func (d *Document) inPageWorld(ctx context.Context, node int) (Handle, error) {
	resolved, err := protocol.DOMResolveNode{BackendNodeID: node, ObjectGroup: objectGroup(d)}.Call(ctx, d.CDP())
	return Handle(resolved.Object.ObjectID), d.goneIfRefused(ctx, err)
}

func (d *Document) callOn(ctx context.Context, this Handle, function string, result any, args ...any) error {
	answer, err := protocol.RuntimeCallFunctionOn{
		FunctionDeclaration: function, ObjectID: string(this), Arguments: arguments(args...), Silent: true, ReturnByValue: true,
	}.Call(ctx, d.CDP())
	switch {
	case err != nil:
		return d.goneIfRefused(ctx, err)
	case answer.ExceptionDetails != nil:
		return errors.New(Thrown(answer.ExceptionDetails))
	}
	return cdp.Decode(answer.Result.Value, result)
}

// CallInPageWorld runs a function with the element as this.
func (e Element) CallInPageWorld(ctx context.Context, function string, result any) error {
	defer e.Doc.Release()
	own, err := e.Doc.CallForHandle(ctx, "element", e.ID)
	if err != nil {
		return err
	}
	described, err := protocol.DOMDescribeNode{ObjectID: string(own)}.Call(ctx, e.Doc.CDP())
	if err != nil {
		return e.Doc.goneIfRefused(ctx, err)
	}
	this, err := e.Doc.inPageWorld(ctx, described.Node.BackendNodeID)
	if err != nil {
		return err
	}
	return e.Doc.callOn(ctx, this, function, result)
}

// SearchClosures runs a function on what each event listener in the top of a node's tree holds on to, until it returns true.
// Its this is a bound listener's own, or else the list of scopes, each with its variables in `object`. It gets the node before args.
func (d *Document) SearchClosures(ctx context.Context, node int, function string, args ...any) (found bool, err error) {
	target, err := d.inPageWorld(ctx, node)
	if err != nil {
		return false, err
	}
	depth := 3 // the node is the first level
	attached, err := protocol.DOMDebuggerGetEventListeners{ObjectID: string(target), Depth: &depth}.Call(ctx, d.CDP())
	for i := 0; err == nil && !found && i < len(attached.Listeners); i++ {
		handler := attached.Listeners[i].OriginalHandler // the protocol's other handler has been unbound
		if handler == nil {
			continue
		}
		var members protocol.RuntimeGetPropertiesResult
		members, err = protocol.RuntimeGetProperties{ObjectID: handler.ObjectID, OwnProperties: true}.Call(ctx, d.CDP())
		for _, member := range members.InternalProperties {
			isHolder := member.Name == "[[Scopes]]" || member.Name == "[[BoundThis]]"
			if isHolder && member.Value != nil && member.Value.ObjectID != "" {
				err = d.callOn(ctx, Handle(member.Value.ObjectID), function, &found, append([]any{target}, args...)...)
			}
		}
	}
	return found, err
}
