package document

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/feature/browser/document/office"
)

const formats = "PDF, XLSX, DOCX, CSV, TSV and plain text can be read"

// parse goes by the content, since sites name their downloads freely.
func parse(ctx context.Context, engines *engines, request Request) (*Document, error) {
	data, extension := request.Data, strings.ToLower(filepath.Ext(request.Name))
	isZIP := bytes.HasPrefix(data, []byte("PK\x03\x04"))
	// Readers accept other bytes before the header, but a text may also just mention it.
	isPDF := bytes.HasPrefix(bytes.TrimSpace(data), []byte("%PDF-")) ||
		extension == ".pdf" && bytes.Contains(data[:min(len(data), 1024)], []byte("%PDF-"))
	switch {
	case isPDF:
		return engines.readPDF(ctx, request)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return nil, compoundFileError(data)
	case !isZIP && slices.Contains([]string{".pdf", ".xlsx", ".docx"}, extension):
		return nil, fmt.Errorf("it is damaged, or not what its name says: it begins %q", data[:min(len(data), 40)])
	case request.Side != 0:
		return nil, errors.New("only a PDF can be shown as a picture")
	case request.Pages != "":
		return nil, errors.New("only a PDF has pages; read a part of this file with offset")
	case isZIP:
		return readOffice(request)
	}
	return readText(data, extension)
}

// compoundFileError is for the container of Office's old formats, and of its new ones once they are encrypted.
func compoundFileError(data []byte) error {
	streamName := strings.Join(strings.Split("EncryptedPackage", ""), "\x00") // in UTF-16
	if bytes.Contains(data, []byte(streamName)) {
		return errors.New("it is encrypted, and needs a password")
	}
	return errcode.Errorf(errcode.Unsupported, "it is encrypted, or in an old Office format such as XLS or DOC; %s", formats)
}

func readOffice(request Request) (*Document, error) {
	archive, err := office.Open(request.Data)
	switch {
	case err != nil:
		return nil, err
	case archive.IsWorkbook():
		return readWorkbook(archive, request.Sheet)
	case !archive.IsDocument():
		return nil, errcode.Errorf(errcode.Unsupported, "it is a ZIP archive of another kind; %s", formats)
	}
	blocks, err := archive.Blocks()
	doc, cells := &Document{Kind: DOCX, Pages: make([]Page, 1)}, 0
	for _, block := range blocks {
		doc.Pages[0].Blocks = append(doc.Pages[0].Blocks, Block(block))
		cells += len(block.Rows) * width(block.Rows)
		if cells > office.MaxCells {
			return nil, office.ErrTooManyCells
		}
		if block.Rows != nil {
			doc.Tables = append(doc.Tables, tableOf(block.Rows))
		}
	}
	return doc, err
}

func readWorkbook(archive *office.Package, name string) (*Document, error) {
	workbook, err := archive.Workbook()
	if err != nil {
		return nil, err
	}
	doc, labels := &Document{Kind: XLSX}, []string{}
	for _, sheet := range workbook.Sheets {
		label := textfmt.Quote(sheet.Name)
		if sheet.Hidden {
			label += " (hidden)"
		}
		doc.Sheets, labels = append(doc.Sheets, sheet.Name), append(labels, label)
	}
	chosen := chooseSheet(workbook.Sheets, name)
	if chosen < 0 {
		return nil, errcode.Errorf(errcode.NotFound, "it has no sheet %s, only %s", textfmt.Quote(name), strings.Join(labels, ", "))
	}
	cells, err := workbook.Read(workbook.Sheets[chosen])
	if err != nil {
		return nil, err
	}
	doc.Sheet = doc.Sheets[chosen]
	doc.setRows(cells.Rows)
	if len(labels) > 1 && name == "" {
		label := labels[chosen]
		others := strings.Join(slices.Delete(labels, chosen, chosen+1), ", ")
		doc.Notes = append(doc.Notes, fmt.Sprintf("this is the sheet %s; give sheet for %s", label, others))
	}
	if cells.Uncalculated > 0 {
		doc.Notes = append(doc.Notes, "the file holds no value for "+textfmt.Count(cells.Uncalculated, "formula")+", shown as written")
	}
	if cells.HiddenRows > 0 {
		doc.Notes = append(doc.Notes, "this includes "+textfmt.Count(cells.HiddenRows, "row")+" that the sheet hides or filters out")
	}
	if cells.HasHiddenColumns {
		doc.Notes = append(doc.Notes, "this includes the columns that the sheet hides")
	}
	return doc, nil
}

// chooseSheet returns -1 if there is no such sheet.
func chooseSheet(sheets []office.Sheet, name string) int {
	if name == "" {
		return max(slices.IndexFunc(sheets, func(sheet office.Sheet) bool { return !sheet.Hidden }), 0)
	}
	named := slices.IndexFunc(sheets, func(sheet office.Sheet) bool { return strings.EqualFold(sheet.Name, name) })
	if number, err := strconv.Atoi(name); named < 0 && err == nil && number >= 1 && number <= len(sheets) {
		return number - 1
	}
	return named
}

func (d *Document) setRows(rows [][]string) {
	if len(rows) > 0 {
		d.Pages, d.Tables = []Page{{Blocks: []Block{{Rows: rows}}}}, []Table{tableOf(rows)}
	}
}
