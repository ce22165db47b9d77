//go:build slow

package apps_test

import (
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func startStreamlit(t *testing.T, script string) *app {
	a := newApp(t)
	a.copyIn("testdata/streamlit")
	a.serve(installed(t, "apps-python/bin/streamlit"), "run", script, "--server.address=127.0.0.1", "--server.port="+a.port,
		"--server.headless=true", "--server.fileWatcherType=none", "--browser.gatherUsageStats=false", "--", password)
	return a
}

func signInAndFilterSales(j *job) {
	j.run("fill Password %s --submit && wait --text 'Download sales' && snapshot", password)
	j.run("select Region South")
	j.run("select Products Rope Paint Charts")
	j.run("click 'Choose date range'")
	j.run("click 'Thursday, January 10'")
	j.run("click 'Sunday, January 20'")
	j.run("fill Discount 20")
	j.run("fill 'Units — start' 35 'Units — end' 70")
	j.run("select Currency Pound")
	j.run("select Channel Web")
	j.run("check 'Include tax' && wait --text 'Pound, with tax'")
}

func TestStreamlit(t *testing.T) {
	a := startStreamlit(t, "app.py")
	j := newJob(t, a.url)
	j.limit(21)

	j.run("goto %s && wait --text Password && snapshot", a.url)
	testkit.Contains(t, j.run("fill User ann Password wrong --submit"), "That password is wrong.")
	signInAndFilterSales(j)
	testkit.Contains(t, j.run("snapshot --find Paint"), `"South | Paint | 65"`)

	j.run("click 'Download sales'")
	if rows := j.savedFile(); rows != "region,product,units\nSouth,Paint,65\n" {
		t.Errorf("the download holds %q", rows)
	}

	testkit.Contains(t, j.run("click Save"), "Saved for ann.")
	want := `{"region": "South", "products": ["Rope", "Paint", "Charts"], "period": ["2030-01-10", "2030-01-20"], ` +
		`"discount": 20, "units": [35, 70], "currency": "Pound", "channel": "Web", "tax": true}` + "\n"
	if stored := a.read("saved.jsonl"); stored != want {
		t.Errorf("saved %swant  %s", stored, want)
	}
}
