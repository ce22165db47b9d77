package flows_test

import (
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/deckhand/deckhand/internal/testkit"
)

const (
	chunkSize  = 4000
	chunkCount = 12
)

// downloadSite links to a file that breaks off, one that stalls, and one that takes longer than an action waits.
func downloadSite(t *testing.T) *testkit.Site {
	site := testkit.Page(t, `<a href="/file/broken">Broken</a> <a href="/file/stalled">Stalled</a> <a href="/file/slow">Slow</a>`)
	site.HandleFunc("/file/{kind}", func(w http.ResponseWriter, r *http.Request) {
		kind := r.PathValue("kind")
		w.Header().Set("Content-Disposition", "attachment; filename="+kind+".csv")
		w.Header().Set("Content-Length", "48000")
		for range chunkCount {
			_, _ = w.Write([]byte(strings.Repeat("x", chunkSize)))
			w.(http.Flusher).Flush()
			if kind == "stalled" {
				<-r.Context().Done()
			}
			time.Sleep(time.Second)
			if kind != "slow" {
				return
			}
		}
	})
	return site
}

func downloadedSizes(t *testing.T, dir string) map[string]int64 {
	t.Helper()
	entries, _ := os.ReadDir(dir) // no folder, no files
	sizes := map[string]int64{}
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil {
			t.Fatal(err)
		}
		sizes[entry.Name()] = info.Size()
	}
	return sizes
}

func TestADownloadIsPartOfItsStep(t *testing.T) {
	user, site := newUser(t), downloadSite(t)
	user.Write("get.yaml", "version: 1\nvariables: {link: Broken}\nsteps:\n- goto: "+site.URL+"\n- click: ${link}\n  timeout: 3s\n"+
		"- title\n")
	failure := fails(t, user, "flow", "run", "get.yaml")
	testkit.Contains(t, failure, "step 2", `the download of "broken.csv" failed`)
	testkit.Contains(t, fails(t, user, "flow", "resume", runOf(t, failure)), "--skip or --repeat")
	testkit.Contains(t, fails(t, user, "flow", "run", "get.yaml", "--var", "link=Stalled"), "step 2", "nothing arrived for 3s")
}
