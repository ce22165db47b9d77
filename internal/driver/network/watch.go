package network

import (
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// How long an action waits for a request that it started.
const (
	readTimeout  = 5 * time.Second
	writeTimeout = 10 * time.Second
	// A body that the page never reads, or that is a stream, has no end to wait for.
	bodyTimeout = 400 * time.Millisecond
)

// A Watch collects the requests of one action. Its fields are guarded by the monitor's lock.
type Watch struct {
	monitor  *Monitor
	requests []*Tracked
	// repeats counts the requests that have ended, by repeat key.
	repeats  map[string]int
	inputAt  time.Time
	activity int
	delivery Delivery
}

// Watch takes the requests that begin from now on for an action's, until Stop.
func (m *Monitor) Watch() *Watch {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.watch = &Watch{monitor: m, repeats: map[string]int{}}
	return m.watch
}

// Stop ends the watch. What it has collected can still be read.
func (w *Watch) Stop() {
	w.monitor.mu.Lock()
	defer w.monitor.mu.Unlock()
	if w.monitor.watch == w {
		w.monitor.watch = nil
		w.monitor.exchanges.current, w.monitor.exchanges.sessions = nil, nil
	}
}

// add does nothing between actions, when w is nil.
func (w *Watch) add(r *Tracked) {
	if w != nil && !r.Background {
		w.requests = append(w.requests, r)
		w.activity++
	}
}

// List returns the requests so far, oldest first.
func (w *Watch) List() []Tracked {
	w.monitor.mu.Lock()
	defer w.monitor.mu.Unlock()
	list := make([]Tracked, len(w.requests))
	for i, r := range w.requests {
		list[i] = *r
	}
	return list
}

// Activity rises with each start, response and end, since any may be followed by more.
func (w *Watch) Activity() int {
	w.monitor.mu.Lock()
	defer w.monitor.mu.Unlock()
	return w.activity
}

// AdoptOpen takes the requests that are open already for the action's too.
func (w *Watch) AdoptOpen() {
	w.monitor.mu.Lock()
	defer w.monitor.mu.Unlock()
	for _, r := range w.monitor.open {
		r.unprompted = false
		w.add(r)
	}
}

// NoteInput keeps a request that the coming input sets off from counting as a poll.
func (w *Watch) NoteInput() {
	w.monitor.mu.Lock()
	defer w.monitor.mu.Unlock()
	clear(w.repeats)
	w.inputAt = time.Now()
}

// Deadline is how long to wait for the requests. ignoresBodies may name a document that is known to read no response's body.
func (w *Watch) Deadline(ignoresBodies *page.Document) (deadline time.Time) {
	w.monitor.mu.Lock()
	defer w.monitor.mu.Unlock()
	for _, r := range w.requests {
		// Reads are left out, since a cache or a compiler can take their bodies unseen.
		r.unread = r.Doc == ignoresBodies && r.Type == "Fetch" && r.Method != "GET" && r.Status != 0
		if !r.unread {
			deadline = clock.Later(deadline, r.deadline())
		}
	}
	return deadline
}

// GiveUpOverdue moves what is still open after its timeout to the background, so that the next action does not wait again.
func (w *Watch) GiveUpOverdue() {
	w.monitor.mu.Lock()
	defer w.monitor.mu.Unlock()
	for _, r := range w.monitor.open {
		if r.IsData() && !r.deadline().After(time.Now()) {
			r.Background = true
		}
	}
}

func (r *Tracked) deadline() time.Time {
	deadline := r.began.Add(readTimeout)
	if r.Method != "GET" {
		deadline = r.began.Add(writeTimeout)
	}
	switch {
	case r.Ended || r.Background || r.Type == "Document":
		return time.Time{}
	case r.IsData() && r.Status != 0:
		return clock.Earlier(r.lastData.Add(bodyTimeout), deadline)
	}
	return deadline
}
