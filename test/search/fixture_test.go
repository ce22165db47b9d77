// Package search_test uses search as people and agents do.
package search_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/feature/search"
	"github.com/deckhand/deckhand/internal/feature/search/searchcmd"
	"github.com/deckhand/deckhand/internal/feature/search/searchtest"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

func library(t testing.TB) *testkit.Site {
	return testkit.Pages(t, map[string]string{
		"kettle.html": `<title>Descaling</title><nav>Home Violin Glacier</nav>
			<p>Limescale builds up in hard water. Fill the kettle with vinegar, and let it stand.
			<p hidden>zeppelin</p>
			<button onclick="history.pushState(0, '', '/bread'); document.body.innerText = 'Knead the bread well.'">Next</button>`,
		"violin.html": `<title>Tuning</title><header><h1>Luthiery</h1></header><p>A violin is tuned in fifths.</p>` +
			`<iframe src="/inner.html"></iframe><div id=host></div><script>host.attachShadow({mode: 'open'}).innerHTML = 'rosin'</script>`,
		"ledger.html": `<title>Ledger</title><p>aardvark` +
			strings.Repeat("<p>One more row of the ledger, with nothing new to say in it.", 2500) + `<p>okapi`,
		"inner.html":   `<p>Pegs slip in winter.`,
		"glacier.html": `<meta charset=utf-8><title>高原考察</title><p>青藏高原的冰川正在退缩。融水汇入长江。`,
	})
}

// withTinyModel is a user's environment.
func withTinyModel(t *testing.T, more ...string) []string {
	return append(more, "DECKHAND_SEARCH_MODEL="+searchtest.Folder(t, searchtest.Tiny().Files()))
}

func decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return value
}

func ask(agent *testkit.Agent, query string) searchcmd.Results {
	agent.T.Helper()
	return decode[searchcmd.Results](agent.T, agent.Call("search_tabs_content", testkit.Args{"query": query}))
}

func expectTitles(t *testing.T, results searchcmd.Results, want ...string) {
	t.Helper()
	var got []string
	for _, match := range results.MatchedTabs {
		got = append(got, match.Title)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("found %q, want %q, in %+v", got, want, results)
	}
}

func statusOf(user *testkit.User) search.Status {
	user.T.Helper()
	return decode[struct{ Data search.Status }](user.T, user.Run("search", "status", "--json")).Data
}

// remembered is all that the memory's files hold.
func remembered(user *testkit.User) string {
	var all strings.Builder
	// The folder may not exist yet, and a file may be replaced meanwhile.
	_ = filepath.WalkDir(filepath.Join(user.Home, "remembered"), func(path string, _ fs.DirEntry, _ error) error {
		data, _ := os.ReadFile(path)
		all.Write(data)
		return nil
	})
	return all.String()
}
