package flow

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/session"
)

// effectOf is a check for what an entry led to: another page, or else new words. Figures are left out, since they change.
func effectOf(entry session.HistoryEntry, step *Step) *Condition {
	const shortest, longest = 4, 80
	if !slices.Contains([]string{"click", "dblclick", "press"}, step.Command) && step.Args["submit"] == nil {
		return nil
	}
	if pathOf(entry.To) != pathOf(entry.From) && strings.HasPrefix(entry.To, "http") {
		return ArrivalAt(entry.To)
	}
	text, passes := entry.Message, regexp.MustCompile(`(?i)^\w+ing$|…$|\.{3}$|^(loading|please wait)|正在|中$`)
	if phrase := firstPhrase(text); len(phrase) >= shortest && len(phrase) <= longest && !passes.MatchString(phrase) {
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
