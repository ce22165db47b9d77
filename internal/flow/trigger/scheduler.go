package trigger

import (
	"context"
	"log/slog"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/page"
	"github.com/deckhand/deckhand/internal/session"
	"github.com/deckhand/deckhand/internal/store"
)

const (
	// The clock is read and not slept on, so that a machine that was suspended still fires.
	lookInterval = 200 * time.Millisecond
	debounce     = 800 * time.Millisecond
	// A page that fires a trigger more often than this in a minute is taken to be answering the flow.
	mostPerMinute = 10
)

// A Scheduler fires a home's triggers, in the daemon alone.
type Scheduler struct {
	Home     store.Home
	Sessions *session.Manager
	Logger   *slog.Logger
	// Fire runs a trigger's flow to its end.
	Fire func(ctx context.Context, name string, t Trigger) error

	// stirs rises when a run begins and when it ends, and going counts the runs between.
	stirs, going atomic.Int64

	mu      sync.Mutex
	life    context.Context
	end     func()
	armed   map[string]*armed
	workers sync.WaitGroup
}

type armed struct{ disarm func() }

// Start arms the stored triggers. A time that passed while no daemon ran fires once.
func (s *Scheduler) Start() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.life, s.end = context.WithCancel(context.Background())
	s.armed = map[string]*armed{}
	triggers, err := Load(s.Home)
	if err != nil {
		s.Logger.Error("the triggers cannot be read", "error", err)
	}
	for name, t := range triggers {
		s.arm(name, t)
	}
}

// Busy reports whether any trigger waits to fire.
func (s *Scheduler) Busy() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.armed) > 0
}

// Close cancels the runs that triggers began, and waits for them.
func (s *Scheduler) Close() {
	s.mu.Lock()
	if s.end != nil {
		s.end()
	}
	s.mu.Unlock()
	s.workers.Wait()
}

// Set stores a trigger and arms it, or with nil, removes it and cancels its run.
func (s *Scheduler) Set(name string, t *Trigger, overwrite bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.life == nil {
		return command.Errorf(command.Unsupported, "only the daemon has triggers; leave out --standalone and --config")
	}
	err := edit(s.Home, func(triggers map[string]Trigger) error {
		switch _, exists := triggers[name]; {
		case t == nil && !exists:
			return command.Errorf(command.NotFound, "there is no trigger %q", name)
		case t == nil:
			delete(triggers, name)
		case exists && !overwrite:
			return command.Invalid("there is a trigger %q already; choose another name, or set overwrite", name)
		default:
			triggers[name] = *t
		}
		return nil
	})
	if err != nil {
		return err
	}
	if old := s.armed[name]; old != nil {
		old.disarm()
		delete(s.armed, name)
	}
	if t != nil {
		s.arm(name, *t)
	}
	return nil
}

func (s *Scheduler) arm(name string, t Trigger) {
	if t.Off != "" || !t.IsTimed() && !t.Watches() {
		return
	}
	ctx, cancel := context.WithCancel(s.life)
	entry, w := &armed{cancel}, &watcher{Cause: t.Cause, session: s.Sessions.Named(t.Settings.Session), stirs: s.stirs.Load()}
	if s.armed[name] = entry; t.Watches() && w.session != nil {
		w.blind = true
		w.look(ctx) // what is so already fires nothing
	}
	s.workers.Go(func() {
		defer cancel()
		s.follow(ctx, name, t, w)
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.armed[name] == entry {
			delete(s.armed, name)
		}
	})
}

