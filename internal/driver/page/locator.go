package page

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/cdp"
)

// A Locator finds elements as Playwright's does, for plugins. js/locator.js knows the kinds of step,
// but for "frame", which goes on inside the frame that the steps before it have found.
type Locator struct {
	// Words name it in messages.
	Words string        `json:"words"`
	Steps []LocatorStep `json:"steps"`
	// Frame, if set, is the id of the frame in which the steps begin.
	Frame string `json:"frame"`
	// From, if set, is where the steps begin.
	From *Held `json:"-"`
}

// A LocatorStep searches below what has been found so far, or narrows that down.
type LocatorStep struct {
	Kind    string        `json:"kind"`
	Value   string        `json:"value,omitempty"`
	Wording *Wording      `json:"wording,omitempty"`
	Index   int           `json:"index,omitempty"`
	Not     bool          `json:"not,omitempty"`
	Inner   []LocatorStep `json:"inner,omitempty"`
}

// A Wording is a part of a text in any case, the exact text, or a regular expression.
type Wording struct {
	Text   string `json:"text"`
	Exact  bool   `json:"exact,omitempty"`
	RegExp bool   `json:"regexp,omitempty"`
	Flags  string `json:"flags,omitempty"`
}

// Held is an element that a locator found once. It matches for as long as it stays in its document.
type Held struct {
	doc   *document
	index int
}

// Target is the one element that the locator finds. If it finds several, an action is refused.
func (l *Locator) Target() Target { return Target{Selector: l.Words, locator: l} }

// descend returns the document that a locator ends in, or nil if there is none now, and the steps to take there.
func (p *Page) descend(ctx context.Context, l *Locator) (*document, []LocatorStep, error) {
	d, steps := p.mainDocument(), l.Steps
	if l.From != nil {
		if d = l.From.doc; d.life.Err() != nil {
			return nil, nil, nil
		}
		steps = append([]LocatorStep{{Kind: "held", Index: l.From.index}}, steps...)
	} else if l.Frame != "" {
		if d = locked(p, func() *document { return cmp.Or(p.frames[l.Frame], &frame{}).doc }); d == nil {
			return nil, nil, nil
		}
	}
	for {
		at := slices.IndexFunc(steps, func(step LocatorStep) bool { return step.Kind == "frame" })
		if at < 0 {
			return d, steps, nil
		}
		ids, err := readSteps[int](ctx, d, l, steps[:at], "id", "")
		if err = cmp.Or(err, l.refuseSeveral(len(ids))); err != nil || len(ids) == 0 {
			return nil, nil, err
		}
		if d, steps = p.documentIn(ctx, element{d, ids[0]}), steps[at+1:]; d == nil {
			return nil, nil, nil
		}
	}
}

func (p *Page) documentIn(ctx context.Context, owner element) *document {
	for _, child := range locked(p, func() []*frame { return slices.Clone(owner.doc.frame.children) }) {
		if found, err := p.ownerOf(ctx, child); err == nil && found == owner {
			return locked(p, func() *document { return child.doc })
		}
	}
	return nil
}

func (l *Locator) refuseSeveral(count int) error {
	if count > 1 {
		return errcode.Errorf(errcode.Ambiguous, "%s matches %d elements; narrow it, or add .first()", l.Words, count)
	}
	return nil
}

func readSteps[T any](ctx context.Context, d *document, l *Locator, steps []LocatorStep, what, name string) ([]T, error) {
	var answer struct {
		Values    []T
		Malformed string
	}
	if err := d.call(ctx, &answer, "readLocator", steps, what, name); err != nil || answer.Malformed == "" {
		return answer.Values, err
	}
	return nil, errcode.Invalid("%s is malformed: %s", l.Words, textfmt.Shorten(answer.Malformed, 200))
}

func readLocator[T any](ctx context.Context, p *Page, l *Locator, what, name string) (*document, []T, error) {
	d, steps, err := p.descend(ctx, l)
	if d == nil {
		return nil, nil, err
	}
	values, err := readSteps[T](ctx, d, l, steps, what, name)
	return d, values, err
}

