package snapshot

import (
	"regexp"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/driver/page"
)

// Below this many lines, a list of changes is short whatever its share of the page.
const smallChange = 12

// A ChangeKind is what happened to a line.
type ChangeKind int

// The kinds of change.
const (
	Added ChangeKind = iota + 1
	// Modified is for a line that has another text or place.
	Modified
	// InNewModal is for every line of a modal dialog that has opened.
	InNewModal
)

// A Change is a line of the later snapshot that differs.
type Change struct {
	Index int
	Kind  ChangeKind
}

// A Diff is how one snapshot became another.
type Diff struct {
	After *Snapshot
	// NewPage is set for another document, or one that has mostly been replaced. The other fields are then empty.
	NewPage bool
	// HeaderChanged is set if the title or the address differs.
	HeaderChanged bool
	Changes       []Change
	Removed       []Line
	Reordered     bool
}

// IsEmpty reports whether nothing differs.
func (d *Diff) IsEmpty() bool {
	return !d.NewPage && !d.HeaderChanged && !d.Reordered && d.Changes == nil && d.Removed == nil
}

// OpensDialog reports whether a dialog that the page draws has appeared.
func (d *Diff) OpensDialog() bool {
	return slices.ContainsFunc(d.Changes, func(change Change) bool {
		role, _, _ := d.After.Lines[change.Index].Parts()
		return change.Kind == InNewModal || role == "dialog" || role == "alertdialog"
	})
}

// Compare diffs two snapshots, of which before may be nil. It leaves out the new values of the fields in filled.
func Compare(before, after *Snapshot, filled []page.Element) *Diff {
	if before == nil || before.Doc != after.Doc {
		markRepeatedHeader(before, after)
		return &Diff{After: after, NewPage: true}
	}
	diff := compareLines(before.Lines, after.Lines, filled)
	diff.After, diff.HeaderChanged = after, after.URL != before.URL || after.Title != before.Title
	if diff.replacesContent() {
		return &Diff{After: after, NewPage: true}
	}
	return diff
}

func (d *Diff) replacesContent() bool {
	content := 0
	for _, line := range d.After.Lines {
		if !line.Has(Surround | Blocked) {
			content++
		}
	}
	opensModal := slices.ContainsFunc(d.Changes, func(change Change) bool { return d.After.Lines[change.Index].Has(Modal) })
	return !opensModal && len(d.Changes) > smallChange && len(d.Removed) > smallChange && 2*len(d.Changes) > content
}

func compareLines(before, after []Line, filled []page.Element) *Diff {
	diff, origins, kept := &Diff{}, pair(before, after), make([]bool, len(before))
	var inOrder []int
	for _, origin := range origins {
		if origin >= 0 {
			kept[origin] = true
			inOrder = append(inOrder, origin)
		}
	}
	slices.Sort(inOrder)
	next, inNewModal := 0, false // next is the old line that would come here
	for i, line := range after {
		var kind ChangeKind
		switch origin := origins[i]; {
		case origin >= 0:
			moved := origin != inOrder[0]
			next, inOrder = origin+1, inOrder[1:]
			diff.Reordered = diff.Reordered || moved
			if moved || differs(before[origin], line, filled) {
				kind = Modified
			}
		case next < len(before) && !kept[next] && replaces(line, before[next]):
			kept[next] = true
			next++
			kind = Modified
			if line.IsControl() {
				kind = Added
			}
		default:
			kind = Added
		}
		inNewModal = inNewModal && line.Depth > 0 || origins[i] < 0 && line.Has(Modal)
		if inNewModal {
			diff.Changes = append(diff.Changes, Change{i, InNewModal})
		} else if kind != 0 && !line.Has(Blocked) {
			diff.Changes = append(diff.Changes, Change{i, kind})
		}
	}
	diff.Removed = removedLines(before, kept, slices.ContainsFunc(after, isBlocked))
	return diff
}

