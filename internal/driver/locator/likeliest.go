package locator

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/snapshot"
)

// Likeliest lists, with their refs, the controls that come nearest to a description which none of them fits.
func (f *Finder) Likeliest(ctx context.Context, wanted Description) ([]string, error) {
	const maxLikeliest, maxNames = 5, 2000
	return page.Read(ctx, f.Page, func(ctx context.Context) (listed []string, err error) {
		shown, err := f.Snapshots.TakePage(ctx)
		if err != nil {
			return nil, err
		}
		// The script describes the controls that share a word with the name, and a renamed one needs its row described too.
		widened := wanted
		for _, line := range shown.Lines {
			role, _, _ := line.Parts()
			if line.IsControl() && role == wanted.Role && len(widened.Name) < maxNames && !strings.Contains(widened.Name, line.Name()) {
				widened.Name += " " + line.Name()
			}
		}
		related, err := f.candidates(ctx, widened)
		if err != nil {
			return nil, err
		}
		known := map[page.Element]candidate{}
		for _, c := range related {
			known[c.element()] = c
		}
		var controls []candidate
		for _, line := range shown.Lines {
			c, isRelated := known[line.Element]
			if !isRelated {
				c = candidate{Key: line.ID, Name: line.Name(), Blocked: line.Has(snapshot.Blocked), doc: line.Doc}
				c.Role, _, _ = line.Parts()
			}
			if line.IsControl() && (isRelated || wanted.Role == "" || sameKind(wanted.Role, c.Role)) {
				controls = append(controls, c)
			}
		}
		slices.SortStableFunc(controls, func(a, b candidate) int { return cmp.Compare(wanted.likeness(b), wanted.likeness(a)) })
		for _, c := range controls[:min(len(controls), maxLikeliest)] {
			listed = append(listed, f.entryFor(c))
		}
		return listed, nil
	})
}

// likeness only orders suggestions. It never chooses an element.
func (d Description) likeness(c candidate) int {
	score := 2 * bits.OnesCount(uint(d.evidenceOf(c)&^byFrame))
	if (d.Within != "" || d.Conditions != nil) && d.isInRowOf(c) && d.conditionsHold(c) {
		score += 20 // the recorded place and name are another row's
	}
	for _, agrees := range []bool{resembles(d.Name, c.Name), c.Placed, !c.Blocked} {
		if agrees {
			score += 3
		}
	}
	return score
}

func (f *Finder) entryFor(c candidate) string {
	entry := fmt.Sprintf("%d is %s", f.Refs.Of(c.element(), c.title()), c.title())
	if len(c.Near) > 0 {
		entry += " near " + textfmt.Quote(c.Near[0])
	}
	return entry
}

// DescribeTarget tells what a target is now, so that it can be found again.
func (f *Finder) DescribeTarget(ctx context.Context, target Target) (Described, error) {
	return Read(ctx, f, target, Timeout{Exact: true}, describeElement)
}
