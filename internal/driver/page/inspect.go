package page

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
)

// A Point is in CSS pixels from the corner of the viewport.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// A Box is an area of the viewport.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Centre is the middle of the box.
func (b Box) Centre() Point { return Point{b.X + b.Width/2, b.Y + b.Height/2} }

// Facts describe an element to a program.
type Facts struct {
	Key               int    `json:"key"` // in its document
	Tag               string `json:"tag"`
	Role, Text        string
	ID, Class, Type   string
	Placeholder, Href string
	Visible, Disabled bool
	Box               Box
	// CSS leads to it alone, within its frame. It is there only if it was asked for.
	CSS string
	// Number works as a target. Frame is the place of its frame in [Page.Frames].
	Number, Frame int
	FramePath     string
}

func (d *document) facts(ctx context.Context, keys []int, withSelectors bool) (all []Facts, err error) {
	p := d.page
	if err := d.call(ctx, &all, "facts", keys, withSelectors); err != nil {
		return nil, err
	}
	corner, _, err := p.toViewport(ctx, d, point{}, false)
	frame := locked(p, func() int { return slices.Index(p.main.below(), d.frame) })
	for i := range all {
		f := &all[i]
		f.Box.X, f.Box.Y, f.Frame, f.FramePath = f.Box.X+corner.X, f.Box.Y+corner.Y, frame, d.framePath()
		f.Number = p.options.Numbers.of(line{element: element{d, f.Key}, text: cmp.Or(f.Role, f.Tag) + " " + textfmt.Quote(f.Text)})
	}
	return all, err
}

func (e element) facts(ctx context.Context) (Facts, error) {
	all, err := e.doc.facts(ctx, []int{e.id}, false)
	if err != nil {
		return Facts{}, err
	}
	return all[0], nil
}

// Inspect waits for a target, and describes it. intent is "fill" to prefer a field to its namesakes.
func (p *Page) Inspect(ctx context.Context, target Target, intent string, patience Patience) (Facts, error) {
	return read(ctx, p, func(ctx context.Context) (facts Facts, err error) {
		err = p.persist(ctx, patience, func() error {
			found, err := p.resolve(ctx, target, intent)
			if err == nil {
				err = found.call(ctx, nil, "state") // it fails for an element that has gone
			}
			if err == nil {
				facts, err = found.facts(ctx)
			}
			return err
		})
		return facts, p.staleIfGone(ctx, target, err)
	})
}

// Reveal scrolls a target into the viewport, and describes it.
func (p *Page) Reveal(ctx context.Context, target Target, patience Patience) (Facts, error) {
	return readTarget(ctx, p, target, patience, func(ctx context.Context, scope element) (Facts, error) {
		if _, err := p.areaOf(ctx, scope); err != nil {
			return Facts{}, err
		}
		return scope.facts(ctx)
	})
}

// InspectAt describes what is at a point. Of a frame, that is the frame's own element.
func (p *Page) InspectAt(ctx context.Context, at Point) (Facts, error) {
	return read(ctx, p, func(ctx context.Context) (Facts, error) {
		hit := element{doc: p.mainDocument()}
		size, err := p.viewport(ctx)
		if err = cmp.Or(err, size.mustHold(point(at))); err != nil {
			return Facts{}, err
		}
		if err := hit.doc.call(ctx, &hit.id, "keyAt", at.X, at.Y); err != nil || hit.id == 0 {
			return Facts{}, cmp.Or(err, errcode.Errorf(errcode.NotFound, "nothing is at %g,%g", at.X, at.Y))
		}
		return hit.facts(ctx)
	})
}

// InspectAll describes the first matches of a selector, with selectors of their own.
func (p *Page) InspectAll(ctx context.Context, selector string, most int) ([]Facts, error) {
	return read(ctx, p, func(ctx context.Context) (all []Facts, err error) {
		locations, err := p.locate(ctx, selector, "")
		if err != nil {
			return nil, err
		}
		_, selector := p.markerNamed(selector)
		for _, l := range locations {
			var keys []int
			if err := l.doc.call(ctx, &keys, "keysOf", selector, most-len(all)); err != nil {
				return nil, err
			}
			found, err := l.doc.facts(ctx, keys, true)
			if err != nil {
				return nil, err
			}
			all = append(all, found...)
		}
		return all, nil
	})
}

// CountMatches counts what a selector matches now.
func (p *Page) CountMatches(ctx context.Context, selector string) (int, error) {
	return read(ctx, p, func(ctx context.Context) (count int, err error) {
		locations, err := p.locate(ctx, selector, "")
		for _, l := range locations {
			count += l.Count
		}
		return count, err
	})
}

// A Node is a line of a snapshot, in its parts.
type Node struct {
	Depth             int
	Role, Name, State string
	InViewport        bool
	// Blocked is set behind a modal dialog.
	Blocked bool
	// Facts is nil unless the node can be acted on.
	*Facts
}

// Nodes lists the lines of a target, or of the page, that wanted admits, and counts all. wanted sees
// only whether there are Facts.
func (p *Page) Nodes(ctx context.Context, target Target, withSelectors bool, wanted func(Node) bool) (nodes []Node, total int, err error) {
	nodes, err = readTarget(ctx, p, target, Patience{}, func(ctx context.Context, scope element) (nodes []Node, err error) {
		v, err := p.look(ctx, scope)
		if err != nil {
			return nil, err
		}
		if total = len(v.lines); scope.id == 0 && v.doc.frame == p.main {
			p.remember(v)
		}
		keys, places := map[*document][]int{}, map[*document][]*Facts{}
		for _, l := range v.lines {
			role, quoted, state := l.parts()
			node := Node{Depth: l.depth, Role: role, State: state, InViewport: l.distance == 0, Blocked: l.flags&isBlocked != 0}
			if node.Name, _ = strconv.Unquote(quoted); l.id != 0 {
				node.Facts = &Facts{}
			}
			if !wanted(node) {
				continue
			}
			if nodes = append(nodes, node); l.id != 0 {
				keys[l.doc], places[l.doc] = append(keys[l.doc], l.id), append(places[l.doc], node.Facts)
				p.options.Numbers.of(l) // in the order of the page
			}
		}
		for d := range keys {
			all, err := d.facts(ctx, keys[d], withSelectors)
			if err != nil {
				return nil, err
			}
			for i, place := range places[d] {
				*place = all[i]
			}
		}
		return nodes, nil
	})
	return nodes, total, err
}

// Holder is the page whose element has a number, or nil.
func (n *Numbers) Holder(number int) *Page {
	if l, _ := n.lookup(number); l.doc != nil {
		return l.doc.page
	}
	return nil
}

// IsGone reports whether a failure means only that a [Frame] has been replaced.
func IsGone(err error) bool { return errors.Is(err, errGone) }

// Pointer is where the mouse was last sent.
func (p *Page) Pointer() Point { return Point(p.pointer) }
