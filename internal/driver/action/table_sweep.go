package action

import (
	"context"
	"time"

	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// A candidate is the best table of one document.
type candidate struct {
	doc   *page.Document
	Score float64
	// Hovered is set if the pointer rests on it.
	Hovered bool
}

// What continueSweep in virtual_list.js answers.
const (
	sweepDone    = "done"
	sweepWaiting = "waiting"
)

// offPage is where the pointer hovers over nothing.
func offPage() page.Point { return page.Point{X: -1, Y: -1} }

// extract reads one page's rows. It scrolls through those that are drawn or loaded only in view, and then scrolls back.
func extract(ctx context.Context, a *Action, target locator.Target, signature string, maxRows int) (rows extraction, err error) {
	best, err := findTable(ctx, a, target, signature)
	if err != nil || best.doc == nil {
		return rows, err
	}
	if best.Hovered {
		// A row's hover controls are not its data.
		err = settleAfter(ctx, a, best.doc, func() error { return best.doc.Await(ctx, a.mouse.Move(offPage(), 0), nil) })
	}
	for state := ""; err == nil && state != sweepDone && time.Now().Before(a.deadline.At()); {
		a.watch(ctx, best.doc)
		best.doc.CallAsync("watch")
		err = best.doc.Call(ctx, &state, "continueSweep", maxRows)
		if err == nil && state == sweepWaiting {
			_, err = a.settle(ctx)
		}
	}
	if err != nil {
		best.doc.CallAsync("endSweep")
		return rows, err
	}
	err = best.doc.Call(ctx, &rows, "endSweep")
	return rows, err
}

func settleAfter(ctx context.Context, a *Action, doc *page.Document, input func() error) error {
	a.watch(ctx, doc)
	if err := doc.Call(ctx, nil, "watch"); err != nil {
		return err
	}
	if err := input(); err != nil {
		return err
	}
	_, err := a.settle(ctx)
	return err
}

// restorePointer brings back what the pointer had revealed, whose refs a later step may use.
func restorePointer(a *Action, to page.Point) {
	if a.mouse.Position() == offPage() {
		a.mouse.Move(to, 0)
	}
}

func findTable(ctx context.Context, a *Action, target locator.Target, signature string) (best candidate, err error) {
	now, err := a.finder.Snapshots.Take(ctx, a.page.ScopeFrame().Document().Root())
	if err != nil {
		return best, err
	}
	if !target.IsZero() {
		scope, err := a.finder.Scope(ctx, target, a.options.Timeout)
		if err == nil {
			best.doc = scope.Doc
			err = scope.Call(ctx, &best, "beginSweep", a.finder.Expand(target.Selector), "")
		}
		return best, a.finder.StaleIfGone(ctx, target, err)
	}
	for _, doc := range now.Documents() {
		if doc.IsPDF || doc.IsPDFViewer() {
			continue
		}
		found := candidate{doc: doc}
		if err := doc.Root().Call(ctx, &found, "beginSweep", "", signature); err != nil {
			return best, err
		}
		if found.Score > best.Score {
			best = found
		}
	}
	return best, nil
}
