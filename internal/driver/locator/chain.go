package locator

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// A Chain finds elements in steps, as Playwright's locators do. injected/src/locator.js knows the kinds of step,
// but for "frame", which goes on inside the frame that the steps before it have found.
type Chain struct {
	// Source names it in messages.
	Source string `json:"words"`
	Steps  []Step `json:"steps"`
	// Frame, if set, is the id of the frame in which the steps begin.
	Frame string `json:"frame"`
	// From, if set, is where the steps begin.
	From *Handle `json:"-"`
}

// A Step searches below what has been found so far, or narrows that down.
type Step struct {
	Kind  string       `json:"kind"`
	Value string       `json:"value,omitempty"`
	Text  *TextPattern `json:"wording,omitempty"`
	Index int          `json:"index,omitempty"`
	Not   bool         `json:"not,omitempty"`
	Inner []Step       `json:"inner,omitempty"`
}

// A TextPattern is a part of a text in any case, the exact text, or a regular expression.
type TextPattern struct {
	Text   string `json:"text"`
	Exact  bool   `json:"exact,omitempty"`
	RegExp bool   `json:"regexp,omitempty"`
	Flags  string `json:"flags,omitempty"`
}

// A Handle is an element that a chain found once. It matches for as long as it stays in its document.
type Handle struct {
	doc   *page.Document
	index int
}

// Target is the one element that the chain finds. If it finds several, an action is refused.
func (c *Chain) Target() Target { return Target{Selector: c.Source, chain: c} }

func (c *Chain) refuseSeveral(count int) error {
	if count > 1 {
		return errcode.Errorf(errcode.Ambiguous, "%s matches %d elements; narrow it, or add .first()", c.Source, count)
	}
	return nil
}

// descend returns the document that a chain ends in, or nil if there is none now, and the steps to take there.
func (f *Finder) descend(ctx context.Context, c *Chain) (*page.Document, []Step, error) {
	doc, steps := f.Page.MainDocument(), c.Steps
	switch {
	case c.From != nil && c.From.doc.IsGone():
		return nil, nil, nil
	case c.From != nil:
		doc, steps = c.From.doc, append([]Step{{Kind: "held", Index: c.From.index}}, steps...)
	case c.Frame != "":
		frame := f.Page.Frame(c.Frame)
		if frame == nil {
			return nil, nil, nil
		}
		doc = frame.Document()
	}
	for doc != nil {
		at := slices.IndexFunc(steps, func(step Step) bool { return step.Kind == "frame" })
		if at < 0 {
			return doc, steps, nil
		}
		ids, err := readSteps[int](ctx, doc, c, steps[:at], "id", "")
		if err != nil {
			return nil, nil, err
		}
		if len(ids) != 1 {
			return nil, nil, c.refuseSeveral(len(ids))
		}
		doc, steps = doc.Element(ids[0]).ContentDocument(ctx), steps[at+1:]
	}
	return nil, nil, nil
}

func readSteps[T any](ctx context.Context, doc *page.Document, c *Chain, steps []Step, what, name string) ([]T, error) {
	var answer struct {
		Values    []T
		Malformed string
	}
	if err := doc.Call(ctx, &answer, "readLocator", steps, what, name); err != nil || answer.Malformed == "" {
		return answer.Values, err
	}
	return nil, errcode.Invalid("%s is malformed: %s", c.Source, textfmt.Shorten(answer.Malformed, 200))
}

func readChain[T any](ctx context.Context, f *Finder, c *Chain, what, name string) (*page.Document, []T, error) {
	doc, steps, err := f.descend(ctx, c)
	if doc == nil {
		return nil, nil, err
	}
	values, err := readSteps[T](ctx, doc, c, steps, what, name)
	return doc, values, err
}

func (f *Finder) resolveChain(ctx context.Context, c *Chain) (Match, error) {
	doc, ids, err := readChain[int](ctx, f, c, "id", "")
	switch {
	case err != nil:
		return Match{}, err
	case len(ids) > 1:
		return Match{}, c.refuseSeveral(len(ids))
	case len(ids) == 1:
		return Match{Element: doc.Element(ids[0]), Count: 1}, nil
	case c.From != nil && len(c.Steps) == 0:
		return Match{}, errcode.Errorf(errcode.StaleRef,
			"the element that %s found has left the page; use a locator, which looks again", c.Source)
	}
	missing := errcode.Errorf(errcode.SelectorNotFound, "nothing matches %s at %s", c.Source, textfmt.Shorten(f.Page.URL(), 200))
	return Match{}, Retryable(missing)
}

// ReadAll reads one thing of every element that a chain finds now. readLocated in locator.js lists the things.
func (f *Finder) ReadAll(ctx context.Context, c *Chain, what, name string) ([]any, error) {
	return page.Read(ctx, f.Page, func(ctx context.Context) ([]any, error) {
		_, values, err := readChain[any](ctx, f, c, what, name)
		return values, err
	})
}

// Handles keeps the elements that a chain finds now.
func (f *Finder) Handles(ctx context.Context, c *Chain) ([]Handle, error) {
	return page.Read(ctx, f.Page, func(ctx context.Context) ([]Handle, error) {
		doc, indexes, err := readChain[int](ctx, f, c, "hold", "")
		handles := make([]Handle, len(indexes))
		for i, index := range indexes {
			handles[i] = Handle{doc, index}
		}
		return handles, err
	})
}

// EvaluateAll calls a function in the page's own world, with the list of what a chain finds now and then arg.
func (f *Finder) EvaluateAll(ctx context.Context, c *Chain, function string, arg json.RawMessage) (json.RawMessage, error) {
	var where *page.Document
	nodes, err := page.Read(ctx, f.Page, func(ctx context.Context) ([]page.Node, error) {
		doc, steps, err := f.descend(ctx, c)
		where = cmp.Or(doc, f.Page.MainDocument())
		if doc == nil {
			return nil, err
		}
		if _, err := readSteps[any](ctx, doc, c, steps, "", ""); err != nil { // it explains a malformed selector
			return nil, err
		}
		return doc.CallForNodes(ctx, "located", steps)
	})
	if err != nil {
		return nil, err
	}
	return where.EvaluateOnNodes(ctx, nodes, function, arg)
}
