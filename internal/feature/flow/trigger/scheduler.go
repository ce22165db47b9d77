package trigger

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/session"
)

const (
	// The wall clock is polled, since a timer does not advance while the machine is suspended.
	pollInterval = 200 * time.Millisecond
	debounce     = 800 * time.Millisecond
	// A trigger that fires this often in a minute, or this many times with no quiet period, is taken to be in a feedback loop.
	maxPerMinute, maxInARow = 30, 100
	quietPeriod             = 10 * time.Minute
)

// A Scheduler fires a home's triggers, in the daemon alone.
type Scheduler struct {
	Home     store.Home
	Sessions *session.Manager
	Logger   *slog.Logger
	// Fire runs a trigger's flow to its end.
	Fire func(ctx context.Context, name string, t Trigger) error

	watchers watcherSet

	mu       sync.Mutex
	lifetime context.Context
	cancel   func()
	armed    map[string]*armed
	workers  sync.WaitGroup
}

type armed struct{ disarm func() }

// Start arms the stored triggers. A time that passed while no daemon ran fires once.
func (s *Scheduler) Start() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lifetime, s.cancel = context.WithCancel(context.Background())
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
	if s.cancel != nil {
		s.cancel()
	}
	s.mu.Unlock()
	s.workers.Wait()
}

// Set stores a trigger and arms it, or with nil, removes it and cancels its run.
func (s *Scheduler) Set(name string, t *Trigger, overwrite bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lifetime == nil {
		return errcode.Errorf(errcode.Unsupported, "only the daemon has triggers; leave out --standalone and --config")
	}
	if err := s.checkSelector(t); err != nil {
		return err
	}
	err := edit(s.Home, func(triggers map[string]Trigger) error {
		switch _, exists := triggers[name]; {
		case t == nil && !exists:
			return errcode.Errorf(errcode.NotFound, "there is no trigger %q", name)
		case t == nil:
			delete(triggers, name)
		case exists && !overwrite:
			return errcode.Invalid("there is a trigger %q already; choose another name, or pass %s", name, command.Option("overwrite"))
		default:
			for other, taken := range triggers {
				if other != name && t.Shortcut != 0 && taken.Shortcut == t.Shortcut {
					return errcode.Invalid("the trigger %q has shortcut %d; remove it, or choose another number", other, t.Shortcut)
				}
			}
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

// checkSelector needs a page to parse the selector, so it passes any while the trigger's session has none.
func (s *Scheduler) checkSelector(t *Trigger) error {
	if t == nil || t.Appears+t.Disappears == "" {
		return nil
	}
	trial := &watcher{Cause: t.Cause, sessionName: t.Settings.Session}
	s.watchers.try(s.lifetime, trial, s.Sessions)
	return trial.malformed
}

func (s *Scheduler) arm(name string, t Trigger) {
	if t.Off != "" || !t.IsTimed() && !t.Watches() {
		return
	}
	ctx, cancel := context.WithCancel(s.lifetime)
	entry, w := &armed{cancel}, &watcher{Cause: t.Cause, sessionName: t.Settings.Session}
	s.armed[name] = entry
	if t.Watches() {
		s.watchers.add(ctx, w, s.Sessions)
	}
	s.workers.Go(func() {
		defer cancel()
		s.follow(ctx, name, t, w)
		s.watchers.remove(w)
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.armed[name] == entry {
			delete(s.armed, name)
		}
	})
}

func (s *Scheduler) follow(ctx context.Context, name string, t Trigger, w *watcher) {
	var fired []time.Time
	for ticks := time.Tick(pollInterval); t.Off == ""; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		now := time.Now().Round(0)
		if t.IsTimed() && now.Before(t.Next) || t.Watches() && !s.watchers.takeEvent(ctx, w, s.Sessions) {
			continue
		}
		if len(fired) > 0 && now.Sub(fired[len(fired)-1]) > quietPeriod || !t.Watches() {
			fired = nil
		}
		fired = append(fired, now)
		loops := len(fired) > maxInARow || len(fired) > maxPerMinute && now.Sub(fired[len(fired)-1-maxPerMinute]) < time.Minute
		t.Next, _ = t.After(now)
		switch {
		case w.malformed != nil:
			t.Off = w.malformed.Error()
		case loops:
			t.Off = "it fired so often that it may be setting itself off; add it again to turn it on"
		case t.IsTimed() && t.Next.IsZero() || t.Appears+t.Disappears != "" && !t.Repeat:
			t.Off = "it has fired"
		}
		// Stored first, so that a crash during the run does not fire it again.
		if err := s.store(ctx, name, t); err != nil {
			s.Logger.Error("a trigger did not fire, since that could not be noted", "trigger", name, "error", err)
		} else if !loops && w.malformed == nil {
			if err := s.Fire(ctx, name, t); err != nil {
				s.Logger.Warn("a triggered run failed", "trigger", name, "error", err)
			}
		}
		if t.Watches() {
			s.watchers.endRun(w)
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
