package action

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/input"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// submit clicks the one submit button of a field's form, or else presses Enter in the field.
func submit(ctx context.Context, a *Action, f field) error {
	a.start(Submit)
	// Some forms send themselves when a field changes.
	if f.Doc.IsGone() || f.Doc.Frame.Navigation().Requested {
		a.record(Step{Kind: Submit, Outcome: MaybeDone, Target: f.Title})
		a.submitted = true
		return nil
	}
	// A page may swap a plain field for a widget once it has the focus.
	var successor, button int
	if f.Call(ctx, &successor, "successor") == nil && successor != 0 {
		f.Element = f.Doc.Element(successor)
	}
	if err := f.Call(ctx, &button, "submitter"); err != nil {
		return fmt.Errorf("the form was not submitted: %w", err)
	}
	requestsBefore := len(a.observer.requests.List())
	step, seen, err := sendSubmit(ctx, a, f, button)
	if err == nil {
		a.record(step)
	}
	if seen != nil && len(seen.Invalid) > 0 {
		a.start(Submit)
		return ValidationError(seen.Invalid)
	}
	a.submitted = true
	if err != nil || a.page.IsLoading() || slices.ContainsFunc(a.observer.requests.List()[requestsBefore:], isAcceptedWrite) {
		return err
	}
	var complaints []string
	if f.Call(ctx, &complaints, "complaints") == nil && len(complaints) > 0 {
		a.start(Submit)
		return errcode.Errorf(errcode.NotActionable, "the page did not accept the form: %s", strings.Join(complaints, ", "))
	}
	return nil
}

// wasSubmittedByChoice reports a field outside any form that went away when its suggestion was chosen, as a link's popover does.
// Enter was the only other way to send it.
func wasSubmittedByChoice(ctx context.Context, a *Action, f field) bool {
	if !f.Suggests || f.InForm || len(a.steps) == 0 || a.steps[len(a.steps)-1].Kind != Select {
		return false
	}
	now, err := f.read(ctx)
	return errors.Is(err, page.ErrGone) || err == nil && !now.Connected
}

func sendSubmit(ctx context.Context, a *Action, f field, button int) (Step, *report, error) {
	if button != 0 {
		ready, seen, err := clickTarget(ctx, a, locator.Of(f.Doc.Element(button)), ClickOptions{})
		return Step{Kind: Click, Outcome: Done, Target: ready.Title}, seen, err
	}
	isTerminal := f.Kind == multiLine && f.IsSink
	if f.Kind != singleLine && f.Kind != formatted && !isTerminal {
		return Step{}, nil, notActionable(f.Title, "is in no form with one submit button; click the one that sends it")
	}
	if _, err := a.awaitActionable(ctx, locator.Of(f.Element), need{Focus: "end"}); err != nil {
		return Step{}, nil, err
	}
	enter, _ := input.ParseChord("Enter")
	seen, err := pressChord(ctx, a, enter, PressOptions{})
	return Step{Kind: Press, Outcome: Done, Key: "Enter"}, seen, err
}

func isAcceptedWrite(request network.Tracked) bool {
	return request.Method != "GET" && request.Status < 400 && request.NetError() == ""
}

// recordValidation records a submit that the browser's own form validation stopped.
func recordValidation(a *Action, seen *report) {
	if seen != nil && len(seen.Invalid) > 0 {
		a.record(Step{Kind: Submit, Outcome: NotDone, Invalid: seen.Invalid})
	}
}
