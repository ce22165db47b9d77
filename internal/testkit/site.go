package testkit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"
)

// Each report travels on a connection of its own, so it carries its place in the order.
const reportScript = `{
  const post = fetch.bind(globalThis), clock = Date.now, to = new URL('/report', document.currentScript.src);
  let sent = 0;
globalThis.report = text => void post(to, {method: 'POST', mode: 'no-cors', keepalive: true,
	body: JSON.stringify({at: clock(), n: sent++, text: String(text)})});
}`

// A Site serves pages at two origins that are different sites, so a frame on the other one runs in
// another process. In a page, {{OTHER}} stands for that origin. Besides its files it answers:
//
//	/report.js                 defines report(text), which the test reads with [Site.Expect]
//	/delay?ms=N&body=TEXT      after that long
//	/hang, /stream             never, and without end
//	/status?code=N, /redirect?to=PATH, /download?name=N&body=TEXT
type Site struct {
	*http.ServeMux
	URL, Other string

	t       testing.TB
	mu      sync.Mutex
	reports []pageReport
}

type pageReport struct {
	At, N int64
	Text  string
}

// Pages serves pages that are given by their paths. One that does not begin with a doctype gets one, and report.js.
func Pages(t testing.TB, pages map[string]string) *Site {
	files := fstest.MapFS{}
	for name, content := range pages {
		if strings.HasSuffix(name, ".html") && !strings.HasPrefix(content, "<!doctype") {
			content = `<!doctype html><meta charset="utf-8"><script src="/report.js"></script>` + content
		}
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return Serve(t, files)
}

// Page serves one page, at the site's root.
func Page(t testing.TB, html string) *Site { return Pages(t, map[string]string{"index.html": html}) }

// Serve serves files until the test ends.
func Serve(t testing.TB, files fs.FS) *Site {
	s := &Site{ServeMux: http.NewServeMux(), t: t}
	server := httptest.NewServer(s)
	s.URL, s.Other = server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	t.Cleanup(func() {
		server.CloseClientConnections()
		_ = server.Config.Close()
	})
	s.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		name := strings.TrimPrefix(r.URL.Path, "/")
		if name == "" {
			name = "index.html"
		}
		content, err := fs.ReadFile(files, name)
		if err != nil {
			http.NotFound(w, r)
			return
		}
		// A page's own declaration of its encoding must be the only one.
		kind, _, _ := strings.Cut(mime.TypeByExtension(path.Ext(name)), ";")
		w.Header().Set("Content-Type", cmp.Or(kind, "application/octet-stream"))
		fmt.Fprint(w, strings.ReplaceAll(string(content), "{{OTHER}}", s.Other))
	})
	s.addRoutes()
	return s
}

func (s *Site) addRoutes() {
	s.HandleFunc("/report.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprint(w, reportScript)
	})
	s.HandleFunc("/report", func(w http.ResponseWriter, r *http.Request) {
		var report pageReport
		if body, err := io.ReadAll(r.Body); err == nil && json.Unmarshal(body, &report) == nil {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.reports = append(s.reports, report)
		}
		w.WriteHeader(http.StatusNoContent)
	})
	s.HandleFunc("/delay", func(w http.ResponseWriter, r *http.Request) {
		millis, _ := strconv.Atoi(r.URL.Query().Get("ms"))
		select {
		case <-time.After(time.Duration(millis) * time.Millisecond):
		case <-r.Context().Done():
		}
		kinds := map[string]string{"script": "text/javascript", "style": "text/css", "document": "text/html", "iframe": "text/html"}
		w.Header().Set("Content-Type", cmp.Or(kinds[r.Header.Get("Sec-Fetch-Dest")], "text/plain")+"; charset=utf-8")
		w.Header().Set("Access-Control-Allow-Origin", "*")
		fmt.Fprint(w, r.URL.Query().Get("body"))
	})
	s.HandleFunc("/hang", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	s.HandleFunc("/stream", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for ticks := time.Tick(200 * time.Millisecond); r.Context().Err() == nil; <-ticks {
			fmt.Fprint(w, "data: tick\n\n")
			_ = http.NewResponseController(w).Flush()
		}
	})
	s.HandleFunc("/status", func(w http.ResponseWriter, r *http.Request) {
		code, _ := strconv.Atoi(r.URL.Query().Get("code"))
		w.WriteHeader(code)
		fmt.Fprintf(w, "<!doctype html><title>Status %d</title><h1>Status %[1]d</h1>", code)
	})
	s.HandleFunc("/redirect", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusFound)
	})
	s.HandleFunc("/download", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": r.URL.Query().Get("name")}))
		fmt.Fprint(w, r.URL.Query().Get("body"))
	})
}

// Named is the site's address under a name that ends in .test, which the test's browser resolves to it.
func (s *Site) Named(host string) string { return strings.Replace(s.URL, "127.0.0.1", host, 1) }

// Reports lists what the pages have reported so far, in order.
func (s *Site) Reports() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	slices.SortStableFunc(s.reports, func(a, b pageReport) int { return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.N, b.N)) })
	texts := []string{}
	for _, report := range s.reports {
		texts = append(texts, report.Text)
	}
	return texts
}

// Expect fails the test unless the pages have reported exactly this. A report can still be on its
// way when its page has gone, so it waits for as many as it expects.
func (s *Site) Expect(wanted ...string) {
	s.t.Helper()
	deadline, ticks := time.Now().Add(10*time.Second), time.Tick(10*time.Millisecond)
	for len(s.Reports()) < len(wanted) && time.Now().Before(deadline) {
		<-ticks
	}
	if got := s.Reports(); !slices.Equal(got, wanted) {
		s.t.Errorf("the page reported %q, and not %q", got, wanted)
	}
}
