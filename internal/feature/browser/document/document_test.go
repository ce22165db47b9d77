package document

import (
	"archive/zip"
	"bytes"
	"compress/zlib"
	"context"
	"fmt"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/deckhand/deckhand/internal/feature/browser/document/office"
	"github.com/deckhand/deckhand/internal/feature/browser/document/pdfium"
)

func sample(t testing.TB, name string) Request {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return Request{Name: name, Data: data}
}

func mustParse(t *testing.T, engines *engines, request Request) *Document {
	t.Helper()
	doc, err := parse(t.Context(), engines, request)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func mustFail(t *testing.T, engines *engines, request Request, want string) {
	t.Helper()
	if _, err := parse(t.Context(), engines, request); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s: the error is %v, want one with %q", request.Name, err, want)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

func deflate(chunk []byte, times int) []byte {
	var out bytes.Buffer
	writer, _ := zlib.NewWriterLevel(&out, zlib.BestSpeed)
	for range times {
		_, _ = writer.Write(chunk)
	}
	_ = writer.Close()
	return out.Bytes()
}

func TestPDF(t *testing.T) {
	t.Parallel()
	engines := newEngines(pdfium.Options{})
	t.Cleanup(engines.close)
	t.Run("columns, Chinese, a scan, a rotated page and a form", func(t *testing.T) {
		doc := mustParse(t, engines, sample(t, "reportlab.pdf"))
		var columns string
		for _, side := range []string{"left", "right"} {
			for n := range 4 {
				columns += fmt.Sprintf("The %s column goes on with its line %d of prose\n", side, n)
			}
			columns += "\n"
		}
		equal(t, doc.Markdown(), "[page 1 of 4]\n# Report\n\n"+columns+"应付总额四百元\n\n"+
			"[page 2 of 4 has no text: it is a scan or a picture]\n\n"+
			"[page 3 of 4]\n| Boat | Fee |\n| --- | --- |\n| Tern | 40.00 |\n| Skua | 55.00 |\n\n[page 4 of 4]\nHolder\n\nAnn Wren")
	})
	t.Run("justified columns are no table", func(t *testing.T) {
		doc := mustParse(t, engines, sample(t, "columns.pdf"))
		equal(t, regexp.MustCompile(`P\d|\t`).FindAllString(doc.Text(), -1), strings.Fields("P0 P1 P2 P3 P4 P5 P6 P7"))
	})
	t.Run("LaTeX's accents, headings and tables", func(t *testing.T) {
		doc := mustParse(t, engines, sample(t, "latex.pdf"))
		equal(t, regexp.MustCompile(`Müller|René|(?m:^#+ .*)`).FindAllString(doc.Markdown(), -1),
			[]string{"# On “Moorings”", "Müller", "René", "## Contents", "## 1 Fees"})
		var tables []string
		for _, table := range doc.Tables[1:] { // after the table of contents
			tables = append(tables, fmt.Sprint(table.Header, table.Rows))
		}
		equal(t, tables, []string{
			"[Boat Length Fee] [[Tern II 7.5 40.00] [Skua 11 1,055.00] [Grey Gull 9 ]]",
			"[Day Open] [[Mon 8] [Tue 9] [Wed 10]]", "[Name Port] [[Tern Leith] [Skua Oban] [Gull Wick]]",
		})
	})
	for _, name := range []string{"ruled.pdf", "unruled.pdf"} {
		t.Run(name, func(t *testing.T) {
			var want [][]string
			for n := range 60 {
				row := []string{fmt.Sprintf("2031-04-%02d", n%28+1), fmt.Sprint("Mooring fee ", n), fmt.Sprint(n*13, ".50"), ""}
				if n%3 == 0 {
					row[2], row[3] = "", "1,200.00"
				}
				want = append(want, row)
			}
			want[3][1] += " with a very long explanation that is bound to wrap onto another line of the same cell"
			tables := mustParse(t, engines, sample(t, name)).Tables
			equal(t, len(tables), 1)
			equal(t, tables[0].Header, []string{"Date", "Description", "Debit", "Credit"})
			equal(t, tables[0].Rows, want)
		})
	}
	t.Run("a picture of a page", func(t *testing.T) {
		request := sample(t, "reportlab.pdf")
		request.Pages, request.Side = "2", 200
		picture, err := png.Decode(bytes.NewReader(mustParse(t, engines, request).Pages[0].Picture))
		if err != nil {
			t.Fatal(err)
		}
		equal(t, picture.Bounds().Dy(), 200)
		equal(t, color.RGBAModel.Convert(picture.At(50, 50)), color.Color(color.RGBA{R: 255, A: 255}))
	})
	t.Run("refusals", func(t *testing.T) {
		mustFail(t, engines, sample(t, "encrypted.pdf"), "encrypted")
		request := sample(t, "ruled.pdf")
		for pages, want := range map[string]string{"4": "no page 4, only 3 pages", "3-2": "must be", "0": "must be", ",": "must be"} {
			request.Pages = pages
			mustFail(t, engines, request, want)
		}
		mustFail(t, engines, Request{Name: "cut.pdf", Data: request.Data[:500]}, "damaged")
		mustFail(t, engines, Request{Name: "login.pdf", Data: []byte("<html>Sign in")}, `it begins "<html>Sign in"`)
	})
	t.Run("one that unpacks past the limit", func(t *testing.T) {
		packed := deflate(deflate(bytes.Repeat([]byte(" "), 1<<20), pdfium.MaxMemory>>20), 1)
		file := fmt.Sprintf("%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"+
			"3 0 obj<</Type/Page/Parent 2 0 R/Contents 4 0 R>>endobj\n4 0 obj<</Length %d/Filter[/FlateDecode/FlateDecode]>>\n"+
			"stream\n%s\nendstream endobj\ntrailer<</Root 1 0 R>>", len(packed), packed)
		mustFail(t, engines, Request{Name: "bomb.pdf", Data: []byte(file)}, "limit of 512 MB")
	})
}

func TestWorkbook(t *testing.T) {
	t.Parallel()
	request := sample(t, "libreoffice.xlsx")
	doc := mustParse(t, nil, request)
	equal(t, doc.Tables, []Table{{
		Titles: []string{"Harbour accounts"}, Header: strings.Fields("Day Code Berth Amount Double Paid At Note"),
		Rows: [][]string{
			{"2031-04-09", "007", "00042", "1234.56789", "2469.13578", "TRUE", "2031-04-09 13:05:00", "泊位\nfee"},
			{"", "", "", "0.125", "#DIV/0!", "FALSE", "08:30:00", ""},
		},
	}})
	equal(t, doc.Notes, []string{`this is the sheet "April"; give sheet for "May", "Rates" (hidden)`})
	request.Sheet = "may"
	equal(t, mustParse(t, nil, request).Text(), "Only\t1")
	request.Sheet = "June"
	mustFail(t, nil, request, `no sheet "June", only "April", "May"`)

	doc = mustParse(t, nil, sample(t, "openpyxl.xlsx"))
	equal(t, doc.Tables[0].Rows[0][4], "=D4*2")
	equal(t, doc.Notes[1], "the file holds no value for 2 formulas, shown as written")
}

func TestWrittenWorkbookReadsBack(t *testing.T) {
	t.Parallel()
	header, rows := []string{"Code", "Count"}, [][]string{{"007", "3"}, {"=1+1", "-2.5"}, {"a_x0041_\x01\n<b>", ""}, {"1e5", "0"}}
	data, err := office.WriteWorkbook(header, rows)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, mustParse(t, nil, Request{Data: data}).Tables, []Table{{Header: header, Rows: rows}})
}

func TestWordDocument(t *testing.T) {
	t.Parallel()
	equal(t, mustParse(t, nil, sample(t, "terms.docx")).Markdown(), "Harbour Office\n\n# Terms\n\nPay within 30 days.\n\n"+
		"1. Moor\n\n2. Pay\n\n- Fuel\n\n| Boat | Fee |\n| --- | --- |\n| Tern | 40 |\n| Tern | 55 |")
	tracked := archive(map[string]string{"word/document.xml": `<document><p><r><t>Pay </t></r><del><r><delText>40</delText></r></del>` +
		`<ins><r><t>55</t></r></ins><moveFrom><r><t>gone</t></r></moveFrom></p></document>`})
	equal(t, mustParse(t, nil, tracked).Text(), "Pay 55")
}

func archive(parts map[string]string) Request {
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	for name, content := range parts {
		part, _ := writer.Create(name)
		_, _ = part.Write([]byte(content))
	}
	_ = writer.Close()
	return Request{Name: "made.xlsx", Data: out.Bytes()}
}

func workbook(rows, shared string) Request {
	return archive(map[string]string{
		"xl/workbook.xml":            `<workbook><workbookPr date1904="1"/><sheets><sheet name="A" id="1"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="1" Target="/xl/a.xml"/></Relationships>`,
		"xl/styles.xml":              `<styleSheet><cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="46"/></cellXfs></styleSheet>`,
		"xl/sharedStrings.xml":       `<sst><si><t>` + shared + `</t><rPh><t>guide</t></rPh></si></sst>`,
		"xl/a.xml":                   `<worksheet><sheetData>` + rows + `</sheetData></worksheet>`,
	})
}

func TestCellsWithoutReferences(t *testing.T) {
	t.Parallel()
	row := `<row><c s="1"><v>1</v></c><c s="2"><v>1.5</v></c><c t="s"><v>0</v></c><c><v>1E-7</v></c><c><v>12345678901234567</v></c></row>`
	equal(t, mustParse(t, nil, workbook(row, "東京")).Text(), "1904-01-02\t36:00:00\t東京\t0.0000001\t12345678901234567")
}

func TestHiddenCellsAreNoted(t *testing.T) {
	t.Parallel()
	doc := mustParse(t, nil, workbook(`<col min="1" max="1" hidden="true"/><row hidden="0"><c><v>1</v></c></row>`+
		`<row hidden="1"><c><v>2</v></c></row><row hidden="1"/><row><c><v>3</v></c></row>`, ""))
	equal(t, doc.Text(), "1\n2\n3")
	equal(t, doc.Notes, []string{
		"this includes 1 row that the sheet hides or filters out", "this includes the columns that the sheet hides",
	})
}

func TestHostileOfficeFiles(t *testing.T) {
	t.Parallel()
	mustFail(t, nil, workbook(strings.Repeat(" ", office.MaxUnpacked), ""), "limit of 128 MB")
	mustFail(t, nil, workbook(strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 200), strings.Repeat("x", 1<<20)), "limit of 128 MB")
	mustFail(t, nil, workbook(strings.Repeat(`<row><c r="XFD1"><v>1</v></c></row>`, 400), ""), "limit of 5 million cells")
	mustFail(t, nil, workbook(`<row><c t="s"><v>9</v></c></row>`, ""), "damaged")
	mustFail(t, nil, workbook(strings.Repeat("<a>", 1000), ""), "damaged")
	mustFail(t, nil, archive(map[string]string{
		"word/document.xml": `<!DOCTYPE d [<!ENTITY e SYSTEM "other.xml">]><document><p><r><t>&e;</t></r></p></document>`,
	}), "damaged")
	mustFail(t, nil, archive(map[string]string{"a.txt": ""}), "ZIP archive of another kind")
	mustFail(t, nil, Request{Name: "old.xls", Data: []byte("\xd0\xcf\x11\xe0")}, "old Office format")
	mustFail(t, nil, Request{Name: "a.png", Data: []byte("\x89PNG\r\n\x1a\n\x00")}, "not text")
}

