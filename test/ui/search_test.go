package ui_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"testing"

	"github.com/deckhand/deckhand/internal/feature/search/searchtest"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestSearchManager(t *testing.T) {
	t.Parallel()
	hub, _ := url.Parse(searchtest.NewHub(t, searchtest.Tiny().Files()).URL)
	opened := make(chan struct{})
	open := sync.OnceFunc(func() { close(opened) })
	gate := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		<-opened
		httputil.NewSingleHostReverseProxy(hub).ServeHTTP(w, r)
	}))
	defer gate.Close()
	defer open()
	play(t, testkit.NewUser(t, "HF_ENDPOINT="+gate.URL, "DECKHAND_SEARCH_MODEL=acme/tiny"),
		scene{"the memory's switch, and forgetting", rememberAndForget},
		scene{"the download outlasts other views", func(d desk) {
			d.visit("managers/search")
			d.ui.Click("Download the model")
			d.ui.Click("Flows")
			d.ui.Sees("Downloading the search model")
			open()
			d.ui.Sees("The search model is downloaded.")
			testkit.Contains(d, d.user.Run("model", "status"), "ready")
		}},
	)
}

func rememberAndForget(d desk) {
	page := func(title string) string {
		return "<title>" + title + "</title><p>All about knots, for sailors and for climbers."
	}
	site := testkit.Pages(d, map[string]string{"a.html": page("Bowline"), "b.html": page("Hitch"), "c.html": page("Bend")})
	const memory = "Remember closed pages for 30 days"
	read := func(session, address string) {
		d.user.Run("--session", session, "goto", address)
		d.user.Run("--session", session, "search", "knots")
		d.user.Run("--session", session, "goto", "about:blank")
	}
	d.user.Run("goto", "about:blank")
	d.visit("managers/search")
	d.ui.Click(memory)
	testkit.Eventually(d, "the setting is stored", func() bool { return d.user.Run("config", "get", "search_memory") == "true" })
	read("default", site.URL+"/a.html")
	read("default", site.URL+"/b.html")
	read("default", site.Named("rope.test")+"/c.html")
	read("other", site.Named("rope.test")+"/c.html")

	d.ui.Fill("What the page is about", "knots")
	d.ui.Press("Enter")
	d.ui.Sees("Bowline", "Hitch", "Bend")
	testkit.Lacks(d, d.ui.Text(), "deckhand model", "config set")
	d.ui.Inspect("search-memory")
	d.ui.Click("Forget Hitch")
	d.ui.Click("Forget")
	d.ui.Sees("Forgot 1 page.")
	d.ui.Click("Forget Bend")
	testkit.Lacks(d, d.ui.Text(), "Hitch")
	d.ui.Click("One site, with its subdomains")
	d.ui.Inspect("forgetting")
	d.ui.Click("Forget")
	d.ui.Sees("Forgot 2 pages.", "Bowline")
	d.lacks("Bend")

	d.settled()
	d.ui.Click(memory)
	d.ui.Sees("Nothing matches")
	read("default", site.URL+"/b.html")
	d.ui.Click("Forget pages…")
	d.ui.Click("All pages")
	d.ui.Dismiss()
	d.ui.Click("Forget all pages")
	d.ui.Sees("Forgot 1 page.")
}
