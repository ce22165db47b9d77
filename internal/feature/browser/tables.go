package browser

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/files"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/reply"
	"github.com/deckhand/deckhand/internal/reply/paging"
	"github.com/deckhand/deckhand/internal/session"
)

const (
	defaultPages = 10
	defaultRows  = 5000
	timePerPage  = 3 * time.Second
)

type tableParams struct {
	targetParams
	Next     string `json:"next" hint:"selector to follow pages" help:"the target that leads to the following page"`
	MaxPages int    `json:"max_pages" min:"1" max:"1000" help:"10 by default"`
	Limit    int    `json:"limit" alias:"max_rows" is:"unlisted" min:"1" help:"the most rows; 5000 by default"`
	Format   string `json:"format" enum:"tsv,json,csv" help:"tsv by default, or what the output's name ends in"`
	files.Destination
}

func (p tableParams) Wait() time.Duration {
	if p.Next == "" {
		return 0
	}
	return time.Duration(cmp.Or(p.MaxPages, defaultPages)) * timePerPage
}

func tables(home store.Home) []*command.Command {
	return []*command.Command{command.Define(command.Spec{
		Name: "table", Tool: "browser_table", Args: "[index|selector]", Scope: command.Element, Effect: command.Write,
		Replay:  command.ReadsTable,
		Summary: "Extract a table or repeated rows; the main ones by default.",
		Details: "The target is a table, what holds one, or a selector that matches each row. In TSV and CSV, a cell that a spreadsheet " +
			"would run as a formula gets an apostrophe in front.",
		Examples: []string{"table", "table .result --next Next --max-pages 5", "table '#orders' --output orders.csv"},
	}, func(ctx context.Context, call *command.Call, p tableParams) (any, error) {
		table, err := readTable(ctx, call, p)
		if err != nil {
			return command.Told{}, err
		}
		text, err := formatTable(table, cmp.Or(p.Format, strings.TrimPrefix(strings.ToLower(filepath.Ext(p.Output)), ".")))
		if err != nil {
			return command.Told{}, err
		}
		count := textfmt.Count(len(table.Rows), "row")
		if table.Pages > 1 {
			count += fmt.Sprintf(" from %d pages", table.Pages)
		}
		if table.Incomplete != nil {
			count += "; there may be more: " + reply.Error(table.Incomplete)
		}
		data := []any{"header", table.Header,
			"rows", table.Rows, "count", len(table.Rows), "pages", table.Pages, "complete", table.Incomplete == nil}
		if p.Output == "" {
			told := command.Tell(paging.Cap(call, text)+"\n"+count, data...)
			if p.Format == "csv" || p.Format == "json" {
				return tableFile{told, text, count}, nil
			}
			return told, nil
		}
		path, err := files.Access{Home: home, Client: call.Client}.Save(p.Output, []byte(text+"\n"), p.Overwrite)
		return command.Tell(fmt.Sprintf("saved %s: %s", textfmt.Quote(path), count), data...).With("output", path), err
	})}
}

// A tableFile is a table whose text a shell may pass to another program.
type tableFile struct {
	command.Told
	text, count string
}

func (t tableFile) Split() (out, aside string) { return t.text, t.count }

func readTable(ctx context.Context, call *command.Call, p tableParams) (table action.Table, err error) {
	turn, next := session.Of(call), targetParams{Selector: p.Next}
	if strings.Trim(p.Next, "0123456789") == "" && p.Next != "" {
		next.Selector = "@" + p.Next
	}
	options := action.Options{Timeout: turn.Timeout(nil), SkipDiff: true}
	_, err = turn.Page.Actions.Do(ctx, options, func(ctx context.Context, a *action.Action) (err error) {
		table, err = a.Table(ctx, action.TableOptions{
			Target: p.target(), Next: next.target(), MaxPages: cmp.Or(p.MaxPages, defaultPages), MaxRows: cmp.Or(p.Limit, defaultRows),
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

var (
	formulaStart = regexp.MustCompile(`^"*\s*[=+\-@＝＋－＠]`)
	plainNumber  = regexp.MustCompile(`^[+-]?[\d.,]*%?$`)
)

func asText(cell string) string {
	cell = paging.Printable(cell)
	if formulaStart.MatchString(cell) && !plainNumber.MatchString(cell) {
		return "'" + cell
	}
	return cell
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
			cells[i] = asText(cell)
		}
		switch {
		case len(cells) == 0:
		case format == "csv":
			_ = writer.Write(cells) // a builder takes every write
		default:
			// Cells hold no tabs or line breaks, but a quote at the start of one would swallow them.
			for i, cell := range cells {
				if strings.HasPrefix(cell, `"`) {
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
