package browser

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/files"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/feature/browser/document"
	"github.com/deckhand/deckhand/internal/feature/browser/document/office"
	"github.com/deckhand/deckhand/internal/reply"
	"github.com/deckhand/deckhand/internal/reply/paging"
	"github.com/deckhand/deckhand/internal/session"
)

const (
	defaultPages = 10
	defaultRows  = 5000
	timePerPage  = 3 * time.Second
	// scrollTime is added for a list that has to be scrolled through, and for a long file.
	scrollTime = 20 * time.Second
)

type tableParams struct {
	targetParams
	Next     string `json:"next" hint:"selector to follow pages" help:"the target that leads to the following page"`
	MaxPages int    `json:"max_pages" min:"1" max:"1000" help:"10 by default"`
	Limit    int    `json:"limit" alias:"max_rows" is:"unlisted" min:"1" help:"the most rows; 5000 of a page by default, and all of a file"`
	Offset   int    `json:"offset" is:"unlisted" min:"0" help:"how many rows to skip"`
	Format   string `json:"format" enum:"tsv,json,csv" help:"tsv by default, or what the output's name ends in, which may also be .xlsx"`
	fileParams
	files.Destination
}

func (p tableParams) Validate() error {
	if p.File != "" && p.Next != "" {
		return errors.New("give file or next, not both")
	}
	if p.isWorkbook() && p.Format != "" {
		return errors.New("an output that ends in .xlsx is a workbook, so give no format")
	}
	return p.refuseTarget(p.target())
}

func (p tableParams) Wait() time.Duration {
	if p.Next == "" {
		return scrollTime
	}
	return time.Duration(cmp.Or(p.MaxPages, defaultPages)) * timePerPage
}

func (p tableParams) format() string {
	return cmp.Or(p.Format, strings.TrimPrefix(strings.ToLower(filepath.Ext(p.Output)), "."))
}

func (p tableParams) isWorkbook() bool { return strings.EqualFold(filepath.Ext(p.Output), ".xlsx") }

func tables(docs documents) []*command.Command {
	return []*command.Command{command.Define(command.Spec{
		Name: "table", Tool: "browser_table", Args: "[index|selector]", Scope: command.Element, Effect: command.Write,
		Replay:  command.ReadsTable,
		Summary: "Extract a table or repeated rows; the main ones by default.",
		Details: "The target is a table, what holds one, or a selector that matches each row. A list that draws or loads its rows as " +
			"it is scrolled is scrolled through. In TSV and CSV, a cell that a spreadsheet would run as a formula gets an apostrophe " +
			"in front.",
		Examples: []string{
			"table", "table .result --next Next --max-pages 5", "table '#orders' --output orders.xlsx",
			"table --file statement.xlsx --sheet April",
		},
	}, docs.table)}
}

func (d documents) table(ctx context.Context, call *command.Call, p tableParams) (any, error) {
	table, notes, err := d.readTable(ctx, call, p)
	if err != nil {
		return command.Told{}, err
	}
	if p.Offset > 0 && p.Offset >= len(table.Rows) {
		return command.Told{}, errcode.Invalid("offset %d is past the end; there are %s", p.Offset, textfmt.Count(len(table.Rows), "row"))
	}
	table.Rows = table.Rows[p.Offset:]
	count := textfmt.Count(len(table.Rows), "row")
	if table.Pages > 1 {
		count += fmt.Sprintf(" from %d pages", table.Pages)
	}
	if table.Incomplete != nil {
		count += "; there may be more: " + reply.Error(table.Incomplete)
	}
	count = strings.Join(append([]string{count}, notes...), "\n")
	data := []any{"header", table.Header,
		"rows", table.Rows, "count", len(table.Rows), "pages", table.Pages, "complete", table.Incomplete == nil}
	if notes != nil {
		data = append(data, "notes", notes)
	}
	if p.Output != "" {
		path, err := saveTable(d.access(call), table, p)
		return command.Tell(fmt.Sprintf("saved %s: %s", textfmt.QuotePath(path), count), data...).With("output", path), err
	}
	text, err := formatTable(table, p.format())
	told := command.Tell(fitRows(call, table, p, text)+"\n"+count, data...)
	if p.Format == "csv" || p.Format == "json" {
		return tableFile{told, text, count}, err
	}
	return told, err
}

func saveTable(access files.Access, table action.Table, p tableParams) (string, error) {
	if p.isWorkbook() {
		workbook, err := office.WriteWorkbook(table.Header, table.Rows)
		if err != nil {
			return "", errcode.Invalid("%v; save it as CSV", err)
		}
		return access.Save(p.Output, workbook, p.Overwrite)
	}
	text, err := formatTable(table, p.format())
	if err != nil {
		return "", err
	}
	return access.Save(p.Output, []byte(text+"\n"), p.Overwrite)
}

