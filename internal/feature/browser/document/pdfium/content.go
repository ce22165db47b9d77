package pdfium

import (
	"math"
	"unicode"
	"unicode/utf16"

	"github.com/deckhand/deckhand/internal/feature/browser/document/layout"
)

// From fpdf_edit.h.
const (
	pathObject  = 2
	imageObject = 3
	formObject  = 5
	moveTo      = 2
	lineTo      = 0
)

const (
	// hyphenMark is what PDFium puts in place of a hyphen that ends a line.
	hyphenMark = 0x02
	// A page with more path segments than this is a drawing, and the rest are not searched for a table's rules.
	maxSegments  = 50_000
	maxFormDepth = 8
	// maxRuleWidth is how thick, in points, a filled shape may be to count as a line.
	maxRuleWidth = 3
)

// Content reads what is drawn on a page, which counts from 1.
func (d *Document) Content(number int) (layout.Page, error) {
	page, err := d.loadPage(number)
	if err != nil {
		return layout.Page{}, err
	}
	defer d.call("FPDF_ClosePage", page)
	walker := objectWalker{Document: d, content: layout.Page{Chars: d.chars(page)}}
	for i := range d.count("FPDFPage_CountObjects", page) {
		walker.visit(d.call("FPDFPage_GetObject", page, uint64(i)), matrix{1, 0, 0, 1, 0, 0}, 0)
	}
	return walker.content, d.err
}

// outBox reads an FS_RECTF, whose y points up.
func (d *Document) outBox() layout.Box {
	return layout.Box{Left: d.out(0), Top: -d.out(1), Right: d.out(2), Bottom: -d.out(3)}
}

func (d *Document) chars(page uint64) []layout.Char {
	d.call("FPDF_GetPageBoundingBox", page, d.scratch)
	paper := d.outBox()
	text := d.call("FPDFText_LoadPage", page)
	defer d.call("FPDFText_ClosePage", text)
	count := uint64(d.count("FPDFText_CountChars", text))
	chars := make([]layout.Char, 0, count)
	var gap layout.Gap
	var angle float64
	for i := uint64(0); i < count && d.err == nil; i++ {
		r := rune(d.call("FPDFText_GetUnicode", text, i))
		if unicode.IsSpace(r) {
			gap = gap.With(r, r == ' ' && d.call("FPDFText_IsGenerated", text, i) == 0)
			continue
		}
		if gap != layout.NoGap || len(chars) == 0 {
			angle = d.float("FPDFText_GetCharAngle", text, i)
		}
		d.call("FPDFText_GetLooseCharBox", text, i, d.scratch)
		box := d.outBox()
		if r == hyphenMark {
			r = '-'
		} else if utf16.IsSurrogate(r) {
			i++
			r = utf16.DecodeRune(r, rune(d.call("FPDFText_GetUnicode", text, i)))
		}
		if box.Touches(paper, 0) && !unicode.IsControl(r) {
			chars = append(chars, layout.Char{Box: box, Rune: r, Angle: angle, Gap: gap})
			gap = layout.NoGap
		}
	}
	return chars
}

// A matrix is PDF's a, b, c, d, e and f.
type matrix [6]float64

func (m matrix) apply(x, y float64) (float64, float64) {
	return m[0]*x + m[2]*y + m[4], m[1]*x + m[3]*y + m[5]
}

func (m matrix) then(outer matrix) matrix {
	e, f := outer.apply(m[4], m[5])
	outer[4], outer[5] = 0, 0
	a, b := outer.apply(m[0], m[1])
	c, d := outer.apply(m[2], m[3])
	return matrix{a, b, c, d, e, f}
}

// An objectWalker collects a page's rules, and notes its images.
type objectWalker struct {
	*Document
	content  layout.Page
	segments int
}

func (w *objectWalker) visit(object uint64, outer matrix, depth int) {
	switch kind := w.call("FPDFPageObj_GetType", object); {
	case kind == imageObject:
		w.content.HasImage = true
	case kind == pathObject && w.segments < maxSegments:
		w.addRules(object, w.matrixOf(object).then(outer))
	case kind == formObject && depth < maxFormDepth:
		inner := w.matrixOf(object).then(outer)
		for i := range w.count("FPDFFormObj_CountObjects", object) {
			w.visit(w.call("FPDFFormObj_GetObject", object, uint64(i)), inner, depth+1)
		}
	}
}

func (w *objectWalker) matrixOf(object uint64) matrix {
	w.call("FPDFPageObj_GetMatrix", object, w.scratch)
	return matrix{w.out(0), w.out(1), w.out(2), w.out(3), w.out(4), w.out(5)}
}

// addRules takes the straight lines of a stroked path, and the thin parts of a filled one.
func (w *objectWalker) addRules(path uint64, transform matrix) {
	w.call("FPDFPath_GetDrawMode", path, w.scratch, w.scratch+4)
	stroked, _ := w.module.Memory().ReadUint32Le(uint32(w.scratch) + 4)
	count := min(w.count("FPDFPath_CountSegments", path), maxSegments)
	w.segments += count
	var last, subpath layout.Box
	for i := range count {
		segment := w.call("FPDFPath_GetPathSegment", path, uint64(i))
		w.call("FPDFPathSegment_GetPoint", segment, w.scratch, w.scratch+4)
		x, y := transform.apply(w.out(0), w.out(1))
		point := layout.Box{Left: x, Top: -y, Right: x, Bottom: -y}
		switch kind := w.call("FPDFPathSegment_GetType", segment); {
		case kind == moveTo:
			w.addIfThin(subpath)
			subpath = point
		case stroked == 0:
			subpath = subpath.Union(point)
		case kind == lineTo:
			w.addIfThin(last.Union(point))
		}
		last = point
	}
	w.addIfThin(subpath)
}

func (w *objectWalker) addIfThin(box layout.Box) {
	long := max(box.Width(), box.Height())
	if min(box.Width(), box.Height()) <= maxRuleWidth && long > maxRuleWidth && !math.IsInf(long, 0) {
		w.content.Rules = append(w.content.Rules, box)
	}
}
