package document

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/feature/browser/document/office"
)

// sampleRows is how many rows decide on the separator.
const sampleRows = 50

func readText(data []byte, extension string) (*Document, error) {
	text, note, err := decode(data)
	if err != nil {
		return nil, err
	}
	doc := &Document{Kind: Text, Source: text}
	if note != "" {
		doc.Notes = append(doc.Notes, note)
	}
	body, separator, isRegular := findSeparator(text, extension)
	if extension == ".csv" || extension == ".tsv" {
		doc.Kind = CSV
	} else if !isRegular {
		return doc, nil
	}
	rows, err := splitRows(body, separator, -1)
	if err != nil && doc.Kind == CSV {
		doc.Kind, doc.Notes = Text, append(doc.Notes, "it cannot be read as rows: "+err.Error())
	}
	if err == nil {
		doc.setRows(rows)
	}
	return doc, nil
}

// decode takes Unicode, and the encodings in which Excel saves in Chinese and in Western languages.
func decode(data []byte) (text, note string, err error) {
	text, err = textfile.Decode(data)
	switch {
	case err == nil:
		return text, "", nil
	case bytes.ContainsFunc(data, func(r rune) bool { return r < '\t' }):
		return "", "", errcode.Errorf(errcode.Unsupported, "it is not text, or it is damaged; %s", formats)
	}
	if text, err := textfile.DecodeAs(data, simplifiedchinese.GB18030); err == nil && textfile.LooksLikeGBK(data) {
		return text, "it is not UTF-8, and was read as GBK", nil
	}
	text, err = textfile.DecodeAs(data, charmap.Windows1252)
	return text, "it is not UTF-8, and was read as Windows-1252; letters outside ASCII may be wrong", err
}

// findSeparator takes the one that gives the most rows of one width. isRegular is set if all rows have it.
func findSeparator(text, extension string) (body string, separator rune, isRegular bool) {
	if first, rest, _ := strings.Cut(text, "\n"); len(first) == len("sep=;") && strings.HasPrefix(first, "sep=") {
		return rest, rune(first[len("sep=")]), true
	}
	// A comma comes late, since it is also a decimal mark.
	candidates := "\t;,|"
	separator = ','
	if extension == ".tsv" {
		candidates, separator = "\t", '\t'
	}
	best := 0
	for _, candidate := range candidates {
		rows, _ := splitRows(text, candidate, sampleRows) // the rows before an error still count
		counts := map[int]int{}
		for _, row := range rows {
			counts[len(row)]++
		}
		for columns, count := range counts {
			if columns > 1 && count > best && 2*count >= len(rows) {
				best, separator, isRegular = count, candidate, count == len(rows) && count > 1
			}
		}
	}
	return text, separator, isRegular
}

// splitRows returns up to limit rows that are not blank, or with -1 all of them.
func splitRows(text string, separator rune, limit int) ([][]string, error) {
	rows, err := readRecords(text, separator, limit, false)
	switch failure, _ := errors.AsType[*csv.ParseError](err); {
	case errors.Is(err, csv.ErrBareQuote):
		return readRecords(text, separator, limit, true)
	case errors.Is(err, csv.ErrQuote) && separator == '\t': // most programs write TSV without quoting
		return readRecords(quoteAll(text), separator, limit, false)
	case failure != nil:
		return rows, fmt.Errorf("line %d has a quote that is not closed, or text after its closing quote", failure.StartLine)
	}
	return rows, err
}

func quoteAll(tsv string) string {
	return `"` + strings.NewReplacer(`"`, `""`, "\t", "\"\t\"", "\n", "\"\n\"").Replace(tsv) + `"`
}

func readRecords(text string, separator rune, limit int, lazyQuotes bool) (rows [][]string, err error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, lazyQuotes, separator != '\t'
	for widest := 0; len(rows) != limit; {
		row, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return rows, err
		}
		widest = max(widest, len(row))
		if widest*(len(rows)+1) > office.MaxCells {
			return rows, office.ErrTooManyCells
		}
		for x, cell := range row {
			row[x] = withoutTextFormula(cell)
		}
		if slices.ContainsFunc(row, func(cell string) bool { return strings.TrimSpace(cell) != "" }) {
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// withoutTextFormula undoes ="007", by which an export keeps leading zeros.
func withoutTextFormula(cell string) string {
	if inner, is := strings.CutPrefix(cell, `="`); is && strings.Index(inner, `"`) == len(inner)-1 && inner != "" {
		return strings.TrimSuffix(inner, `"`)
	}
	return cell
}
