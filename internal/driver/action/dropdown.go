package action

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
)

const (
	// A virtual list is searched this many screens deep.
	maxOptionScreens  = 40
	maxClearedChoices = 50
)

var errNavigated = errors.New("the choice led to another page")

// An option is what the injected script found in an open list. Its ID is 0 if no single one fits.
type option struct {
	// Search is the id of the list's search box.
	ID, Search int
	// Listed names the options that are on show.
	Label, Listed string
	Chosen        bool
}

func (f field) findOption(ctx context.Context, value string, loosely bool) (found option, err error) {
	err = f.Call(ctx, &found, "findOption", value, loosely)
	return found, err
}

func (f field) holdsChoice(ctx context.Context, value string) (holds bool) {
	return f.Call(ctx, &holds, "holdsChoice", value) == nil && holds
}

func selectCustom(ctx context.Context, a *Action, f field, values []string) error {
	var isOpen bool
	if err := f.Call(ctx, &isOpen, "beforeOpening"); err != nil {
		return err
	}
	for i, value := range values {
		if f.holdsChoice(ctx, value) {
			continue
		}
		err := openAndChoose(ctx, a, f, value, isOpen)
		if page.IsInterruption(err) || errors.Is(err, errNavigated) {
			return unchosen(f, values[i:])
		}
		if err != nil {
			_ = closeList(ctx, a, f) // the first failure is the one to report
			return final(err)
		}
		if f.Call(ctx, &isOpen, "isOpen") != nil {
			return unchosen(f, values[i:]) // the choice replaced the dropdown
		}
	}
	return closeList(ctx, a, f)
}

// unchosen is the failure for a dropdown that went out of reach after the first of these values, or nil if that was the last.
func unchosen(f field, values []string) error {
	if len(values) == 1 {
		return nil
	}
	return errcode.Suggest(errcode.CheckPage, errcode.Errorf(errcode.OutcomeUnknown,
		"%s was clicked in %s, but the page then changed, so %s was not chosen",
		textfmt.Quote(values[0]), f.Title, textfmt.Quote(strings.Join(values[1:], ", "))))
}

// fillCombobox types a value, and takes the option of that name if the field then offers one.
func fillCombobox(ctx context.Context, a *Action, f field, entry Entry, options FillOptions) (holds string, err error) {
	if err := f.Call(ctx, nil, "beforeOpening"); err != nil {
		return "", err
	}
	selected := Step{Kind: Select, Outcome: Done, Target: f.Title, Values: []string{entry.Value}}
	if f.Searches && f.holdsChoice(ctx, entry.Value) {
		selected.Unchanged = true
		a.record(selected)
		return "", nil
	}
	holds, err = fillText(ctx, a, f, entry, options)
	if err != nil || a.steps[len(a.steps)-1].Consumed {
		return holds, err
	}
	found, err := f.findOption(ctx, entry.Value, false)
	if err != nil {
		return holds, nil // the text has replaced the field
	}
	typed := len(a.steps) - 1
	if found.ID == 0 && f.Searches && options.unattended {
		a.steps, a.running, a.inputSent = a.steps[:typed], Select, true
		return "", errcode.Errorf(errcode.NotFound, "%s has no single option %s; for that text it shows %s",
			f.Title, textfmt.Quote(entry.Value), cmp.Or(found.Listed, "none"))
	}
	if found.ID == 0 || !f.Searches && !options.unattended {
		a.steps[typed].Unchosen = f.Searches || found.Listed != "" && !options.unattended
		return holds, nil
	}
	a.start(Select)
	if err := clickOption(ctx, a, f, found); err != nil && !page.IsInterruption(err) && !errors.Is(err, errNavigated) {
		return "", final(err)
	}
	a.steps = a.steps[:typed]
	a.record(selected)
	a.filled = slices.DeleteFunc(a.filled, func(element page.Element) bool { return element == f.Element })
	a.selfEvident = true
	return "", closeList(ctx, a, f)
}

func openAndChoose(ctx context.Context, a *Action, f field, value string, isOpen bool) error {
	if !isOpen {
		if _, _, err := clickTarget(ctx, a, locator.Of(f.Element), ClickOptions{}); err != nil {
			return err
		}
	}
	found, err := seekOption(ctx, a, f, value)
	if err != nil {
		return err
	}
	return clickOption(ctx, a, f, found)
}

