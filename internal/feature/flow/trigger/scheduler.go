package trigger

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/session"
)

const (
	// The clock is read and not slept on, so that a machine that was suspended still fires.
	lookInterval = 200 * time.Millisecond
	debounce     = 800 * time.Millisecond
	// A page that fires a trigger so often in a minute, or so many times with no rest between, is taken to be answering the flow.
	mostPerMinute, mostInARow = 30, 100
	rest                      = 10 * time.Minute
)

// A Scheduler fires a home's triggers, in the daemon alone.
type Scheduler struct {
	Home     store.Home
	Sessions *session.Manager
	Logger   *slog.Logger
	// Fire runs a trigger's flow to its end.
	Fire func(ctx context.Context, name string, t Trigger) error

	lookout lookout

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
			return errcode.Invalid("there is a trigger %q already; choose another name, or set overwrite", name)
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

// checkSelector can tell only if the trigger's session shows a page already.
func (s *Scheduler) checkSelector(t *Trigger) error {
	if t == nil || t.Appears+t.Disappears == "" {
		return nil
	}
	trial := &watcher{Cause: t.Cause, sessionName: t.Settings.Session}
	trial.update(s.life, s.Sessions)
	return trial.malformed
}

func (s *Scheduler) arm(name string, t Trigger) {
	if t.Off != "" || !t.IsTimed() && !t.Watches() {
		return
	}
	ctx, cancel := context.WithCancel(s.life)
	entry, w := &armed{cancel}, &watcher{Cause: t.Cause, sessionName: t.Settings.Session}
	if s.armed[name] = entry; t.Watches() {
		s.lookout.add(ctx, w, s.Sessions)
	}
	s.workers.Go(func() {
		defer cancel()
		s.follow(ctx, name, t, w)
		s.lookout.remove(w)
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
		if t.IsTimed() && now.Before(t.Next) || t.Watches() && !s.lookout.takeEvent(ctx, w, s.Sessions) {
			continue
		}
		if len(fired) > 0 && now.Sub(fired[len(fired)-1]) > rest || !t.Watches() {
			fired = nil
		}
		fired = append(fired, now)
		loops := len(fired) > mostInARow || len(fired) > mostPerMinute && now.Sub(fired[len(fired)-1-mostPerMinute]) < time.Minute
		if t.Next, _ = t.After(now); w.malformed != nil {
			t.Off = w.malformed.Error()
		} else if loops {
			t.Off = "it fired so often that it may be setting itself off; add it again to turn it on"
		} else if t.IsTimed() && t.Next.IsZero() || t.Appears+t.Disappears != "" && !t.Repeat {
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
			s.lookout.endRun(w)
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
