package chrome

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/feature/devtools"
)

// traceTimeout is how long the browser may take to hand a trace over.
const traceTimeout = time.Minute

// A trace is one that runs, or the last that did.
type trace struct {
	page  *driver.Tab
	began time.Time
	// timer and due are set if it stops by itself.
	timer *time.Timer
	due   time.Time
	// reported is set once performance_stop_trace has returned it.
	reported bool
	saved    any

	// The rest is set by collect.
	collecting sync.Once
	ended      time.Time
	address    string
	data       []byte
	lostData   bool
	metrics    map[string]float64
	err        error
}

// collect ends the trace, or waits for whoever is ending it.
func (t *trace) collect() error {
	t.collecting.Do(func() {
		ctx, cancel := context.WithTimeout(context.Background(), traceTimeout)
		defer cancel()
		t.ended, t.address = time.Now(), redact.Credentials(t.page.URL())
		t.data, t.lostData, t.err = t.page.Camera.StopTrace(ctx)
		if t.err == nil {
			brief, cancel := context.WithTimeout(ctx, frameTimeout)
			defer cancel()
			t.metrics, _ = t.page.Camera.Metrics(brief) // a page with an open dialog has none to give
		}
	})
	return t.err
}

// abandon cancels the automatic stop. The browser ends the trace when the tab is detached.
func (t *trace) abandon() {
	if t != nil && t.timer != nil {
		t.timer.Stop()
	}
}

type startTraceParams struct {
	Reload     bool `json:"reload" help:"then load the page again"`
	AutoStop   bool `json:"autoStop" help:"stop by itself; performance_stop_trace still saves it"`
	DurationMs *int `json:"durationMs" min:"1" max:"600000" help:"when; 5000 by default"`
	tabSelector
}

func (j *job) startTrace(ctx context.Context, p startTraceParams) (result, error) {
	if err := j.enter(ctx, p.tabSelector); err != nil {
		return result{}, err
	}
	if err := j.page.Camera.StartTrace(ctx); err != nil {
		return result{}, err
	}
	t := &trace{page: j.page, began: time.Now()}
	j.state.trace.abandon()
	j.state.trace = t
	if p.AutoStop {
		t.due = t.began.Add(millis(p.DurationMs, 5*time.Second))
		t.timer = time.AfterFunc(time.Until(t.due), func() { _ = t.collect() }) // the next call reports any error
	}
	if p.Reload {
		if _, err := j.step(ctx, "refresh"); err != nil {
			j.call.Note("the trace is running")
			return result{}, err
		}
	}
	return succeeded("tabId", j.tab.ID, "reload", p.Reload, "autoStop", p.AutoStop), nil
}

type stopTraceParams struct {
	SaveToDownloads *bool  `json:"saveToDownloads" help:"true by default"`
	FilenamePrefix  string `json:"filenamePrefix" help:"what the file's name begins with"`
}

func (stopTraceParams) Wait() time.Duration { return traceTimeout }

func (j *job) stopTrace(_ context.Context, p stopTraceParams) (result, error) {
	t := j.state.trace
	if t == nil || t.reported {
		return result{}, errcode.Errorf(errcode.NotFound, "no trace is running; begin one with %s", command.Mention("trace start"))
	}
	t.abandon()
	if err := t.collect(); err != nil {
		j.state.trace = nil
		return result{}, err
	}
	if *cmp.Or(p.SaveToDownloads, new(true)) {
		saved, err := j.save(cmp.Or(p.FilenamePrefix, "trace"), "json", j.turn.Redactor().JSON(t.data))
		if err != nil {
			return result{}, err
		}
		t.saved = command.Members(saved...)
	}
	t.reported = true
	return t.result().with("eventCount", devtools.Summarize(t.data).Events, "tracingCompleted", !t.lostData), nil
}

func (t *trace) result() result {
	return succeeded("url", t.address, "startedAt", t.began.UnixMilli(), "endedAt", t.ended.UnixMilli(),
		"durationMs", t.ended.Sub(t.began).Milliseconds(),
		"metrics", t.metrics, "saved", t.saved)
}

type insightParams struct {
	InsightName string `json:"insightName" help:"such as LCPBreakdown, CLSCulprits or LongTasks"`
	TimeoutMs   *int   `json:"timeoutMs" min:"1" max:"600000" help:"how long to wait for a trace that stops by itself; 60000 by default"`
}

func (p insightParams) Wait() time.Duration { return millis(p.TimeoutMs, time.Minute) + traceTimeout }

func (j *job) analyzeTrace(ctx context.Context, p insightParams) (result, error) {
	t := j.state.trace
	switch {
	case t == nil:
		return result{}, errcode.Errorf(errcode.NotFound, "there is no trace; begin one with %s", command.Mention("trace start"))
	case t.reported:
	case t.due.IsZero() || time.Until(t.due) > millis(p.TimeoutMs, time.Minute):
		return result{}, errcode.Errorf(errcode.Busy, "the trace is still running; end it with %s", command.Mention("trace stop"))
	default:
		if err := clock.Sleep(ctx, time.Until(t.due)); err != nil {
			return result{}, err
		}
	}
	if err := t.collect(); err != nil {
		return result{}, err
	}
	summary := devtools.Summarize(t.data)
	if p.InsightName != "" {
		j.call.Note("deckhand has one summary of paints, long tasks and layout shifts, and no insights by name; " +
			"the Performance panel of DevTools has those, from the saved file")
	}
	return t.result().with("summary", summary.String(), "insight", summary, "topEventNames", commonestEvents(t.data)), nil
}

func commonestEvents(data []byte) (top []command.Object) {
	var file struct{ TraceEvents []struct{ Name string } }
	_ = json.Unmarshal(data, &file) // what cannot be read is not counted
	counts := map[string]int{}
	for _, event := range file.TraceEvents {
		counts[event.Name]++
	}
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for _, name := range names[:min(len(names), 10)] {
		top = append(top, command.Members("name", name, "count", counts[name]))
	}
	return top
}
