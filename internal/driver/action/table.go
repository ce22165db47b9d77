package action

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/locator"
)

// TableOptions say which rows to read.
type TableOptions struct {
	// Target is a table, what holds one, or a selector for the rows. With none, the page's main data is read.
	Target locator.Target
	// Next leads to the following page.
	Next              locator.Target
	MaxPages, MaxRows int
	// Progress is called after each page that has been read.
	Progress func(pages, rows int)
}

// A tableWalk is the reading of one table, page by page.
type tableWalk struct {
	TableOptions
	// nextIsControl is set once Next has been a link or a button, so that plain text in its place marks the last page.
	nextIsControl bool
}

// A Table is rows of cells.
type Table struct {
	Header []string
	Rows   [][]string
	Pages  int
	// Incomplete says why there may be more rows, or is nil if the last page was reached.
	Incomplete error
}

var (
	errRowLimit  = errors.New("the limit of rows was reached")
	errPageLimit = errors.New("the limit of pages was reached")
)

// An extraction is one page's rows, as the injected script reads them.
type extraction struct {
	Header []string
	Rows   [][]string
	// Keys name the columns of repeated rows by where in a row they stand.
	Keys []string
	// Signature finds the same table or rows on the following pages.
	Signature string
	// Partial says why the page has rows or columns that were not read.
	Partial string
	// StatedRows and StatedPages are the totals that the page gives, or 0.
	StatedRows, StatedPages int
	// More is the name of a control beside the rows that leads to others.
	More string
}

// shortfall compares what was read with what the last page says there is.
func (e extraction) shortfall(table Table, followedNext bool) error {
	switch {
	case e.StatedRows > len(table.Rows):
		return fmt.Errorf("the page counts %d", e.StatedRows)
	case e.StatedPages > table.Pages:
		return fmt.Errorf("the page is one of %d", e.StatedPages)
	case e.More != "" && !followedNext:
		return fmt.Errorf("the page offers %s; give that as next", textfmt.Quote(e.More))
	}
	return nil
}

// Table reads a table or repeated rows, across pages.
func (a *Action) Table(ctx context.Context, options TableOptions) (table Table, err error) {
	options.Next, err = lastingTarget(ctx, a.finder, options.Next)
	if err != nil {
		return table, err
	}
	pointer := a.mouse.Position()
	defer restorePointer(a, pointer)
	last, err := extract(ctx, a, options.Target, "", options.MaxRows)
	if err != nil {
		return table, err
	}
	if len(last.Rows)+len(last.Header) == 0 {
		return table, errcode.Errorf(errcode.NotFound, "there is no table, nor any repeated rows; give a selector that matches the rows")
	}
	if options.Target.Ref != nil {
		options.Target = locator.Target{} // a ref ends with its page, and the signature finds the rows
	}
	var all extraction
	walk := &tableWalk{TableOptions: options}
	for {
		all.add(last)
		table.Pages++
		options.Progress(table.Pages, len(all.Rows))
		next, stopped := nextExtraction(ctx, a, walk, last, table.Pages, len(all.Rows))
		if next == nil {
			table.Incomplete = stopped
			break
		}
		// "Load more" keeps the rows that were there.
		if n := len(last.Rows); n > 0 && len(next.Rows) > n && slices.EqualFunc(next.Rows[:n], last.Rows, slices.Equal) {
			all.Rows = all.Rows[:len(all.Rows)-n]
		}
		last = *next
	}
	table.Header, table.Rows = all.Header, all.Rows
	if len(all.Rows) > options.MaxRows {
		table.Rows, table.Incomplete = all.Rows[:options.MaxRows], errRowLimit
	}
	switch short := last.shortfall(table, !options.Next.IsZero()); {
	case table.Incomplete == nil:
		table.Incomplete = short
	case short != nil && last.StatedRows > len(table.Rows):
		table.Incomplete = fmt.Errorf("%w, and %w", short, table.Incomplete)
	}
	return table, nil
}

// nextExtraction reads the following page. It returns neither rows nor an error after the last one.
func nextExtraction(ctx context.Context, a *Action, walk *tableWalk, last extraction, pages, rows int) (*extraction, error) {
	if last.Partial != "" {
		return nil, errors.New(last.Partial)
	}
	if turned, err := clickNext(ctx, a, walk, pages, rows); !turned {
		return nil, err
	}
	next, err := extract(ctx, a, walk.Target, last.Signature, walk.MaxRows)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the next page could not be read: %w", err)
	case len(next.Rows) == 0:
		return nil, errors.New("the next page has no such rows")
	case slices.EqualFunc(next.Rows, last.Rows, slices.Equal):
		return nil, errors.New("the rows did not change after the click on next")
	}
	return &next, nil
}

// add lines the columns of a further page up with those before.
func (e *extraction) add(more extraction) {
	if e.Header == nil {
		e.Header = more.Header
	}
	at := 0
	for _, key := range more.Keys {
		if !slices.Contains(e.Keys, key) {
			e.Keys = slices.Insert(e.Keys, at, key)
			for i, row := range e.Rows {
				e.Rows[i] = slices.Insert(row, min(at, len(row)), "")
			}
		}
		at = slices.Index(e.Keys, key) + 1
	}
	for _, row := range more.Rows {
		aligned := slices.Clone(row)
		if len(more.Keys) > 0 {
			aligned = make([]string, len(e.Keys))
			for i, key := range more.Keys {
				aligned[slices.Index(e.Keys, key)] = row[i]
			}
		}
		e.Rows = append(e.Rows, aligned)
	}
}

// lastingTarget turns a ref, which ends with its page, into a selector for the same element.
func lastingTarget(ctx context.Context, finder *locator.Finder, target locator.Target) (locator.Target, error) {
	if target.Ref == nil {
		return target, nil
	}
	found, err := finder.Resolve(ctx, target, locator.Any)
	var selector string
	if err == nil {
		err = found.Call(ctx, &selector, "lastingSelector")
	}
	return locator.Target{Selector: selector}, finder.StaleIfGone(ctx, target, err)
}

// clickNext turns the page, unless the control is gone or disabled, which marks the last one.
func clickNext(ctx context.Context, a *Action, walk *tableWalk, pages, rows int) (turned bool, err error) {
	if walk.Next.IsZero() {
		return false, nil
	}
	found, err := a.finder.Resolve(ctx, walk.Next, locator.Any)
	code := errcode.Of(err)
	// Once no control has a name such as ">", it is read as CSS, and is malformed.
	if (code == errcode.SelectorNotFound || code == errcode.InvalidArgument) && pages > 1 {
		return false, nil
	}
	var pager struct{ LeadsOn, IsPlain bool }
	// Pagers often stand both above and below the rows.
	if code == "" || code == errcode.Ambiguous && found.Count == 2 {
		err = found.Call(ctx, &pager, "pager")
	}
	switch {
	case err != nil:
		return false, fmt.Errorf("next was not followed: %w", err)
	case !pager.LeadsOn, pager.IsPlain && walk.nextIsControl:
		return false, nil
	case rows >= walk.MaxRows:
		return false, errRowLimit
	case pages >= walk.MaxPages:
		return false, errPageLimit
	}
	walk.nextIsControl = !pager.IsPlain
	if _, _, err := clickTarget(ctx, a, locator.Of(found.Element), ClickOptions{}); err != nil {
		return false, fmt.Errorf("next could not be clicked: %w", err)
	}
	return true, nil
}
