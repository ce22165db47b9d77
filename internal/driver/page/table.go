package page

import (
	"context"
	"slices"

	"github.com/deckhand/deckhand/internal/base/errcode"
)

// TableOptions say which rows to read.
type TableOptions struct {
	// Target is a table, what holds one, or a selector for the rows. With none, the page's main data is read.
	Target Target
	// Next leads to the following page.
	Next      Target
	MostPages int
	MostRows  int
	// Progress hears of each page that has been read.
	Progress func(pages, rows int)
}

// A Table is rows of cells.
type Table struct {
	Header []string
	Rows   [][]string
	Pages  int
	// Stopped says why there may be more rows, or is "" if the last page was reached.
	Stopped string
}

type extraction struct {
	Header []string
	Rows   [][]string
	// Keys name the columns of repeated rows by where in a row they stand.
	Keys  []string
	Score float64
	// Signature finds the same table or rows on the following pages.
	Signature string
	// Partial says why the page has rows that were not read.
	Partial string
}

// Table reads a table or repeated rows, across pages.
func (a *Action) Table(ctx context.Context, options TableOptions) (table Table, err error) {
	next, err := a.page.lasting(ctx, options.Next)
	if err != nil {
		return table, err
	}
	var all, last extraction
	for target := options.Target; ; {
		now, err := a.extract(ctx, target, last.Signature)
		switch {
		case table.Pages == 0 && err == nil && len(now.Rows)+len(now.Header) == 0:
			return table, errcode.Errorf(errcode.NotFound, "there is no table, nor any repeated rows; give a selector that matches the rows")
		case table.Pages == 0 && err != nil:
			return table, err
		case err != nil:
			table.Stopped = "the next page could not be read: " + err.Error()
		case table.Pages > 0 && len(now.Rows) == 0:
			table.Stopped = "the next page has no such rows"
		case table.Pages > 0 && slices.EqualFunc(now.Rows, last.Rows, slices.Equal):
			table.Stopped = "the rows did not change after the click on next"
		}
		if table.Stopped != "" {
			break
		}
		// "Load more" keeps the rows that were there.
		if n := len(last.Rows); n > 0 && len(now.Rows) > n && slices.EqualFunc(now.Rows[:n], last.Rows, slices.Equal) {
			all.Rows = all.Rows[:len(all.Rows)-n]
		}
		all.add(now)
		table.Pages, last = table.Pages+1, now
		options.Progress(table.Pages, len(all.Rows))
		if target.Index != nil {
			target = Target{}
		}
		if table.Stopped = now.Partial; now.Partial != "" {
			break
		}
		var more bool
		if more, table.Stopped = a.turnPage(ctx, next, options, table.Pages, len(all.Rows)); !more {
			break
		}
	}
	if len(all.Rows) > options.MostRows {
		all.Rows, table.Stopped = all.Rows[:options.MostRows], "the limit of rows was reached"
	}
	table.Header, table.Rows = all.Header, all.Rows
	return table, nil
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

// lasting turns a number, which dies with its page, into the name that it stands for.
func (p *Page) lasting(ctx context.Context, target Target) (Target, error) {
	if target.Index == nil {
		return target, nil
	}
	found, err := p.resolve(ctx, target, "")
	var selector string
	if err == nil {
		err = found.call(ctx, &selector, "lastingSelector")
	}
	return Target{Selector: selector}, p.staleIfGone(ctx, target, err)
}

func (a *Action) extract(ctx context.Context, target Target, signature string) (best extraction, err error) {
	p := a.page
	v, err := p.look(ctx, element{doc: p.topDocument()})
	if err != nil {
		return best, err
	}
	if !target.IsZero() {
		scope, err := p.scopeOf(ctx, target, a.options.Patience)
		if err == nil {
			_, rows := a.page.markerNamed(target.Selector)
			err = scope.call(ctx, &best, "table", rows, "")
		}
		return best, p.staleIfGone(ctx, target, err)
	}
	for _, d := range v.documents() {
		var found extraction
		if err := (element{doc: d}).call(ctx, &found, "table", "", signature); err != nil {
			return best, err
		}
		if found.Score > best.Score {
			best = found
		}
	}
	return best, nil
}

// turnPage clicks next, unless it is gone or disabled, which marks the last page.
func (a *Action) turnPage(ctx context.Context, next Target, options TableOptions, pages, rows int) (turned bool, stopped string) {
	if next.IsZero() {
		return false, ""
	}
	found, err := a.page.resolve(ctx, next, "")
	code := errcode.Of(err)
	if code == errcode.SelectorNotFound && pages > 1 {
		return false, ""
	}
	var leadsOn bool
	// Pagers often stand both above and below the rows.
	if code == "" || code == errcode.Ambiguous && found.count == 2 {
		err = found.call(ctx, &leadsOn, "leadsOn")
	}
	switch {
	case err != nil:
		return false, "next was not followed: " + err.Error()
	case !leadsOn:
		return false, ""
	case rows >= options.MostRows:
		return false, "the limit of rows was reached"
	case pages >= options.MostPages:
		return false, "the limit of pages was reached"
	}
	if _, _, err := a.clickQuietly(ctx, Target{found: found.element}, ClickOptions{}); err != nil {
		return false, "next could not be clicked: " + err.Error()
	}
	return true, ""
}
