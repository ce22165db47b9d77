package document

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image/jpeg"
	"image/png"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/feature/browser/document/layout"
	"github.com/deckhand/deckhand/internal/feature/browser/document/pdfium"
)

const (
	// MaxPages bounds one reading.
	MaxPages = 2000
	// MaxPictures bounds the pages that one call draws.
	MaxPictures = 5
	// Each instance of PDFium uses one core, and is worth starting for this many pages.
	pagesPerInstance = 8
	maxInstances     = 4
	maxHeading       = 120
)

func readPDF(ctx context.Context, engine *pdfium.Engine, request Request, maxPages int) (*Document, error) {
	file, err := engine.Open(ctx, request.Data)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	numbers, err := pageNumbers(request, file.PageCount)
	if err != nil {
		return nil, err
	}
	if len(numbers) > maxPages {
		return nil, errTooManyPages
	}
	doc := &Document{Kind: PDF, PageCount: file.PageCount, Pages: make([]Page, len(numbers))}
	for i, number := range numbers {
		doc.Pages[i].Number = number
	}
	if request.Side != 0 {
		return doc, drawPages(file, doc.Pages, request)
	}
	work := pageWork{pages: doc.Pages, blocks: make([][]layout.Block, len(numbers))}
	var group errgroup.Group
	for range min(len(numbers)/pagesPerInstance, runtime.GOMAXPROCS(0), maxInstances) - 1 {
		group.Go(func() error {
			other, err := engine.Open(ctx, request.Data)
			if err != nil {
				return err
			}
			defer other.Close()
			return work.layOut(other)
		})
	}
	group.Go(func() error { return work.layOut(file) })
	if err := group.Wait(); err != nil {
		return nil, err
	}
	doc.setBlocks(work.blocks)
	doc.Tables = joinTables(numbers, work.blocks)
	return doc, nil
}

// A pageWork hands each page to the first instance that is free.
type pageWork struct {
	pages  []Page
	blocks [][]layout.Block
	taken  atomic.Int64
}

func (w *pageWork) layOut(file *pdfium.Document) error {
	count := int64(len(w.pages))
	for i := w.taken.Add(1) - 1; i < count; i = w.taken.Add(1) - 1 {
		content, err := file.Content(w.pages[i].Number)
		if err != nil {
			w.taken.Store(count)
			return fmt.Errorf("%w (at page %d)", err, w.pages[i].Number)
		}
		w.pages[i].HasImage, w.blocks[i] = content.HasImage, content.Blocks()
	}
	return nil
}

func drawPages(file *pdfium.Document, pages []Page, request Request) error {
	for i, page := range pages {
		picture, err := file.Render(page.Number, request.Side)
		if err != nil {
			return fmt.Errorf("%w (at page %d)", err, page.Number)
		}
		var out bytes.Buffer
		if request.Quality == 0 {
			err = png.Encode(&out, picture)
		} else {
			err = jpeg.Encode(&out, picture, &jpeg.Options{Quality: request.Quality})
		}
		if err != nil {
			return err
		}
		pages[i].Picture = out.Bytes()
	}
	return nil
}

// pageNumbers lists the pages that a request asks for, in order.
func pageNumbers(request Request, count int) (numbers []int, err error) {
	list, limit := cmp.Or(request.Pages, "1-"), MaxPages
	if request.Side != 0 {
		list, limit = cmp.Or(request.Pages, "1"), MaxPictures
	}
	for part := range strings.SplitSeq(strings.ReplaceAll(list, " ", ""), ",") {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.Atoi(from)
		last, lastErr := strconv.Atoi(cmp.Or(to, strconv.Itoa(max(count, first))))
		switch {
		case firstErr != nil || lastErr != nil || first < 1 || last < first:
			return nil, fmt.Errorf("pages is %s, but must be like 3, 2-5, 7- or 1,4, counting from 1", textfmt.Quote(request.Pages))
		case first > count:
			return nil, fmt.Errorf("it has no page %d, only %s", first, textfmt.Count(count, "page"))
		case len(numbers)+min(last, count)-first >= limit:
			return nil, fmt.Errorf("it has %s, and the limit is %d at a time; choose some with pages", textfmt.Count(count, "page"), limit)
		}
		for number := first; number <= min(last, count); number++ {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers), nil
}

// setBlocks takes a short paragraph for a heading where its type is larger than that of most of the text.
func (d *Document) setBlocks(pages [][]layout.Block) {
	lengths, body := map[int]int{}, 0
	for _, block := range slices.Concat(pages...) {
		size := int(block.Size + 0.5)
		lengths[size] += len(block.Text) + 8*len(block.Rows)*len(block.Columns) // a cell counts as a word
		if lengths[size] > lengths[body] {
			body = size
		}
	}
	for i, blocks := range pages {
		for _, block := range blocks {
			converted := Block{Text: block.Text, Rows: block.Rows}
			switch scale := block.Size / float64(body); {
			case block.Rows != nil || body == 0 || len(block.Text) > maxHeading:
			case scale >= 1.7:
				converted.Heading = 1
			case scale >= 1.25:
				converted.Heading = 2
			}
			d.Pages[i].Blocks = append(d.Pages[i].Blocks, converted)
		}
	}
}

// A pagedTable is a table so far. Its Block is the first part, whose columns the others must have.
type pagedTable struct {
	layout.Block
	firstPage, lastPage int
}

// joinTables joins a table to its continuation on the next page, without the header that is repeated there.
func joinTables(numbers []int, pages [][]layout.Block) (tables []Table) {
	var all []*pagedTable
	for i, blocks := range pages {
		for _, block := range blocks {
			if block.Rows != nil && !continueTable(all, block, numbers[i]) && len(block.Rows) > 1 {
				block.Rows = slices.Clone(block.Rows)
				all = append(all, &pagedTable{block, numbers[i], numbers[i]})
			}
		}
	}
	for _, paged := range all {
		table := tableOf(paged.Rows)
		table.FirstPage, table.LastPage = paged.firstPage, paged.lastPage
		tables = append(tables, table)
	}
	return tables
}

func continueTable(all []*pagedTable, block layout.Block, page int) bool {
	for _, before := range slices.Backward(all) {
		if before.lastPage < page-1 {
			continue
		}
		header := tableOf(before.Rows[:min(len(before.Rows), maxTitleRows)]).Header
		rows := block.Continues(before.Block)
		switch {
		case slices.Equal(block.Rows[0], header) && before.lastPage < page:
			rows = block.Rows[1:]
		case rows == nil || before.lastPage == page || isHeader(rows) && isHeader(before.Rows):
			continue
		}
		before.Rows, before.lastPage = append(before.Rows, rows...), page
		return true
	}
	return false
}

// isHeader reports whether the first row has no digits, and the last one has.
func isHeader(rows [][]string) bool {
	hasDigit := func(row []string) bool { return strings.ContainsAny(strings.Join(row, ""), "0123456789") }
	return !hasDigit(rows[0]) && hasDigit(rows[len(rows)-1])
}
