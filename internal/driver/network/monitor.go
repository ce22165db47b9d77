package network

import (
	"strings"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/page"
)

const (
	// IdleTime is how long the network must be quiet to count as idle.
	IdleTime = 500 * time.Millisecond
	// A request this soon after the end of a poll of the same shape is its next round.
	pollGap = 100 * time.Millisecond
	// A request that has been made this often is a poll.
	maxRepeats = 2
	maxOpen    = 1000
	// A poll that answers within this time, and comes as soon after an input, may be the input's own request.
	quickPoll = 500 * time.Millisecond
)

// A Tracked request is one that a page's work may wait for: a document, a script, a style sheet, an XHR or a fetch.
type Tracked struct {
	Request
	// Background is set for a poll or a stream, which no action waits for.
	Background bool

	began, lastData time.Time
	// unprompted is set if it began between actions.
	unprompted bool
	// unread is set if nothing waits for the rest of its response.
	unread bool
}

// repeatKey is the same for requests that differ only in a time or a random number.
func (r *Tracked) repeatKey() string { return r.Method + withoutNumbers(r.URL+r.RequestBody, 8) }

// shapeKey is the same for requests that differ only in numbers, such as a cursor.
func (r *Tracked) shapeKey() string { return r.Method + withoutNumbers(r.URL+r.RequestBody, 1) }

func (r *Tracked) isAwaited() bool { return !r.Background && !r.unread }

func withoutNumbers(text string, minDigits int) string {
	text = text[:min(len(text), 2000)]
	var out strings.Builder
	for text != "" {
		digits := len(text) - len(strings.TrimLeft(text, "0123456789"))
		if digits < minDigits {
			out.WriteString(text[:max(digits, 1)])
		}
		text = text[max(digits, 1):]
	}
	return out.String()
}

// A Monitor tells the requests that a page makes because of an action from those that it makes anyway.
type Monitor struct {
	// Traffic is that of the page's session.
	Traffic *Traffic
	// DismissesPrompts reports whether the browser's prompts are to be prevented now. Set it before the page starts.
	DismissesPrompts func() bool
	page             *page.Page

	mu   sync.Mutex
	open map[string]*Tracked
	// unprompted counts, by repeat key, the requests that began between actions.
	unprompted map[string]int
	// pollEnded is when a background request last ended, by shape key.
	pollEnded map[string]time.Time
	// isQuick says, by repeat key, whether a poll's last round ended within quickPoll.
	isQuick   map[string]bool
	lastEnded time.Time
	watch     *Watch // nil between actions
	capture   *capture
	channels  map[string]*channel
	exchanges exchanges
	// silent holds the requests of any type that have had no response.
	silent map[string]silentRequest
}

// Attach puts a page that has not started under the traffic's rules, and into its table.
func (t *Traffic) Attach(p *page.Page) *Monitor {
	m := newMonitor(t, p)
	t.Subscribe(p, m.onRequest)
	t.Subscribe(p, t.keepAnswer)
	p.Observe(page.Hooks{
		Attach: func(session *cdp.Session) { t.enableInterception(session, false) },
		Event: func(session *cdp.Session, event cdp.Event) {
			m.intercept(session, event)
			t.onEvent(p, nil, session, event)
			m.onChannelEvent(session, event)
		},
		Worker: func(session *cdp.Session) { t.followWorker(p, session) },
		Commit: m.onCommit,
		Retire: m.onRetire,
		End:    func() { t.unsubscribeAll(p) },
	})
	p.Observe(m.gateHooks())
	return m
}

func newMonitor(t *Traffic, p *page.Page) *Monitor {
	return &Monitor{
		Traffic: t, page: p, open: map[string]*Tracked{}, unprompted: map[string]int{}, pollEnded: map[string]time.Time{},
		isQuick: map[string]bool{}, channels: map[string]*channel{}, silent: map[string]silentRequest{},
	}
}