// fitRows gives an agent as many whole rows of the text as a reply holds, and says how to get the rest.
func fitRows(call *command.Call, table action.Table, p tableParams, text string) string {
	shown := table
	for !call.Client.Person && len(text) > reply.MaxBudget && len(shown.Rows) > 1 {
		shown.Rows = shown.Rows[:max(len(shown.Rows)*reply.MaxBudget/len(text)*9/10, 1)]
		text, _ = formatTable(shown, p.format()) // the whole table could be formatted
	}
	text = paging.Cap(call, text)
	if left := len(table.Rows) - len(shown.Rows); left > 0 {
		text += fmt.Sprintf("\n… %d more rows (offset=%d)", left, p.Offset+len(shown.Rows))
	}
	return text
}

// A tableFile is a table whose text a shell may pass to another program.
type tableFile struct {
	command.Told
	text, count string
}

func (t tableFile) Split() (out, aside string) { return t.text, t.count }

// readTable reads a file or the page. A PDF comes first where it is the page, and last where a frame shows it.
func (d documents) readTable(ctx context.Context, call *command.Call, p tableParams) (table action.Table, notes []string, err error) {
	tab := session.Of(call).Page
	if p.File == "" && p.Pages == "" && p.Sheet == "" && !tab.ScopeFrame().Document().IsPDF {
		table, err = readPageTable(ctx, call, p)
		if errcode.Of(err) != errcode.NotFound {
			return table, nil, err
		}
		if shown, _ := tab.Content.PDFs(ctx, p.target(), session.Of(call).Timeout(nil)); shown == nil { // then the first error stands
			return table, nil, err
		}
	}
	doc, err := d.readFileOrTab(ctx, call, p.File, document.Request{Pages: p.Pages, Sheet: p.Sheet})
	if err != nil {
		return table, nil, err
	}
	return documentTable(doc, p)
}

func readPageTable(ctx context.Context, call *command.Call, p tableParams) (table action.Table, err error) {
	turn, next := session.Of(call), targetParams{Selector: p.Next}
	if strings.Trim(p.Next, "0123456789") == "" && p.Next != "" {
		next.Selector = "@" + p.Next
	}
	options := action.Options{Timeout: turn.Timeout(nil), SkipDiff: true}
	_, err = turn.Page.Actions.Do(ctx, options, func(ctx context.Context, a *action.Action) (err error) {
		table, err = a.Table(ctx, action.TableOptions{
			Target: p.target(), Next: next.target(), MaxPages: cmp.Or(p.MaxPages, defaultPages),
			MaxRows: p.Offset + cmp.Or(p.Limit, defaultRows),
			Progress: func(pages, rows int) {
				call.Report(command.Progress{Done: float64(pages), Message: textfmt.Count(rows, "row")})
			},
		})
		return err
	})
	return withoutEmptyColumns(table), err
}

func withoutEmptyColumns(table action.Table) action.Table {
	lines := append([][]string{table.Header}, table.Rows...)
	for x := len(slices.MaxFunc(lines, func(a, b []string) int { return len(a) - len(b) })) - 1; x >= 0; x-- {
		// Boxes for selecting rows say nothing either.
		if slices.ContainsFunc(lines, func(line []string) bool { return x < len(line) && line[x] != "" && line[x] != "unchecked" }) {
			continue
		}
		for y, line := range lines {
			lines[y] = slices.Delete(line, min(x, len(line)), min(x+1, len(line)))
		}
	}
	table.Header, table.Rows = lines[0], lines[1:]
	return table
}

func formatTable(table action.Table, format string) (string, error) {
	if format == "json" {
		text, err := textfmt.JSON(asRecords(table))
		return string(text), err
	}
	var out strings.Builder
	writer := csv.NewWriter(&out)
	for _, line := range append([][]string{table.Header}, table.Rows...) {
		cells := make([]string, len(line))
		for i, cell := range line {
			cells[i] = textfmt.InertCell(paging.Printable(cell))
		}
		switch {
		case len(cells) == 0:
		case format == "csv":
			_ = writer.Write(cells) // a builder takes every write
		default:
			// A file's cell may hold tabs and line breaks, and a quote at the start of one would swallow those after it.
			for i, cell := range cells {
				if strings.HasPrefix(cell, `"`) || strings.ContainsAny(cell, "\t\n") {
					cells[i] = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
				}
			}
			out.WriteString(strings.Join(cells, "\t") + "\n")
		}
	}
	writer.Flush()
	return strings.TrimSuffix(out.String(), "\n"), nil
}

// asRecords names each cell after its column, where the table has a header.
func asRecords(table action.Table) any {
	if len(table.Header) == 0 {
		return table.Rows
	}
	records := make([]command.Object, len(table.Rows))
	for y, row := range table.Rows {
		for x, cell := range row {
			name := fmt.Sprintf("column %d", x+1)
			if x < len(table.Header) && table.Header[x] != "" && slices.Index(table.Header, table.Header[x]) == x {
				name = table.Header[x]
			}
			records[y] = append(records[y], command.Member{Name: name, Value: cell})
		}
	}
	return records
}
