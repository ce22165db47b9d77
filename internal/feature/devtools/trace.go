package devtools

import (
	"encoding/json"
	"fmt"
)

// The length from which the web's own measures call a task long.
const longTaskMicros = 50_000

// A Summary has its times in milliseconds. Those of painting count from the last navigation.
type Summary struct {
	Events                 int     `json:"events"`
	LongTasks              int     `json:"longTasks"`
	LongestTask            int     `json:"longestTask"`
	FirstContentfulPaint   int     `json:"firstContentfulPaint,omitempty"`
	LargestContentfulPaint int     `json:"largestContentfulPaint,omitempty"`
	LayoutShift            float64 `json:"layoutShift"`
}

type traceEvent struct {
	Name     string
	TS, Dur  float64
	PID, TID int
	Args     json.RawMessage
}

type traceArgs struct {
	Name string
	Data struct {
		NavigationID         string
		IsOutermostMainFrame bool
		DocumentLoaderURL    string
		Score                float64 `json:"weighted_score_delta"`
		HadRecentInput       bool    `json:"had_recent_input"`
	}
}

func (e traceEvent) args() (args traceArgs) {
	_ = json.Unmarshal(e.Args, &args) // a member of another type stays zero
	return args
}

// Summarize reads a trace in the format of DevTools.
func Summarize(trace []byte) Summary {
	var file struct{ TraceEvents []traceEvent }
	_ = json.Unmarshal(trace, &file) // what cannot be read is not counted
	s := Summary{Events: len(file.TraceEvents)}
	pageThreads := map[[2]int]bool{}
	var navigation traceEvent
	for _, e := range file.TraceEvents {
		if e.Name == "thread_name" && e.args().Name == "CrRendererMain" {
			pageThreads[[2]int{e.PID, e.TID}] = true
		}
		if e.Name == "navigationStart" && e.TS > navigation.TS && e.args().Data.IsOutermostMainFrame &&
			e.args().Data.DocumentLoaderURL != "" {
			navigation = e
		}
	}
	sinceNavigation := func(e traceEvent) int {
		if navigation.TS == 0 || e.args().Data.NavigationID != navigation.args().Data.NavigationID {
			return 0
		}
		return int(e.TS-navigation.TS) / 1000
	}
	for _, e := range file.TraceEvents {
		switch {
		case e.Name == "RunTask" && e.Dur >= longTaskMicros && pageThreads[[2]int{e.PID, e.TID}]:
			s.LongTasks, s.LongestTask = s.LongTasks+1, max(s.LongestTask, int(e.Dur)/1000)
		case e.Name == "firstContentfulPaint":
			s.FirstContentfulPaint = max(s.FirstContentfulPaint, sinceNavigation(e))
		case e.Name == "largestContentfulPaint::Candidate":
			s.LargestContentfulPaint = max(s.LargestContentfulPaint, sinceNavigation(e))
		case e.Name == "LayoutShift" && !e.args().Data.HadRecentInput:
			s.LayoutShift += e.args().Data.Score
		}
	}
	return s
}

func (s Summary) String() string {
	text := fmt.Sprintf("tasks over 50 ms: %d", s.LongTasks)
	if s.LongTasks > 0 {
		text += fmt.Sprintf(", the longest %d ms", s.LongestTask)
	}
	if s.FirstContentfulPaint > 0 {
		text += fmt.Sprintf("; first paint of content at %d ms, largest at %d ms", s.FirstContentfulPaint, s.LargestContentfulPaint)
	}
	return text + fmt.Sprintf("; layout shifts sum to %.3f", s.LayoutShift)
}
