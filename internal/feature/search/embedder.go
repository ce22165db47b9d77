package search

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/deckhand/deckhand/internal/feature/search/encoder"
	"github.com/deckhand/deckhand/internal/feature/search/index"
	"github.com/deckhand/deckhand/internal/feature/search/model"
)

// An embedder is one model with the pages that wait for it.
type embedder struct {
	stamp string
	// loaded is closed once the encoder and the id are set, or the error is.
	loaded  chan struct{}
	encoder *encoder.Encoder
	id      string

	mu      sync.Mutex
	err     error
	jobs    []*job
	workers int
}

type job struct {
	page    *index.Page
	missing []int // passages that nobody has begun
	running int
	waiters int // searches that wait for it
	onDone  func()
	done    chan struct{}
}

// embedderFor starts to load a model, afresh if its files have changed. It returns nil while the model is absent.
func (s *Service) embedderFor(m model.Model) *embedder {
	stamp := m.Stamp()
	s.mu.Lock()
	defer s.mu.Unlock()
	old := s.embedders[m.Dir]
	if old != nil && old.stamp == stamp {
		return old
	}
	delete(s.embedders, m.Dir)
	if old != nil {
		s.spawn(old.close)
	}
	if stamp == "" || s.lifetime.Err() != nil {
		return nil
	}
	e := &embedder{stamp: stamp, loaded: make(chan struct{})}
	s.embedders[m.Dir] = e
	s.spawn(func() {
		defer close(e.loaded)
		var err error
		e.encoder, e.id, err = m.Load()
		e.fail(err)
	})
	return e
}

func (e *embedder) close() {
	<-e.loaded
	e.fail(context.Canceled)
	if e.encoder != nil {
		e.encoder.Close()
	}
}

// fail records the first error, and wakes the searches that wait for jobs.
func (e *embedder) fail(err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.err != nil || err == nil {
		return
	}
	for _, j := range e.jobs {
		close(j.done)
	}
	e.err, e.jobs = err, nil
}

func (e *embedder) failure() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.err
}

// isReady waits for the model to load, for as long as ctx allows.
func (e *embedder) isReady(ctx context.Context) bool {
	select {
	case <-e.loaded:
	case <-ctx.Done():
	}
	return e.hasLoaded() && e.failure() == nil
}

func (e *embedder) hasLoaded() bool {
	select {
	case <-e.loaded:
		return true
	default:
		return false
	}
}

// embed queues the passages of a page that lack a vector, and returns nil if there are none. The
// model must be ready. then runs when the last is done.
func (s *Service) embed(e *embedder, page *index.Page, onDone func()) *job {
	s.mu.Lock()
	defer s.mu.Unlock()
	e.mu.Lock()
	defer e.mu.Unlock()
	if at := slices.IndexFunc(e.jobs, func(j *job) bool { return j.page == page }); at >= 0 {
		return e.jobs[at]
	}
	j := &job{page: page, missing: page.Missing(e.id), onDone: onDone, done: make(chan struct{})}
	if j.missing == nil || e.err != nil {
		return nil
	}
	e.jobs = append(e.jobs, j)
	// The other half of the cores is the browser's.
	for ; e.workers < max(runtime.GOMAXPROCS(0)/2, 1); e.workers++ {
		s.spawn(func() { e.work(s.lifetime, s.pace.breaks(s.lifetime)) })
	}
	return j
}

func (e *embedder) work(ctx context.Context, pause func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for more := true; more && ctx.Err() == nil; {
		more = e.step(e.jobs, pause)
	}
	e.workers--
}

// step embeds one passage, if any of the jobs has one left. Call it with the lock held; it unlocks while
// it encodes. Every page gets its first passages before any gets its later ones.
func (e *embedder) step(among []*job, pause func()) bool {
	var next *job
	for _, j := range among {
		if len(j.missing) > 0 && (next == nil || j.goesBefore(next)) {
			next = j
		}
	}
	if next == nil || e.err != nil {
		return false
	}
	passage := next.missing[0]
	next.missing, next.running = next.missing[1:], next.running+1
	e.mu.Unlock()
	vector, err := e.encoder.EncodeWithBreaks(next.page.Passages[passage], pause)
	e.fail(err)
	if err == nil {
		next.page.SetVector(e.id, passage, vector)
	}
	e.mu.Lock()
	next.running--
	if next.running > 0 || len(next.missing) > 0 {
		return true
	}
	wasQueued := e.remove(next)
	if wasQueued {
		e.mu.Unlock()
		next.onDone()
		close(next.done)
		e.mu.Lock()
	}
	return true
}

func (j *job) goesBefore(other *job) bool {
	if j.waiters != other.waiters {
		return j.waiters > other.waiters
	}
	return j.missing[0] < other.missing[0]
}

// remove reports whether the job was still queued. If so, the caller must close its channel.
func (e *embedder) remove(j *job) bool {
	at := slices.Index(e.jobs, j)
	if at >= 0 {
		e.jobs = slices.Delete(e.jobs, at, at+1)
	}
	return at >= 0
}

// finish puts jobs first and works on them too, with no breaks, until they are done or ctx ends.
func (e *embedder) finish(ctx context.Context, jobs []*job) {
	addWaiters := func(change int) {
		e.mu.Lock()
		defer e.mu.Unlock()
		for _, j := range jobs {
			j.waiters += change
		}
	}
	addWaiters(1)
	defer addWaiters(-1)
	e.mu.Lock()
	for more := true; more && ctx.Err() == nil; {
		more = e.step(jobs, func() {})
	}
	e.mu.Unlock()
	for _, j := range jobs {
		select {
		case <-j.done:
		case <-ctx.Done():
		}
	}
}

// abandon drops the queued work for a page that can no longer be found.
func (s *Service) abandon(page *index.Page) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.embedders {
		e.mu.Lock()
		if at := slices.IndexFunc(e.jobs, func(j *job) bool { return j.page == page }); at >= 0 {
			j := e.jobs[at]
			j.missing = nil
			e.remove(j)
			close(j.done)
		}
		e.mu.Unlock()
	}
}

// The states of a model.
const (
	Absent  = "absent"
	Loading = "loading"
	Ready   = "ready"
	Failed  = "error"
)

// A ModelStatus says whether a model can be used.
type ModelStatus struct {
	Model string `json:"model"`
	State string `json:"state"`
	// Problem says why it cannot, and what to do.
	Problem string `json:"problem,omitempty"`
}

// ModelStatus starts to load a model that is there, and waits for that as long as ctx allows.
func (s *Service) ModelStatus(ctx context.Context, name string) (ModelStatus, error) {
	status, _, err := s.prepare(ctx, name)
	return status, err
}

// prepare returns an embedder only if it is ready.
func (s *Service) prepare(ctx context.Context, name string) (ModelStatus, *embedder, error) {
	m, err := model.Named(s.home, name)
	if err != nil {
		return ModelStatus{}, nil, err
	}
	switch e := s.embedderFor(m); {
	case e == nil:
		return ModelStatus{m.Name, Absent, m.PullCommand() + " downloads it"}, nil, nil
	case e.isReady(ctx):
		return ModelStatus{Model: m.Name, State: Ready}, e, nil
	case e.failure() != nil:
		return ModelStatus{m.Name, Failed, e.failure().Error()}, nil, nil
	}
	return ModelStatus{m.Name, Loading, "ask again in a moment"}, nil, nil
}
