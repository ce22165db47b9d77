package content

import (
	"context"

	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/snapshot"
)

// A Node is a line of a snapshot, in its parts.
type Node struct {
	Depth             int
	Role, Name, State string
	InViewport        bool
	// Blocked is set behind a modal dialog.
	Blocked bool
	// Facts is nil unless the node can be acted on.
	*locator.Facts
}

// Nodes lists the lines of a target, or of the page, that wanted admits, and counts all. wanted sees only whether there are Facts.
func (r Reader) Nodes(
	ctx context.Context, target locator.Target, withSelectors bool, wanted func(Node) bool,
) (_ []Node, total int, _ error) {
	nodes, err := locator.Read(ctx, r.Finder, target, locator.Timeout{}, func(ctx context.Context, scope page.Element) ([]Node, error) {
		taken, err := r.snapshotOf(ctx, scope)
		if err != nil {
			return nil, err
		}
		total = len(taken.Lines)
		var nodes []Node
		ids, blanks := map[*page.Document][]int{}, map[*page.Document][]*locator.Facts{}
		for _, line := range taken.Lines {
			node := nodeOf(line)
			if !wanted(node) {
				continue
			}
			nodes = append(nodes, node)
			if line.IsControl() {
				ids[line.Doc], blanks[line.Doc] = append(ids[line.Doc], line.ID), append(blanks[line.Doc], node.Facts)
				r.Finder.Refs.Of(line.Element, line.Text) // so that the refs follow the order of the page
			}
		}
		for doc := range ids {
			facts, err := r.Finder.FactsOf(ctx, doc, ids[doc], withSelectors)
			if err != nil {
				return nil, err
			}
			for i, blank := range blanks[doc] {
				*blank = facts[i]
			}
		}
		return nodes, nil
	})
	return nodes, total, err
}

func nodeOf(line snapshot.Line) Node {
	role, _, state := line.Parts()
	node := Node{
		Depth: line.Depth, Role: role, Name: line.Name(), State: state, InViewport: line.InViewport(), Blocked: line.Has(snapshot.Blocked),
	}
	if line.IsControl() {
		node.Facts = &locator.Facts{}
	}
	return node
}
