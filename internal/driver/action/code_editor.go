package action

import (
	"context"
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

// ReadCodeEditor returns the whole text of an element, if that is a code editor which takes the focus.
func ReadCodeEditor(ctx context.Context, element page.Element) (text string, isEditor bool, err error) {
	f, err := fieldOf(ctx, locator.Match{Element: element})
	if err != nil || f.Kind != codeEditor || f.Element != element {
		return "", false, nil
	}
	var problem string
	if element.Call(ctx, &problem, "refocus", true) != nil || problem != "" {
		return "", false, nil
	}
	p := element.Doc.Page
	text, err = copyAll(ctx, p, element, "Control+a")
	if err != nil {
		return "", true, err
	}
	return text, true, awaitInput(ctx, p, "ArrowRight", input.Keyboard{Session: p.Session()}.Press("ArrowRight")...)
}
