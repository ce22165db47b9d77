package reply

import (
	"fmt"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/snapshot"
)

const (
	diffBudget  = 4 << 10
	maxRemovals = 4
	// With fewer repeated lines than this, the note would be as long as they are.
	minRepeated = 4
)

// diff says how a page has changed. Each line comes after a line break.
func diff(reader Reader, d *snapshot.Diff) string {
	if d.NewPage {
		return newPage(reader, d.After)
	}
	var out strings.Builder
	if d.HeaderChanged {
		out.WriteString("\n" + header(d.After))
	}
	if d.Reordered {
		out.WriteString("\nthe order changed")
	}
	for _, line := range d.Removed[:min(len(d.Removed), maxRemovals)] {
		out.WriteString("\n- " + shortTitle(line))
	}
	if more := len(d.Removed) - maxRemovals; more > 0 {
		fmt.Fprintf(&out, "\n- and %d more", more)
	}
	changed, marks := make([]int, len(d.Changes)), map[int]string{}
	for i, change := range d.Changes {
		changed[i], marks[change.Index] = change.Index, markOf(change.Kind)
	}
	shown := fit(d.After.Lines, changed, diffBudget, true)
	for _, i := range shown {
		writeLine(&out, reader, marks[i], d.After.Lines[i])
	}
	if more := len(changed) - len(shown); more > 0 {
		fmt.Fprintf(&out, "\n… and %d more%s", more, advise(errcode.SeeChanges))
	}
	return out.String()
}

func markOf(kind snapshot.ChangeKind) string {
	switch kind {
	case snapshot.Added:
		return "+ "
	case snapshot.Modified:
		return "~ "
	}
	return ""
}

func shortTitle(line snapshot.Line) string {
	role, quoted, _ := line.Parts()
	if shorter := textfmt.Shorten(quoted, 50); shorter != quoted {
		quoted = strings.TrimRight(strings.TrimSuffix(shorter, "…"), `\`) + `…"`
	}
	return strings.TrimSpace(role + " " + quoted)
}

// newPage shows a page, less the header and footer that the last ones had too.
func newPage(reader Reader, s *snapshot.Snapshot) string {
	var all, fresh []int
	for i, line := range s.Lines {
		if line.Has(snapshot.Blocked) {
			continue
		}
		all = append(all, i)
		if !reader.IsRepeated(line) {
			fresh = append(fresh, i)
		}
	}
	wanted, note := all, ""
	if len(all)-len(fresh) >= minRepeated {
		wanted, note = fresh, "\n(header and footer as before)"
	}
	if len(all) == 0 && s.URL != "about:blank" {
		note = "\n(the page is still empty" + advise(errcode.WaitForContent) + ")"
	}
	if slices.ContainsFunc(s.Lines, snapshot.Line.IsPDF) {
		note += "\n" + advise(errcode.ReadPDF)
	}
	return "\n" + header(s) + render(reader, s.Lines, wanted, fit(s.Lines, wanted, DefaultBudget, true), false) + note
}
