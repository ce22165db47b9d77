package sheet

import (
	"errors"
	"fmt"
	"slices"

	"github.com/deckhand/deckhand/internal/feature/browser/document/office"
)

// readWorkbook takes the first sheet that is not hidden. Its lines count the rows that are not empty.
func readWorkbook(data []byte, columns []string) (sheet Sheet, err error) {
	archive, err := office.Open(data)
	if err != nil {
		return sheet, err
	}
	if !archive.IsWorkbook() {
		return sheet, errors.New("it is an archive, but no XLSX workbook")
	}
	workbook, err := archive.Workbook()
	if err != nil {
		return sheet, err
	}
	shown := slices.DeleteFunc(workbook.Sheets, func(s office.Sheet) bool { return s.Hidden })
	if len(shown) == 0 {
		return sheet, errors.New("it shows no sheet")
	}
	if len(shown) > 1 {
		sheet.Notes = append(sheet.Notes, fmt.Sprintf("read only its first sheet, %.40q", shown[0].Name))
	}
	cells, err := workbook.Read(shown[0])
	if err != nil {
		return sheet, err
	}
	if cells.Uncalculated > 0 {
		return sheet, errors.New("it has formulas without a value; open it in a spreadsheet, and save it")
	}
	if cells.HiddenRows > 0 {
		return sheet, errors.New("it has hidden or filtered rows; show them all, or copy the wanted ones to a new sheet")
	}
	width, header, mostNamed := 0, 0, 0
	for _, row := range cells.Rows {
		width = max(width, len(row))
	}
	records := make([]record, len(cells.Rows))
	for i, row := range cells.Rows {
		records[i] = record{i + 1, append(row, make([]string, width-len(row))...)}
		if i < maxTitleRows && records[i].countNamed(columns) > mostNamed {
			header, mostNamed = i, records[i].countNamed(columns)
		}
	}
	if mostNamed == 0 {
		return sheet, errNoHeader(columns)
	}
	err = sheet.fill(records[header], records[header+1:], columns)
	return sheet, err
}
