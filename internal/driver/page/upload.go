package page

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/cdp"
)

// A chooser is a file dialog that the page asked for, and that the browser handed to us.
type chooser struct {
	Mode, FrameID string
	BackendNodeID int
}

type uploadRoute struct {
	Title                        string
	Input                        int
	Disabled, Multiple, Dropzone bool
}

// Upload gives files to an input, a button that opens a chooser, or a drop zone. With no target,
// it answers the chooser that a click has opened.
func (a *Action) Upload(ctx context.Context, target Target, paths []string) error {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = textfmt.Quote(filepath.Base(path))
	}
	title := "the file chooser"
	paths, err := a.page.tab.Reachable(ctx, paths)
	if err != nil {
		return err
	}
	if target.IsZero() {
		err = a.answerChooser(ctx, title, paths)
	} else {
		err = a.find(ctx, target, "", func(found match) error {
			var route uploadRoute
			if err := found.call(ctx, &route, "uploadRoute"); err != nil {
				return err
			}
			title = route.Title
			return a.uploadTo(ctx, found, route, paths)
		})
	}
	if err == nil {
		a.say("gave %s to %s", strings.Join(names, ", "), title)
	}
	return err
}

func (a *Action) uploadTo(ctx context.Context, found match, route uploadRoute, paths []string) error {
	p, what := a.page, "the upload to "+route.Title
	if route.Disabled {
		return obstacle{error: notActionable(route.Title, "is disabled")}
	}
	if route.Input != 0 {
		defer found.doc.release()
		input, err := element{found.doc, route.Input}.handle(ctx)
		if err != nil {
			return err
		}
		a.watch(found.doc)
		return a.setFiles(ctx, found.doc, input, route.Title, route.Multiple, paths)
	}
	dropOn := func() error {
		ready, err := a.prepare(ctx, found, need{})
		if err != nil {
			return err
		}
		if p.tab.ReadsNoFiles() {
			drag, err := ready.dragCarried(ctx, paths)
			if err != nil {
				return err
			}
			return a.dropBy(ctx, what, ready, drag)
		}
		const copyLinkOrMove = 1 | 2 | 16
		return a.drop(ctx, what, ready, cdp.Params{"items": []any{}, "files": paths, "dragOperationsMask": copyLinkOrMove})
	}
	if route.Dropzone {
		if err := dropOn(); errcode.Of(err) != errcode.NotActionable {
			return err
		}
	}
	p.update(func() { p.chooser = nil })
	if _, _, err := a.click(ctx, found, ClickOptions{}); err != nil {
		return err
	}
	if err := p.waitFor(ctx, time.Second, func() bool { return p.chooser != nil }); err != nil {
		return err
	}
	if locked(p, func() bool { return p.chooser != nil }) {
		return a.answerChooser(ctx, route.Title, paths)
	}
	err := dropOn()
	if errcode.Of(err) == errcode.NotActionable || errors.Is(err, errGone) {
		return notActionable(route.Title, "was clicked, but opened no file chooser, and it takes no drop")
	}
	return err
}

// takeChooser returns the open chooser, if there is one, and the document that asked.
func (p *Page) takeChooser() (*chooser, *document) {
	p.mu.Lock()
	defer p.mu.Unlock()
	open := p.chooser
	if p.chooser = nil; open != nil && p.frames[open.FrameID] != nil {
		return open, p.frames[open.FrameID].doc
	}
	return open, p.main.doc
}

// input holds the chooser's element until the document is released.
func (c *chooser) input(ctx context.Context, d *document) (handle, error) {
	inputs, err := d.resolve(ctx, []int{c.BackendNodeID})
	if err != nil || inputs[0] == "" {
		return "", cmp.Or(err, errGone)
	}
	return inputs[0], nil
}

func (a *Action) answerChooser(ctx context.Context, title string, paths []string) error {
	open, d := a.page.takeChooser()
	switch {
	case open == nil:
		return errcode.Invalid("no file chooser is open, so give a target: the file input, its button, or a drop zone")
	case open.BackendNodeID == 0:
		return errcode.Errorf(errcode.Unsupported, "%s uses the File System Access picker, which the browser lets no program answer; try a drop zone", title)
	}
	if err := d.call(ctx, nil, "watch"); err != nil {
		return err
	}
	defer d.release()
	input, err := open.input(ctx, d)
	if err != nil {
		return err
	}
	a.watch(d)
	return a.setFiles(ctx, d, input, title, open.Mode == "selectMultiple", paths)
}

func (a *Action) setFiles(ctx context.Context, d *document, input handle, title string, multiple bool, paths []string) error {
	if len(paths) > 1 && !multiple {
		return errcode.Invalid("%s takes one file at a time", title)
	}
	sent, err := a.page.giveFiles(ctx, d, input, paths)
	if err == nil {
		_, err = a.send(ctx, "the upload to "+title, sent)
	}
	return err
}

// giveFiles must only be given a file input: anything else kills the renderer.
func (p *Page) giveFiles(ctx context.Context, d *document, input handle, paths []string) (*cdp.Pending, error) {
	if p.tab.ReadsNoFiles() {
		return d.giveCarried(ctx, input, paths)
	}
	return d.session.Send("DOM.setFileInputFiles", cdp.Params{"objectId": input, "files": paths}), nil
}
