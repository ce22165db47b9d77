// Package snapshot reads what a person could see of a page, hands out refs for its controls, and diffs two snapshots.
package snapshot

import (
	"context"
	"math"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/page/injected"
)

// A Snapshot is a page, or a part of one, in document order.
type Snapshot struct {
	Doc        *page.Document
	Title, URL string
	Status     int
	// Loading is set until the document has been parsed.
	Loading bool
	Lines   []Line
}

// Documents lists the documents that have a line, the snapshot's own first.
func (s *Snapshot) Documents() []*page.Document {
	documents, listed := []*page.Document{s.Doc}, map[*page.Document]bool{s.Doc: true}
	for _, line := range s.Lines {
		if !listed[line.Doc] {
			listed[line.Doc] = true
			documents = append(documents, line.Doc)
		}
	}
	return documents
}

// UnitOf returns the bounds of the row or card that a line is in. They hold only the line if there is none.
func (s *Snapshot) UnitOf(index int) (from, to int) {
	line := s.Lines[index]
	isIn := func(i int) bool { return line.Unit != 0 && s.Lines[i].Unit == line.Unit && s.Lines[i].Doc == line.Doc }
	from, to = index, index+1
	for from > 0 && isIn(from-1) {
		from--
	}
	for to < len(s.Lines) && isIn(to) {
		to++
	}
	return from, to
}

// Flags say what a line is.
type Flags int

// The flags, which the injected script sets.
const (
	Surround Flags = injected.LineSurround // in a header, a footer or navigation
	Field    Flags = injected.LineField
	Blocked  Flags = injected.LineBlocked // behind a modal dialog
	Live     Flags = injected.LineLive
	Modal    Flags = injected.LineModal
	Partial  Flags = injected.LinePartial // a field that shows only a part of its value
	Hovered  Flags = injected.LineHovered // in a row, and shown only while the pointer is over that

	frameOwner Flags = injected.LineFrame
	onWhite    Flags = injected.LineOnWhite
)

// A Line is a text or a control. Its ID is 0 unless it can be acted on.
type Line struct {
	page.Element
	Flags Flags
	// Distance is the pixels above (negative) or below the viewport.
	Distance int
	Depth    int
	// Unit is the same for the lines of one row or card in a document, and 0 for any other.
	Unit int
	// Text is the role, the quoted name and the state.
	Text string
	// Repeats marks a line with which the site's previous page began too.
	Repeats bool
}

// Has reports whether any of the flags is set.
func (l Line) Has(flags Flags) bool { return l.Flags&flags != 0 }

// IsControl reports whether the line can be acted on.
func (l Line) IsControl() bool { return l.ID != 0 }

// InViewport reports whether the line can be seen without scrolling.
func (l Line) InViewport() bool { return l.Distance == 0 }

// Parts splits the text into the role, the name as it is quoted, and the rest.
func (l Line) Parts() (role, quoted, state string) {
	role, rest, _ := strings.Cut(l.Text, " ")
	if strings.HasPrefix(l.Text, `"`) {
		role, rest = "", l.Text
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

// Name is the accessible name, or the text.
func (l Line) Name() string {
	_, quoted, _ := l.Parts()
	name, _ := strconv.Unquote(quoted) // a line with no name gives ""
	return name
}

// Title is the role with the quoted name.
func (l Line) Title() string {
	role, quoted, _ := l.Parts()
	return strings.TrimSpace(role + " " + quoted)
}

// A lineKey tells lines apart: controls by their element, texts by their words.
type lineKey struct {
	element page.Element
	text    string
}

func (l Line) key() lineKey {
	if l.IsControl() {
		return lineKey{element: l.Element}
	}
	return lineKey{text: l.Text}
}

// parseLines reads the injected script's format: flags, id, distance, depth, unit and text, with spaces between.
func parseLines(doc *page.Document, text string) []Line {
	lines := make([]Line, 0, strings.Count(text, "\n"))
	for row := range strings.Lines(text) {
		var numbers [5]int
		for i := range numbers {
			var digits string
			digits, row, _ = strings.Cut(row, " ")
			numbers[i], _ = strconv.Atoi(digits)
		}
		lines = append(lines, Line{
			Element: page.Element{Doc: doc, ID: numbers[1]},
			Flags:   Flags(numbers[0]), Distance: numbers[2], Depth: numbers[3], Unit: numbers[4],
			Text: strings.TrimSuffix(row, "\n"),
		})
	}
	return lines
}

// Details are an element's tag and attributes.
type Details struct {
	Tag   string
	Attrs map[string]string
}

// DetailsOf reads the details of the controls among lines.
func DetailsOf(ctx context.Context, lines []Line) (map[page.Element]Details, error) {
	ids := controlsByDocument(lines)
	all := map[page.Element]Details{}
	for doc := range ids {
		var details []Details
		if err := doc.Call(ctx, &details, "details", ids[doc]); err != nil {
			return nil, err
		}
		for i, id := range ids[doc] {
			all[doc.Element(id)] = details[i]
		}
	}
	return all, nil
}

// BoxesOf measures the controls among lines, in the viewport.
func BoxesOf(ctx context.Context, lines []Line) (map[page.Element]page.Box, error) {
	all := map[page.Element]page.Box{}
	for doc, ids := range controlsByDocument(lines) {
		var boxes []page.Box
		if err := doc.Call(ctx, &boxes, "boxes", ids); err != nil {
			return nil, err
		}
		corner, err := doc.ToViewport(ctx, page.Point{})
		if err != nil {
			return nil, err
		}
		for i, box := range boxes {
			box.X, box.Y = box.X+math.Round(corner.X), box.Y+math.Round(corner.Y)
			all[doc.Element(ids[i])] = box
		}
	}
	return all, nil
}

func controlsByDocument(lines []Line) map[*page.Document][]int {
	ids := map[*page.Document][]int{}
	for _, line := range lines {
		if line.IsControl() {
			ids[line.Doc] = append(ids[line.Doc], line.ID)
		}
	}
	return ids
}