func TestSeparatedValues(t *testing.T) {
	t.Parallel()
	gbk, _ := simplifiedchinese.GBK.NewEncoder().String("姓名,金额\n我们的公司,40\n")
	for _, test := range []struct{ name, content, want string }{
		{"a.csv", "\ufeffCode,Note\r\n=\"007\",\"a, \"\"b\"\"\nc\"\r\n\r\n", "[Code Note] [[007 a, \"b\"\nc]]"},
		{"a.csv", "Boat;Fee\nTern;40,50\n", "[Boat Fee] [[Tern 40,50]]"},
		{"a.csv", "sep=|\nBoat|Fee\n5\" Tern|40", `[Boat Fee] [[5" Tern 40]]`},
		{"a.csv", "Statement\nBoat,Fee,Day\nTern,40\nSkua,55,1\n", "[Boat Fee Day] [[Tern 40 ] [Skua 55 1]]"},
		{"a.csv", gbk, "[姓名 金额] [[我们的公司 40]]"},
		{"a.csv", "Name,Fee\nM\xfcller,4", "[Name Fee] [[Müller 4]]"},
		{"a.tsv", "Boat\tFee\n\"Tern\" II\t\n", `[Boat Fee] [["Tern" II ]]`},
		{"export", "\xff\xfeA\x00\t\x00B\x00\n\x001\x00\t\x002\x00", "[A B] [[1 2]]"},
	} {
		table := mustParse(t, nil, Request{Name: test.name, Data: []byte(test.content)}).Tables[0]
		equal(t, fmt.Sprint(table.Header, table.Rows), test.want)
	}
	doc := mustParse(t, nil, Request{Name: "a.csv", Data: []byte("A,B\n\"1,2\n3,4")})
	equal(t, doc.Tables, nil)
	equal(t, doc.Notes, []string{"it cannot be read as rows: line 2 has a quote that is not closed, or text after its closing quote"})
}

