package plugincmd

import (
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/feature/plugin/sandbox"
)

const (
	idleTimeout    = 2 * time.Minute
	maxIdleWorkers = 8
)

// workers keeps one sandbox for each script that has run lately, so that its next call finds it compiled.
type workers struct {
	mu     sync.Mutex
	idle   map[string]*idleWorker
	closed bool
}

type idleWorker struct {
	*sandbox.Worker
	expiry *time.Timer
}

func (w *workers) acquire(digest, program string) (*sandbox.Worker, error) {
	w.mu.Lock()
	kept := w.idle[digest]
	delete(w.idle, digest)
	w.mu.Unlock()
	if kept != nil {
		hasNotExpired := kept.expiry.Stop()
		if hasNotExpired && kept.IsAlive() {
			return kept.Worker, nil
		}
		kept.Close()
	}
	return sandbox.Start(program)
}

func (w *workers) release(digest string, worker *sandbox.Worker) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed || w.idle[digest] != nil || len(w.idle) >= maxIdleWorkers || !worker.IsAlive() {
		worker.Close()
		return
	}
	if w.idle == nil {
		w.idle = map[string]*idleWorker{}
	}
	kept := &idleWorker{Worker: worker}
	w.idle[digest], kept.expiry = kept, time.AfterFunc(idleTimeout, func() {
		worker.Close()
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.idle[digest] == kept {
			delete(w.idle, digest)
		}
	})
}

func (w *workers) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	for _, kept := range w.idle {
		kept.expiry.Stop()
		kept.Close()
	}
}
