package flow

import (
	"fmt"
	"slices"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/session"
)

// spanNote points out a history that seems to hold more than one job, or returns "".
func spanNote(entries []session.HistoryEntry) string {
	const remedy = "if that is not meant, save again with overwrite and last set to %d, and next time start the job with %s"
	for i, entry := range slices.Backward(entries) {
		what := entry.After
		movesOn := entry.Command.Replay == command.Navigates && hostOf(entry.From) != "" && hostOf(entry.From) != hostOf(entry.To)
		if what == "" && movesOn {
			what = "a move to another site, " + hostOf(entry.To)
		}
		switch {
		case entry.Replayed:
			return fmt.Sprintf("the history ends with the steps of a flow run, which are in this flow too; if that is not meant, "+
				"use %s, do the job again, and save with overwrite", command.Mention("flow begin"))
		case what != "" && i > 0:
			return fmt.Sprintf("the history spans %s, and this flow holds what came before it too; "+remedy, what, len(entries)-i,
				command.Mention("flow begin"))
		}
	}
	return ""
}

// needed leaves out the entries that a run does better without.
func needed(entries []session.HistoryEntry) (kept []session.HistoryEntry) {
	for i, entry := range entries {
		later := entries[i+1:]
		switch replay := entry.Command.Replay; {
		case replay == command.ReadsText && !isOutput(entry, later):
		case entry.Unsure && replay != command.Fills && len(later) > 0 && later[0].Command == entry.Command &&
			string(later[0].Args) == string(entry.Args): // it was tried again, so it had had no effect
		case len(kept) > 0 && isPassedByRuns(entry, kept[len(kept)-1]):
			opener := &kept[len(kept)-1]
			opener.To, opener.Loaded, opener.Writes = entry.To, true, slices.Concat(opener.Writes, entry.Writes)
		default:
			kept = append(kept, entry)
		}
	}
	return kept
}

// isOutput tells a read of the result from a look on the way, which has no target and comes before further actions.
func isOutput(read session.HistoryEntry, later []session.HistoryEntry) bool {
	var given struct{ File, Index, Selector, Offset any }
	_ = FromJSON(read.Args, &given) // the command has read them already
	acts := func(entry session.HistoryEntry) bool {
		return entry.Command.Effect != command.Read && entry.Command.Replay != command.ReadsTable
	}
	return given.File == nil && given.Offset == nil && (given.Index != nil || given.Selector != nil || !slices.ContainsFunc(later, acts))
}

// isPassedByRuns reports whether an entry accepted a dialog that a run accepts by itself, if it comes.
func isPassedByRuns(entry, opener session.HistoryEntry) bool {
	var given struct{ Accept any }
	_ = FromJSON(entry.Args, &given) // the command has read them already
	return entry.Answered != nil &&
		(entry.Answered.Type == leaveQuestion && Text(given.Accept) == "true" || isGreeting(entry.Answered, opener.Command.Replay))
}
