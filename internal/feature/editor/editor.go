// Package editor changes a page by hand or by command, with undo, and reports the exact before and after.
// Its state is in the page's isolated world, and ends with the document.
package editor

import (
	"context"
	_ "embed"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// `make generate` bundles these functions from the modules in js.
var (
	//go:embed dist/editor.js
	editorScript string
	//go:embed dist/source.js
	sourceScript string
	//go:embed dist/keep.js
	keepScript string
)

//go:embed overlay.css
var overlayCSS string

// An Editor edits the top document of a tab.
type Editor struct{ Page *driver.Tab }

// withEditor is a function that installs js/editor.js if need be, and then runs body.
func withEditor(parameters, body string) string {
	return "function(" + parameters + "){globalThis.editor??=(" + editorScript + ")(this);" + body + "}"
}

func (e Editor) call(ctx context.Context, result any, method string, args ...any) error {
	source := withEditor("method,...args", "return globalThis.editor[method](...args)")
	return e.Page.Probe(ctx, page.Isolated, source, result, append([]any{method}, args...)...)
}

// An Edit is one step. What it leaves out stays as it is.
type Edit struct {
	Text    *string  `json:"text,omitzero"`
	Piece   int      `json:"piece,omitzero"`
	Classes *string  `json:"classes,omitzero"`
	Styles  []string `json:"styles,omitzero"`
	DX      int      `json:"dx,omitzero"`
	DY      int      `json:"dy,omitzero"`
	Width   *int     `json:"width,omitzero"`
	Height  *int     `json:"height,omitzero"`
}

// Edited is an element after an edit.
type Edited struct {
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	// Changes holds its net change, unless it is as it was at first.
	Changes []Element `json:"changes"`
}

// Edit changes a target, wholly or not at all.
func (e Editor) Edit(ctx context.Context, target locator.Target, timeout locator.Timeout, edit Edit) (Edited, error) {
	var answer struct {
		Refused     string
		Overwritten bool
		Edited
	}
	err := e.Page.Finder.Probe(ctx, target, timeout, withEditor("key,edit", "return globalThis.editor.edit(key,edit)"), &answer, edit)
	if err == nil && answer.Refused != "" {
		err = errcode.Invalid("%.2000s", answer.Refused)
	} else if answer.Overwritten {
		err = errcode.Errorf(errcode.NotActionable, "the page, or a userscript, replaced that text at once, so nothing was changed")
	}
	for i := range answer.Changes {
		answer.Changes[i].Places = nil
	}
	return answer.Edited, err
}

// Kept records that the userscript with that id now holds the edits. It returns the id of the previous one, or "".
func (e Editor) Kept(ctx context.Context, id string) (earlier string, err error) {
	err = e.call(ctx, &earlier, "kept", id)
	return earlier, err
}

// UndoOrRedo undoes an edit if back is set, and otherwise redoes one.
func (e Editor) UndoOrRedo(ctx context.Context, back bool) error {
	var refused string
	if err := e.call(ctx, &refused, "travel", back); err != nil || refused == "" {
		return err
	}
	return errcode.Errorf(errcode.NotFound, "%s", refused)
}
