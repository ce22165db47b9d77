//go:build slow && linux

package faults_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/deckhand/deckhand"
	"github.com/deckhand/deckhand/internal/testkit"
)

// rowsJob is a flow and its rows, for a site that calls onRow before each page.
func rowsJob(t testing.TB, rows int, onRow func(row string)) (flow, data string) {
	site := testkit.Pages(t, nil)
	site.HandleFunc("/item", func(w http.ResponseWriter, r *http.Request) {
		onRow(r.FormValue("n"))
		fmt.Fprint(w, "<p id=price>12</p>")
	})
	var sheet strings.Builder
	sheet.WriteString("n\n")
	for n := 1; n <= rows; n++ {
		fmt.Fprintln(&sheet, n)
	}
	return "version: 1\nvariables: {n: x}\noutputs:\n  price: ${price.text}\nsteps:\n- goto: " + site.URL + "/item?n=${n}\n" +
		"- text: '#price'\n  save: price\n", sheet.String()
}

func BenchmarkParallelRows(b *testing.B) {
	flow, data := rowsJob(b, 200, func(string) { <-time.After(300 * time.Millisecond) })
	user := testkit.NewUser(b)
	user.Write("job.yaml", flow)
	user.Write("rows.csv", data)
	seconds := map[string]float64{}
	for b.Loop() {
		for _, parallel := range []string{"1", "4"} {
			began := time.Now()
			user.Run("flow", "run", "job.yaml", "--data", "rows.csv", "--parallel", parallel)
			seconds[parallel] += time.Since(began).Seconds()
		}
	}
	b.ReportMetric(seconds["1"]/seconds["4"], "x-as-fast")
}

// The engine runs in this process, so that its heap can be read while the rows run.
func TestTwoThousandRows(t *testing.T) {
	heaps := map[string]chan int{"1000": make(chan int, 1), "2000": make(chan int, 1)}
	flow, data := rowsJob(t, 2000, func(row string) {
		if heap := heaps[row]; heap != nil {
			heap <- measure().heapKB
		}
	})
	home := t.TempDir()
	must(t, os.Mkdir(filepath.Join(home, "flows"), 0o700))
	must(t, os.WriteFile(filepath.Join(home, "flows", "job.yaml"), []byte(flow), 0o600))
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("rows.csv", []byte(data), 0o600))
	engine, err := deckhand.New(deckhand.Options{Home: home, Tools: []string{"browser", "flows"}})
	must(t, err)
	defer engine.Close()
	args := testkit.Args{"name": "job", "data": "rows.csv", "output": "out.csv", "parallel": 4}
	_, err = engine.Call(t.Context(), "rows", "flow_run", args)
	must(t, err)
	half, end := <-heaps["1000"], <-heaps["2000"]
	t.Logf("the heap held %d KB at row 1,000, and %d KB at row 2,000", half, end)
	// Each session's history and request log are still filling up to their limits, and the journal keeps each row's outcome.
	if end > half+8<<10 {
		t.Error("the heap grew by more than 8 MB")
	}
}
