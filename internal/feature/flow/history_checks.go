package flow

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/session"
)

// effectOf returns a step's expect: the path that it led to, or else the first line that it added, up to any figure.
func effectOf(entry session.HistoryEntry, step *Step, replay command.Replay) *Condition {
	const minLength, maxLength = 4, 80
	if replay != command.Clicks && replay != command.Presses && step.Args["submit"] == nil {
		return nil
	}
	if pathOf(entry.To) != pathOf(entry.From) && strings.HasPrefix(entry.To, "http") {
		return ArrivalAt(entry.To)
	}
	transient := regexp.MustCompile(`(?i)^\w+ing$|…$|\.{3}$|^(loading|please wait)|正在|中$`)
	if phrase := firstPhrase(entry.Message); len(phrase) >= minLength && len(phrase) <= maxLength && !transient.MatchString(phrase) {
		return &Condition{Message: Escape(phrase)}
	}
	return nil
}

// firstPhrase is how a text begins, up to its first figure or masked secret.
func firstPhrase(text string) string {
	return strings.TrimRight(regexp.MustCompile(`[!-~]*\d|\*\*\*| \| |\n`).Split(text, 2)[0], " :,")
}

// ArrivalAt holds at any address with a path like this one's.
func ArrivalAt(address string) *Condition {
	path := regexp.MustCompile(`[^/]*[\d#][^/]*`).ReplaceAllStringFunc(cmp.Or(pathOf(address), "/"), func(piece string) string {
		if regexp.MustCompile(`^([a-z]+[-_]?)?\d+(\.[a-z]+)?$`).MatchString(piece) {
			return "#"
		}
		return "*" // the next such id may have no figure
	})
	return &Condition{Path: Escape(path)}
}
