package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// A round measures one tool once, from a cold start.
type round struct {
	*agent
	site    *site
	results *results
}

func (r round) note(row string, value float64) {
	if r.err == nil {
		r.results.add(row, r.name, value)
	}
}

func (r round) timed(row string, work func()) {
	const restBetween = 100 * time.Millisecond // so that one call's aftermath is not counted in the next
	time.Sleep(restBetween)
	began := time.Now()
	work()
	r.note(row+", ms", milliseconds(began))
}

func milliseconds(since time.Time) float64 { return float64(time.Since(since).Microseconds()) / 1000 }

func (r round) start(ctx context.Context) {
	began := time.Now()
	listed, _ := json.Marshal(r.connect(ctx)) // it came as JSON
	r.note("Start to tool list, ms", milliseconds(began))
	r.leave(ctx, r.navigate(r.site.URL+"/form"))
	r.find(ctx, "Count")
	r.note("Start to first snapshot, ms", milliseconds(began))
	r.results.addText("Tool list, tokens", r.name, string(listed))
}

func (r round) purchase(ctx context.Context) {
	r.calls, r.read = 0, ""
	r.timed("Purchase", func() {
		r.leave(ctx, r.navigate(r.site.URL))
		r.call(ctx, r.fill(r.find(ctx, "Search"), "hammer"))
		r.leave(ctx, r.click(r.find(ctx, "Find")))
		r.leave(ctx, r.click(r.find(ctx, "Hammer 7")))
		r.call(ctx, r.choose(r.find(ctx, "Size"), "Large"))
		r.call(ctx, r.click(r.find(ctx, "Add to basket")))
		r.leave(ctx, r.click(r.find(ctx, "Check out")))
		r.call(ctx, r.fill(r.find(ctx, "Name"), "Ann"))
		r.call(ctx, r.fill(r.find(ctx, "Street"), "1 Quay Road"))
		r.call(ctx, r.click(r.find(ctx, "Accept the terms")))
		r.leave(ctx, r.click(r.find(ctx, "Place order")))
		r.see(ctx, "on its way")
		if order := r.site.takeOrder(); r.err == nil && order != "Large, Ann, 1 Quay Road, on" {
			r.err = fmt.Errorf("the shop got the order %q", order)
		}
	})
	r.note("Purchase, calls", float64(r.calls))
	if r.err == nil {
		r.results.addText("Purchase, tokens read", r.name, r.read)
	}
	r.note("Own memory after it, MB", r.ownMemory())
}

func (r round) warmCalls(ctx context.Context) {
	const repeats = 5
	for n := range repeats {
		value := fmt.Sprint("note ", n)
		r.timed("Navigate", func() { r.leave(ctx, r.navigate(fmt.Sprint(r.site.URL, "/form?", n))) })
		r.timed("Snapshot", func() { r.leave(ctx, r.snapshots[len(r.snapshots)-1]) })
		button, field := r.find(ctx, "Count"), r.find(ctx, "Note")
		r.timed("Click", func() { r.call(ctx, r.click(button)) })
		r.timed("Fill", func() { r.call(ctx, r.fill(field, value)) })
		r.timed("Screenshot", func() { r.call(ctx, r.screenshot) })
		r.timed("Evaluate", func() {
			said := r.call(ctx, r.evaluate("note.value + ' and ' + count.textContent"))
			if r.err == nil && !strings.Contains(said, value+" and 1") {
				r.err = fmt.Errorf("the click or the fill was lost: %s", said)
			}
		})
	}
}

func (r round) largePage(ctx context.Context, elements int) {
	r.timed(fmt.Sprintf("Load and read %d,000 elements", elements/1000), func() {
		r.leave(ctx, r.navigate(fmt.Sprint(r.site.URL, "/large?elements=", elements)))
		r.leave(ctx, r.snapshots[len(r.snapshots)-1])
		r.find(ctx, fmt.Sprint("Add ", elements/10))
	})
}

func (r round) commandLine() {
	const repeats = 10
	r.run(r.open, r.site.URL+"/form")
	for range repeats {
		r.timed("Title at the command line", func() {
			if said := r.run(r.title); r.err == nil && !strings.Contains(said, "Form") {
				r.err = fmt.Errorf("the title is %q", said)
			}
		})
	}
}