// IsBusy reports whether the page is waiting for something that may change it.
func (m *Monitor) IsBusy() bool {
	if m.page.MainDocument().State().Parsed.IsZero() {
		return true
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, r := range m.open {
		if r.isAwaited() || r.Status == 0 && m.unprompted[r.repeatKey()] == 0 {
			return true
		}
	}
	return false
}

// IdleAt is when the network will have been quiet for long enough, if nothing begins meanwhile.
func (m *Monitor) IdleAt() time.Time {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, r := range m.open {
		if r.isAwaited() || r.Status == 0 {
			return time.Now().Add(time.Hour)
		}
	}
	return m.lastEnded.Add(IdleTime)
}

func (m *Monitor) onRequest(stage Stage, request Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.followStream(stage, request)
	m.followSilent(stage, request)
	r := m.open[request.id]
	if r == nil {
		if stage == Sent && request.Doc != nil {
			m.begin(&Tracked{Request: request, began: time.Now()})
		}
		return
	}
	if stage == Redirected {
		return // the next hop takes its place
	}
	request.Doc = r.Doc
	r.Request = request
	switch stage {
	case Responded:
		r.lastData = time.Now()
		r.Background = r.Background || r.MimeType == "text/event-stream"
		if m.watch != nil && !r.Background && !r.unprompted && r.IsData() {
			m.watch.activity++
		}
	case DataReceived:
		r.lastData = time.Now()
	case Ended:
		m.finish(r)
	}
}

func (m *Monitor) begin(r *Tracked) {
	if r.IsData() {
		m.classify(r)
	} else if r.Type != "Document" && r.Type != "Script" && r.Type != "Stylesheet" {
		return
	}
	if len(m.open) < maxOpen {
		m.open[r.id] = r
		m.watch.add(r)
		m.noteWrite(r)
	}
}

// classify decides whether an XHR or a fetch is a poll.
func (m *Monitor) classify(r *Tracked) {
	if len(m.unprompted) > maxOpen {
		clear(m.unprompted)
		clear(m.pollEnded)
		clear(m.isQuick)
	}
	repeat, shape := r.repeatKey(), r.shapeKey()
	r.unprompted = m.watch == nil
	mayBeOwn := m.watch != nil && r.Method == "GET" && m.isQuick[repeat] && m.watch.repeats[repeat] == 0 &&
		time.Since(m.watch.inputAt) < quickPoll
	r.Background = m.unprompted[repeat] >= maxRepeats && !mayBeOwn || time.Since(m.pollEnded[shape]) < pollGap ||
		m.watch != nil && m.watch.repeats[repeat] >= maxRepeats
	delete(m.pollEnded, shape)
	if r.unprompted || r.Background {
		m.unprompted[repeat]++
	}
}

func (m *Monitor) finish(r *Tracked) {
	delete(m.open, r.id)
	m.lastEnded = time.Now()
	if r.Background || r.unprompted && r.IsData() {
		m.pollEnded[r.shapeKey()], m.isQuick[r.repeatKey()] = time.Now(), time.Since(r.began) < quickPoll
	} else if m.watch != nil {
		m.watch.repeats[r.repeatKey()]++
		m.watch.activity++
	}
}

// onRetire drops the requests of a document that has gone, since not all of them are reported as ended.
func (m *Monitor) onRetire(doc *page.Document) {
	// The request for the frame's next document outlasts this one.
	nextLoader, isLeaving := doc.Frame.Document().State().Loader, doc.Frame.Navigation().Started
	m.mu.Lock()
	defer m.mu.Unlock()
	for id, r := range m.open {
		isNext := r.Type == "Document" && (r.loader == nextLoader && doc.Frame.Document() != doc || isLeaving)
		if r.Doc == doc && !isNext {
			r.Ended = true
			delete(m.open, id)
		}
	}
	if doc.Frame.IsMain() {
		clear(m.unprompted)
		clear(m.isQuick)
		clear(m.channels)
		clear(m.silent)
		m.exchanges = exchanges{}
	}
}

func (m *Monitor) onCommit(doc *page.Document) {
	loader := doc.State().Loader
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, r := range m.open {
		if r.Type == "Document" && r.loader == loader {
			r.Doc = doc
		}
	}
	if m.watch != nil {
		clear(m.watch.repeats)
	}
}
