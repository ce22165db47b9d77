package page

import (
	"context"

	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// Aborted is the error text of a navigation that ended with no page, such as one to a download.
const Aborted = "net::ERR_ABORTED"

// A History is a tab's back and forward list.
type History struct {
	Current int
	Entries []protocol.PageNavigationEntry
}

// At returns the entry that many steps from the current one.
func (h History) At(step int) (entry protocol.PageNavigationEntry, exists bool) {
	if at := h.Current + step; at >= 0 && at < len(h.Entries) {
		return h.Entries[at], true
	}
	return entry, false
}

// History asks the browser, so it works while a dialog is open or a script hangs.
func (p *Page) History(ctx context.Context) (History, error) {
	result, err := protocol.PageGetNavigationHistory{}.Call(ctx, p.Session())
	return History{result.CurrentIndex, result.Entries}, err
}

// Title is that of the current history entry.
func (p *Page) Title(ctx context.Context) (string, error) {
	history, err := p.History(ctx)
	entry, exists := history.At(0)
	if !exists {
		return "", p.Explain(err)
	}
	return entry.Title, nil
}

// Traverse starts the way to the entry that many steps away, or with 0, a reload. It does not wait for the page.
func (p *Page) Traverse(ctx context.Context, step int, entry protocol.PageNavigationEntry) error {
	p.changeAsEvent(func() { p.tree.startNavigation(p.tree.main.ID, entry.URL, false) })
	if step == 0 {
		return protocol.PageReload{}.Call(ctx, p.Session())
	}
	return protocol.PageNavigateToHistoryEntry{EntryID: entry.ID}.Call(ctx, p.Session())
}
