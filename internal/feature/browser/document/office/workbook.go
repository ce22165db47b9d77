package office

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strconv"
	"strings"
)

// maxColumns is Excel's own limit.
const maxColumns = 16384

// A Workbook is an XLSX file whose sheets have not been read yet.
type Workbook struct {
	// Sheets are in the order of their tabs.
	Sheets []Sheet

	archive  *Package
	related  relationships
	from1904 bool
}

// A Sheet is one of a workbook's tabs.
type Sheet struct {
	Name   string
	Hidden bool
	part   string
}

// Cells are a sheet's rows that are not empty.
type Cells struct {
	Rows [][]string
	// Uncalculated counts the formulas that were saved without a value. Their cells hold the formula.
	Uncalculated int
	// HiddenRows counts those of the rows that are hidden, by hand or by a filter.
	HiddenRows       int
	HasHiddenColumns bool
}

// Workbook lists the sheets.
func (p *Package) Workbook() (*Workbook, error) {
	related, err := p.relationships(p.main)
	if err != nil {
		return nil, err
	}
	w := &Workbook{archive: p, related: related}
	err = p.eachElement(p.main, func(path []string, element xml.StartElement) {
		if endsWith(path, "sheets", "sheet") {
			hidden := strings.HasSuffix(attribute(element, "state"), "idden") // hidden or veryHidden
			w.Sheets = append(w.Sheets, Sheet{attribute(element, "name"), hidden, related.withID(attribute(element, "id"))})
		} else if endsWith(path, "workbook", "workbookPr") {
			w.from1904, _ = strconv.ParseBool(attribute(element, "date1904"))
		}
	})
	if err == nil && w.Sheets == nil {
		return nil, ErrDamaged
	}
	return w, err
}

// Read gives a sheet's values as text.
func (w *Workbook) Read(sheet Sheet) (Cells, error) {
	if w.archive.parts[sheet.part] == nil {
		return Cells{}, ErrDamaged
	}
	shared, err := w.sharedStrings()
	if err != nil {
		return Cells{}, err
	}
	formats, err := w.cellFormats()
	if err != nil {
		return Cells{}, err
	}
	reader := sheetReader{shared: shared, formats: formats, from1904: w.from1904}
	err = w.archive.walk(sheet.part, reader.visit)
	return reader.cells, err
}

// isRunText leaves out the phonetic guide of a Japanese text.
func isRunText(path []string) bool { return path[len(path)-1] == "t" && !endsWith(path, "rPh", "t") }

func (w *Workbook) sharedStrings() (shared []string, err error) {
	var text []byte
	err = w.archive.walk(cmp.Or(w.related.ofType("sharedStrings"), "xl/sharedstrings.xml"), func(path []string, token xml.Token) error {
		switch token := token.(type) {
		case xml.CharData:
			if isRunText(path) {
				text = append(text, token...)
			}
		case xml.EndElement:
			if token.Name.Local == "si" {
				shared, text = append(shared, unescape(string(text))), text[:0]
			}
		}
		return nil
	})
	return shared, err
}

// cellFormats gives the number format of each style.
func (w *Workbook) cellFormats() (formats []numberFormat, err error) {
	custom := map[string]numberFormat{}
	err = w.archive.eachElement(cmp.Or(w.related.ofType("styles"), "xl/styles.xml"), func(path []string, element xml.StartElement) {
		id := attribute(element, "numFmtId")
		format, isCustom := custom[id]
		switch {
		case endsWith(path, "numFmts", "numFmt"):
			custom[id] = parseFormat(attribute(element, "formatCode"))
		case endsWith(path, "cellXfs", "xf") && isCustom:
			formats = append(formats, format)
		case endsWith(path, "cellXfs", "xf"):
			formats = append(formats, builtInFormat(id))
		}
	})
	return formats, err
}

