package page

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
)

// A list that draws only the options in view is searched this many screens deep.
const mostOptionScreens = 40

// Select chooses options by label or value, in a native list or one that the page builds itself.
func (a *Action) Select(ctx context.Context, target Target, values []string) error {
	return a.onField(ctx, target, "select", func(f field) error { return a.choose(ctx, f, values) })
}

func (a *Action) choose(ctx context.Context, f field, values []string) (err error) {
	labels := make([]string, len(values))
	for i, value := range values {
		labels[i] = textfmt.Quote(textfmt.Shorten(value, 60))
	}
	switch f.Kind {
	case "select":
		err = a.chooseNative(ctx, f, values)
	case "toggle", "slider", "file", "format", "code":
		return notActionable(f.Title, "is no list of options; use "+command.Mention("fill"))
	default:
		err = a.chooseCustom(ctx, f, values)
	}
	if err == nil {
		a.say("selected %s in %s", strings.Join(labels, ", "), f.Title)
	}
	// A custom list may keep earlier choices, so its line is news.
	if a.answers = true; err == nil && f.Kind == "select" {
		a.written = append(a.written, f.element)
	}
	return err
}

func (a *Action) chooseNative(ctx context.Context, f field, values []string) error {
	if _, err := a.prepare(ctx, f.match, need{Focus: "only"}); err != nil {
		return err
	}
	what := "the choice in " + f.Title
	var choice struct{ Value, Key, Missing, Refusal string }
	// On macOS an arrow key opens the list, where elsewhere it moves the choice.
	if err := f.call(ctx, &choice, "choose", values, runtime.GOOS != "darwin"); isInterruption(err) {
		return nil
	} else if err != nil {
		return err
	}
	switch {
	case choice.Refusal != "":
		return errcode.Invalid("%s %s", f.Title, choice.Refusal)
	case choice.Missing != "":
		missing := errcode.Errorf(errcode.NotFound, "%s %s", f.Title, choice.Missing)
		if a.page.isBusy() {
			return obstacle{error: missing}
		}
		return missing
	case choice.Key != "":
		if err := a.deliver(ctx, what, a.page.hit(ctx, choice.Key)...); err != nil {
			return err
		}
		// A page that swallows the key would be left with the neighbouring option.
		var now reading
		if !a.page.IsLoading() && f.call(ctx, &now, "read") == nil && now.Connected && now.Value != choice.Value {
			var seen report
			if f.doc.call(ctx, &seen, "report") == nil && !seen.Edited {
				_ = f.call(ctx, nil, "choose", values, false) // judged below
			}
		}
	}
	got, err := a.readSettled(ctx, f, what, reading{Value: choice.Value})
	if err == nil && got.Value != choice.Value {
		return notActionable(f.Title, "did not keep the choice; the page set it back")
	}
	return err
}

type foundOption struct {
	ID, Search    int
	Label, Listed string
	Chosen        bool
}

func (a *Action) chooseCustom(ctx context.Context, f field, values []string) error {
	var open bool
	if err := f.call(ctx, &open, "beforeOpening"); err != nil {
		return err
	}
	for _, value := range values {
		var held bool
		if f.call(ctx, &held, "holdsChoice", value) == nil && held {
			continue
		}
		if err := a.pick(ctx, f, value, open); isInterruption(err) || errors.Is(err, errLeft) {
			return nil
		} else if err != nil {
			// The list has been clicked, so this is no obstacle to wait out.
			_ = a.closeList(ctx, f) // the first failure is the one to report
			return errcode.From(err)
		}
		if err := f.call(ctx, &open, "isOpen"); err != nil {
			return nil // the choice replaced the dropdown
		}
	}
	return a.closeList(ctx, f)
}

// writeAndChoose types a value, and takes the option of that name if the field then offers one.
func (a *Action) writeAndChoose(ctx context.Context, f field, entry Entry, options FillOptions) (holds string, err error) {
	if err := f.call(ctx, nil, "beforeOpening"); err != nil {
		return "", err
	}
	var held bool
	if f.Searches && f.call(ctx, &held, "holdsChoice", entry.Value) == nil && held {
		a.say("%s has %s already", f.Title, textfmt.Quote(textfmt.Shorten(entry.Value, 60)))
		return "", nil
	}
	said := slices.Clone(a.said)
	var option foundOption
	if holds, err = a.write(ctx, f, entry, options); err != nil || f.call(ctx, &option, "findOption", entry.Value, false) != nil {
		return holds, err
	}
	switch {
	case f.Searches && option.ID == 0 && options.several:
		a.said, a.listsFilled = said, 0
		return "", errcode.Errorf(errcode.NotFound, "%s has no single option %s; for that text it shows %s", f.Title, textfmt.Quote(entry.Value), cmp.Or(option.Listed, "none"))
	case option.ID != 0 && (f.Searches || options.several):
	case f.Searches, option.Listed != "" && !options.several:
		a.say("nothing is chosen yet")
		fallthrough
	default:
		return holds, nil
	}
	if err := a.take(ctx, f, option); err != nil && !isInterruption(err) && !errors.Is(err, errLeft) {
		return "", errcode.From(err)
	}
	a.said, a.listsFilled = said, 0
	a.say("selected %s in %s", textfmt.Quote(textfmt.Shorten(entry.Value, 60)), f.Title)
	a.written, a.answers = slices.DeleteFunc(a.written, func(el element) bool { return el == f.element }), true
	return "", a.closeList(ctx, f)
}

