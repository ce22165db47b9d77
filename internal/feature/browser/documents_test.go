package browser_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/testkit"
)

func sampleDocument(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("document/testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestDocuments(t *testing.T) {
	invoice := testkit.PDF("Total due 418 crowns", "Pay by May")
	const text = "[page 1 of 2]\nTotal due 418 crowns\n\n[page 2 of 2]\nPay by May"
	together(t, map[string]func(*testing.T, *testkit.Agent){
		"a PDF in the tab": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Pages(t, map[string]string{"invoice.pdf": invoice, "statement.pdf": sampleDocument(t, "ruled.pdf")})
			testkit.Contains(t, agent.Open(site.URL+"/invoice.pdf"),
				"\nPDF of 2 pages\nbutton \"Download\"", "browser_get_text reads the PDF")
			equal(t, agent.Call("browser_get_text", nil), text)
			equal(t, agent.Call("browser_get_markdown", args{"pages": "2"}), "[page 2 of 2]\nPay by May")
			testkit.Contains(t, agent.Call("browser_snapshot", args{"find": "due"}), `"Total due 418 crowns"`)
			testkit.Contains(t, agent.Fails("NOT_FOUND", "browser_table", nil), "no table was found")
			agent.Open(site.URL + "/statement.pdf")
			testkit.Contains(t, agent.Call("browser_table", nil), "Date\tDescription\tDebit\tCredit\n", "\n60 rows from 3 pages")
		},
		"a PDF that answers a form is not asked for again": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t, `<form method=post action=/print><button>Print</button></form>`)
			var requests atomic.Int32
			site.HandleFunc("/print", func(w http.ResponseWriter, _ *http.Request) {
				requests.Add(1)
				w.Header().Set("Content-Type", "application/pdf")
				w.Header().Set("Cache-Control", "no-store")
				fmt.Fprint(w, invoice)
			})
			agent.Open(site.URL)
			agent.Run("click Print")
			equal(t, agent.Call("browser_get_text", nil), text)
			equal(t, fmt.Sprint(requests.Load()), "1")
		},
		"a blob in the tab": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Pages(t, map[string]string{"invoice.pdf": invoice, "index.html": `<button
onclick="fetch('invoice.pdf').then(r => r.blob()).then(blob => location = window.URL.createObjectURL(blob))">View</button>`}).URL)
			agent.Run("click View && wait --url 'blob:*'")
			equal(t, agent.Call("browser_get_text", nil), text)
		},
		"a revoked blob in a frame, and a hidden frame": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Pages(t, map[string]string{"invoice.pdf": invoice, "other.pdf": testkit.PDF("Unseen"), "index.html": `
<h1>Your invoice</h1><iframe id=shown width=600 height=400></iframe><iframe src=other.pdf style="visibility:hidden"></iframe>
<script>fetch('invoice.pdf').then(r => r.blob()).then(blob => {
  shown.src = URL.createObjectURL(blob); shown.onload = () => { URL.revokeObjectURL(shown.src); report('shown') } })</script>`})
			agent.Open(site.URL)
			site.Expect("shown")
			got := agent.Call("browser_get_text", nil)
			testkit.Contains(t, got, "Your invoice\n\n[a PDF in the page: blob:", text)
			testkit.Lacks(t, got, "Unseen")
			equal(t, agent.Call("browser_get_text", args{"selector": "#shown"}), text)
			equal(t, agent.Call("browser_get_text", args{"selector": "h1"}), "Your invoice")
		},
		"an encrypted PDF in the tab": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Pages(t, map[string]string{"a.pdf": sampleDocument(t, "encrypted.pdf")})
			testkit.Contains(t, agent.Open(site.URL+"/a.pdf"), "PDF (encrypted)")
			testkit.Contains(t, agent.Fails("INVALID_ARGUMENT", "browser_get_text", nil), "encrypted")
		},
		"the latest download of a name": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<a href="/download?name=fees-4.csv&body=Boat,Fee%0ATern,007">Old</a>
