package plugincmd

import (
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/feature/plugin/sandbox"
)

const (
	workerIdle  = 2 * time.Minute
	mostResting = 8
)

// workers keeps one sandbox for each script that has run lately, so that its next call finds it compiled.
type workers struct {
	mu      sync.Mutex
	resting map[string]*restingWorker
	closed  bool
}

type restingWorker struct {
	*sandbox.Worker
	expiry *time.Timer
}

func (w *workers) take(digest, program string) (*sandbox.Worker, error) {
	w.mu.Lock()
	rested := w.resting[digest]
	delete(w.resting, digest)
	w.mu.Unlock()
	if rested != nil {
		if rested.expiry.Stop() && rested.IsAlive() {
			return rested.Worker, nil
		}
		rested.Close()
	}
	return sandbox.Start(program)
}

func (w *workers) giveBack(digest string, worker *sandbox.Worker) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed || w.resting[digest] != nil || len(w.resting) >= mostResting || !worker.IsAlive() {
		worker.Close()
		return
	}
	if w.resting == nil {
		w.resting = map[string]*restingWorker{}
	}
	rested := &restingWorker{Worker: worker}
	w.resting[digest], rested.expiry = rested, time.AfterFunc(workerIdle, func() {
		worker.Close()
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.resting[digest] == rested {
			delete(w.resting, digest)
		}
	})
}

func (w *workers) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	for _, rested := range w.resting {
		rested.expiry.Stop()
		rested.Close()
	}
}
