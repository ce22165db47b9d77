//go:build slow && linux

package faults_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/deckhand/deckhand/internal/testkit"
)

// BenchmarkTenTimes reports how much longer a job takes on ten times its usual input. About 10 or less is linear.
func BenchmarkTenTimes(b *testing.B) {
	site := testkit.Page(b, `<textarea aria-label="Note"></textarea>`)
	site.HandleFunc("/rows", func(w http.ResponseWriter, r *http.Request) {
		rows, _ := strconv.Atoi(r.URL.RawQuery)
		fmt.Fprint(w, "<!doctype html><table><tr><th>Name<th>Count<th>Act")
		for n := range rows {
			fmt.Fprintf(w, `<tr><td><a href="/%d">Item %[1]d</a><td><label>Count <input></label>`+
				`<td><button onclick="this.after('done')">Remove %[1]d</button>`, n)
		}
	})
	site.HandleFunc("/bytes", func(w http.ResponseWriter, r *http.Request) {
		size, _ := strconv.Atoi(r.URL.RawQuery)
		w.Header().Set("Content-Disposition", "attachment; filename=file.bin")
		_, _ = w.Write(make([]byte, size))
	})
	user := testkit.NewUser(b, "DECKHAND_SESSION=default")
	agent := user.Agent("--tools", "browser,flows")
	onRows := func(tool string, args testkit.Args) func(int) func() {
		return func(rows int) func() {
			agent.Open(fmt.Sprint(site.URL, "/rows?", rows))
			return func() { agent.Call(tool, args) }
		}
	}
	onForm := func(tool string, args func(size int) testkit.Args) func(int) func() {
		return func(size int) func() {
			agent.Open(site.URL)
			return func() { agent.Call(tool, args(size)) }
		}
	}
	for _, c := range []struct {
		name     string
		baseSize int
		// prepare returns the job for an input of that size.
		prepare func(size int) func()
	}{
		{"snapshot", 300, onRows("browser_snapshot", testkit.Args{"max_tokens": 0})},
		{"click", 300, onRows("browser_click", testkit.Args{"selector": "Remove 7"})},
		{"table", 300, onRows("browser_table", nil)},
		{"markdown", 300, onRows("browser_get_markdown", nil)},
		{"fill", 5000, onForm("browser_form_input_fill", func(n int) testkit.Args {
			return testkit.Args{"selector": "Note", "value": strings.Repeat("word ", n/5)}
		})},
		{"result", 500_000, onForm("browser_evaluate", func(n int) testkit.Args {
			return testkit.Args{"script": fmt.Sprintf("'x'.repeat(%d)", n)}
		})},
		{"chain", 100, onForm("browser_run", func(n int) testkit.Args { return testkit.Args{"script": strings.Repeat("title\n", n)} })},
		{"download", 5 << 20, onForm("browser_run", func(n int) testkit.Args {
			return testkit.Args{"script": fmt.Sprint("goto ", site.URL, "/bytes?", n)}
		})},
		{"flow", 500, func(steps int) func() {
			path := user.Write("long.yaml",
				"version: 1\nmax_steps: 10000\nsteps:\n"+strings.Repeat("  - set: {a: b}\n  - title\n", steps/2))
			return func() { user.Run("flow", "run", path) }
		}},
		{"csv", 50, func(rows int) func() {
			flow := user.Write("row.yaml", "version: 1\nvariables: {a: x}\nsteps: [title]")
			data := user.Write("rows.csv", "a\n"+strings.Repeat("value\n", rows))
			return func() { user.Run("flow", "run", flow, "--data", data) }
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			var taken [2][]float64
			for b.Loop() {
				for i, size := range []int{c.baseSize, 10 * c.baseSize} {
					job := c.prepare(size)
					began := time.Now()
					job()
					taken[i] = append(taken[i], time.Since(began).Seconds()*1000)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(testkit.Median(taken[0]), "usual-ms")
			b.ReportMetric(testkit.Median(taken[1])/testkit.Median(taken[0]), "ratio")
		})
	}
}