func isBlocked(line Line) bool { return line.Has(Blocked) }

// removedLines lists a dialog or a frame without what was in it. What has gone from behind a dialog follows it, once that has closed.
func removedLines(before []Line, kept []bool, staysBlocked bool) (removed []Line) {
	for i := 0; i < len(before); i++ {
		line := before[i]
		if kept[i] || line.Has(Hovered) || isBlocked(line) && staysBlocked {
			continue
		}
		removed = append(removed, line)
		for i+1 < len(before) && !kept[i+1] && before[i+1].Depth > line.Depth {
			i++
		}
	}
	behind := slices.DeleteFunc(slices.Clone(removed), func(line Line) bool { return !isBlocked(line) })
	return append(slices.DeleteFunc(removed, isBlocked), behind...)
}

// pair finds, for each line after, the index of the line before that it was, or -1.
func pair(before, after []Line) []int {
	origins, shared := slices.Repeat([]int{-1}, len(after)), min(len(before), len(after))
	head, tail := 0, 0
	for ; head < shared && before[head].key() == after[head].key(); head++ {
		origins[head] = head
	}
	for ; head+tail < shared && before[len(before)-1-tail].key() == after[len(after)-1-tail].key(); tail++ {
		origins[len(after)-1-tail] = len(before) - 1 - tail
	}
	unpaired := map[lineKey][]int{}
	for i := head; i < len(before)-tail; i++ {
		unpaired[before[i].key()] = append(unpaired[before[i].key()], i)
	}
	for i, last := head, head-1; i < len(after)-tail; i++ {
		key := after[i].key()
		if left := unpaired[key]; len(left) > 0 {
			// Of equal texts, the one that follows the last match is the likeliest.
			at, _ := slices.BinarySearch(left, last)
			at = min(at, len(left)-1)
			origins[i], last = left[at], left[at]
			unpaired[key] = slices.Delete(left, at, at+1)
		}
	}
	return origins
}

// replaces reports whether a new line stands in for an old one, which then does not count as removed.
func replaces(line, old Line) bool {
	role, _, _ := line.Parts()
	oldRole, _, _ := old.Parts()
	return role == oldRole && line.Depth == old.Depth && (!line.IsControl() && !old.IsControl() || line.Title() == old.Title())
}

func differs(old, line Line, filled []page.Element) bool {
	return line.Text != old.Text && (!slices.Contains(filled, line.Element) || withoutValue(line) != withoutValue(old))
}

var valuePattern = regexp.MustCompile(` (value|placeholder)="(\\.|[^"\\])*"( length=\d+)?| filled`)

func withoutValue(line Line) string {
	_, _, state := line.Parts()
	return line.Title() + valuePattern.ReplaceAllString(state, "")
}

// markRepeatedHeader finds a site's header that is not marked up as one: the row of links and buttons with which
// another of its pages began too.
func markRepeatedHeader(before, after *Snapshot) {
	const minRow, maxRow, maxLines = 6, 40, 200
	pathOf := func(s *Snapshot) string { return s.URL[:strings.IndexAny(s.URL+"?", "?#")] }
	if before == nil || before.Doc.Origin != after.Doc.Origin || pathOf(before) == pathOf(after) {
		return
	}
	top := func(s *Snapshot) []Line {
		end := slices.IndexFunc(s.Lines, func(line Line) bool { return !line.Has(Surround) && (!line.IsControl() || line.Flags != 0) })
		return s.Lines[:min(max(end, 0), maxLines)]
	}
	var repeated []int
	known := top(before)
	for i, line := range top(after) {
		if line.Flags == 0 && slices.ContainsFunc(known, func(old Line) bool { return old.Text == line.Text }) {
			repeated = append(repeated, i)
		}
	}
	for _, i := range repeated {
		after.Lines[i].Repeats = len(repeated) >= minRow && len(repeated) <= maxRow
	}
}
