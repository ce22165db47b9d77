package reply

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/snapshot"
)

// The sizes of replies, in bytes.
const (
	DefaultBudget = 8 << 10
	// MaxBudget stays under the 25,000 tokens above which clients refuse a reply.
	MaxBudget = 36 << 10
	// Unlimited is the budget of a whole page.
	Unlimited = 1 << 40

	roomForNotes = 400
)

const (
	// findContext is how many lines are shown on each side of one that was searched for.
	findContext = 2
	maxGapNotes = 3
)

// A Reader is whoever gets a page's replies. [snapshot.Baseline] is one.
type Reader interface {
	// Show records that the reader gets a line, and returns its ref, or 0 for a text.
	Show(snapshot.Line) (ref int)
	// IsRepeated reports whether the reader has had a line in the header or footer of another page.
	IsRepeated(snapshot.Line) bool
}

// SnapshotOptions say which lines to show.
type SnapshotOptions struct {
	Find   string
	Budget int
	// Offset is the line to start from, in place of those nearest the viewport.
	Offset       *int
	OnlyControls bool
}

// Snapshot writes as much of a page as the budget holds, and returns the lines that it shows.
func Snapshot(reader Reader, s *snapshot.Snapshot, options SnapshotOptions) (text string, shown []snapshot.Line, err error) {
	if offset := options.Offset; offset != nil && *offset > 0 && *offset >= len(s.Lines) {
		return "", nil, errcode.Invalid("offset %d is past the end; the page has %s", *offset, textfmt.Count(len(s.Lines), "line"))
	}
	wanted := wantedLines(s, options)
	fitting := fit(s.Lines, wanted, options.Budget, options.Offset == nil && options.Find == "")
	text = header(s) + render(reader, s.Lines, wanted, fitting, options.Find != "")
	if len(wanted) == 0 && options.Find != "" {
		text += "\nno line holds " + textfmt.Quote(options.Find)
	} else if len(wanted) == 0 {
		text += "\n(nothing is visible)"
	}
	for _, i := range fitting {
		shown = append(shown, s.Lines[i])
	}
	return text, shown, nil
}

// WithBoxes returns a snapshot whose controls end with their place and size.
func WithBoxes(s *snapshot.Snapshot, boxes map[page.Element]page.Box) *snapshot.Snapshot {
	marked := *s
	marked.Lines = slices.Clone(s.Lines)
	for i, line := range marked.Lines {
		if b, known := boxes[line.Element]; known {
			marked.Lines[i].Text += " at " + box(b)
		}
	}
	return &marked
}

func header(s *snapshot.Snapshot) string {
	text := textfmt.Shorten(s.URL, 300)
	if rest, ok := strings.CutSuffix(text, "]"); ok {
		text = rest + "%5D" // or an address could end a line with what looks like a ref
	}
	if s.Title != "" {
		text = textfmt.Quote(textfmt.Shorten(s.Title, 120)) + " " + text
	}
	if s.Status >= 400 {
		text += fmt.Sprintf(" (HTTP %d)", s.Status)
	}
	if s.Loading {
		text += " (still loading)"
	}
	return text
}

func wantedLines(s *snapshot.Snapshot, options SnapshotOptions) (wanted []int) {
	lines := s.Lines
	find, from := strings.ToLower(strings.Trim(textfmt.Quote(options.Find), `"`)), 0
	if options.Offset != nil {
		from = *options.Offset
	}
	for i := from; i < len(lines); i++ {
		switch line := lines[i]; {
		case options.OnlyControls && !line.IsControl():
		case find == "":
			if !line.Has(snapshot.Blocked) || options.Budget == Unlimited {
				wanted = append(wanted, i)
			}
		case strings.Contains(strings.ToLower(line.Text), find):
			first, end := around(s, i)
			if field := fieldAbove(lines, i); field >= from && field < first {
				wanted = append(wanted, field)
			}
			for near := max(first, from); near < end; near++ {
				wanted, from = append(wanted, near), near+1
			}
		}
	}
	return wanted
}

// fieldAbove is the field whose value a line is a part of, or -1.
func fieldAbove(lines []snapshot.Line, index int) int {
	at := index
	for at > 0 && lines[index].Depth > 0 && lines[at].Depth >= lines[index].Depth {
		at--
	}
	if !lines[at].Has(snapshot.Partial) {
		return -1
	}
	return at
}

// around is a line's row or card, or else its neighbours, up to the first that belongs to a row.
func around(s *snapshot.Snapshot, index int) (from, to int) {
	from, to = s.UnitOf(index)
	if s.Lines[index].Unit != 0 {
		return from, to
	}
	for from > max(index-findContext, 0) && s.Lines[from-1].Unit == 0 {
		from--
	}
	for to <= min(index+findContext, len(s.Lines)-1) && s.Lines[to].Unit == 0 {
		to++
	}
	return from, to
}

func sizeOf(line snapshot.Line) int {
	size := len("\n") + 2*line.Depth + len(line.Text)
	if line.IsControl() {
		size += len(" [1234]")
	}
	return size
}

// fit chooses as many of the wanted lines as the budget holds, and at least one.
func fit(lines []snapshot.Line, wanted []int, budget int, nearestFirst bool) []int {
	budget -= min(roomForNotes, budget/4)
	total := 0
	for _, i := range wanted {
		total += sizeOf(lines[i])
	}
	if total <= budget {
		return wanted
	}
	order := slices.Clone(wanted)
	if nearestFirst {
		// What lies above the viewport has usually been read.
		remoteness := func(i int) int { return max(lines[i].Distance, -2*lines[i].Distance) }
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(remoteness(a), remoteness(b)) })
	}
	for n, i := range order {
		budget -= sizeOf(lines[i])
		if budget < 0 && n > 0 {
			order = order[:n]
			break
		}
	}
	slices.Sort(order)
	return order
}

// render writes each shown line after a line break, and says where wanted ones are left out.
func render(reader Reader, lines []snapshot.Line, wanted, shown []int, marksJumps bool) string {
	var out strings.Builder
	gaps := 0
	for at := 0; at < len(wanted); {
		if len(shown) > 0 && shown[0] == wanted[at] {
			if marksJumps && at > 0 && wanted[at-1] != wanted[at]-1 {
				out.WriteString("\n…")
			}
			writeLine(&out, reader, "", lines[wanted[at]])
			at, shown = at+1, shown[1:]
			continue
		}
		first := at
		for at < len(wanted) && (len(shown) == 0 || shown[0] != wanted[at]) {
			at++
		}
		gaps++
		if gaps <= maxGapNotes || at == len(wanted) {
			fmt.Fprintf(&out, "\n… %s left out (offset=%d)", textfmt.Count(at-first, "line"), wanted[first])
		} else {
			out.WriteString("\n…")
		}
	}
	if gaps > 0 {
		out.WriteString("\n" + advise(errcode.SeeMore))
	}
	return out.String()
}

func writeLine(out *strings.Builder, reader Reader, mark string, line snapshot.Line) {
	out.WriteString("\n" + mark + strings.Repeat("  ", line.Depth))
	out.WriteString(line.Text)
	if ref := reader.Show(line); ref != 0 {
		out.WriteString(" [" + strconv.Itoa(ref) + "]")
	}
}
