// Package document reads PDFs, workbooks, Word documents, CSV and plain text as paragraphs and tables.
//
// Files come from sites, so they are parsed in a process of their own; see [Reader].
package document

import (
	"fmt"
	"slices"
	"strings"
)

// MaxFileSize bounds a file before it is unpacked.
const MaxFileSize = 100 << 20

// A Kind is a file format.
type Kind string

// The kinds.
const (
	PDF  Kind = "pdf"
	XLSX Kind = "xlsx"
	DOCX Kind = "docx"
	CSV  Kind = "csv"
	Text Kind = "text"
)

// A Request names a file's part to read.
type Request struct {
	// Name is for messages, and its extension tells CSV from other text.
	Name string
	Data []byte
	// Pages is a list such as "1,3-5" or "7-". With none, all are read.
	Pages string
	// Sheet is a workbook's, by name or by number. With none, the first is read.
	Sheet string
	// Side, if not 0, asks for pictures of the pages in place of their text, with the longer side that many pixels long.
	Side int
	// Quality, if not 0, makes those JPEG and not PNG.
	Quality int
}

// A Document is the part that was asked for.
type Document struct {
	Kind Kind
	// PageCount is that of a whole PDF.
	PageCount int
	// Pages has one, without a number, for the other kinds.
	Pages []Page
	// Tables are the data that it holds. One that runs over several pages is in one piece.
	Tables []Table
	// Sheets names those of a workbook, and Sheet the one that was read.
	Sheets []string
	Sheet  string
	// Source is the content of a text or CSV file.
	Source string
	// Notes say what a reader must know to trust it.
	Notes []string
}

// A Page is blocks in reading order, or a picture.
type Page struct {
	Number int
	Blocks []Block
	// HasImage tells a scan from a blank page.
	HasImage bool
	Picture  []byte
}

// A Block is a paragraph, or rows.
type Block struct {
	Text string
	// Heading is the paragraph's level, from 1, or 0.
	Heading int
	Rows    [][]string
}

// A Table is rows, all equally long.
type Table struct {
	// Titles are the lines above the header.
	Titles []string
	Header []string
	Rows   [][]string
	// FirstPage and LastPage are where in a PDF it is.
	FirstPage, LastPage int
}

// Text is the document with tabs between cells, and each page of a PDF under its number.
func (d *Document) Text() string {
	if d.Kind == Text || d.Kind == CSV {
		return strings.TrimRight(d.Source, "\n")
	}
	return d.render(Block.PlainText)
}

// Markdown is [Document.Text] with headings and tables marked.
func (d *Document) Markdown() string {
	if d.Kind == Text {
		return d.Text()
	}
	return d.render(Block.markdown)
}

func (d *Document) render(block func(Block) string) string {
	var pages []string
	for _, page := range d.Pages {
		var parts []string
		for _, one := range page.Blocks {
			parts = append(parts, block(one))
		}
		pages = append(pages, strings.Trim(d.Label(page)+"\n"+strings.Join(parts, "\n\n"), "\n"))
	}
	return strings.Join(pages, "\n\n")
}

// Label is the line that begins a page of a PDF.
func (d *Document) Label(page Page) string {
	switch {
	case page.Number == 0:
		return ""
	case page.Blocks != nil:
		return fmt.Sprintf("[page %d of %d]", page.Number, d.PageCount)
	case page.HasImage:
		return fmt.Sprintf("[page %d of %d has no text: it is a scan or a picture]", page.Number, d.PageCount)
	}
	return fmt.Sprintf("[page %d of %d has no text]", page.Number, d.PageCount)
}

// Scans lists the pages that show a picture and have no text.
func (d *Document) Scans() (numbers []int) {
	for _, page := range d.Pages {
		if page.Blocks == nil && page.HasImage {
			numbers = append(numbers, page.Number)
		}
	}
	return numbers
}

// PlainText has a line for each row, with tabs between the cells.
func (b Block) PlainText() string {
	if b.Rows == nil {
		return b.Text
	}
	return joinRows(b.Rows, strings.NewReplacer("\r\n", " ", "\n", " ", "\t", " "), "", "\t", "")
}

func (b Block) markdown() string {
	switch {
	case b.Heading > 0:
		return strings.Repeat("#", min(b.Heading, 6)) + " " + strings.ReplaceAll(b.Text, "\n", " ")
	case len(b.Rows) < 2:
		return b.PlainText()
	}
	rule := slices.Repeat([]string{"---"}, width(b.Rows))
	header := append(slices.Clone(b.Rows[0]), make([]string, len(rule)-len(b.Rows[0]))...)
	escape := strings.NewReplacer("\r\n", "<br>", "\n", "<br>", "|", `\|`)
	return joinRows(slices.Concat([][]string{header, rule}, b.Rows[1:]), escape, "| ", " | ", " |")
}

func joinRows(rows [][]string, escape *strings.Replacer, before, between, after string) string {
	lines := make([]string, len(rows))
	for y, row := range rows {
		cells := make([]string, len(row))
		for x, cell := range row {
			cells[x] = escape.Replace(cell)
		}
		lines[y] = before + strings.Join(cells, between) + after
	}
	return strings.Join(lines, "\n")
}