func (s *Scheduler) follow(ctx context.Context, name string, t Trigger, w *watcher) {
	var fired []time.Time
	for ticks := time.Tick(lookInterval); t.Off == ""; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		now := time.Now().Round(0)
		if t.IsTimed() && now.Before(t.Next) || t.Watches() && !s.happened(ctx, t, w) {
			continue
		}
		fired = append(slices.DeleteFunc(fired, func(at time.Time) bool { return now.Sub(at) > time.Minute }), now)
		loops := t.Watches() && len(fired) > mostPerMinute
		if t.Next, _ = t.After(now); loops {
			t.Off = "it fired too often in one minute, and may be setting itself off"
		} else if t.IsTimed() && t.Next.IsZero() || t.Appears+t.Disappears != "" && !t.Repeat {
			t.Off = "it has fired"
		}
		// Stored first, so that a crash during the run does not fire it again.
		if err := s.store(ctx, name, t); err != nil {
			s.Logger.Error("a trigger did not fire, since that could not be noted", "trigger", name, "error", err)
		} else if !loops {
			s.fire(ctx, name, t)
		}
	}
}

func (s *Scheduler) store(ctx context.Context, name string, t Trigger) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return edit(s.Home, func(triggers map[string]Trigger) error {
		triggers[name] = t
		return ctx.Err() // it was removed or replaced meanwhile
	})
}

func (s *Scheduler) fire(ctx context.Context, name string, t Trigger) {
	if t.Watches() {
		s.going.Add(1)
		s.stirs.Add(1)
		defer s.going.Add(-1)
		defer s.stirs.Add(1)
	}
	if err := s.Fire(ctx, name, t); err != nil {
		s.Logger.Warn("a triggered run failed", "trigger", name, "error", err)
	}
}

// happened ignores what happens while a page's trigger runs a flow, so that flows do not set each other off.
func (s *Scheduler) happened(ctx context.Context, t Trigger, w *watcher) bool {
	if watched := s.Sessions.Named(t.Settings.Session); watched != w.session {
		*w = watcher{Cause: t.Cause, session: watched, stirs: s.stirs.Load()}
	}
	if stirs := s.stirs.Load(); stirs != w.stirs || s.going.Load() > 0 {
		w.stirs, w.blind = stirs, true
	}
	return w.session != nil && w.look(ctx)
}

// A watcher remembers how a session's tab was at the last look.
type watcher struct {
	Cause
	session *session.Session
	stirs   int64
	// blind makes the next look only learn how things are.
	blind bool

	address   string
	traffic   *page.Traffic
	requests  int
	shown     bool
	changedAt time.Time
}

func (w *watcher) look(ctx context.Context) (fires bool) {
	w.session.Peek(func(tab *page.Page, traffic *page.Traffic) {
		switch {
		case w.URL != "":
			address := tab.URL()
			fires, w.address = address != w.address && page.MatchesURL(w.URL, address), address
		case w.Request != "":
			fires = w.requested(traffic)
		default:
			limited, cancel := context.WithTimeout(ctx, 2*time.Second)
			defer cancel()
			shown, err := tab.Shows(limited, w.Appears+w.Disappears)
			if err != nil {
				return // a page that does not answer has not changed, as far as is known
			}
			fires = w.settled(shown) && shown == (w.Appears != "")
		}
		fires, w.blind = fires && !w.blind, false
	})
	return fires
}

func (w *watcher) requested(traffic *page.Traffic) bool {
	if w.traffic != traffic {
		w.traffic, w.requests = traffic, 0
	}
	if w.blind {
		w.requests = math.MaxInt
	}
	var requests []page.Request
	requests, w.requests = traffic.RequestsAfter(w.requests)
	return slices.ContainsFunc(requests, func(r page.Request) bool {
		return page.MatchesURL(w.Request, r.URL) && (w.Method == "" || strings.EqualFold(w.Method, r.Method))
	})
}

// settled reports a change once it has lasted.
func (w *watcher) settled(shown bool) bool {
	switch {
	case shown == w.shown:
		w.changedAt = time.Time{}
	case w.blind || !w.changedAt.IsZero() && time.Since(w.changedAt) >= debounce:
		w.shown, w.changedAt = shown, time.Time{}
		return true
	case w.changedAt.IsZero():
		w.changedAt = time.Now()
	}
	return false
}
