package action

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/locator"
)

// choices is the state of a list that is always open, or of a radio group.
type choices struct {
	// Option is the one that fits the wanted text, or nil. Listed names those that there are.
	Option *choice
	Listed string
	Chosen []choice
	// Known is false for a list that marks no option as chosen or not.
	Multiple, Known bool
}

type choice struct {
	ID   int
	Name string
}

func (c choices) has(name string) bool {
	return slices.ContainsFunc(c.Chosen, func(chosen choice) bool { return chosen.Name == name })
}

// selectChoices leaves the wanted options chosen, and no other.
func selectChoices(ctx context.Context, a *Action, f field, values []string) (outcome Outcome, err error) {
	var names []string
	var state choices
	// All are found first, so that a wrong name changes nothing.
	for _, value := range values {
		state, err = seekChoice(ctx, a, f, value)
		if err != nil {
			return NotDone, err
		}
		names = append(names, state.Option.Name)
	}
	if len(values) > 1 && !state.Multiple {
		return NotDone, errcode.Invalid("%s takes one option, not several", f.Title)
	}
	toggles := slices.DeleteFunc(slices.Clone(names), state.has)
	for _, chosen := range state.Chosen {
		if state.Multiple && !slices.Contains(names, chosen.Name) {
			toggles = append(toggles, chosen.Name)
		}
	}
	for _, name := range toggles {
		if err := clickChoice(ctx, a, f, name); err != nil {
			return NotDone, final(err)
		}
	}
	if err := f.Call(ctx, &state, "choices", ""); err != nil || !state.Known {
		return MaybeDone, nil // the choice replaced the list, or the list does not say
	}
	if len(state.Chosen) != len(names) || slices.ContainsFunc(names, func(name string) bool { return !state.has(name) }) {
		return NotDone, notActionable(f.Title, "was clicked, but now has %s chosen", state.chosenNames())
	}
	return Done, nil
}

func (c choices) chosenNames() string {
	names := make([]string, len(c.Chosen))
	for i, chosen := range c.Chosen {
		names[i] = textfmt.Quote(textfmt.Shorten(chosen.Name, 40))
	}
	return cmp.Or(strings.Join(names, ", "), "nothing")
}

// seekChoice scrolls a list that draws only the options in view.
func seekChoice(ctx context.Context, a *Action, f field, value string) (state choices, err error) {
	for moved, screens := true, 0; moved && screens < maxOptionScreens; screens++ {
		state = choices{}
		if err := f.Call(ctx, &state, "choices", value); err != nil || state.Option != nil {
			return state, err
		}
		if err := f.Call(ctx, &moved, "scrollChoices", screens == 0); err != nil {
			return state, err
		}
	}
	missing := errcode.Errorf(errcode.NotFound, "%s has no single option %s; it has %s",
		f.Title, textfmt.Quote(value), cmp.Or(state.Listed, "none"))
	if a.network.IsBusy() {
		return state, locator.Retryable(missing)
	}
	return state, missing
}

func clickChoice(ctx context.Context, a *Action, f field, name string) error {
	state, err := seekChoice(ctx, a, f, name)
	if err != nil {
		return err
	}
	var options ClickOptions
	if state.Multiple {
		options.Modifiers = []string{"ControlOrMeta"} // where a plain click replaces the choice, this one toggles
	}
	_, _, err = clickTarget(ctx, a, locator.Of(f.Doc.Element(state.Option.ID)), options)
	return err
}
