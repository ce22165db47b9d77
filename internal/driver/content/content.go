// Package content reads a page: its snapshot, text, HTML, links and storage.
package content

import (
	"context"
	"strings"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/snapshot"
)

// A Reader reads one page.
type Reader struct {
	Finder   *locator.Finder
	Baseline *snapshot.Baseline
	Network  *network.Monitor
}

// Snapshot reads a target, or the page. One of the whole page becomes the baseline of the next diff.
func (r Reader) Snapshot(ctx context.Context, target locator.Target, timeout locator.Timeout) (*snapshot.Snapshot, error) {
	return locator.Read(ctx, r.Finder, target, timeout, r.snapshotOf)
}

func (r Reader) snapshotOf(ctx context.Context, scope page.Element) (*snapshot.Snapshot, error) {
	taken, err := r.Finder.Snapshots.Take(ctx, scope)
	if err == nil && scope.ID == 0 && scope.Doc.Frame.IsMain() {
		r.Baseline.Set(taken)
	}
	return taken, err
}

// WithWholeValues returns a snapshot in which each field that shows only a part of its text is followed by all its lines.
func WithWholeValues(ctx context.Context, s *snapshot.Snapshot) (*snapshot.Snapshot, error) {
	whole := *s
	whole.Lines = nil
	for _, line := range s.Lines {
		whole.Lines = append(whole.Lines, line)
		if !line.Has(snapshot.Partial) {
			continue
		}
		text, _, err := action.ReadField(ctx, line.Element)
		if err != nil {
			return nil, err
		}
		for row := range strings.Lines(text) {
			whole.Lines = append(whole.Lines, snapshot.Line{
				Element: line.Doc.Root(), Flags: line.Flags & snapshot.Blocked, Distance: line.Distance, Depth: line.Depth + 1,
				Text: textfmt.Quote(strings.TrimRight(row, "\r\n")),
			})
		}
	}
	return &whole, nil
}

// Text is the visible text of a target, or of the page.
func (r Reader) Text(ctx context.Context, target locator.Target, timeout locator.Timeout) (string, error) {
	return locator.Read(ctx, r.Finder, target, timeout, func(ctx context.Context, scope page.Element) (string, error) {
		taken, err := r.Finder.Snapshots.Take(ctx, scope)
		if err != nil {
			return "", err
		}
		for _, line := range taken.Lines {
			if line.Element != scope && !line.Has(snapshot.Partial) || !line.Has(snapshot.Field) {
				continue
			}
			text, isCodeEditor, err := action.ReadField(ctx, line.Element)
			if isCodeEditor && line.Element == scope || err != nil {
				return text, err
			}
			if isCodeEditor {
				line.Doc.CallAsync("useWholeText", line.ID, text)
			}
		}
		text, err := snapshot.Content(ctx, scope, snapshot.PlainText)
		return strings.TrimSpace(text), err
	})
}

// A Document is a page's visible content as clean HTML.
type Document struct {
	URL string
	// Head holds the elements that say what the page is.
	Head, Body string
}

// Document reads a target, or the page, for conversion to another form.
func (r Reader) Document(ctx context.Context, target locator.Target, timeout locator.Timeout) (Document, error) {
	return locator.Read(ctx, r.Finder, target, timeout, func(ctx context.Context, scope page.Element) (Document, error) {
		taken, err := r.Finder.Snapshots.Take(ctx, scope)
		if err != nil {
			return Document{}, err
		}
		body, err := snapshot.Content(ctx, scope, snapshot.CleanHTML)
		if err != nil {
			return Document{}, err
		}
		document := Document{URL: taken.URL, Body: body}
		err = scope.Doc.Call(ctx, &document.Head, "metadataHTML")
		return document, err
	})
}

// HTML is the source of the document, or what is inside a target. clean drops scripts and styles.
func (r Reader) HTML(ctx context.Context, target locator.Target, timeout locator.Timeout, clean bool) (string, error) {
	return call[string](ctx, r, target, timeout, "source", clean)
}

// Property is a target's attribute or live property of that name, or nil.
func (r Reader) Property(ctx context.Context, target locator.Target, timeout locator.Timeout, name string) (any, error) {
	return call[any](ctx, r, target, timeout, "property", name)
}

// An Outline is an element with its children.
type Outline struct {
	Tag      string    `json:"tag"`
	Role     string    `json:"role"`
	Text     string    `json:"text"`
	Children []Outline `json:"children"`
}

// Outline is the tree of elements under a target, or the body.
func (r Reader) Outline(ctx context.Context, target locator.Target, timeout locator.Timeout, depth int) (Outline, error) {
	return call[Outline](ctx, r, target, timeout, "outline", depth)
}

func call[T any](ctx context.Context, r Reader, target locator.Target, timeout locator.Timeout, method string, args ...any) (T, error) {
	return locator.Read(ctx, r.Finder, target, timeout, func(ctx context.Context, scope page.Element) (result T, err error) {
		err = scope.Call(ctx, &result, method, args...)
		return result, err
	})
}

// A Link is a visible one, with its absolute address.
type Link struct {
	Text string `json:"text"`
	Href string `json:"href"`
}

// Links lists the links of every frame on show, each once.
func (r Reader) Links(ctx context.Context) ([]Link, error) {
	return locator.Read(ctx, r.Finder, locator.Target{}, locator.Timeout{}, func(ctx context.Context, scope page.Element) ([]Link, error) {
		taken, err := r.Finder.Snapshots.Take(ctx, scope)
		if err != nil {
			return nil, err
		}
		links, listed := []Link{}, map[Link]bool{}
		for _, doc := range taken.Documents() {
			var found []Link
			if err := doc.Call(ctx, &found, "links"); err != nil {
				return nil, err
			}
			for _, link := range found {
				if !listed[link] {
					listed[link] = true
					links = append(links, link)
				}
			}
		}
		return links, nil
	})
}
