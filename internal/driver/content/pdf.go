package content

import (
	"context"
	"errors"

	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// PDFs lists the documents that show one: the page itself, or the visible frames, embeds and objects in a target or the page.
func (r Reader) PDFs(ctx context.Context, target locator.Target, timeout locator.Timeout) ([]*page.Document, error) {
	var all []*page.Document
	for _, frame := range r.Finder.Page.Frames() {
		// Inside the viewer, the plugin has a frame of the same type.
		if doc := frame.Document(); doc.IsPDF && (frame.IsMain() || !frame.Parent.Document().IsPDFViewer()) {
			all = append(all, doc)
		}
	}
	if all == nil {
		return nil, nil
	}
	return locator.Read(ctx, r.Finder, target, timeout, func(ctx context.Context, scope page.Element) (shown []*page.Document, err error) {
		for _, doc := range all {
			isShown, err := isShownIn(ctx, doc, scope)
			if err != nil && !errors.Is(err, page.ErrGone) {
				return nil, err
			}
			if isShown {
				shown = append(shown, doc)
			}
		}
		return shown, nil
	})
}

func isShownIn(ctx context.Context, doc *page.Document, scope page.Element) (isShown bool, err error) {
	if doc == scope.Doc || doc.Frame.IsMain() {
		return doc == scope.Doc, nil
	}
	owner, err := doc.Frame.Owner(ctx)
	if err != nil {
		return false, err
	}
	within := 0
	if owner.Doc == scope.Doc {
		within = scope.ID
	}
	if err := owner.Call(ctx, &isShown, "showsFrame", within); err != nil || !isShown {
		return false, err
	}
	return isShownIn(ctx, owner.Doc, scope)
}
