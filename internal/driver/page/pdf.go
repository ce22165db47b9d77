package page

import (
	"bytes"
	"context"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/page/injected"
)

const (
	pdfType = "application/pdf"
	// pdfViewerOrigin is the same in Chrome and Chromium, and in every release.
	pdfViewerOrigin = "chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai"
	// viewerStartTimeout is counted from the document's commit, so only the first call waits for a viewer that never comes.
	viewerStartTimeout = 5 * time.Second
	pdfLoadTimeout     = 8 * time.Second
)

// PDFState is what the browser's viewer has made of a PDF. It is zero if the viewer cannot be asked.
type PDFState struct {
	Viewer                *Document `json:"-"`
	Pages                 int
	NeedsPassword, Failed bool
}

// IsPDFViewer reports whether the document is the viewer's own, with its toolbar.
func (d *Document) IsPDFViewer() bool { return d.Origin == pdfViewerOrigin }

func (d *Document) pdfViewer() *Document {
	for _, child := range d.Frame.Children() {
		if doc := child.Document(); doc.IsPDFViewer() && doc.State().Loaded {
			return doc
		}
	}
	return nil
}

// PDFState waits up to timeout for the viewer to load the file.
func (d *Document) PDFState(ctx context.Context, timeout time.Duration) (state PDFState, err error) {
	deadline := time.Now().Add(timeout)
	err = d.Page.WaitUntil(ctx, func() time.Time {
		if d.pdfViewer() != nil || d.IsGone() {
			return time.Time{}
		}
		return clock.Earlier(deadline, d.Created.Add(viewerStartTimeout))
	})
	state.Viewer = d.pdfViewer()
	if err == nil && state.Viewer != nil {
		err = state.Viewer.Probe(ctx, Main, injected.PDFViewerState, &state, time.Until(deadline).Milliseconds())
	}
	return state, err
}

type pdfBlock struct {
	Size int
	Data []byte
}

// PDF returns the file that the document shows.
func (d *Document) PDF(ctx context.Context, maxSize int) ([]byte, error) {
	state, err := d.PDFState(ctx, pdfLoadTimeout)
	switch {
	case err != nil:
		return nil, err
	case state.NeedsPassword:
		return nil, errcode.Invalid("the PDF is encrypted, and needs a password")
	case state.Failed:
		return nil, errcode.Invalid("the PDF is damaged, and the browser cannot show it either")
	}
	var whole pdfBlock
	if state.Pages > 0 {
		whole, err = state.Viewer.savedPDF(ctx, maxSize)
	}
	if err == nil && whole.Size == 0 {
		err = d.Probe(ctx, Isolated, injected.FetchShown, &whole, maxSize)
	}
	switch {
	case whole.Size > maxSize:
		return nil, errcode.Invalid("the PDF is larger than the limit of %d MB", maxSize>>20)
	case errcode.Of(err) == errcode.ScriptError, err == nil && !bytes.Contains(whole.Data[:min(len(whole.Data), 1024)], []byte("%PDF-")):
		return nil, errcode.Errorf(errcode.Unsupported, "the browser does not hand over this PDF, nor does the site again; download it")
	}
	return whole.Data, err
}

// savedPDF returns nothing from a viewer that is too old to be asked.
func (d *Document) savedPDF(ctx context.Context, maxSize int) (whole pdfBlock, err error) {
	for {
		var block pdfBlock
		if err := d.Probe(ctx, Main, injected.PDFViewerBlock, &block, len(whole.Data), whole.Size); err != nil || block.Data == nil {
			return pdfBlock{}, err
		}
		whole = pdfBlock{block.Size, append(whole.Data, block.Data...)}
		if len(whole.Data) >= whole.Size || whole.Size > maxSize || len(block.Data) == 0 {
			return whole, nil
		}
	}
}
