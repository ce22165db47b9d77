package action

import (
	"context"
	"runtime"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// Select chooses options by label or value, in a native list or one that the page builds itself.
func (a *Action) Select(ctx context.Context, target locator.Target, values []string) error {
	a.start(Select)
	return onField(ctx, a, target, locator.ToSelect, func(f field) error { return selectOptions(ctx, a, f, values) })
}

func selectOptions(ctx context.Context, a *Action, f field, values []string) error {
	step := Step{Kind: Select, Outcome: Done, Target: f.Title, Values: values}
	if f.Kind == toggleField || f.Kind == noField {
		// A radio button, or a caption, stands for its group.
		var group int
		if err := f.Call(ctx, &group, "group"); err != nil {
			return err
		}
		if group != 0 {
			f.Kind = choiceGroup
			if f.IsRadio {
				group = f.ID // its name tells its question from others in the same container
			}
			f.ID = group
		}
	}
	switch f.Kind {
	case choiceGroup:
		var err error
		step.Outcome, err = selectChoices(ctx, a, f, values)
		if err != nil {
			return err
		}
	case toggleField, sliderField, fileInput, formatted, codeEditor:
		return errcode.Suggest(errcode.UseFill, notActionable(f.Title, "is no list of options"))
	case nativeSelect:
		var err error
		step.Consumed, err = selectNative(ctx, a, f, values)
		if err != nil {
			return err
		}
		a.filled = append(a.filled, f.Element)
	default:
		// A custom list may keep earlier choices, so its line stays in the diff.
		if err := selectCustom(ctx, a, f, values); err != nil {
			return err
		}
	}
	a.record(step)
	a.selfEvident = step.Outcome == Done
	return nil
}

func selectNative(ctx context.Context, a *Action, f field, values []string) (consumed bool, err error) {
	if _, err := a.prepare(ctx, f.Match, need{Focus: "only"}); err != nil {
		return false, err
	}
	what := "the choice in " + f.Title
	var choice struct{ Value, Key, Missing, Refusal string }
	// On macOS an arrow key opens the list, where elsewhere it moves the choice.
	err = f.Call(ctx, &choice, "choose", values, runtime.GOOS != "darwin")
	switch {
	case page.IsInterruption(err):
		return false, nil
	case err != nil:
		return false, err
	case choice.Refusal != "":
		return false, errcode.Invalid("%s %s", f.Title, choice.Refusal)
	case choice.Missing != "":
		missing := errcode.Errorf(errcode.NotFound, "%s %s", f.Title, choice.Missing)
		if a.network.IsBusy() {
			return false, locator.Retryable(missing)
		}
		return false, missing
	case choice.Key != "":
		if err := a.deliver(ctx, what, a.keyboard.Press(choice.Key)...); err != nil {
			return false, err
		}
		if !a.page.IsLoading() && swallowedKey(ctx, f, choice.Value) {
			_ = f.Call(ctx, nil, "choose", values, false) // read back below
		}
	}
	got, err := readSettled(ctx, a, f, what, reading{Value: choice.Value})
	if err != nil || got.Value == choice.Value {
		return false, err
	}
	// A list such as "Add filter" acts on a choice, and then goes back to no option, or to that of index 0.
	var seen echo
	if len(values) == 1 && (got.Value == "" || got.Value == "0") && f.Call(ctx, &seen, "echo") == nil && seen.hasLine(values[0]) {
		return true, nil
	}
	return false, notActionable(f.Title, "did not keep the choice; the page set it back")
}

// swallowedKey reports whether the page cancelled the arrow key, which leaves the neighbouring option selected.
func swallowedKey(ctx context.Context, f field, wanted string) bool {
	now, err := f.read(ctx)
	if err != nil || !now.Connected || now.Value == wanted {
		return false
	}
	var seen report
	return f.Doc.Call(ctx, &seen, "report") == nil && !seen.Edited
}
