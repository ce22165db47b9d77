//go:build slow

package search_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/feature/search/searchcmd"
	"github.com/deckhand/deckhand/internal/testkit"
)

// TestRetrieval visits every page in a real browser. They are more than a session's tabs, so it is the memory that is searched.
func TestRetrieval(t *testing.T) {
	pages, queries, files := rows(t, "pages.txt"), rows(t, "queries.txt"), map[string]string{}
	for _, page := range pages {
		files[page[0]+".html"] = article(page[1], page[2])
	}
	site, user := testkit.Pages(t, files), testkit.NewUser(t, "DECKHAND_SEARCH_MEMORY=true")
	reader := user.Agent("--tools", "browser,search")
	for _, page := range pages {
		reader.Run(fmt.Sprintf("goto %s/%s.html && search anything", site.URL, page[0]))
	}
	reader.Run("close")

	topThree := func(name string, flags ...string) float64 {
		agent, found, asked, first := user.Agent(append(flags, "--tools", "search")...), map[string]int{}, map[string]int{}, 0
		for _, query := range queries {
			kind, right := query[0], "/"+query[1]+".html"
			args := testkit.Args{"query": query[2], "limit": 3, "wait": 300}
			results := decode[searchcmd.Results](t, agent.Call("search_tabs_content", args))
			stats := results.IndexStats
			if stats.Remembered != len(pages) || stats.Pending > 0 || results.VectorSearchEnabled != (flags != nil) {
				t.Fatalf("the search was not whole: %+v", results)
			}
			at := slices.IndexFunc(results.MatchedTabs, func(r searchcmd.Result) bool { return strings.HasSuffix(r.URL, right) })
			asked[kind]++
			if at >= 0 {
				found[kind]++
			} else if flags != nil {
				t.Logf("%s misses %q", name, query[2])
			}
			if at == 0 && kind != "exact" {
				first++
			}
		}
		share := float64(found["paraphrase"]+found["across"]) / float64(asked["paraphrase"]+asked["across"])
		t.Logf("%s, %d pages: in the top three %.0f%% (paraphrases %d of %d, across languages %d of %d); first %d; exact words %d of %d",
			name, len(pages), 100*share, found["paraphrase"], asked["paraphrase"], found["across"], asked["across"],
			first, found["exact"], asked["exact"])
		if found["exact"] < asked["exact"] {
			t.Errorf("%s misses a page's own words", name)
		}
		return share
	}
	keywords, fused := topThree("BM25"), topThree("fused", "--search-model", pulled(t, "multilingual").Dir)
	if fused < 0.85 || fused <= keywords {
		t.Errorf("the right page is in the top three for %.2f of the queries, and by BM25 for %.2f", fused, keywords)
	}
}
