package action

import (
	"context"
	"errors"
	"strings"

	"github.com/deckhand/deckhand/internal/driver/input"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// pasteCode pastes, since a code editor would indent typed text and close its brackets.
func pasteCode(ctx context.Context, a *Action, e textEdit) (wanted string, got reading, err error) {
	defer func() {
		if failure := a.deliver(ctx, e.what, a.keyboard.Press("ArrowRight")...); err == nil { // it ends the selection
			err = failure
		}
	}()
	before, err := copyAll(ctx, a.page, e.Element, e.what)
	if err != nil {
		return "", got, err
	}
	wanted = e.text
	if e.options.Append {
		wanted = before + e.text
	}
	if err := replaceSelection(ctx, a, e, wanted); err != nil {
		return wanted, got, err
	}
	if _, err := a.settle(ctx); err != nil {
		return wanted, got, err
	}
	got.Value, err = copyAll(ctx, a.page, e.Element, e.what)
	if wanted == "" {
		got.Value = strings.TrimSpace(got.Value) // with nothing selected, editors copy the line
	}
	return wanted, got, err
}

func replaceSelection(ctx context.Context, a *Action, e textEdit, text string) error {
	if text == "" {
		return a.deliver(ctx, e.what, a.keyboard.Press("Backspace")...)
	}
	var pasted bool
	a.inputSent = true
	if err := e.Call(ctx, &pasted, "paste", text, ""); err != nil || pasted {
		return err
	}
	return a.deliver(ctx, e.what, a.keyboard.InsertText(text))
}

// copyAll selects all of a focused code editor and returns its text, of which it draws only a part.
func copyAll(ctx context.Context, p *page.Page, editor page.Element, what string) (text string, err error) {
	if err := awaitInput(ctx, p, what, input.Keyboard{Session: p.Session()}.Press("ControlOrMeta+a")...); err != nil {
		return "", err
	}
	if err := editor.Doc.NextFrame(ctx); err != nil {
		return "", err
	}
	err = editor.Call(ctx, &text, "copy")
	return text, err
}

// readModel asks the editors that keep their object on their element, or in a global.
const readModel = `function () {
	const content = this.querySelector('.cm-content'), view = (content?.cmTile?.root ?? content?.cmView?.rootView ?? content?.cmView)?.view;
	const editor = this.CodeMirror ?? this.env?.editor ?? window.monaco?.editor?.getEditors?.().find(one => one.getDomNode() === this);
	return {text: view?.state.doc.toString() ?? editor?.getValue(), undoesSelection: this.matches('.monaco-editor')};
}`

// ReadField returns the whole text of a field, and leaves its cursor where it is.
func ReadField(ctx context.Context, element page.Element) (text string, isCodeEditor bool, err error) {
	f, err := fieldOf(ctx, locator.Match{Element: element})
	if err != nil || f.Element != element || f.Concealed || !f.Kind.takesText() {
		return "", false, err
	}
	if f.Kind != codeEditor {
		err = f.Call(ctx, &text, "wholeValue")
		return text, false, err
	}
	var model struct {
		Text            *string
		UndoesSelection bool
	}
	if err := element.CallInPageWorld(ctx, readModel, &model); err == nil && model.Text != nil {
		return *model.Text, true, nil
	}
	var focused int
	var problem string
	if err := errors.Join(f.Doc.Call(ctx, &focused, "focusedID"), f.Call(ctx, &problem, "refocus", true)); err != nil || problem != "" {
		return "", false, err
	}
	p, key := element.Doc.Page, "ArrowRight"
	text, err = copyAll(ctx, p, element, "Control+a")
	if err != nil {
		return "", true, err
	}
	if model.UndoesSelection {
		key = "ControlOrMeta+u"
	}
	err = awaitInput(ctx, p, key, input.Keyboard{Session: p.Session()}.Press(key)...)
	return text, true, errors.Join(err, f.Doc.Call(ctx, nil, "focus", focused))
}
