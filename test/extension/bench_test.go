package extension_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/deckhand/deckhand/internal/testkit"
)

// BenchmarkAgainstThePipe has an agent on a launched browser and one on a background tab of the person's take turns.
func BenchmarkAgainstThePipe(b *testing.B) {
	var rows strings.Builder
	for i := range 200 {
		fmt.Fprintf(&rows, `<tr><td>Order %d<td><a href="#%[1]d">Details</a><td><input aria-label="Amount %[1]d">`, i)
	}
	site := testkit.Page(b, `<button id="add" onclick="this.nextSibling.textContent++">Add</button><output>0</output><table>`+rows.String())
	user := testkit.NewUser(b)
	user.Chrome()
	agents := []*testkit.Agent{user.Agent("--isolated"), user.Agent("--cdp", "extension")}
	for _, agent := range agents {
		agent.Open(site.URL)
	}
	for tool, given := range map[string]args{"browser_snapshot": nil, "browser_click": {"selector": "#add"}} {
		b.Run(tool, func(b *testing.B) {
			var times [2][]time.Duration
			for b.Loop() {
				for i, agent := range agents {
					began := time.Now()
					if result, reply := agent.Try(tool, given); result.IsError {
						b.Fatal(reply)
					}
					times[i] = append(times[i], time.Since(began))
				}
			}
			pipe, extension := medianMillis(times[0]), medianMillis(times[1])
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(pipe, "pipe-ms")
			b.ReportMetric(extension, "extension-ms")
			b.ReportMetric(extension/pipe, "ratio")
		})
	}
}

func medianMillis(times []time.Duration) float64 {
	return testkit.Median(times).Seconds() * 1000
}