var errLeft = errors.New("the choice led to another page")

func (a *Action) pick(ctx context.Context, f field, value string, open bool) error {
	if !open {
		if _, _, err := a.clickQuietly(ctx, Target{found: f.element}, ClickOptions{}); err != nil {
			return err
		}
	}
	option, err := a.seekOption(ctx, f, value)
	if err != nil {
		return err
	}
	return a.take(ctx, f, option)
}

func (a *Action) take(ctx context.Context, f field, option foundOption) error {
	if option.Chosen {
		return nil
	}
	if _, _, err := a.clickQuietly(ctx, Target{found: element{f.doc, option.ID}}, ClickOptions{}); err != nil {
		return err
	}
	var shown bool
	switch err := f.call(ctx, &shown, "showsChoice", option.ID, option.Label); {
	case errors.Is(err, errGone):
		return errLeft
	case err != nil || shown:
		return err
	}
	return errcode.Errorf(errcode.OutcomeUnknown, "the option %s was clicked, but %s does not show it as chosen; check with %s", textfmt.Quote(option.Label), f.Title, command.Mention("snapshot"))
}

// seekOption looks among the options on show, then searches if the list has a box for it, then scrolls.
func (a *Action) seekOption(ctx context.Context, f field, value string) (option foundOption, err error) {
	look := func(loosely bool) bool {
		option = foundOption{}
		err = f.call(ctx, &option, "findOption", value, loosely)
		return err != nil || option.ID != 0
	}
	if look(false) {
		return option, err
	}
	listed := option.Listed
	if search := (field{match: match{element: element{f.doc, option.Search}}, Kind: "line", Title: f.Title}); search.id != 0 {
		ready, err := a.prepare(ctx, search.match, need{Focus: "all", Edit: true, Force: true})
		if err == nil {
			_, err = a.writeText(ctx, search, "the search text", value, value, ready.Value, FillOptions{})
		}
		if err == nil {
			_, err = a.settle(ctx)
		}
		if err != nil {
			return option, err
		}
	}
	for moved, screens := true, 0; moved && screens < mostOptionScreens; screens++ {
		if look(false) || look(true) {
			return option, err
		}
		if err := cmp.Or(f.call(ctx, &moved, "scrollOptions"), f.doc.call(ctx, nil, "nextFrame")); err != nil {
			return option, err
		}
	}
	if listed == "" && option.Listed == "" {
		if option.Search != 0 {
			return option, notActionable(f.Title, "showed no options, even with that text typed into it; the text may still stand there")
		}
		return option, notActionable(f.Title, "showed no options when it was clicked")
	}
	if option.Search != 0 && option.Listed != "" && option.Listed != listed {
		listed = strings.TrimPrefix(listed+"; for that text, ", "; ") + option.Listed
	}
	return option, errcode.Errorf(errcode.NotFound, "%s has no single option %s; it shows %s", f.Title, textfmt.Quote(value), listed)
}

// closeList closes a list that stays open for more choices. Many apply them only then.
func (a *Action) closeList(ctx context.Context, f field) error {
	isOpen := func() (open bool) { return f.call(ctx, &open, "isOpen") == nil && open }
	if !isOpen() {
		return nil
	}
	if _, err := a.send(ctx, "Escape", a.page.hit(ctx, "Escape")...); err != nil || !isOpen() {
		return err
	}
	// A list that will not close stays in the reply, and the choice stands.
	_, _, _ = a.click(ctx, f.match, ClickOptions{})
	return context.Cause(ctx)
}

// clearChoices empties a searchable dropdown, in which Backspace takes away the last choice.
func (a *Action) clearChoices(ctx context.Context, f field) error {
	const mostChoices = 50
	if _, err := a.prepare(ctx, f.match, need{Focus: "all"}); err != nil {
		return err
	}
	now := f
	for n, before := 0, ""; n < mostChoices && now.Face != before; n++ {
		before = now.Face
		if _, err := a.send(ctx, "Backspace", a.page.hit(ctx, "Backspace")...); err != nil {
			return err
		}
		if err := cmp.Or(f.doc.call(ctx, nil, "snapshot", 0), f.call(ctx, &now, "field")); err != nil {
			return afterInput("Backspace", err)
		}
	}
	if now.Face == f.Face {
		return notActionable(f.Title, "still shows %s; if that is a choice, it needs its own clear button", textfmt.Quote(f.Face))
	}
	a.say("cleared %s", f.Title)
	return nil
}
