package office

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf16"
)

// Excel's own limits.
const (
	maxRows       = 1 << 20
	maxCellLength = 32767
)

const (
	schemas   = "http://schemas.openxmlformats.org/"
	relations = schemas + "officeDocument/2006/relationships"
	mediaType = "application/vnd.openxmlformats-officedocument.spreadsheetml."
	namespace = ` xmlns="` + schemas + `spreadsheetml/2006/main"`

	relationshipsTag = `<Relationships xmlns="` + schemas + `package/2006/relationships">`
	contentTypesPart = `<Types xmlns="` + schemas + `package/2006/content-types">` +
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
		`<Override PartName="/xl/workbook.xml" ContentType="` + mediaType + `sheet.main+xml"/>` +
		`<Override PartName="/xl/styles.xml" ContentType="` + mediaType + `styles+xml"/>` +
		`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + mediaType + `worksheet+xml"/></Types>`
	rootRelationshipsPart = relationshipsTag +
		`<Relationship Id="rId1" Type="` + relations + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`
	workbookPart = `<workbook` + namespace + ` xmlns:r="` + relations + `">` +
		`<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>`
	workbookRelationshipsPart = relationshipsTag +
		`<Relationship Id="rId1" Type="` + relations + `/worksheet" Target="worksheets/sheet1.xml"/>` +
		`<Relationship Id="rId2" Type="` + relations + `/styles" Target="styles.xml"/></Relationships>`
	// Style 1 is the format Text, under which a cell stays text when it is edited.
	stylesPart = `<styleSheet` + namespace + `><fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>` +
		`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
		`<borders count="1"><border/></borders><cellStyleXfs count="1"><xf numFmtId="0"/></cellStyleXfs>` +
		`<cellXfs count="2"><xf numFmtId="0" xfId="0"/><xf numFmtId="49" xfId="0" applyNumberFormat="1"/></cellXfs>` +
		`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`
)

// WriteWorkbook makes an XLSX file of one sheet. No cell becomes a formula or a date. A column becomes numbers only if every
// cell in it would be shown just as it is given; 007, 1.50 and a card number all stay text.
func WriteWorkbook(header []string, rows [][]string) ([]byte, error) {
	sheet, err := worksheet(header, rows)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, part := range [][2]string{
		{"[Content_Types].xml", contentTypesPart}, {"_rels/.rels", rootRelationshipsPart}, {"xl/workbook.xml", workbookPart},
		{"xl/_rels/workbook.xml.rels", workbookRelationshipsPart}, {"xl/styles.xml", stylesPart}, {"xl/worksheets/sheet1.xml", sheet},
	} {
		writer, err := archive.Create(part[0])
		if err != nil {
			return nil, err
		}
		if _, err := io.WriteString(writer, xml.Header+part[1]); err != nil {
			return nil, err
		}
	}
	err = archive.Close()
	return out.Bytes(), err
}

func worksheet(header []string, rows [][]string) (string, error) {
	isText, firstRow := textColumns(rows), 0
	if len(header) > 0 {
		rows, firstRow = append([][]string{header}, rows...), 1
	}
	unwritable := regexp.MustCompile(`_x[0-9A-Fa-f]{4}_|[\x00-\x08\x0b\x0c\x0e-\x1f]`)
	escape := func(match string) string { return fmt.Sprintf("_x%04X_%s", match[0], match[1:]) }
	var out strings.Builder
	out.WriteString(`<worksheet` + namespace + `><sheetData>`)
	for y, row := range rows {
		if y >= maxRows || len(row) > maxColumns {
			return "", fmt.Errorf("a sheet holds at most %d rows of %d cells", maxRows, maxColumns)
		}
		fmt.Fprintf(&out, `<row r="%d">`, y+1)
		for x, cell := range row {
			switch {
			case cell == "":
			case len(cell) > maxCellLength && len(utf16.Encode([]rune(cell))) > maxCellLength:
				return "", fmt.Errorf("a cell in row %d is longer than the %d characters that a sheet allows", y+1, maxCellLength)
			case y >= firstRow && !isText[x]:
				fmt.Fprintf(&out, `<c r="%s%d"><v>%s</v></c>`, columnName(x+1), y+1, cell)
			default:
				fmt.Fprintf(&out, `<c r="%s%d" s="1" t="inlineStr"><is><t xml:space="preserve">`, columnName(x+1), y+1)
				_ = xml.EscapeText(&out, []byte(unwritable.ReplaceAllStringFunc(cell, escape))) // a builder takes every write
				out.WriteString(`</t></is></c>`)
			}
		}
		out.WriteString(`</row>`)
	}
	return out.String() + `</sheetData></worksheet>`, nil
}

func textColumns(rows [][]string) map[int]bool {
	// The format General shows up to 11 characters of a number.
	const maxShown = 11
	number, isText := regexp.MustCompile(`^(0|-?[1-9]\d*|-?(0|[1-9]\d*)\.\d*[1-9])$`), map[int]bool{}
	for _, row := range rows {
		for x, cell := range row {
			isText[x] = isText[x] || cell != "" && (len(cell) > maxShown || !number.MatchString(cell))
		}
	}
	return isText
}

func columnName(number int) (name string) {
	for ; number > 0; number = (number - 1) / 26 {
		name = string(rune('A'+(number-1)%26)) + name
	}
	return name
}
