package session_test

import (
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestFileNamesInAnyLocale(t *testing.T) {
	t.Parallel()
	site := testkit.Page(t, `<script src=/report.js></script><a href="/file?报告.txt">Short</a>
<a href="/file?`+strings.Repeat("報告", 45)+`.pdf">Long</a>
<label>Picture <input type=file onchange="files[0].text().then(text => document.title = files[0].name + ': ' + text)"></label>`)
	site.HandleFunc("/file", func(w http.ResponseWriter, r *http.Request) {
		for name := range r.URL.Query() {
			w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
		}
		w.Header().Set("Content-Type", "application/octet-stream")
		_, _ = w.Write([]byte("figures"))
	})
	for _, locale := range [][]string{{"LANG=", "LC_ALL="}, {"LANG=xx_XX.UTF-8", "LC_ALL=C"}} {
		user := testkit.NewUser(t, locale...)
		user.Run("goto", site.URL)
		user.Run("upload", "Picture", user.Write("图 1.txt", "first"))
		testkit.Eventually(t, "the page has read the file", func() bool { return strings.Contains(user.Run("title"), "图 1.txt: first") })
		testkit.Contains(t, user.Run("eval", "navigator.language + ' ' + Intl.NumberFormat().format(1234.5)"), "en-US 1,234.5")
		user.Run("click Short && click Long && click Long")
		for _, name := range []string{"报告.txt", strings.Repeat("報告", 41) + "報.pdf", strings.Repeat("報告", 41) + " (2).pdf"} {
			if content := readFile(t, user.Home, "downloads", name); content != "figures" {
				t.Errorf("%s holds %q", name, content)
			}
		}
	}
}

func TestNoCopyOutlivesADeletion(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	user.Run("profile", "import", "work", user.Write("state.json", `[{"name":"sid","value":"crumb","domain":"shop.test"}]`))
	setSecret(t, user, "pin", "1234")
	// As a kill in mid-save leaves them. The process with the id 1 is alive, as one may be that got the writer's id.
	copies := []string{"profiles/.work.json.1-4471.tmp", "profiles/.work.json.2901384756", ".secrets.json.1-4471.tmp"}
	for _, name := range copies {
		user.Write("../.deckhand/"+name, "crumb")
	}
	user.Run("profile", "delete", "work")
	user.Run("secret", "delete", "pin")
	for _, name := range copies {
		if _, err := os.Stat(filepath.Join(user.Home, name)); err == nil {
			t.Errorf("%s is still there", name)
		}
	}
}
