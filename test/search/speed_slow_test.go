//go:build slow

package search_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/deckhand/deckhand/internal/testkit"
)

func percentile(values []float64, percent int) float64 {
	return slices.Sorted(slices.Values(values))[len(values)*percent/100]
}

func millisecondsOf(work func()) float64 {
	began := time.Now()
	work()
	return time.Since(began).Seconds() * 1000
}

// BenchmarkEncode takes turns with onnxruntime, on one thread each. Only our time includes tokenizing and pooling.
func BenchmarkEncode(b *testing.B) {
	ours, theirs := load(b, pulled(b, "small")), reference(b, "onnxruntime", "Xenova/all-MiniLM-L6-v2")
	for _, tokens := range []int{16, 64, 128, 256} {
		b.Run(fmt.Sprint(tokens, "-tokens"), func(b *testing.B) {
			text := strings.Join(slices.Repeat(strings.Fields("the river runs past an old stone mill"), 32)[:tokens-2], " ")
			var ourTimes, theirTimes []float64
			for b.Loop() {
				for range 40 {
					var vector []float32
					var err error
					ourTimes = append(ourTimes, millisecondsOf(func() { vector, err = ours.Encode(text) }))
					answer := theirs(ours.Tokens(text))
					if theirTimes = append(theirTimes, answer.Seconds*1000); err != nil || len(ours.Tokens(text)) != tokens || cosine(vector, answer.Vector) < 0.999 {
						b.Fatalf("the two did not do the same work: %v", err)
					}
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(percentile(ourTimes, 50), "deckhand-ms")
			b.ReportMetric(percentile(theirTimes, 50), "onnxruntime-ms")
			b.ReportMetric(percentile(ourTimes, 50)/percentile(theirTimes, 50), "ratio")
		})
	}
}

// BenchmarkClickWhileIndexing clicks in a session whose 30 other tabs are being read and embedded.
// It also clicks before and after that; if those two differ much, something else was running.
func BenchmarkClickWhileIndexing(b *testing.B) {
	const tabs, textsPerTab = 30, 20
	pages, files := rows(b, "pages.txt"), map[string]string{"counter.html": `<button onclick="count.innerText++">Add</button><p id=count>0`}
	for tab := range tabs {
		var text strings.Builder
		for i := range textsPerTab {
			text.WriteString(pages[(3*tab+i)%len(pages)][2] + " ")
		}
		files[fmt.Sprint(tab, ".html")] = article(fmt.Sprint("Digest ", tab), text.String())
	}
	site, folder := testkit.Pages(b, files), pulled(b, "multilingual").Dir
	for b.Loop() {
		user := testkit.NewUser(b, "DECKHAND_SEARCH_INDEX=true", "DECKHAND_SEARCH_MODEL="+folder, "DECKHAND_SESSION=shared")
		agent := user.Agent()
		agent.Open(site.URL + "/counter.html")
		clicks := func() (times []float64) {
			for range 20 {
				times = append(times, millisecondsOf(func() { agent.Call("browser_click", testkit.Args{"selector": "Add"}) }))
			}
			return times
		}
		idleClicks := func() (times []float64) {
			for range 10 {
				times = append(times, clicks()...)
			}
			return times
		}
		before := idleClicks()
		for tab := range tabs {
			agent.Run(fmt.Sprintf("new-tab %s/%d.html", site.URL, tab))
		}
		agent.Run("switch-tab 0")
		var busy []float64
		for {
			times := clicks()
			if status := statusOf(user); status.Tabs == tabs+1 && status.Pending == 0 && status.Model.State == "ready" {
				b.ReportMetric(float64(status.Passages), "passages")
				break
			}
			busy = append(busy, times...)
		}
		if busy == nil {
			b.Fatal("the tabs were indexed before the first clicks had ended")
		}
		after := idleClicks()
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(percentile(busy, 50), "indexing-ms")
		b.ReportMetric(percentile(before, 50), "before-ms")
		b.ReportMetric(percentile(after, 50), "after-ms")
		b.ReportMetric(percentile(busy, 50)/min(percentile(before, 50), percentile(after, 50)), "ratio")
		b.ReportMetric(millisecondsOf(func() { user.Run("search", "how to undo a commit") }), "search-ms")
	}
}
