package locator

import (
	"cmp"
	"context"
	"slices"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// Facts describe an element to a program.
type Facts struct {
	Key               int    `json:"key"` // its id in its document
	Tag               string `json:"tag"`
	Role, Text        string
	ID, Class, Type   string
	Placeholder, Href string
	Visible, Disabled bool
	Box               page.Box
	// CSS leads to it alone, within its frame. It is there only if it was asked for.
	CSS string
	// Ref works as a target. Frame is the index of its frame among the page's.
	Ref, Frame int
	FramePath  string
}

// FactsOf describes elements of one document, by their ids.
func (f *Finder) FactsOf(ctx context.Context, doc *page.Document, ids []int, withSelectors bool) (all []Facts, err error) {
	if err := doc.Call(ctx, &all, "facts", ids, withSelectors); err != nil {
		return nil, err
	}
	corner, err := doc.ToViewport(ctx, page.Point{})
	frame := slices.Index(f.Page.Frames(), doc.Frame)
	for i := range all {
		facts := &all[i]
		facts.Box.X += corner.X
		facts.Box.Y += corner.Y
		facts.Frame, facts.FramePath = frame, doc.Frame.Path()
		facts.Ref = f.Refs.Of(doc.Element(facts.Key), cmp.Or(facts.Role, facts.Tag)+" "+textfmt.Quote(facts.Text))
	}
	return all, err
}

func (f *Finder) facts(ctx context.Context, element page.Element) (Facts, error) {
	all, err := f.FactsOf(ctx, element.Doc, []int{element.ID}, false)
	if err != nil {
		return Facts{}, err
	}
	return all[0], nil
}

// Inspect waits for a target, and describes it.
func (f *Finder) Inspect(ctx context.Context, target Target, intent Intent, timeout Timeout) (Facts, error) {
	return page.Read(ctx, f.Page, func(ctx context.Context) (facts Facts, err error) {
		err = f.Retry(ctx, timeout, func() error {
			found, err := f.Resolve(ctx, target, intent)
			if err != nil {
				return err
			}
			if err := found.Call(ctx, nil, "state"); err != nil { // it fails for an element that has gone
				return err
			}
			facts, err = f.facts(ctx, found.Element)
			return err
		})
		return facts, f.StaleIfGone(ctx, target, err)
	})
}

// Reveal scrolls a target into the viewport, and describes it.
func (f *Finder) Reveal(ctx context.Context, target Target, timeout Timeout) (Facts, error) {
	return Read(ctx, f, target, timeout, func(ctx context.Context, element page.Element) (Facts, error) {
		if _, err := element.ScrollIntoView(ctx); err != nil {
			return Facts{}, err
		}
		return f.facts(ctx, element)
	})
}

// InspectAt describes what is at a point. Of a frame, that is its owner element.
func (f *Finder) InspectAt(ctx context.Context, at page.Point) (Facts, error) {
	return page.Read(ctx, f.Page, func(ctx context.Context) (Facts, error) {
		hit := f.Page.MainDocument().Root()
		if err := hit.Doc.RequireInViewport(ctx, at); err != nil {
			return Facts{}, err
		}
		if err := hit.Doc.Call(ctx, &hit.ID, "keyAt", at.X, at.Y); err != nil {
			return Facts{}, err
		}
		if hit.ID == 0 {
			return Facts{}, errcode.Errorf(errcode.NotFound, "nothing is at %g,%g", at.X, at.Y)
		}
		return f.facts(ctx, hit)
	})
}

// InspectAll describes the first matches of a selector, with selectors of their own.
func (f *Finder) InspectAll(ctx context.Context, selector string, limit int) ([]Facts, error) {
	return page.Read(ctx, f.Page, func(ctx context.Context) (all []Facts, err error) {
		frames, err := f.query(ctx, selector, Any)
		if err != nil {
			return nil, err
		}
		for _, frame := range frames {
			var ids []int
			if err := frame.doc.Call(ctx, &ids, "keysOf", f.Expand(selector), limit-len(all)); err != nil {
				return nil, err
			}
			found, err := f.FactsOf(ctx, frame.doc, ids, true)
			if err != nil {
				return nil, err
			}
			all = append(all, found...)
		}
		return all, nil
	})
}

// Describe gives an element's facts for now, and its description for later.
func (f *Finder) Describe(ctx context.Context, element page.Element) (facts Facts, description Description, err error) {
	err = f.Page.Use(ctx, func(ctx context.Context) error {
		described, err := describeElement(ctx, element)
		if err != nil {
			return err
		}
		description = described.Description
		facts, err = f.facts(ctx, element)
		return err
	})
	return facts, description, err
}

// Probe waits for a target, and calls a function in the isolated world with the element's id before args.
// It refuses an element in a frame.
func (f *Finder) Probe(ctx context.Context, target Target, timeout Timeout, function string, result any, args ...any) error {
	_, err := Read(ctx, f, target, timeout, func(ctx context.Context, found page.Element) (struct{}, error) {
		if found.Doc != f.Page.MainDocument() {
			return struct{}{}, errcode.Errorf(errcode.Unsupported,
				"the element is in a frame, and this works only in the top page; open the frame's own address")
		}
		return struct{}{}, found.Doc.Probe(ctx, page.Isolated, function, result, append([]any{found.ID}, args...)...)
	})
	return err
}
