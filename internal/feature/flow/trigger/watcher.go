package trigger

import (
	"context"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/session"
)

// A watcherSet makes the triggers of one session ignore what happens while any of them runs, so that
// flows do not set each other off. What happened before the run still fires.
type watcherSet struct {
	mu       sync.Mutex
	watchers []*watcher
	running  map[string]int // by session
}

// add polls once for a baseline, so that a state that already holds does not fire.
func (set *watcherSet) add(ctx context.Context, w *watcher, sessions *session.Manager) {
	set.mu.Lock()
	defer set.mu.Unlock()
	set.watchers, w.session = append(set.watchers, w), sessions.Named(w.sessionName)
	if w.session != nil {
		w.baseline = true
		w.poll(ctx)
	}
}

// try polls once with a watcher that is not in the set. The lock keeps another's poll from making the session look busy.
func (set *watcherSet) try(ctx context.Context, w *watcher, sessions *session.Manager) {
	set.mu.Lock()
	defer set.mu.Unlock()
	w.update(ctx, sessions)
}

func (set *watcherSet) remove(w *watcher) {
	set.mu.Lock()
	defer set.mu.Unlock()
	set.watchers = slices.DeleteFunc(set.watchers, func(other *watcher) bool { return other == w })
}

// takeEvent reports whether w fires now. If it does, endRun must follow.
func (set *watcherSet) takeEvent(ctx context.Context, w *watcher, sessions *session.Manager) bool {
	set.mu.Lock()
	defer set.mu.Unlock()
	if set.running[w.sessionName] > 0 {
		return false
	}
	w.update(ctx, sessions)
	if !w.due {
		return false
	}
	for _, other := range set.watchers {
		if other != w && other.sessionName == w.sessionName {
			other.update(ctx, sessions)
		}
	}
	if set.running == nil {
		set.running = map[string]int{}
	}
	set.running[w.sessionName]++
	w.due = false
	return true
}

func (set *watcherSet) endRun(w *watcher) {
	set.mu.Lock()
	defer set.mu.Unlock()
	set.running[w.sessionName]--
	for _, other := range set.watchers {
		other.baseline = other.baseline || other.sessionName == w.sessionName
	}
}

// A watcher remembers how a session's tab was at the last poll.
type watcher struct {
	Cause
	sessionName string
	session     *session.Session
	// due is set from an event until its run begins.
	due bool
	// baseline makes the next poll record the state without firing.
	baseline bool
	// malformed is set once a page has refused the selector, which only a page can parse.
	malformed error

	address   string
	traffic   *network.Traffic
	requests  int
	shown     bool
	changedAt time.Time
}

func (w *watcher) update(ctx context.Context, sessions *session.Manager) {
	if watched := sessions.Named(w.sessionName); watched != w.session {
		*w = watcher{Cause: w.Cause, sessionName: w.sessionName, session: watched}
	}
	w.due = w.due || w.session != nil && w.poll(ctx)
}

func (w *watcher) poll(ctx context.Context) (fires bool) {
	w.session.Peek(func(tab *driver.Tab, traffic *network.Traffic) {
		switch {
		case w.URL != "":
			address := tab.URL()
			fires, w.address = address != w.address && urlmatch.Matches(w.URL, address), address
		case w.Request != "":
			fires = w.requested(traffic)
		default:
			limited, cancel := context.WithTimeout(ctx, 2*time.Second)
			defer cancel()
			shown, err := tab.Finder.IsVisible(limited, w.Appears+w.Disappears)
			if errcode.Of(err) == errcode.InvalidArgument {
				w.malformed, fires = err, true // so that the scheduler turns it off
				return
			}
			if err != nil {
				return // a page that does not answer has not changed, as far as is known
			}
			w.baseline = w.baseline && w.changedAt.IsZero() // a change that began before the run is not the run's
			fires = w.settled(shown) && shown == (w.Appears != "")
		}
		fires, w.baseline = fires && !w.baseline, false
	})
	return fires
}

func (w *watcher) requested(traffic *network.Traffic) bool {
	if w.traffic != traffic {
		w.traffic, w.requests = traffic, 0
	}
	if w.baseline {
		w.requests = math.MaxInt
	}
	var requests []network.Request
	requests, w.requests = traffic.RequestsAfter(w.requests)
	return slices.ContainsFunc(requests, func(r network.Request) bool {
		return urlmatch.Matches(w.Request, r.URL) && (w.Method == "" || strings.EqualFold(w.Method, r.Method))
	})
}

// settled debounces: it reports a change in visibility once that has lasted.
func (w *watcher) settled(shown bool) bool {
	switch {
	case shown == w.shown:
		w.changedAt = time.Time{}
	case w.baseline, !w.changedAt.IsZero() && time.Since(w.changedAt) >= debounce:
		w.shown, w.changedAt = shown, time.Time{}
		return true
	case w.changedAt.IsZero():
		w.changedAt = time.Now()
	}
	return false
}