func (p *Page) resolveLocator(ctx context.Context, l *Locator) (match, error) {
	d, ids, err := readLocator[int](ctx, p, l, "id", "")
	switch err = cmp.Or(err, l.refuseSeveral(len(ids))); {
	case err != nil:
		return match{}, err
	case len(ids) == 0 && l.From != nil && len(l.Steps) == 0:
		return match{}, errcode.Errorf(errcode.StaleRef, "the element that %s found has left the page; use a locator, which looks again", l.Words)
	case len(ids) == 0:
		return match{}, obstacle{error: errcode.Errorf(errcode.SelectorNotFound, "nothing matches %s at %s", l.Words, textfmt.Shorten(p.URL(), 200))}
	}
	return match{element: element{d, ids[0]}, count: 1, visible: true}, nil
}

// ReadEach reads one thing of every element that a locator finds now. readLocated in js/locator.js lists the things.
func (p *Page) ReadEach(ctx context.Context, l *Locator, what, name string) ([]any, error) {
	return read(ctx, p, func(ctx context.Context) ([]any, error) {
		_, values, err := readLocator[any](ctx, p, l, what, name)
		return values, err
	})
}

// Hold keeps the elements that a locator finds now.
func (p *Page) Hold(ctx context.Context, l *Locator) ([]Held, error) {
	return read(ctx, p, func(ctx context.Context) ([]Held, error) {
		d, indexes, err := readLocator[int](ctx, p, l, "hold", "")
		held := make([]Held, len(indexes))
		for i, index := range indexes {
			held[i] = Held{d, index}
		}
		return held, err
	})
}

// EvaluateOn calls a function in the page's own world, with the list of what a locator finds now and then arg.
func (p *Page) EvaluateOn(ctx context.Context, l *Locator, function string, arg json.RawMessage) (json.RawMessage, error) {
	var d *document
	nodes, err := read(ctx, p, func(ctx context.Context) (_ []int, err error) {
		var steps []LocatorStep
		if d, steps, err = p.descend(ctx, l); d == nil {
			d = p.mainDocument()
			return nil, err
		}
		if _, err := readSteps[any](ctx, d, l, steps, "", ""); err != nil { // it words a malformed selector
			return nil, err
		}
		return d.nodesOf(ctx, steps)
	})
	if err != nil {
		return nil, err
	}
	return p.evaluateWith(ctx, d, func(ctx context.Context) (answer evaluation, err error) {
		installed, err := d.install(ctx)
		if err != nil {
			return answer, err
		}
		values := []cdp.Params{{}}
		if arg != nil {
			values[0]["value"] = cdp.Raw(arg)
		}
		sent := make([]*cdp.Pending, len(nodes))
		for i, node := range nodes {
			sent[i] = d.session.Send("DOM.resolveNode", cdp.Params{"backendNodeId": node, "objectGroup": d.passing()})
		}
		for _, pending := range sent {
			var resolved struct{ Object remoteObject }
			if err := pending.Wait(ctx, &resolved); err != nil {
				return answer, err
			}
			values = append(values, cdp.Params{"objectId": resolved.Object.ObjectID})
		}
		err = d.session.Call(ctx, "Runtime.callFunctionOn", cdp.Params{
			"objectId": installed.document, "functionDeclaration": "async function(arg,...found){return(" + function + "\n)(found,arg)}",
			"arguments": values, "awaitPromise": true, "userGesture": true, "objectGroup": d.passing(),
			"serializationOptions": cdp.Params{"serialization": "deep", "maxDepth": 16},
		}, &answer)
		return answer, err
	})
}

// nodesOf gets the ids by which another world can reach the elements, all in one call.
func (d *document) nodesOf(ctx context.Context, steps []LocatorStep) ([]int, error) {
	list, err := d.invoke(ctx, "located", []any{steps}, cdp.Params{
		"objectGroup": d.passing(), "serializationOptions": cdp.Params{"serialization": "deep", "maxDepth": 1},
	})
	if err != nil || list.DeepSerializedValue == nil {
		return nil, err
	}
	var items []struct{ Value struct{ BackendNodeID int } }
	err = cdp.Decode(list.DeepSerializedValue.Value, &items)
	nodes := make([]int, len(items))
	for i, item := range items {
		nodes[i] = item.Value.BackendNodeID
	}
	return nodes, err
}
