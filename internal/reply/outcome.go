package reply

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/session"
)

// Outcome words an action with the tabs and downloads that it led to, or else its failure.
func Outcome(outcome session.Outcome, err error) (string, error) {
	if err != nil || outcome.Tab == nil {
		return "", Failure(outcome.Result, err)
	}
	parts := []string{Action(outcome.Tab.Baseline, outcome.Result), OffersTools(outcome.Tab.PageTools.TakeNew())}
	for _, change := range outcome.Switches {
		parts = append(parts, tabSwitch(change))
	}
	for _, download := range outcome.Files {
		parts = append(parts, download.String()+howToRead(download))
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n"), nil
}

func howToRead(download session.Download) string {
	var remedy errcode.Remedy
	switch strings.ToLower(filepath.Ext(download.Path)) {
	case ".pdf", ".docx", ".txt", ".md", ".json", ".xml", ".log":
		remedy = errcode.ReadFile
	case ".xlsx", ".xlsm", ".csv", ".tsv":
		remedy = errcode.ReadFileRows
	default:
		return ""
	}
	return advise(remedy)
}

func tabSwitch(change session.TabSwitch) string {
	if change.Tab == nil {
		return either(change.Reason == session.PopupClosed, "a tab opened, and closed again", "no tab is left")
	}
	news := either(change.Reason == session.PopupOpened, "opened, and is the current one", "is the current one again")
	var shown string
	if change.Err != nil {
		shown = Error(change.Err)
	} else {
		shown = Action(change.Tab.Baseline, change.Result) + "\n" + OffersTools(change.Tab.PageTools.TakeNew())
	}
	return strings.TrimSpace(fmt.Sprintf("tab %d %s\n%s", change.Number, news, shown))
}

// NoteHealed is the pipeline stage that tells of targets which were found although they have changed.
// It comes after the stage that keeps the history, which starts the log.
func NoteHealed(next command.Handler) command.Handler {
	return func(ctx context.Context, call *command.Call) (any, error) {
		result, err := next(ctx, call)
		log, _ := locator.LogOf(ctx)
		for _, healed := range log.HealedTargets() {
			call.Note(Healed(healed))
		}
		return result, err
	}
}

// Healed says how an element differs from its description.
func Healed(healed locator.Healed) string {
	return fmt.Sprintf("%s has another %s now; took the one clear match, %s", healed.Wanted, strings.Join(healed.Changed, " and "),
		healed.Found)
}
