package action

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/input"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
)

const chooserTimeout = time.Second

// uploadRoute is the ways in which an element can take files.
type uploadRoute struct {
	Title string
	// Input is the id of the file input that it is or stands for, or 0.
	Input                        int
	Disabled, Multiple, Dropzone bool
}

// Upload gives files to an input, a button that opens a chooser, or a drop zone. With no target,
// it answers the chooser that a click has opened.
func (a *Action) Upload(ctx context.Context, target locator.Target, paths []string) error {
	a.start(Upload)
	files, err := stageFiles(ctx, a.page, paths)
	if err != nil {
		return err
	}
	title := "the file chooser"
	if target.IsZero() {
		err = answerChooser(ctx, a, title, files)
	} else {
		err = a.find(ctx, target, locator.Any, func(found locator.Match) error {
			var route uploadRoute
			if err := found.Call(ctx, &route, "uploadRoute"); err != nil {
				return err
			}
			title = route.Title
			return uploadTo(ctx, a, found, route, files)
		})
	}
	if err != nil {
		return err
	}
	a.record(Step{Kind: Upload, Outcome: Done, Target: title, Values: files.names()})
	return nil
}

func uploadTo(ctx context.Context, a *Action, found locator.Match, route uploadRoute, files stagedFiles) error {
	if route.Disabled {
		return locator.Retryable(notActionable(route.Title, "is disabled"))
	}
	if route.Input != 0 {
		defer found.Doc.Release()
		input, err := found.Doc.CallForHandle(ctx, "element", route.Input)
		if err != nil {
			return err
		}
		return setFiles(ctx, a, found.Doc, input, route.Title, route.Multiple, files)
	}
	if route.Dropzone {
		if err := dropFiles(ctx, a, found, route.Title, files); errcode.Of(err) != errcode.NotActionable {
			return err
		}
	}
	a.page.TakeFileChooser()
	if _, _, err := click(ctx, a, found, ClickOptions{}); err != nil {
		return err
	}
	if err := a.page.WaitFor(ctx, chooserTimeout, func() bool { return a.page.FileChooser() != nil }); err != nil {
		return err
	}
	if a.page.FileChooser() != nil {
		return answerChooser(ctx, a, route.Title, files)
	}
	err := dropFiles(ctx, a, found, route.Title, files)
	if errcode.Of(err) == errcode.NotActionable || errors.Is(err, page.ErrGone) {
		return notActionable(route.Title, "was clicked, but opened no file chooser, and it takes no drop")
	}
	return err
}

func dropFiles(ctx context.Context, a *Action, found locator.Match, title string, files stagedFiles) error {
	ready, err := a.prepare(ctx, found, need{})
	if err != nil {
		return err
	}
	defer ready.Doc.Release()
	if err := files.prepare(ctx, ready.Doc); err != nil {
		return err
	}
	dispatch := a.mouse.DragEvents(ready.Point, input.FileDrag(files.paths()))
	if a.page.BrowserTab().ReadsNoFiles() {
		dispatch = func(kind string) *cdp.Pending {
			return ready.Doc.CallAsync("dragFiles", ready.ID, strings.Replace(strings.ToLower(kind), "cancel", "leave", 1))
		}
	}
	return drop(ctx, a, "the upload to "+title, ready, dispatch)
}

func answerChooser(ctx context.Context, a *Action, title string, files stagedFiles) error {
	chooser := a.page.TakeFileChooser()
	if chooser == nil {
		return errcode.Invalid("no file chooser is open, so give a target: the file input, its button, or a drop zone")
	}
	if !chooser.HasInput() {
		return errcode.Errorf(errcode.Unsupported,
			"%s uses the File System Access picker, which needs track_timers and a page loaded since; try a drop zone", title)
	}
	if err := chooser.Doc.Call(ctx, nil, "watch"); err != nil {
		return err
	}
	defer chooser.Doc.Release()
	input, err := chooser.Input(ctx)
	if err != nil {
		return err
	}
	return setFiles(ctx, a, chooser.Doc, input, title, chooser.Multiple, files)
}

func setFiles(ctx context.Context, a *Action, doc *page.Document, input page.Handle, title string, multiple bool, files stagedFiles) error {
	if files.hasFolder() {
		return setFolder(ctx, a, doc, input, title, files)
	}
	if len(files) > 1 && !multiple {
		return errcode.Invalid("%s takes one file at a time", title)
	}
	if err := files.prepare(ctx, doc); err != nil {
		return err
	}
	a.watch(ctx, doc)
	doc.CallAsync("watchFiles", input)
	if _, err := a.send(ctx, "the upload to "+title, files.give(doc, input)); err != nil {
		return err
	}
	var received []receivedFile
	if a.page.IsLoading() || doc.Call(ctx, &received, "receivedFiles") != nil {
		return nil // the files led to another page, or to a dialog
	}
	if missing := files.firstMissing(received); missing != nil {
		return notActionable(title, "was given %s, but the page did not receive it", textfmt.Quote(missing.name))
	}
	return nil
}

// AnswerFileChooser gives a person's files to the chooser that they opened. It is no action, and waits for nothing more.
func AnswerFileChooser(ctx context.Context, chooser *page.FileChooser, paths []string) error {
	doc := chooser.Doc
	files, err := stageFiles(ctx, doc.Page, paths)
	if err != nil {
		return err
	}
	doc.Page.TakeFileChooser()
	defer doc.Release()
	return doc.Page.Use(ctx, func(ctx context.Context) error {
		input, err := chooser.Input(ctx)
		if err != nil {
			return err
		}
		if err := files.prepare(ctx, doc); err != nil {
			return err
		}
		return files.give(doc, input).Wait(ctx, nil)
	})
}
