package page

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
)

// The sizes of replies, in bytes.
const (
	DefaultBudget = 8 << 10
	// LargestBudget stays under the 25,000 tokens above which clients refuse a reply.
	LargestBudget = 36 << 10
	// Unlimited is the budget of a whole page.
	Unlimited = 1 << 40

	roomForNotes      = 400
	findContext       = 2
	mostSurroundLines = 2000
)

// SnapshotOptions say which part of a page to show.
type SnapshotOptions struct {
	Target       Target
	Find         string
	Budget       int
	Offset       *int // the line to start from, in place of those nearest the viewport
	OnlyControls bool
	// WithElements also describes each line as data.
	WithElements bool
	Patience     Patience
}

// A Snapshot is a page as an agent reads it.
type Snapshot struct {
	Text     string
	Elements []Element
}

// An Element is a line of a snapshot as data.
type Element struct {
	Ref   string            `json:"ref,omitempty"`
	Tag   string            `json:"tag"`
	Role  string            `json:"role"`
	Text  string            `json:"text"`
	Attrs map[string]string `json:"attrs"`
}

// Snapshot shows the page.
func (p *Page) Snapshot(ctx context.Context, options SnapshotOptions) (Snapshot, error) {
	if dialog := p.Dialog(); dialog != nil {
		return Snapshot{Text: textfmt.Shorten(p.URL(), 300) + "\n" + dialog.String(), Elements: []Element{}}, nil
	}
	return read(ctx, p, func(ctx context.Context) (snapshot Snapshot, err error) {
		scope, err := p.scopeOf(ctx, options.Target, options.Patience)
		if err != nil {
			return snapshot, err
		}
		v, err := p.look(ctx, scope)
		if err != nil {
			return snapshot, p.staleIfGone(ctx, options.Target, err)
		}
		if scope.id == 0 && v.doc.frame == p.main {
			p.remember(v)
		}
		if options.Offset != nil && *options.Offset > 0 && *options.Offset >= len(v.lines) {
			return snapshot, errcode.Invalid("offset %d is past the end; the page has %s", *options.Offset, textfmt.Count(len(v.lines), "line"))
		}
		wanted := wantedLines(v.lines, options)
		shown := fit(v.lines, wanted, options.Budget, options.Offset == nil && options.Find == "")
		snapshot.Text = v.header() + p.render(v.lines, wanted, shown, options.Find != "")
		if len(wanted) == 0 && options.Find != "" {
			snapshot.Text += "\nno line holds " + textfmt.Quote(options.Find)
		} else if len(wanted) == 0 {
			snapshot.Text += "\n(nothing is visible)"
		}
		if options.WithElements {
			snapshot.Elements, err = p.describe(ctx, v.lines, shown)
		}
		return snapshot, err
	})
}

// remember makes v what later changes are told against.
func (p *Page) remember(v *view) {
	if p.seen == nil || p.seen.doc != v.doc || len(p.shown) > mostNumbers {
		clear(p.shown)
	}
	p.seen, p.written, p.isUntold = v, nil, false
	p.options.Numbers.prune(v)
}

func wantedLines(lines []line, options SnapshotOptions) []int {
	var wanted []int
	find, from := strings.ToLower(strings.Trim(textfmt.Quote(options.Find), `"`)), 0
	if options.Offset != nil {
		from = *options.Offset
	}
	for i := from; i < len(lines); i++ {
		switch l := lines[i]; {
		case options.OnlyControls && l.id == 0:
		case find != "":
			if strings.Contains(strings.ToLower(l.text), find) {
				for near := max(i-findContext, from); near <= min(i+findContext, len(lines)-1); near++ {
					wanted, from = append(wanted, near), near+1
				}
			}
		case l.flags&isBlocked == 0 || options.Budget == Unlimited:
			wanted = append(wanted, i)
		}
	}
	return wanted
}

func (l line) size() int { return len(l.text) + 2*l.depth + 1 + min(l.id, 1)*len(" [1234]") }