// unescape undoes _x000D_, by which a workbook holds the characters that XML cannot.
func unescape(text string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "_x")
		if !found || len(after) < len("0000_") {
			return out.String() + text
		}
		code, err := strconv.ParseUint(after[:4], 16, 16)
		if err != nil || after[4] != '_' {
			out.WriteString(before + "_x")
			text = after
			continue
		}
		out.WriteString(before + string(rune(code)))
		text = after[5:]
	}
}

type sheetReader struct {
	shared   []string
	formats  []numberFormat
	from1904 bool

	cells       Cells
	width, size int
	row         []string
	isHiddenRow bool
	column      int
	// The open cell's type and style, and its content so far.
	kind, style    string
	value, formula []byte
	hasFormula     bool
}

func (r *sheetReader) visit(path []string, token xml.Token) error {
	name := path[len(path)-1]
	switch token := token.(type) {
	case xml.StartElement:
		if name == "c" {
			r.column = cmp.Or(columnNumber(attribute(token, "r")), r.column+1)
			r.kind, r.style, r.value, r.formula = attribute(token, "t"), attribute(token, "s"), r.value[:0], r.formula[:0]
			r.hasFormula = false
		}
		r.hasFormula = r.hasFormula || name == "f"
		if name == "row" {
			r.isHiddenRow = isHidden(token)
		} else if name == "col" && isHidden(token) {
			r.cells.HasHiddenColumns = true
		}
	case xml.CharData:
		if name == "v" || isRunText(path) {
			r.value = append(r.value, token...)
		} else if name == "f" {
			r.formula = append(r.formula, token...)
		}
	case xml.EndElement:
		if endsWith(path, "row", "c") {
			return r.endCell()
		} else if endsWith(path, "sheetData", "row") {
			return r.endRow()
		}
	}
	return nil
}

func isHidden(element xml.StartElement) bool {
	hidden := attribute(element, "hidden")
	return hidden == "1" || hidden == "true"
}

// columnNumber reads the letters of a reference such as AB12. It counts from 1, and is 0 if there are none.
func columnNumber(reference string) (number int) {
	for _, letter := range reference {
		if letter < 'A' || letter > 'Z' || number > maxColumns {
			break
		}
		number = number*26 + int(letter-'A') + 1
	}
	return number
}

func (r *sheetReader) endCell() error {
	text, err := r.cellText()
	r.size += len(text)
	switch {
	case err != nil || r.column > maxColumns || r.column < 1:
		return ErrDamaged
	case r.size > MaxUnpacked:
		return ErrTooLarge
	case text == "":
		return nil
	}
	r.row = append(r.row, make([]string, max(r.column-len(r.row), 0))...)
	r.row[r.column-1] = text
	return nil
}

func (r *sheetReader) cellText() (string, error) {
	value := string(r.value)
	switch {
	case value == "" && r.hasFormula && r.kind != "str":
		r.cells.Uncalculated++
		return "=" + string(r.formula), nil
	case value == "":
		return "", nil
	}
	switch r.kind {
	case "s":
		index, err := strconv.Atoi(strings.TrimSpace(value))
		if err != nil || index < 0 || index >= len(r.shared) {
			return "", ErrDamaged
		}
		return r.shared[index], nil
	case "b":
		return strings.ToUpper(strconv.FormatBool(value == "1" || value == "true")), nil
	case "d":
		return strings.Replace(strings.TrimSuffix(strings.TrimSuffix(value, "Z"), "T00:00:00"), "T", " ", 1), nil
	case "", "n":
		var format numberFormat
		if style, _ := strconv.Atoi(r.style); style >= 0 && style < len(r.formats) { // no style is the first
			format = r.formats[style]
		}
		return format.apply(value, r.from1904), nil
	}
	return unescape(value), nil
}

func (r *sheetReader) endRow() error {
	if r.row != nil {
		r.cells.Rows, r.width = append(r.cells.Rows, slices.Clip(r.row)), max(r.width, len(r.row))
		if r.isHiddenRow {
			r.cells.HiddenRows++
		}
	}
	r.row, r.column = nil, 0
	if r.width*len(r.cells.Rows) > MaxCells {
		return ErrTooManyCells
	}
	return nil
}
