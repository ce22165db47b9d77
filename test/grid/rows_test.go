//go:build slow && linux

package grid_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// Three sessions ask for the two nodes. The first two rows wait until both are at the site, and then one node is lost.
func TestRowsSpreadOverAGridAndOutliveANode(t *testing.T) {
	user := testkit.NewUser(t)
	grid := startGrid(t, filepath.Dir(user.Home))
	user.Env = append(user.Env, "DECKHAND_BROWSER=false", "DECKHAND_NO_SANDBOX=true", "DECKHAND_GRID="+grid.URL)
	var together sync.WaitGroup
	together.Add(2)
	loseNode := sync.OnceFunc(func() {
		for _, node := range grid.nodes {
			_ = node.Process.Kill()
			break
		}
	})
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if row := r.FormValue("row"); row == "1" || row == "2" {
			together.Done()
			together.Wait()
			loseNode()
		}
		fmt.Fprint(w, "<!doctype html><p>Row ", r.FormValue("row"))
	}))
	defer site.Close()
	user.Write("job.yaml", "version: 1\nvariables: {row: x}\nsteps:\n- goto: "+site.URL+"/?row=${row}\n  expect: {text: Row}\n")
	user.Write("rows.csv", "row\n1\n2\n3\n4\n5\n6\n")

	outcome := user.Try("flow", "run", "job.yaml", "--data", "rows.csv", "--parallel", "3")
	testkit.Contains(t, outcome.Err, "BROWSER_CRASHED", "1 of 6 rows failed")
	if succeeded := strings.Count(outcome.Out, "succeeded"); succeeded != 5 {
		t.Errorf("%d rows succeeded:\n%s%s", succeeded, outcome.Out, outcome.Err)
	}
}
