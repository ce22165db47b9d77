package page

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
)

const (
	changesBudget = 4 << 10
	mostRemovals  = 4
	// Below this many lines, a list of changes is short whatever its share of the page.
	smallChange = 12
)

// lineKey tells lines apart: controls by their element, texts by their words.
type lineKey struct {
	element
	text string
}

func (l line) key() lineKey {
	if l.id != 0 {
		return lineKey{element: l.element}
	}
	return lineKey{text: l.text}
}

// pair finds, for each line after, the line before that it was, or -1.
func pair(before, after []line) (was []int) {
	was = slices.Repeat([]int{-1}, len(after))
	head, tail := 0, 0
	for ; head < min(len(before), len(after)) && before[head].key() == after[head].key(); head++ {
		was[head] = head
	}
	for ; head+tail < min(len(before), len(after)) && before[len(before)-1-tail].key() == after[len(after)-1-tail].key(); tail++ {
		was[len(after)-1-tail] = len(before) - 1 - tail
	}
	places := map[lineKey][]int{}
	for i := head; i < len(before)-tail; i++ {
		places[before[i].key()] = append(places[before[i].key()], i)
	}
	for i, last := head, head-1; i < len(after)-tail; i++ {
		key := after[i].key()
		if left := places[key]; len(left) > 0 {
			// Of equal texts, the one that follows the last match is the likeliest.
			at, _ := slices.BinarySearch(left, last)
			at = min(at, len(left)-1)
			was[i], last = left[at], left[at]
			places[key] = slices.Delete(left, at, at+1)
		}
	}
	return was
}

// A difference is how one view became another.
type difference struct {
	marks     map[int]string // by line after
	changed   []int          // the keys of marks, in order
	removed   []line
	reordered bool
}

// compare leaves out the new values of the fields in written, of which the reply has already told.
func compare(before, after []line, written []element) difference {
	diff, was, kept := difference{marks: map[int]string{}}, pair(before, after), make([]bool, len(before))
	for _, old := range was {
		if old >= 0 {
			kept[old] = true
		}
	}
	inOrder := slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(was), func(old int) bool { return old < 0 })))
	next, inNewModal := 0, false
	for i, l := range after {
		inNewModal = inNewModal && l.depth > 0 || was[i] < 0 && l.flags&isModal != 0
		mark := ""
		if old := was[i]; old >= 0 {
			moved := old != inOrder[0]
			next, inOrder, diff.reordered = old+1, inOrder[1:], diff.reordered || moved
			if moved || l.text != before[old].text && (!slices.Contains(written, l.element) || withoutValue(l) != withoutValue(before[old])) {
				mark = "~ "
			}
		} else if mark = "+ "; next < len(before) && !kept[next] && replaces(l, before[next]) {
			if kept[next], next = true, next+1; l.id == 0 {
				mark = "~ "
			}
		}
		if inNewModal {
			diff.marks[i], diff.changed = "", append(diff.changed, i)
		} else if mark != "" && l.flags&isBlocked == 0 {
			diff.marks[i], diff.changed = mark, append(diff.changed, i)
		}
	}
	for i := 0; i < len(before); i++ {
		if l := before[i]; !kept[i] && l.flags&isBlocked == 0 {
			diff.removed = append(diff.removed, l)
			// What was in a dialog or a frame goes with it.
			for i+1 < len(before) && !kept[i+1] && before[i+1].depth > l.depth {
				i++
			}
		}
	}
	return diff
}

// replaces reports whether a new line stands in for an old one, whose removal is then no news.
func replaces(now, old line) bool {
	role, _, _ := now.parts()
	oldRole, _, _ := old.parts()
	return role == oldRole && now.depth == old.depth && (now.id == 0 && old.id == 0 || now.title() == old.title())
}

var valuePattern = regexp.MustCompile(` (value|placeholder)="(\\.|[^"\\])*"( length=\d+)?| filled`)

func withoutValue(l line) string {
	_, _, state := l.parts()
	return l.title() + valuePattern.ReplaceAllString(state, "")
}

