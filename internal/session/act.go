package session

import (
	"context"
	"slices"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/prompt"
)

// downloadTimeout is how long an action waits for a download that it began.
const downloadTimeout = 10 * time.Second

// An Outcome is an action's result, with the tabs and downloads that it led to.
type Outcome struct {
	action.Result
	// Tab is the one that was acted on.
	Tab      *driver.Tab
	Switches []TabSwitch
	Files    []Download
	// Healed lists the targets that were found although they have changed.
	Healed []locator.Healed
}

// Acted is a command's result that comes from an action.
type Acted interface{ Outcome() Outcome }

// A SwitchReason is why an action left its tab.
type SwitchReason int

// The reasons.
const (
	PopupOpened SwitchReason = iota + 1
	// PopupClosed is for one that closed again at once. It has no Tab.
	PopupClosed
	// BackToOpener is for a tab that closed itself. It has no Tab if that was the last.
	BackToOpener
)

// A TabSwitch is a change of the current tab, with what the new one shows, or why that is not known.
type TabSwitch struct {
	Reason SwitchReason
	Number int
	Tab    *driver.Tab
	Result action.Result
	Err    error
}

// Timeout is how long the call waits for a target: the milliseconds that it asked for, or the setting.
func (t *Turn) Timeout(millis *int) locator.Timeout {
	if millis != nil {
		return locator.Timeout{Limit: time.Duration(*millis) * time.Millisecond, Exact: true}
	}
	return locator.Timeout{Limit: t.call.Client.Settings.ActionTimeout}
}

// Act runs an action on the current tab, and follows it into the tabs and downloads that it leads to.
func (t *Turn) Act(ctx context.Context, timeout locator.Timeout, steps action.Func) (Outcome, error) {
	result, err := t.Page.Actions.Do(ctx, action.Options{Timeout: timeout, SkipDiff: t.call.Brief}, steps)
	return follow(ctx, t, result, err)
}

// AnswerDialog answers the current tab's dialog. It needs no turn, but its result has a diff only if it has one.
func (t *Turn) AnswerDialog(ctx context.Context, accept bool, text *string) (Outcome, error) {
	t.Page = t.Current()
	if t.Page == nil {
		return Outcome{}, errcode.Errorf(errcode.NotFound, "no page is open, and so no dialog")
	}
	if t.Exclusive {
		result, err := t.Page.Actions.AnswerDialog(ctx, action.Options{Timeout: t.Timeout(nil), SkipDiff: t.call.Brief}, accept, text)
		return follow(ctx, t, result, err)
	}
	dialog, err := t.Page.AnswerDialog(ctx, accept, text)
	if err != nil {
		return Outcome{}, err
	}
	return Outcome{Result: action.Result{Steps: []action.Step{action.Answered(dialog, accept)}}, Tab: t.Page}, nil
}

func follow(ctx context.Context, t *Turn, result action.Result, err error) (Outcome, error) {
	log, _ := locator.LogOf(ctx)
	outcome := Outcome{Result: result, Tab: t.Page, Healed: log.HealedTargets()}
	if err != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		for _, entry := range t.tabs {
			if entry.page != nil && slices.Contains(result.Popups, entry.page.Page) {
				t.announceTab(entry.number)
			}
		}
		return outcome, err
	}
	for _, popup := range result.Popups {
		if change := enterPopup(ctx, t, popup, &outcome.Result); change != nil {
			outcome.Switches = append(outcome.Switches, *change)
		}
	}
	if ended := t.Page.Ended(); ended != nil && errcode.Of(ended) != errcode.BrowserCrashed {
		outcome.Switches = append(outcome.Switches, returnToOpener(ctx, t))
	}
	outcome.Files = t.awaitDownloads(ctx, downloadTimeout, func(d *Download) bool { return !d.awaited })
	t.mu.Lock()
	defer t.mu.Unlock()
	t.untold, t.acted = result.DiffSkipped, true
	return outcome, nil
}

// enterPopup makes a popup the current tab. It returns nil if that was only there to start a download or another app.
func enterPopup(ctx context.Context, t *Turn, popup *page.Page, opening *action.Result) *TabSwitch {
	isPopup := func(entry *tab) bool { return entry.page != nil && entry.page.Page == popup }
	t.mu.Lock()
	entry := t.tabOf(isPopup)
	t.mu.Unlock()
	if entry == nil {
		return nil
	}
	result, err := entry.page.Actions.Do(ctx, action.Options{SkipDiff: t.call.Brief}, action.AwaitFirstPage)
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case t.tabOf(isPopup) == nil:
		return nil
	case popup.HasDownloaded() && popup.URL() == "about:blank":
		t.remove(entry)
		return nil
	case prompt.WasForApp(popup, slices.Concat(opening.Prompts, result.Prompts)):
		opening.Prompts = prompt.WithClosedTab(opening.Prompts, popup, result.Prompts)
		popup.BrowserTab().Discard()
		t.remove(entry)
		return nil
	case popup.Ended() != nil:
		t.remove(entry)
		return &TabSwitch{Reason: PopupClosed}
	}
	t.current, t.Page = entry, entry.page
	return &TabSwitch{Reason: PopupOpened, Number: entry.number, Tab: entry.page, Result: result, Err: err}
}

// returnToOpener goes on in the opener of a tab that has closed itself, as a sign-in window does.
func returnToOpener(ctx context.Context, t *Turn) TabSwitch {
	_ = t.prune() // the switch says the same
	t.Page = t.Current()
	if t.Page == nil {
		return TabSwitch{Reason: BackToOpener}
	}
	result, err := t.Page.Actions.Do(ctx, action.Options{SkipDiff: t.call.Brief}, action.CatchUp)
	return TabSwitch{Reason: BackToOpener, Number: t.CurrentNumber(), Tab: t.Page, Result: result, Err: err}
}

// SkippedDiff returns what the actions of a chain have changed, if no later step has shown it. Otherwise it has no Tab.
func (t *Turn) SkippedDiff(ctx context.Context) (Outcome, error) {
	t.mu.Lock()
	untold := t.untold
	t.untold = false
	t.mu.Unlock()
	current := t.Current()
	if !untold || current == nil || current.Dialog() != nil {
		return Outcome{}, nil
	}
	result, err := current.Actions.Do(ctx, action.Options{}, action.DiffOnly)
	return Outcome{Result: result, Tab: current}, err
}

// told notes that a step has read the page, so that a chain need not end with what changed.
func (s *Session) told() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.untold = false
}

// RefuseWhileSecretIsHeld keeps scripts from reading a secret back. Another tab can reach the
// document that holds one, so any tab counts.
func (s *Session) RefuseWhileSecretIsHeld() error {
	if slices.ContainsFunc(s.Pages(), (*driver.Tab).HoldsSecret) {
		return errcode.Errorf(errcode.SecurityDeny,
			"a page of this session holds a secret, so this is refused until that page has been left or reloaded")
	}
	return nil
}
