package sheet_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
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
		"first_name,zip\nBo,1\nTotal,1\n":  "line 3 looks like a row of totals",
		"Report by,zip\n\nzip,x\n1,2\n":    "could each be the header",
		"first_name,zip\nBo,1.23457E+11\n": "format the column as text",
		"PK\x03\x04":                       "workbook",
		saved(charmap.Windows1252, "first_name\nGrüße\nJosé\nÖÄ"):       "--encoding",
		saved(japanese.ShiftJIS, "first_name\n山田太郎\n"):                  "--encoding",
		saved(traditionalchinese.Big5, "first_name\n陳大文\n王小明\n"):        "--encoding",
		saved(charmap.Windows1251, "first_name\nИванов\nПетров Иван\n"): "--encoding",
	} {
		if rows, err := read(text, ""); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: %s, %v", text, rows, err)
		}
	}
}
