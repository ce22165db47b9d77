package sheet_test

import (
	"archive/zip"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/deckhand/deckhand/internal/feature/flow/sheet"
)

func saved(in encoding.Encoding, text string) string {
	encoded, _ := in.NewEncoder().String(text)
	return encoded
}

func read(text, named string) (rows string, err error) {
	found, err := sheet.Read([]byte(text), named, []string{"first_name", "zip"})
	for _, row := range found.Rows {
		rows += fmt.Sprintf("[%s|%s]", row.Cells["first_name"], row.Cells["zip"])
	}
	return rows, err
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "first_name,zip\n\"张三, Jr\",007\n5\" Bo,\n"
	for name, text := range map[string]string{
		"clean":      clean,
		"BOM, CRLF":  "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":         strings.ReplaceAll(clean, "\n", "\r"),
		"GBK":        saved(simplifiedchinese.GBK, clean),
		"UTF-16 tab": saved(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "first_name\tzip\r\n张三, Jr\t007\r\n5\" Bo\t\r\n"),
		"semicolons": "Orders, March;\n;\nFirst Name;ZIP;\n张三, Jr;007;\n;;\n5\" Bo;;\n",
		"sep line":   "sep=|\nzip|note|first_name\n=\"007\"|a,b;c|张三, Jr\n||5\" Bo",
		"two pages":  "first_name, zip\n\"张三, Jr\", 007\nfirst_name, zip\n5\" Bo,\n",
	} {
		if rows, err := read(text, ""); err != nil || rows != `[张三, Jr|007][5" Bo|]` {
			t.Errorf("%s: %s, %v", name, rows, err)
		}
	}
	if rows, err := read(saved(charmap.Windows1252, "first_name\nJosé\n"), "windows-1252"); err != nil || rows != "[José|]" {
		t.Error(rows, err)
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for text, cause := range map[string]string{
		"":                                 "empty",
		"first_name,zip\n":                 "no rows",
		"a,b\n1,2\n":                       "names any of the columns first_name, zip",
		"zip,ZIP\n1,2\n":                   "the column zip twice",
		"first_name,zip\nBo\n":             "line 2 has only 1",
		"first_name,zip\nSmith, Jo,1\n":    "line 2 has 3 cells",
		"first_name,zip\n\"Bo,1\nJo,2\n":   "line 2 has a quote that is not closed",
		"first_name,zip\nBo,1\nTotal,1\n":  "line 3 is a row of totals",
		"Report by,zip\n\nzip,x\n1,2\n":    "could each be the header",
		"first_name,zip\nBo,1.23457E+11\n": "format the column as text",
		"PK\x03\x04":                       "damaged",
		"\xd0\xcf\x11\xe0":                 "workbook",
		saved(charmap.Windows1252, "first_name\nGrüße\nJosé\nÖÄ"):                         "--encoding",
		saved(korean.EUCKR, "first_name\n김민준 서울특별시 종로구\n이서연 부산광역시\n"):                     "--encoding",
		saved(korean.EUCKR, "first_name\n이서연\n박지훈\n"):                                     "--encoding",
		saved(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "first_name\nBo\n"): "--encoding",
		"\xff\xfez\x00i\x00p\x00\n\x001":                                                  "cut off",
		saved(japanese.ShiftJIS, "first_name\n山田太郎\n"):                                    "--encoding",
		saved(traditionalchinese.Big5, "first_name\n陳大文\n王小明\n"):                          "--encoding",
		saved(charmap.Windows1251, "first_name\nИванов\nПетров Иван\n"):                   "--encoding",
	} {
		if rows, err := read(text, ""); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: %s, %v", text, rows, err)
		}
	}
}

func TestANamedEncoding(t *testing.T) {
	for _, c := range []struct{ text, named, want string }{
		{saved(korean.EUCKR, "first_name\n김민준\n"), "euc-kr", "[김민준|]"},
		{saved(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "first_name\nBo\n"), "utf-16le", "[Bo|]"},
		{"\ufefffirst_name\n张三\n", "gbk", "[张三|]"},
	} {
		if rows, err := read(c.text, c.named); err != nil || rows != c.want {
			t.Errorf("%s: %s, %v", c.named, rows, err)
		}
	}
	if rows, err := read("first_name\nJos\xe9\n", "shift_jis"); err == nil {
		t.Errorf("read as %s", rows)
	}
}

func TestAChineseHeaderProvesGBK(t *testing.T) {
	found, err := sheet.Read([]byte(saved(simplifiedchinese.GBK, "产地\r\n喆鑫\r\n")), "", []string{"产地"})
	if err != nil || found.Rows[0].Cells["产地"] != "喆鑫" {
		t.Error(found, err)
	}
}

func TestARowOfTotalsSumsItsColumns(t *testing.T) {
	for rows, isTotals := range map[string]bool{
		"Shell;London\nTotal;Paris":                 false,
		"Shell;10\nBP;20\nTotal;25":                 false,
		"Alder;1\nBirch;2\nCedar;3":                 false,
		"Shell;n/a\nBP;20\nTotal;20":                false,
		"Shell;10\nBP;20\nTotal;30":                 true,
		"Shell;10\nBP;\nGrand total:;10":            true,
		"Shell;10\nBP;20\n;30":                      true,
		"甲;0.1\n乙;0.2\n合计;0.3":                      true,
		"Shell;$1,200.50\nBP;-$200\nSum;$1,000.50":  true,
		"Shell;1.200,50 €\nBP;9,5 €\nSumme;1.210 €": true,
	} {
		if _, err := read("first_name;zip\n"+rows, ""); (err != nil) != isTotals {
			t.Errorf("%q: %v", rows, err)
		}
	}
}

func TestFilteredRowsAreRefused(t *testing.T) {
	const rows = `<row><c t="str"><v>zip</v></c></row><row hidden="1"><c><v>1</v></c></row><row><c><v>2</v></c></row>`
	var file strings.Builder
	archive := zip.NewWriter(&file)
	err := archive.AddFS(fstest.MapFS{
		"xl/workbook.xml":            {Data: []byte(`<workbook><sheets><sheet name="A" id="1"/></sheets></workbook>`)},
		"xl/_rels/workbook.xml.rels": {Data: []byte(`<Relationships><Relationship Id="1" Target="/xl/a.xml"/></Relationships>`)},
		"xl/a.xml":                   {Data: []byte(`<worksheet><sheetData>` + rows + `</sheetData></worksheet>`)},
	})
	if err != nil || archive.Close() != nil {
		t.Fatal(err)
	}
	if got, err := read(file.String(), ""); err == nil || !strings.Contains(err.Error(), "hidden or filtered rows") {
		t.Errorf("%s, %v", got, err)
	}
}
