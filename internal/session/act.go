package session

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// downloadPatience is how long an action waits for a download that it began.
const downloadPatience = 10 * time.Second

// Steps are what an action does on its page.
type Steps = func(context.Context, *page.Action) error

// Patience is how long the call waits for a target: the milliseconds that it asked for, or the setting.
func (t *Turn) Patience(millis *int) page.Patience {
	if millis != nil {
		return page.Patience{Limit: time.Duration(*millis) * time.Millisecond, Exact: true}
	}
	return page.Patience{Limit: t.call.Client.Settings.ActionTimeout}
}

// Act runs an action on the current tab, and follows it into the tabs and downloads that it leads to.
func (t *Turn) Act(ctx context.Context, patience page.Patience, steps Steps) (page.Outcome, error) {
	outcome, err := t.Page.Do(ctx, page.ActionOptions{Patience: patience, Brief: t.call.Brief}, steps)
	return t.follow(ctx, outcome, err)
}

// Answer answers the current tab's dialog. It needs no turn, but tells what changed only if it has one.
func (t *Turn) Answer(ctx context.Context, accept bool, text *string) (page.Outcome, error) {
	if t.Page = t.Current(); t.Page == nil {
		return page.Outcome{}, errcode.Errorf(errcode.NotFound, "no page is open, and so no dialog")
	}
	if !t.Exclusive {
		said, err := t.Page.Dismiss(ctx, accept, text)
		return page.Outcome{Text: said}, err
	}
	outcome, err := t.Page.Answer(ctx, page.ActionOptions{Patience: t.Patience(nil), Brief: t.call.Brief}, accept, text)
	return t.follow(ctx, outcome, err)
}

func (t *Turn) follow(ctx context.Context, outcome page.Outcome, err error) (page.Outcome, error) {
	if err != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		for _, entry := range t.tabs {
			if slices.Contains(outcome.Popups, entry.page) {
				t.announce("tab %d has opened meanwhile; go there with %s", entry.number, command.Mention("switch-tab"))
			}
		}
		return outcome, err
	}
	parts := []string{outcome.Text}
	for _, popup := range outcome.Popups {
		parts = append(parts, t.enter(ctx, popup))
	}
	if ended := t.Page.Ended(); ended != nil && errcode.Of(ended) != errcode.BrowserCrashed {
		parts = append(parts, t.fallBack(ctx))
	}
	for _, d := range t.awaitDownloads(ctx, downloadPatience, func(d *Download) bool { return !d.awaited }) {
		parts = append(parts, d.String())
	}
	outcome.Text = strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
	t.mu.Lock()
	defer t.mu.Unlock()
	t.untold, t.acted = outcome.Untold, true
	return outcome, nil
}

// enter makes a popup the current tab and shows it, unless it was only there to start a download.
func (t *Turn) enter(ctx context.Context, popup *page.Page) string {
	shown, err := popup.Do(ctx, page.ActionOptions{Brief: t.call.Brief}, func(ctx context.Context, a *page.Action) error { return a.Arrive(ctx) })
	t.mu.Lock()
	defer t.mu.Unlock()
	entry := t.tabOf(func(entry *tab) bool { return entry.page == popup })
	switch {
	case entry == nil:
		return ""
	case shown.Downloaded && popup.URL() == "about:blank":
		t.remove(entry)
		return ""
	case popup.Ended() != nil:
		t.remove(entry)
		return "a tab opened, and closed again"
	case err != nil:
		shown.Text = err.Error()
	}
	t.current, t.Page = entry, popup
	return strings.TrimSpace(fmt.Sprintf("tab %d opened, and is the current one\n%s", entry.number, shown.Text))
}

// fallBack goes on in the opener of a tab that has closed itself, as a sign-in window does.
func (t *Turn) fallBack(ctx context.Context) string {
	_ = t.prune() // its news is what this returns
	if t.Page = t.Current(); t.Page == nil {
		return "no tab is left"
	}
	shown, err := t.Page.Do(ctx, page.ActionOptions{Brief: t.call.Brief}, func(ctx context.Context, a *page.Action) error { return a.Resume(ctx) })
	if err != nil {
		shown.Text = err.Error()
	}
	return strings.TrimSpace(fmt.Sprintf("tab %d is the current one again\n%s", t.CurrentNumber(), shown.Text))
}

// Untold says what the brief actions of a chain have changed, if no later step has.
func (t *Turn) Untold(ctx context.Context) string {
	t.mu.Lock()
	untold := t.untold
	t.untold = false
	t.mu.Unlock()
	current := t.Current()
	if !untold || current == nil || current.Dialog() != nil {
		return ""
	}
	outcome, err := current.Do(ctx, page.ActionOptions{}, func(_ context.Context, a *page.Action) error {
		a.Look()
		return nil
	})
	if err != nil {
		return "what changed is not known: " + err.Error()
	}
	return outcome.Text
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
	if slices.ContainsFunc(s.Pages(), (*page.Page).HoldsSecret) {
		return errcode.Errorf(errcode.SecurityDeny, "a page of this session holds a secret, so this is refused until that page has been left or reloaded")
	}
	return nil
}
