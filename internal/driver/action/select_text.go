package action

import (
	"context"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/input"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// SelectText selects words in a target, as a person does before formatting or replacing them.
func (a *Action) SelectText(ctx context.Context, target locator.Target, words string) error {
	a.start(SelectText)
	return a.find(ctx, target, locator.ToFill, func(found locator.Match) error {
		f, err := fieldOf(ctx, found)
		if err != nil {
			return err
		}
		n := need{Focus: "only"}
		if !f.Kind.takesText() {
			f.Match, n = found, need{}
		}
		ready, err := a.prepare(ctx, f.Match, n)
		if err != nil {
			return err
		}
		var count int
		if f.Kind == codeEditor {
			count, err = selectByMouse(ctx, a, f, words)
		} else {
			err = f.Call(ctx, &count, "selectWords", words)
		}
		if err != nil {
			return err
		}
		if count == 0 {
			return errcode.Errorf(errcode.NotFound, "%s does not show %s", ready.Title, textfmt.Quote(textfmt.Shorten(words, 100)))
		}
		selected, err := readSelection(ctx, a, f)
		if err != nil {
			return err
		}
		if core(selected) != core(words) {
			return notActionable(ready.Title, "did not keep the selection")
		}
		a.record(Step{Kind: SelectText, Outcome: Done, Target: ready.Title, Values: []string{selected}, Count: count})
		a.selfEvident = true
		return nil
	})
}

// selectByMouse is for code editors, which keep a selection of their own.
func selectByMouse(ctx context.Context, a *Action, f field, words string) (count int, err error) {
	var ends struct {
		Count    int
		From, To page.Point
	}
	if err := f.Call(ctx, &ends, "endsOf", words); err != nil || ends.Count == 0 {
		return 0, err
	}
	for i, end := range []page.Point{ends.From, ends.To} {
		at, err := f.Doc.ToViewport(ctx, end)
		if err != nil {
			return 0, err
		}
		if err := a.deliver(ctx, "the selection", a.mouse.Click(ctx, at, "left", 1, 0, input.Modifiers(i)*input.Shift)...); err != nil {
			return 0, err
		}
	}
	return ends.Count, nil
}

func readSelection(ctx context.Context, a *Action, f field) (selected string, err error) {
	if _, err := a.send(ctx, "the selection"); err != nil {
		return "", err
	}
	if f.Kind == codeEditor {
		err = f.Call(ctx, &selected, "copy")
	} else {
		err = f.Doc.Call(ctx, &selected, "selectedText")
	}
	return selected, err
}
