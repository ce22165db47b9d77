package browser

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/feature/browser/document"
)

const maxListedTables = 8

// documentTable takes a document's largest table, or the one whose number is given as the sheet.
func documentTable(doc *document.Document, p tableParams) (table action.Table, notes []string, err error) {
	notes = notesOn(doc)
	if doc.Tables == nil {
		problem := fmt.Sprintf("no table was found in it; %s gives what it says", command.Mention("text"))
		return table, nil, errcode.Errorf(errcode.NotFound, "%s", strings.Join(append([]string{problem}, notes...), "; "))
	}
	chosen := doc.LargestTable()
	if p.Sheet != "" && doc.Kind != document.XLSX {
		number, err := strconv.Atoi(p.Sheet)
		if err != nil || number < 1 || number > len(doc.Tables) {
			return table, nil, errcode.Invalid("it is no workbook, so sheet must be the number of a table, from 1 to %d", len(doc.Tables))
		}
		chosen = number - 1
	} else if len(doc.Tables) > 1 {
		notes = append(notes, otherTables(doc, chosen))
	}
	found := doc.Tables[chosen]
	if found.Titles != nil {
		notes = append(notes, "above the header: "+textfmt.Quote(textfmt.Shorten(strings.Join(found.Titles, "; "), 300)))
	}
	table = action.Table{Header: found.Header, Rows: append([][]string{}, found.Rows...), Pages: found.LastPage - found.FirstPage + 1}
	switch {
	case p.Limit > 0 && len(table.Rows) > p.Offset+p.Limit:
		table.Incomplete = fmt.Errorf("the limit of rows was reached, of %d", len(table.Rows))
		table.Rows = table.Rows[:p.Offset+p.Limit]
	case doc.Scans() != nil:
		table.Incomplete = errors.New("not every page has text")
	}
	return table, notes, nil
}

func otherTables(doc *document.Document, chosen int) string {
	var others []string
	for i, table := range doc.Tables {
		label := fmt.Sprintf("%d (%s, %s", i+1, textfmt.Quote(textfmt.Shorten(strings.Join(table.Header, " "), 30)),
			textfmt.Count(len(table.Rows), "row"))
		if table.FirstPage > 0 {
			label += fmt.Sprintf(", page %d", table.FirstPage)
		}
		others = append(others, label+")")
	}
	others = slices.Delete(others, chosen, chosen+1)
	return fmt.Sprintf("this is table %d of %d; for another, give its number as sheet: %s",
		chosen+1, len(doc.Tables), strings.Join(others[:min(len(others), maxListedTables)], ", "))
}
