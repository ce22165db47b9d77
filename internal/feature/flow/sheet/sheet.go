// Package sheet reads CSV and XLSX as spreadsheets really save it.
package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A header is looked for this far down, below any titles.
const maxTitleRows = 20

// A Row is the cells under the wanted columns. Line is where it begins in the file.
type Row struct {
	Line  int
	Cells map[string]string
	// All has a cell for each of the sheet's headings.
	All []string
}

// A Sheet is the rows of a file, and what its reader should be told of how they were read.
type Sheet struct {
	Rows  []Row
	Notes []string
	// Header holds every heading, and Columns the wanted column that each names, or "".
	Header, Columns []string
	// Unused are the headings that name no wanted column.
	Unused []string

	separator rune
}

// MayGroupDigits reports whether a cell such as 1.200 could mean 1200, as it does where sheets are saved with semicolons.
func (s Sheet) MayGroupDigits(cell string) bool {
	return s.separator == ';' && regexp.MustCompile(`^-?[1-9]\d{0,2}\.\d{3}$`).MatchString(cell)
}

type record struct {
	line  int
	cells []string
}

func (r record) countNamed(columns []string) int {
	return len(slices.DeleteFunc(slices.Clone(r.cells), func(cell string) bool { return columnOf(cell, columns) == "" }))
}

func errNoHeader(columns []string) error {
	return fmt.Errorf("no row near its top names any of the columns %s", strings.Join(columns, ", "))
}

// Read finds the header that names the most of columns, and returns the rows below it. encoding may be "".
func Read(data []byte, encoding string, columns []string) (sheet Sheet, err error) {
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		return readWorkbook(data, columns)
	}
	text, detected, err := decode(data, encoding, columns)
	if err != nil {
		return sheet, err
	}
	if detected {
		sheet.Notes = append(sheet.Notes, "read it as GBK")
	}
	separators := ",;\t|"
	if first, rest, _ := strings.Cut(text, "\n"); len(first) == len("sep=;") && strings.HasPrefix(first, "sep=") {
		separators, text = first[len("sep="):], "\n"+rest
	}
	var best []record
	var bestErr error
	bestNamed, bestWidth := 0, 0
	for _, separator := range separators {
		records, err := split(text, separator)
		for i, r := range records[:min(len(records), maxTitleRows)] {
			named := r.countNamed(columns)
			if named > bestNamed || named == bestNamed && named > 0 && i == 0 && len(r.cells) > bestWidth {
				best, bestErr, bestNamed, bestWidth = records[i:], err, named, len(r.cells)
				sheet.separator = separator
			}
		}
	}
	switch {
	case strings.TrimSpace(text) == "":
		return sheet, errors.New("it is empty")
	case best == nil:
		return sheet, errNoHeader(columns)
	case bestErr != nil:
		return sheet, bestErr
	}
	return sheet, sheet.fill(best[0], best[1:], columns)
}

func (s *Sheet) fill(header record, records []record, columns []string) error {
	damaged := regexp.MustCompile(`^(\d[.,]\d+E\+\d\d|#(N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!))$`)
	names := make([]string, len(header.cells))
	for i, cell := range header.cells {
		names[i] = columnOf(cell, columns)
		if names[i] != "" && slices.Contains(names[:i], names[i]) {
			return fmt.Errorf("line %d has the column %s twice", header.line, names[i])
		} else if names[i] == "" && !isBlank(cell) {
			s.Unused = append(s.Unused, cell)
			s.Notes = append(s.Notes, fmt.Sprintf("the column %.40q is no variable, and was not used", cell))
		}
	}
	s.Header, s.Columns = header.cells, names
	for at, r := range records {
		switch extra := r.cells[min(len(r.cells), len(names)):]; {
		case slices.Equal(r.cells, header.cells):
			s.Notes = append(s.Notes, fmt.Sprintf("line %d repeats the header, and was left out", r.line))
			continue
		case at == 0 && slices.ContainsFunc(r.cells, func(cell string) bool { return slices.Contains(names, cell) && cell != "" }):
			return fmt.Errorf("line %d and line %d could each be the header; remove the one that is not", header.line, r.line)
		case at > 0 && at == len(records)-1 && isTotal(r.cells, records[:at]):
			return fmt.Errorf("line %d is a row of totals, since it sums the rows above; remove it", r.line)
		case !isBlank(strings.Join(extra, "")):
			return fmt.Errorf("line %d has %d cells, and the header %d; a cell that holds the separator needs quotes", r.line, len(r.cells),
				len(names))
		case len(r.cells) < len(names) && !isBlank(strings.Join(header.cells[len(r.cells):], "")):
			return fmt.Errorf("line %d has only %d of the header's %d cells", r.line, len(r.cells), len(names))
		}
		row := Row{r.line, map[string]string{}, make([]string, len(names))}
		copy(row.All, r.cells)
		for i, name := range names {
			if name == "" {
				continue
			}
			row.Cells[name] = cellText(r.cells[i])
			if damaged.MatchString(row.Cells[name]) {
				return fmt.Errorf("line %d has %s, which a spreadsheet wrote in place of the value; format the column as text, "+
					"or mend its formula", r.line, row.Cells[name])
			}
		}
		s.Rows = append(s.Rows, row)
	}
	if s.Rows == nil {
		return errors.New("it has a header, but no rows")
	}
	return nil
}

// cellText undoes ="007", by which a spreadsheet keeps leading zeros.
func cellText(cell string) string {
	cell = strings.TrimSpace(cell)
	if inner, is := strings.CutPrefix(cell, `="`); is && strings.HasSuffix(inner, `"`) && strings.Count(inner, `"`) == 1 {
		return strings.TrimSuffix(inner, `"`)
	}
	return cell
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// columnOf matches "First Name" to first_name.
func columnOf(cell string, columns []string) string {
	fold := func(text string) string {
		isSeparator := func(r rune) bool { return unicode.IsSpace(r) || r == '_' || r == '-' }
		return strings.ToLower(strings.Join(strings.FieldsFunc(text, isSeparator), ""))
	}
	if slices.Contains(columns, cell) {
		return cell
	}
	if at := slices.IndexFunc(columns, func(column string) bool { return fold(column) == fold(cell) }); at >= 0 {
		return columns[at]
	}
	return ""
}

// split returns the rows that are not blank. A quote inside a cell is text; one that is never closed is an error.
func split(text string, separator rune) ([]record, error) {
	read := func(lazily bool) (records []record, _ error) {
		reader := csv.NewReader(strings.NewReader(text))
		reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, lazily, separator != '\t'
		for {
			cells, err := reader.Read()
			if errors.Is(err, io.EOF) {
				return records, nil
			} else if parseErr, is := errors.AsType[*csv.ParseError](err); is && errors.Is(err, csv.ErrQuote) {
				return records, fmt.Errorf("line %d has a quote that is not closed, or text after its closing quote", parseErr.StartLine)
			} else if err != nil && !errors.Is(err, csv.ErrBareQuote) {
				return records, err
			}
			if err == nil && !isBlank(strings.Join(cells, "")) {
				line, _ := reader.FieldPos(0)
				records = append(records, record{line, cells})
			}
		}
	}
	if records, err := read(false); err != nil {
		return records, err
	}
	return read(true)
}
