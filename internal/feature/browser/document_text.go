package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/snapshot"
	"github.com/deckhand/deckhand/internal/feature/browser/document"
	"github.com/deckhand/deckhand/internal/reply"
	"github.com/deckhand/deckhand/internal/session"
)

// A rendering is a document's text or its Markdown.
type rendering func(*document.Document) string

func (d documents) tellFile(ctx context.Context, call *command.Call, p readParams, member string, render rendering) (command.Told, error) {
	doc, err := d.readFile(ctx, call, p.File, document.Request{Pages: p.Pages, Sheet: p.Sheet})
	if err != nil {
		return command.Told{}, err
	}
	if p.Sheet != "" && doc.Kind != document.XLSX {
		return command.Told{}, errcode.Invalid("only a workbook has sheets")
	}
	told, err := p.Tell(call, member, render(doc), nil)
	if told.Words == "" {
		told.Words = "(it has no text)"
	}
	return describeDocument(call, told, doc), err
}

// tellPage adds the PDFs that the tab shows to the page's own text.
func (d documents) tellPage(
	ctx context.Context, call *command.Call, p readParams, member, text string, render rendering,
) (command.Told, error) {
	turn := session.Of(call)
	shown, err := turn.Page.Content.PDFs(ctx, p.target(), turn.Timeout(nil))
	switch {
	case err != nil:
		return command.Told{}, err
	case p.Sheet != "" || p.Pages != "" && shown == nil:
		return command.Told{}, errNoPDF()
	case len(shown) == 1 && (strings.TrimSpace(text) == "" || shown[0].Frame.IsMain() || p.Pages != ""):
		doc, err := d.readShown(ctx, shown[0], document.Request{Pages: p.Pages})
		if err != nil {
			return command.Told{}, err
		}
		told, err := p.Tell(call, member, render(doc), nil)
		return describeDocument(call, told, doc), err
	}
	for _, frame := range shown {
		text += "\n\n[a PDF in the page: " + textfmt.Shorten(frame.Frame.URL(), 200) + "]\n"
		if doc, err := d.readShown(ctx, frame, document.Request{Pages: p.Pages}); err != nil {
			text += "(" + reply.Error(err) + ")"
		} else {
			text += render(doc)
			call.Note(notesOn(doc)...)
		}
	}
	told, err := p.Tell(call, member, strings.TrimLeft(text, "\n"), nil)
	return p.explainEmpty(call, told), err
}

func describeDocument(call *command.Call, told command.Told, doc *document.Document) command.Told {
	notes := notesOn(doc)
	call.Note(notes...)
	told = told.With("kind", doc.Kind)
	if doc.Kind == document.PDF {
		told = told.With("pages", doc.PageCount)
	}
	if doc.Kind == document.XLSX {
		told = told.With("sheet", doc.Sheet, "sheets", doc.Sheets)
	}
	if notes != nil {
		told = told.With("notes", notes)
	}
	return told
}

func notesOn(doc *document.Document) []string {
	scans := doc.Scans()
	if scans == nil {
		return doc.Notes
	}
	return append(slices.Clone(doc.Notes), fmt.Sprintf("%s no text; to see one, give %s the same file and pages=%d",
		scannedPages(scans), command.Mention("screenshot"), scans[0]))
}

func scannedPages(scans []int) string {
	if len(scans) == 1 {
		return fmt.Sprintf("page %d is a scan or a picture, with", scans[0])
	}
	return fmt.Sprintf("%d pages are scans or pictures, with", len(scans))
}

// withPDFText puts each PDF's text under its line. The further down it is, the sooner a reply's budget leaves it out.
func (d documents) withPDFText(ctx context.Context, taken *snapshot.Snapshot) *snapshot.Snapshot {
	if !slices.ContainsFunc(taken.Lines, snapshot.Line.IsPDF) {
		return taken
	}
	const lineHeight = 20
	whole := *taken
	whole.Lines = nil
	for _, line := range taken.Lines {
		whole.Lines = append(whole.Lines, line)
		if !line.IsPDF() {
			continue
		}
		var text string
		if doc, err := d.readShown(ctx, line.Doc, document.Request{}); err != nil {
			text = "(" + reply.Error(err) + ")"
		} else {
			text = doc.Text()
		}
		line.Depth++
		for row := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' }) {
			line.Text = textfmt.Quote(strings.ReplaceAll(row, "\t", snapshot.CellSeparator))
			line.Distance = max(line.Distance, 0) + lineHeight
			whole.Lines = append(whole.Lines, line)
		}
	}
	return &whole
}