<a href="/download?name=fees-4.csv&body=Boat,Fee%0ASkua,008">New</a>`).URL)
			testkit.Contains(t, agent.Run("click Old"), "to read it, give browser_table its name as file")
			agent.Run("click New")
			for _, name := range []string{"fees-4.csv", "fees-*.csv", "download://fees-4.csv"} {
				equal(t, agent.Call("browser_table", args{"file": name}), "Boat\tFee\nSkua\t008\n1 row")
			}
			agent.Fails("NOT_FOUND", "browser_get_text", args{"file": "other.csv"})
			agent.Fails("SECURITY_DENY", "browser_get_text", args{"file": "../.deckhand/config.yaml"})
			agent.Fails("INVALID_ARGUMENT", "browser_get_text", args{"pages": "1"})
		},
	})
}

func TestFilesNeedNoBrowser(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t, "DECKHAND_BROWSER=/no/such/browser")
	for _, name := range []string{"reportlab.pdf", "libreoffice.xlsx", "terms.docx"} {
		user.Write(name, sampleDocument(t, name))
	}
	user.Write("long.csv", "Id,Name\n"+strings.Repeat("1,a name that is long enough\n", 6000))
	agent := user.Agent()
	testkit.Contains(t, agent.Call("browser_get_markdown", args{"file": "terms.docx"}), "# Terms\n")
	testkit.Contains(t, agent.Call("browser_table", args{"file": "libreoffice.xlsx"}),
		"2031-04-09\t007\t", "\"泊位\nfee\"\n", `give sheet for "May"`, `above the header: "Harbour accounts"`)
	testkit.Contains(t, agent.Call("browser_get_text", args{"file": "long.csv"}), "more characters (offset=")
	testkit.Contains(t, agent.Call("browser_table", args{"file": "long.csv"}), "enough\n… 4857 more rows (offset=1143)\n6000 rows")
	testkit.Contains(t, agent.Call("browser_table", args{"file": "long.csv", "offset": 5999}), "Id\tName\n1\t", "\n1 row")

	testkit.Contains(t, agent.Call("browser_get_text", args{"file": "reportlab.pdf", "pages": "2"}),
		"[page 2 of 4 has no text", "give browser_screenshot the same file and pages=2")
	testkit.Contains(t, agent.Call("browser_table", args{"file": "reportlab.pdf"}), "2 rows; there may be more: not every page has text")
	shown, _ := agent.Try("browser_screenshot", args{"file": "reportlab.pdf", "pages": "2-3"})
	if _, isImage := shown.Content[len(shown.Content)-1].(*sdk.ImageContent); !isImage || len(shown.Content) != 3 {
		t.Errorf("two pages gave %#v", shown.Content)
	}

	user.Run("table", "--file", "libreoffice.xlsx", "--output", "copy.xlsx")
	testkit.Contains(t, user.Run("table", "--file", "copy.xlsx", "--format", "json"), `{"Day":"2031-04-09","Code":"007","Berth":"00042",`)
}

func TestFlowDownloadsAStatement(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	site := testkit.Page(t, `<form action=/download><input type=hidden name=name value=statement.csv>
<label>Account <textarea name=body></textarea></label><button>Export</button></form>`)
	user.Run("goto", site.URL)
	user.Run("fill", "Account", "Boat,Fee\nTern,40")
	user.Run("click", "Export")
	user.Run("table", "--file", "statement.csv")
	user.Run("flow", "save", "statement", "--var", "rows=Boat,Fee\nTern,40")
	got := user.Run("flow", "run", "statement", "--var", "rows=Boat,Fee\nSkua,55")
	testkit.Contains(t, got, "Skua")
	testkit.Lacks(t, got, "Tern")
}

func TestPDFFromAViewerThatCannotBeAsked(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	user.Run("goto", testkit.Pages(t, map[string]string{"invoice.pdf": testkit.PDF("Total due")}).URL+"/invoice.pdf")
	user.Run("frame", "1")
	user.Run("eval", "document.querySelector('pdf-viewer').currentController.getSaveDataBlock = null")
	user.Run("frame", "0")
	equal(t, user.Run("text"), "[page 1 of 1]\nTotal due")
}