func TestReaderWithoutAProgram(t *testing.T) {
	t.Parallel()
	var reader Reader
	defer reader.Close()
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := reader.Read(cancelled, sample(t, "terms.docx")); err == nil {
		t.Error("a cancelled reading succeeded")
	}
	doc, err := reader.Read(t.Context(), sample(t, "terms.docx"))
	if err != nil || doc.Kind != DOCX {
		t.Errorf("got %v, %v", doc, err)
	}
}

func FuzzOffice(f *testing.F) {
	f.Add(`<row><c r="B1" s="1"><v>4</v></c></row>`,
		`<document><tbl><tr><tc><vMerge/><p><pPr><numId val="1"/></pPr></p></tc></tr></tbl></document>`)
	f.Fuzz(func(t *testing.T, rows, body string) {
		for _, request := range []Request{
			workbook(rows, "a"), archive(map[string]string{"word/document.xml": body}), {Name: "a.csv", Data: []byte("a" + body)},
		} {
			doc, err := parse(t.Context(), nil, request)
			if err != nil {
				continue
			}
			doc.Markdown()
			for _, table := range doc.Tables {
				if len(table.Rows) > 0 && width(table.Rows) != len(table.Header) {
					t.Errorf("the rows are not as wide as the header: %v", table)
				}
			}
		}
	})
}
