package office

import (
	"encoding/xml"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// maxSpan is Word's own limit on a table's columns.
const maxSpan = 63

// A Block is a paragraph or a table of a DOCX file.
type Block struct {
	Text string
	// Heading is the paragraph's level, from 1, or 0.
	Heading int
	Rows    [][]string
}

// Blocks reads a document as it is with its tracked changes accepted: its page headers, its body, its notes and its page footers.
func (p *Package) Blocks() (blocks []Block, err error) {
	related, err := p.relationships(p.main)
	if err != nil {
		return nil, err
	}
	styles, err := p.paragraphStyles(related.ofType("styles"))
	if err != nil {
		return nil, err
	}
	lists, err := p.numbering(related.ofType("numbering"))
	if err != nil {
		return nil, err
	}
	related = append(related, relationship{kind: "body", target: p.main})
	var previous []Block
	for _, kind := range []string{"header", "body", "footnotes", "endnotes", "footer"} {
		for _, part := range related {
			if part.kind != kind {
				continue
			}
			reader := wordReader{styles: styles, lists: lists}
			if err := p.walk(part.target, reader.visit); err != nil {
				return nil, err
			}
			// The first, odd and even pages often have the same header.
			if !reflect.DeepEqual(reader.blocks, previous) {
				blocks, previous = append(blocks, reader.blocks...), reader.blocks
			}
		}
	}
	return blocks, nil
}

// A paragraphStyle is what a style or a paragraph's own properties say.
type paragraphStyle struct {
	heading int
	list    string
	level   int
}

func (s *paragraphStyle) set(element xml.StartElement) {
	value := attribute(element, "val")
	number, _ := strconv.Atoi(value) // 0 is the default
	switch element.Name.Local {
	case "outlineLvl":
		s.heading = (max(number, 0) + 1) % 10 // 9 is body text
	case "numId":
		s.list = value
	case "ilvl":
		s.level = min(max(number, 0), listLevels-1)
	}
}

func (p *Package) paragraphStyles(part string) (map[string]*paragraphStyle, error) {
	styles, current := map[string]*paragraphStyle{}, &paragraphStyle{}
	err := p.eachElement(part, func(path []string, element xml.StartElement) {
		switch {
		case endsWith(path, "styles", "style"):
			current = &paragraphStyle{}
			styles[attribute(element, "styleId")] = current
		case endsWith(path, "style", "name"):
			// Built-in names are in English whatever the language of the ids.
			name := strings.ToLower(attribute(element, "val"))
			if level, isHeading := strings.CutPrefix(name, "heading "); isHeading {
				current.heading, _ = strconv.Atoi(level)
			} else if name == "title" {
				current.heading = 1
			}
		default:
			current.set(element)
		}
	})
	return styles, err
}

type paragraph struct {
	paragraphStyle
	text []byte
}

type wordTable struct {
	rows [][]string
	// The open cell.
	texts      []string
	span       int
	mergesDown bool
}

type wordReader struct {
	styles map[string]*paragraphStyle
	lists  *numbering
	blocks []Block
	// A text box puts paragraphs inside one, and tables nest too.
	paragraphs  []paragraph
	tables      []wordTable
	isHiddenRun bool
	// note is the mark that begins the next paragraph.
	note        string
	cells, size int
}

// isLeftOut is for what is deleted, for the properties before a tracked change, and for a copy that only older programs show.
func isLeftOut(name string) bool {
	return name == "del" || name == "moveFrom" || name == "pPrChange" || name == "rPrChange" || name == "Fallback"
}

func (r *wordReader) visit(path []string, token xml.Token) error {
	if slices.ContainsFunc(path, isLeftOut) {
		return nil
	}
	switch token := token.(type) {
	case xml.StartElement:
		r.start(path, token)
	case xml.CharData:
		if path[len(path)-1] == "t" {
			r.write(string(token))
		}
	case xml.EndElement:
		r.end(path[len(path)-1])
	}
	if r.cells > MaxCells {
		return ErrTooManyCells
	} else if r.size > MaxUnpacked {
		return ErrTooLarge
	}
	return nil
}

func (r *wordReader) write(text string) {
	if n := len(r.paragraphs); n > 0 && !r.isHiddenRun {
		r.paragraphs[n-1].text = append(r.paragraphs[n-1].text, text...)
	}
}

func (r *wordReader) start(path []string, element xml.StartElement) {
	value := attribute(element, "val")
	switch name := element.Name.Local; {
	case name == "p":
		r.paragraphs = append(r.paragraphs, paragraph{})
	case name == "r":
		r.isHiddenRun = false
	case name == "vanish":
		r.isHiddenRun = value != "0" && value != "false"
	case endsWith(path, "r", "tab"):
		r.write("\t")
	case name == "br" || name == "cr":
		r.write("\n")
	case name == "noBreakHyphen":
		r.write("-")
	case name == "footnoteReference" || name == "endnoteReference":
		r.write("[^" + name[:1] + attribute(element, "id") + "]")
	case name == "footnote" || name == "endnote":
		r.note = "[^" + name[:1] + attribute(element, "id") + "]: "
	case name == "tbl":
		r.tables = append(r.tables, wordTable{})
	case slices.Contains(path, "pPr") && len(r.paragraphs) > 0:
		current := &r.paragraphs[len(r.paragraphs)-1]
		if style := r.styles[value]; name == "pStyle" && style != nil {
			current.paragraphStyle = *style
		}
		current.set(element)
	case len(r.tables) > 0:
		r.cells += r.tables[len(r.tables)-1].start(name, value)
	}
}

// start returns how many cells it has added.
func (t *wordTable) start(name, value string) (cells int) {
	count, _ := strconv.Atoi(value)
	count = min(max(count, 1), maxSpan)
	switch name {
	case "tr":
		t.rows = append(t.rows, nil)
		return 1
	case "gridBefore":
		t.add(make([]string, count))
		return count
	case "tc":
		t.texts, t.span, t.mergesDown = nil, 1, false
		return 1
	case "gridSpan":
		t.span = count
		return count
	case "vMerge":
		t.mergesDown = value != "restart"
	}
	return 0
}

func (t *wordTable) add(cells []string) {
	if y := len(t.rows) - 1; y >= 0 {
		t.rows[y] = append(t.rows[y], cells...)
	}
}

// endCell repeats a cell that spans rows, so that each row stands alone. It returns the length of its text.
func (t *wordTable) endCell() int {
	cells := make([]string, max(t.span, 1))
	cells[0] = strings.Join(t.texts, "\n")
	if y := len(t.rows) - 1; t.mergesDown && y > 0 && len(t.rows[y]) < len(t.rows[y-1]) {
		cells[0] = t.rows[y-1][len(t.rows[y])]
	}
	t.add(cells)
	return len(cells[0])
}

func (r *wordReader) end(name string) {
	switch paragraphs, tables := len(r.paragraphs), len(r.tables); {
	case name == "p" && paragraphs > 0:
		ended := r.paragraphs[paragraphs-1]
		r.paragraphs = r.paragraphs[:paragraphs-1]
		if text := strings.TrimSpace(string(ended.text)); text != "" {
			r.add(Block{Text: r.note + r.lists.next(ended.list, ended.level) + text, Heading: ended.heading})
			r.note = ""
		}
	case name == "tc" && tables > 0:
		r.size += r.tables[tables-1].endCell()
	case name == "tbl" && tables > 0:
		ended := r.tables[tables-1]
		r.tables = r.tables[:tables-1]
		if ended.rows != nil {
			r.add(Block{Rows: ended.rows})
		}
	}
}

// add puts a block into the open cell as text, or else into the document.
func (r *wordReader) add(block Block) {
	r.size += len(block.Text)
	if len(r.tables) == 0 {
		r.blocks = append(r.blocks, block)
		return
	}
	table := &r.tables[len(r.tables)-1]
	if block.Rows == nil {
		table.texts = append(table.texts, block.Text)
	}
	for _, row := range block.Rows {
		table.texts = append(table.texts, strings.Join(row, " "))
	}
}
