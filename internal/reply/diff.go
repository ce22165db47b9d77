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
	maxRowNote  = 50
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
	removed := slices.DeleteFunc(slices.Clone(d.Removed), func(line snapshot.Line) bool { return line.IsControl() && line.Name() == "" })
	removed = removed[:min(len(removed), maxRemovals)]
	for _, line := range removed {
		out.WriteString("\n- " + shortTitle(line))
	}
	if more := len(d.Removed) - len(removed); more > 0 && len(removed) > 0 {
		fmt.Fprintf(&out, "\n- and %d more", more)
	} else if more > 0 {
		fmt.Fprintf(&out, "\n- %s", textfmt.Count(more, "unnamed control"))
	}
	var changed []int
	marks, messages := map[int]string{}, map[string]bool{}
	for _, change := range d.Changes {
		// Pages put one message into several live regions.
		if line := d.After.Lines[change.Index]; !line.Has(snapshot.Live) || line.IsControl() || !messages[line.Name()] {
			changed, marks[change.Index], messages[line.Name()] = append(changed, change.Index), markOf(change.Kind), !line.IsControl()
		}
	}
	shown := fit(d.After.Lines, changed, diffBudget, true)
	for _, i := range shown {
		line := d.After.Lines[i]
		line.Text += rowNote(d.After, i, marks)
		writeLine(&out, reader, marks[i], line)
	}
	if more := len(changed) - len(shown); more > 0 {
		fmt.Fprintf(&out, "\n… and %d more%s", more, advise(errcode.SeeChanges))
	}
	return out.String()
}

// The names of these say what can be done in a row, and not which row it is.
var actionRoles = []string{"button", "checkbox", "radio", "switch", "menuitem", "tab"}

// rowNote names the row of a changed control, unless its name or an earlier line of the diff does.
func rowNote(s *snapshot.Snapshot, index int, changed map[int]string) string {
	if role, _, _ := s.Lines[index].Parts(); role == "tab" || role == "treeitem" {
		return "" // it is the row
	}
	if isOnlyField(s.Lines, index) {
		return ""
	}
	from, to := s.UnitOf(index)
	if from > 0 && s.Lines[from-1].Has(snapshot.Modal) && (to == len(s.Lines) || s.Lines[to].Depth <= s.Lines[from-1].Depth) {
		return "" // the card is the whole dialog
	}
	for i := from; i < to && s.Lines[index].IsControl(); i++ {
		line := s.Lines[i]
		_, isShown := changed[i]
		if isShown && i < index {
			return ""
		}
		role, _, _ := line.Parts()
		if role == "dialog" && i > index {
			return "" // it only follows the control
		}
		words := strings.TrimLeft(line.Name(), " |") // empty cells
		if words == "" || slices.Contains(actionRoles, role) || line.Has(snapshot.Field) || role == "link" && recurs(s.Lines, i) {
			continue
		}
		firstCell, _, _ := strings.Cut(words, snapshot.CellSeparator)
		if isShown || strings.Contains(s.Lines[index].Name(), firstCell) {
			return ""
		}
		return " in " + textfmt.Quote(textfmt.Shorten(words, maxRowNote))
	}
	return ""
}

// isOnlyField reports a text field that its name alone tells from all others.
func isOnlyField(lines []snapshot.Line, index int) bool {
	field := lines[index]
	role, _, _ := field.Parts()
	return field.Has(snapshot.Field) && field.Name() != "" && !slices.Contains(actionRoles, role) &&
		!slices.ContainsFunc(lines, func(line snapshot.Line) bool {
			return line.Has(snapshot.Field) && line.Element != field.Element && line.Title() == field.Title()
		})
}

// recurs reports whether two more rows have a line of the same name, as they do for Edit or Delete.
func recurs(lines []snapshot.Line, index int) bool {
	others := 0
	for _, line := range lines {
		if line.Unit != 0 && line.Unit != lines[index].Unit && line.Text == lines[index].Text {
			others++
		}
	}
	return others >= 2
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
	if slices.ContainsFunc(s.Lines, func(line snapshot.Line) bool { return line.IsPDF() && !strings.HasSuffix(line.Text, ")") }) {
		note += "\n" + advise(errcode.ReadPDF)
	}
	lines := render(reader, s.Lines, wanted, fit(s.Lines, wanted, DefaultBudget, true), false)
	return "\n" + header(s) + shortenRepeats(lines) + note
}
