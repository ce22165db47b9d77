//go:build slow

package search_test

import (
	"fmt"
	"os"
	"path/filepath"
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
					theirTimes = append(theirTimes, answer.Seconds*1000)
					if err != nil || len(ours.Tokens(text)) != tokens || cosine(vector, answer.Vector) < 0.999 {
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

// digests is a site whose pages are empty until counter.html tells them all to show their text.
func digests(b *testing.B, tabs int) *testkit.Site {
	const textsPerTab = 20
	pages, files := rows(b, "pages.txt"), map[string]string{"counter.html": `<button onclick="count.innerText++">Add</button><p id=count>0`}
	for tab := range tabs {
		var text strings.Builder
		for i := range textsPerTab {
			text.WriteString(pages[(3*tab+i)%len(pages)][2] + " ")
		}
		files[fmt.Sprint(tab, ".html")] = `<meta charset=utf-8><body hidden><p>` + text.String() +
			`<script>(window.channel = new BroadcastChannel('show')).onmessage =
				() => { document.body.hidden = false; history.pushState(0, '', '?shown') }</script>`
	}
	return testkit.Pages(b, files)
}

// BenchmarkClickWhileIndexing clicks without a pause in a session whose 30 other tabs change their routes at once, so that
// the clicks meet the reading, the loading of the model and the embedding. It also clicks before and after that;
// if those two differ much, something else was running.
func BenchmarkClickWhileIndexing(b *testing.B) {
	const tabs, embeddedMeanwhile = 30, 50
	site, folder := digests(b, tabs), pulled(b, "multilingual").Dir
	for b.Loop() {
		link := filepath.Join(b.TempDir(), "model")
		user := testkit.NewUser(b, "DECKHAND_SEARCH_INDEX=true", "DECKHAND_SEARCH_MODEL="+link, "DECKHAND_SESSION=shared")
		agent := user.Agent()
		agent.Open(site.URL + "/counter.html")
		for tab := range tabs {
			agent.Run(fmt.Sprintf("new-tab %s/%d.html", site.URL, tab))
		}
		agent.Run("switch-tab 0")
		clicks := func(count int) (times []float64) {
			for range count {
				times = append(times, millisecondsOf(func() { agent.Call("browser_click", testkit.Args{"selector": "Add"}) }))
			}
			return times
		}
		testkit.Eventually(b, "the empty tabs are read", func() bool { return statusOf(user).Tabs == tabs+1 })
		before := clicks(100)

		agent.Run(`eval 'new BroadcastChannel("show").postMessage(0)'`)
		testkit.Eventually(b, "the reading has begun", func() bool { return statusOf(user).Passages > 1 })
		check(b, os.Symlink(folder, link))
		var busy []float64
		for isEnough := false; !isEnough; {
			busy = append(busy, clicks(20)...)
			status := statusOf(user)
			if status.Model.State == "error" {
				b.Fatal(status.Model.Problem)
			}
			isEnough = status.Tabs == tabs+1 && status.Model.State == "ready" && status.Passages-status.Pending >= embeddedMeanwhile
		}
		status := statusOf(user)
		if status.Pending == 0 {
			b.Fatal("the tabs were indexed before the clicks had ended")
		}
		rest := millisecondsOf(func() { user.Run("search", "anything", "--wait", "600") })
		after := clicks(100)

		b.ReportMetric(0, "ns/op")
		b.ReportMetric(float64(status.Passages), "passages")
		b.ReportMetric(float64(len(busy)), "clicks")
		b.ReportMetric(percentile(before, 50), "before-ms")
		b.ReportMetric(percentile(busy, 50), "indexing-ms")
		b.ReportMetric(percentile(after, 50), "after-ms")
		b.ReportMetric(percentile(busy, 50)/min(percentile(before, 50), percentile(after, 50)), "ratio")
		b.ReportMetric(percentile(busy, 95)/min(percentile(before, 95), percentile(after, 95)), "p95-ratio")
		b.ReportMetric(float64(status.Pending)/rest*1000, "passages/s")
		b.ReportMetric(millisecondsOf(func() { user.Run("search", "how to undo a commit") }), "search-ms")
	}
}