// tell says how the page differs from when it was last seen. Each line comes after a line break.
func (p *Page) tell(v *view) string {
	before, written := p.seen, p.written
	p.remember(v)
	if before == nil || before.doc != v.doc {
		markSameTop(before, v)
		return p.introduce(v)
	}
	diff := compare(before.lines, v.lines, written)
	content := len(slices.DeleteFunc(slices.Clone(v.lines), func(l line) bool { return l.flags&(inSurround|isBlocked) != 0 }))
	opensModal := slices.ContainsFunc(diff.changed, func(i int) bool { return v.lines[i].flags&isModal != 0 })
	if !opensModal && len(diff.changed) > smallChange && len(diff.removed) > smallChange && 2*len(diff.changed) > content {
		return p.introduce(v)
	}
	var out strings.Builder
	if v.url != before.url || v.title != before.title {
		out.WriteString("\n" + v.header())
	}
	if diff.reordered {
		out.WriteString("\nthe order changed")
	}
	for _, l := range diff.removed[:min(len(diff.removed), mostRemovals)] {
		role, quoted, _ := l.parts()
		if shorter := textfmt.Shorten(quoted, 50); shorter != quoted {
			quoted = strings.TrimRight(strings.TrimSuffix(shorter, "…"), `\`) + `…"`
		}
		out.WriteString("\n- " + strings.TrimSpace(role+" "+quoted))
	}
	if more := len(diff.removed) - mostRemovals; more > 0 {
		fmt.Fprintf(&out, "\n- and %d more", more)
	}
	shown := fit(v.lines, diff.changed, changesBudget, true)
	for _, i := range shown {
		p.write(&out, diff.marks[i], v.lines[i])
	}
	if more := len(diff.changed) - len(shown); more > 0 {
		fmt.Fprintf(&out, "\n… and %d more; %s shows them", more, command.Mention("snapshot"))
	}
	return out.String()
}

// withoutUnshown drops the lines that no reply has shown and that are now in the viewport of v.
func (p *Page) withoutUnshown(lines []line, v *view) []line {
	inViewport := map[lineKey]bool{}
	for _, l := range v.lines {
		inViewport[l.key()] = inViewport[l.key()] || l.distance == 0
	}
	return slices.DeleteFunc(lines, func(l line) bool { return inViewport[l.key()] && !p.shown[l.key()] })
}

// markSameTop finds the part of a site's header that is not marked up as one: the row of links and
// buttons with which another of its pages began too.
func markSameTop(before, after *view) {
	const shortestRow, longestRow = 6, 40
	pathOf := func(v *view) string {
		return strings.FieldsFunc(v.url+"?", func(r rune) bool { return r == '?' || r == '#' })[0]
	}
	if before == nil || before.doc.origin != after.doc.origin || pathOf(before) == pathOf(after) {
		return
	}
	top := func(v *view) []line {
		end := slices.IndexFunc(v.lines, func(l line) bool { return l.flags&inSurround == 0 && (l.id == 0 || l.flags != 0) })
		return v.lines[:min(max(end, 0), 200)]
	}
	var same []*line
	known, now := top(before), top(after)
	for i := range now {
		if now[i].flags == 0 && slices.ContainsFunc(known, func(l line) bool { return l.text == now[i].text }) {
			same = append(same, &now[i])
		}
	}
	for _, l := range same {
		l.repeats = len(same) >= shortestRow && len(same) <= longestRow
	}
}

// introduce shows a page that is new, less the header and footer that the last ones had too.
func (p *Page) introduce(v *view) string {
	var wanted, known []int
	for i, l := range v.lines {
		switch {
		case l.flags&isBlocked != 0:
		case l.repeats, l.flags&(inSurround|isField|isLive) == inSurround && p.shownSurround[l.doc.origin+l.text]:
			known = append(known, i)
		default:
			wanted = append(wanted, i)
		}
	}
	if len(known) < 4 { // the note would be as long
		wanted, known = slices.Sorted(slices.Values(append(wanted, known...))), nil
	}
	shown := fit(v.lines, wanted, DefaultBudget, true)
	text := "\n" + v.header() + p.render(v.lines, wanted, shown, false)
	if known != nil {
		text += "\n(header and footer as before)"
	}
	return text
}
