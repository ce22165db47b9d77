package action

import (
	"context"
	"slices"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/page"
)

func (files stagedFiles) hasFolder() bool {
	return slices.ContainsFunc(files, func(file stagedFile) bool { return file.isFolder })
}

// setFolder gives a folder to an input that takes one. The browser lists its files after it has answered.
func setFolder(ctx context.Context, a *Action, doc *page.Document, input page.Handle, title string, files stagedFiles) error {
	var takesFolder bool
	if err := doc.Call(ctx, &takesFolder, "watchFolder", input); err != nil {
		return err
	}
	switch {
	case !takesFolder:
		return errcode.Invalid("%s takes files, not a folder", title)
	case len(files) > 1:
		return errcode.Invalid("%s takes one folder at a time", title)
	}
	a.watch(ctx, doc)
	what := "the upload to " + title
	if err := a.deliver(ctx, what, files.give(doc, input)); err != nil {
		return err
	}
	var arrived bool
	// A failure means that the files led to another page, or to a dialog.
	if err := doc.Call(ctx, &arrived, "folderArrived"); err == nil && !arrived {
		return notActionable(title, "was given the folder, but the page did not receive it")
	}
	_, err := a.settle(ctx)
	return afterInput(what, err)
}
