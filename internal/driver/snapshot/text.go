package snapshot

import (
	"context"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/page/injected"
)

// A Format is a form in which [Content] gives a page.
type Format string

// The formats.
const (
	PlainText Format = "text"
	CleanHTML Format = "html"
)

// CellSeparator stands between the cells of a row in a line, so no single text holds it.
const CellSeparator = " | "

// Content is what a person can see in scope, with each frame's content in its place.
// A snapshot must come first, since that finds the closed shadow roots.
func Content(ctx context.Context, scope page.Element, format Format) (string, error) {
	if scope.Doc.IsPDF {
		return "", nil // the viewer's toolbar is not content
	}
	var text string
	if err := scope.Call(ctx, &text, "content", format); err != nil {
		return "", err
	}
	parts := strings.Split(text, injected.FrameMarker)
	for i := 1; i < len(parts); i += 2 {
		id, _ := strconv.Atoi(parts[i])
		parts[i] = ""
		if doc := scope.Doc.Element(id).ContentDocument(ctx); doc != nil && !doc.IsErrorPage {
			limited, cancel := context.WithTimeout(ctx, page.FrameTimeout)
			parts[i], _ = Content(limited, doc.Root(), format) // the snapshot marks a frame that does not answer
			cancel()
		}
	}
	return strings.Join(parts, ""), context.Cause(ctx)
}

// ShowsText searches the lines, which hold names and values, and then the running text, which a link does not break.
func (t *Taker) ShowsText(ctx context.Context, scope page.Element, text string) (bool, error) {
	fold := func(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }
	s, err := t.Take(ctx, scope)
	if err != nil {
		return false, err
	}
	escaped := strings.Trim(textfmt.Quote(fold(text)), `"`)
	for _, line := range s.Lines {
		_, name, state := line.Parts()
		_, value, _ := strings.Cut(state, `value="`)
		value, _, _ = strings.Cut(value, `"`)
		if strings.Contains(strings.ToLower(name+value), escaped) {
			return true, nil
		}
	}
	running, err := Content(ctx, scope, PlainText)
	return strings.Contains(fold(running), fold(text)), err
}

// NamesStartingWith lists the quoted names of the lines that begin with a message, or have a cell that does.
func (t *Taker) NamesStartingWith(ctx context.Context, message string) ([]string, error) {
	return page.Read(ctx, t.page, func(ctx context.Context) (names []string, err error) {
		s, err := t.Take(ctx, t.page.ScopeFrame().Document().Root())
		if err != nil {
			return nil, err
		}
		start := strings.TrimSuffix(textfmt.Quote(message), `"`)
		for _, line := range s.Lines {
			if _, name, _ := line.Parts(); strings.HasPrefix(name, start) || strings.Contains(name, CellSeparator+start[1:]) {
				names = append(names, name)
			}
		}
		return names, nil
	})
}