func clickOption(ctx context.Context, a *Action, f field, found option) error {
	if found.Chosen {
		return nil
	}
	if _, _, err := clickTarget(ctx, a, locator.Of(f.Doc.Element(found.ID)), ClickOptions{}); err != nil {
		return err
	}
	var shown bool
	err := f.Call(ctx, &shown, "showsChoice", found.ID, found.Label)
	if errors.Is(err, page.ErrGone) {
		return errNavigated
	}
	if err != nil || shown {
		return err
	}
	return errcode.Suggest(errcode.CheckPage, errcode.Errorf(errcode.OutcomeUnknown,
		"the option %s was clicked, but %s does not show it as chosen", textfmt.Quote(found.Label), f.Title))
}

// seekOption looks among the options on show, then searches if the list has a box for it, then scrolls.
func seekOption(ctx context.Context, a *Action, f field, value string) (option, error) {
	found, err := f.findOption(ctx, value, false)
	if err != nil || found.ID != 0 {
		return found, err
	}
	listedAtFirst := found.Listed
	if found.Search != 0 {
		box := field{Match: locator.Match{Element: f.Doc.Element(found.Search)}, Kind: singleLine, Title: f.Title}
		if err := typeSearch(ctx, a, box, value); err != nil {
			return found, err
		}
	}
	for moved, screens := true, 0; moved && screens < maxOptionScreens; screens++ {
		for _, loosely := range []bool{false, true} {
			found, err = f.findOption(ctx, value, loosely)
			if err != nil || found.ID != 0 {
				return found, err
			}
		}
		if err := f.Call(ctx, &moved, "scrollOptions"); err != nil {
			return found, err
		}
		if err := f.Doc.NextFrame(ctx); err != nil {
			return found, err
		}
	}
	return found, missingOption(f, value, listedAtFirst, found)
}

func typeSearch(ctx context.Context, a *Action, box field, text string) error {
	edit := textEdit{field: box, what: "the search text", text: text, options: FillOptions{force: true}}
	if err := focusForText(ctx, a, &edit); err != nil {
		return err
	}
	if _, err := enterText(ctx, a, edit); err != nil {
		return err
	}
	_, err := a.settle(ctx)
	return err
}

func missingOption(f field, value, listed string, last option) error {
	switch {
	case listed+last.Listed == "" && last.Search != 0:
		return notActionable(f.Title, "showed no options, even with that text typed into it; the text may still stand there")
	case listed+last.Listed == "":
		return notActionable(f.Title, "showed no options when it was clicked")
	case last.Search != 0 && last.Listed != "" && last.Listed != listed:
		listed = strings.TrimPrefix(listed+"; for that text, ", "; ") + last.Listed
	}
	return errcode.Errorf(errcode.NotFound, "%s has no single option %s; it shows %s", f.Title, textfmt.Quote(value), listed)
}

// closeList closes a list that stays open for more choices. Many apply them only then.
func closeList(ctx context.Context, a *Action, f field) error {
	isOpen := func() (open bool) { return f.Call(ctx, &open, "isOpen") == nil && open }
	if !isOpen() {
		return nil
	}
	if _, err := a.send(ctx, "Escape", a.keyboard.Press("Escape")...); err != nil || !isOpen() {
		return err
	}
	_, _, _ = click(ctx, a, f.Match, ClickOptions{}) // a list that will not close stays in the diff, and the choice stands
	return context.Cause(ctx)
}

// clearChoices empties a searchable dropdown, in which Backspace takes away the last choice.
func clearChoices(ctx context.Context, a *Action, f field) error {
	if _, err := a.prepare(ctx, f.Match, need{Focus: "all"}); err != nil {
		return err
	}
	now := f
	for n, before := 0, ""; n < maxClearedChoices && now.Face != before; n++ {
		before = now.Face
		if _, err := a.send(ctx, "Backspace", a.keyboard.Press("Backspace")...); err != nil {
			return err
		}
		// The script knows the face from the field's snapshot line.
		if err := f.Doc.Call(ctx, nil, "snapshot", 0); err != nil {
			return afterInput("Backspace", err)
		}
		if err := f.Call(ctx, &now, "field"); err != nil {
			return afterInput("Backspace", err)
		}
	}
	if now.Face == f.Face {
		return notActionable(f.Title, "still shows %s; if that is a choice, it needs its own clear button", textfmt.Quote(f.Face))
	}
	a.record(Step{Kind: Clear, Outcome: Done, Target: f.Title})
	return nil
}
