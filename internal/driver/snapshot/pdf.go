package snapshot

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// pdfTimeout is shorter than [page.FrameTimeout], within which a frame has to be read.
const pdfTimeout = 2 * time.Second

// pdfLines says what a PDF is, in place of the viewer's toolbar. Of that, only the button that saves the file is kept,
// or the prompt for a password.
func (t *Taker) pdfLines(ctx context.Context, doc *page.Document) []Line {
	timeout := pdfTimeout
	if doc.Frame.IsMain() {
		timeout *= 3
	}
	state, _ := doc.PDFState(ctx, timeout) // it is a PDF even if the viewer does not answer
	lines := []Line{{Element: doc.Root(), Text: "PDF"}}
	switch {
	case state.NeedsPassword:
		lines[0].Text += " (encrypted)"
		_, prompt, _ := t.linesOf(ctx, state.Viewer.Root())
		return append(lines, slices.DeleteFunc(prompt, func(line Line) bool { return line.Has(Blocked) })...)
	case state.Failed:
		lines[0].Text += " (damaged)"
	case state.Pages > 0:
		lines[0].Text += " of " + textfmt.Count(state.Pages, "page")
		return append(lines, t.downloadButton(ctx, state.Viewer)...)
	}
	return lines
}

// downloadButton goes by the element's id, since its name is in the browser's language. The button that saves to
// Google Drive has the same id, and comes before it.
func (t *Taker) downloadButton(ctx context.Context, viewer *page.Document) []Line {
	_, lines, _ := t.linesOf(ctx, viewer.Root())
	details, _ := DetailsOf(ctx, lines) // the PDF can be read without the button
	for _, line := range slices.Backward(lines) {
		if id := details[line.Element].Attrs["id"]; id == "save" || id == "download" {
			return []Line{line}
		}
	}
	return nil
}

// IsPDF reports whether the line stands for a PDF, whose text is not in the snapshot.
func (l Line) IsPDF() bool { return strings.HasPrefix(l.Text, "PDF") && l.Doc != nil && l.Doc.IsPDF }