// fit chooses as many of the wanted lines as the budget holds, and at least one.
func fit(lines []line, wanted []int, budget int, nearestFirst bool) []int {
	total := 0
	for _, i := range wanted {
		total += lines[i].size()
	}
	if budget -= min(roomForNotes, budget/4); total <= budget {
		return wanted
	}
	order := slices.Clone(wanted)
	if nearestFirst {
		// What lies above the viewport has usually been read.
		remoteness := func(i int) int { return max(lines[i].distance, -2*lines[i].distance) }
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(remoteness(a), remoteness(b)) })
	}
	for n, i := range order {
		if budget -= lines[i].size(); budget < 0 && n > 0 {
			order = order[:n]
			break
		}
	}
	slices.Sort(order)
	return order
}

// render writes each shown line after a line break, and says where wanted ones are left out.
func (p *Page) render(lines []line, wanted, shown []int, marksJumps bool) string {
	const mostGapNotes = 4
	var out strings.Builder
	gaps := 0
	for at, next := 0, 0; at < len(wanted); {
		if next < len(shown) && shown[next] == wanted[at] {
			if marksJumps && at > 0 && wanted[at-1] != wanted[at]-1 {
				out.WriteString("\n…")
			}
			p.write(&out, "", lines[wanted[at]])
			at, next = at+1, next+1
			continue
		}
		first := at
		for at < len(wanted) && (next == len(shown) || shown[next] != wanted[at]) {
			at++
		}
		if gaps++; gaps < mostGapNotes || at == len(wanted) {
			fmt.Fprintf(&out, "\n… %s left out (offset=%d)", textfmt.Count(at-first, "line"), wanted[first])
		} else {
			out.WriteString("\n…")
		}
	}
	if gaps > 0 {
		out.WriteString("\nfor more, give " + command.Mention("snapshot") + " an offset or find")
	}
	return out.String()
}

func (p *Page) write(out *strings.Builder, mark string, l line) {
	out.WriteString("\n" + mark)
	for range l.depth {
		out.WriteString("  ")
	}
	out.WriteString(l.text)
	if len(p.shown) <= mostNumbers {
		p.shown[l.key()] = true
	}
	if l.flags&inSurround != 0 {
		if len(p.shownSurround) > mostSurroundLines {
			clear(p.shownSurround)
		}
		p.shownSurround[l.doc.origin+l.text] = true
	}
	if l.id != 0 {
		out.WriteString(" [" + strconv.Itoa(p.options.Numbers.of(l)) + "]")
	}
}

// parts splits a line into its role, its name as it is quoted, and the rest.
func (l line) parts() (role, quoted, state string) {
	role, rest, _ := strings.Cut(l.text, " ")
	if strings.HasPrefix(l.text, `"`) {
		role, rest = "", l.text
	}
	for i := 1; strings.HasPrefix(rest, `"`) && i < len(rest); i++ {
		switch rest[i] {
		case '\\':
			i++
		case '"':
			return role, rest[:i+1], rest[i+1:]
		}
	}
	return role, "", rest
}

func (l line) title() string {
	role, quoted, _ := l.parts()
	return strings.TrimSpace(role + " " + quoted)
}

func (p *Page) describe(ctx context.Context, lines []line, shown []int) ([]Element, error) {
	elements := make([]Element, len(shown))
	ids, places := map[*document][]int{}, map[*document][]int{}
	for at, i := range shown {
		l := lines[i]
		role, quoted, _ := l.parts()
		name, _ := strconv.Unquote(quoted)
		if elements[at] = (Element{Role: cmp.Or(role, "text"), Text: name, Attrs: map[string]string{}}); l.id != 0 {
			elements[at].Ref = "@" + strconv.Itoa(p.options.Numbers.of(l))
			ids[l.doc], places[l.doc] = append(ids[l.doc], l.id), append(places[l.doc], at)
		}
	}
	for d := range ids {
		var details []Element
		if err := d.call(ctx, &details, "details", ids[d]); err != nil {
			return nil, err
		}
		for i, at := range places[d] {
			elements[at].Tag, elements[at].Attrs = details[i].Tag, details[i].Attrs
		}
	}
	return elements, nil
}
