// Package pool holds what sessions share: browsers, browser contexts and profiles. Each opens once, and closes after its last user.
package pool

import (
	"context"
	"maps"
	"sync"
	"time"
)

// A resource is shared by whoever asks for it under the same key.
type resource interface {
	isAlive() bool
	close()
}

// A pool opens each resource once, however many ask at the same time, and closes it after its last user.
type pool[T resource] struct {
	// linger keeps an unused resource for the next user.
	linger time.Duration

	mu      sync.Mutex
	entries map[string]*entry[T]
}

type entry[T resource] struct {
	value T
	users int
	// busy is closed when opening or closing is over. It is nil while the resource can be used.
	busy  chan struct{}
	timer *time.Timer
}

// acquire returns a resource, and what gives it back.
func (p *pool[T]) acquire(ctx context.Context, key string, open func() (T, error)) (value T, release func(), err error) {
	p.mu.Lock()
	e := p.entries[key]
	for ; e != nil && e.busy != nil; e = p.entries[key] {
		busy := e.busy
		p.mu.Unlock()
		select {
		case <-busy:
		case <-ctx.Done():
			return value, nil, context.Cause(ctx)
		}
		p.mu.Lock()
	}
	if e == nil || !e.value.isAlive() {
		e = &entry[T]{busy: make(chan struct{})}
		if p.entries == nil {
			p.entries = map[string]*entry[T]{}
		}
		p.entries[key] = e
		p.mu.Unlock()
		value, err = open()
		p.mu.Lock()
		close(e.busy)
		e.value, e.busy = value, nil
		if err != nil {
			delete(p.entries, key)
			p.mu.Unlock()
			return value, nil, err
		}
	}
	e.users++
	p.mu.Unlock()
	return e.value, sync.OnceFunc(func() { p.release(key, e) }), nil
}

func (p *pool[T]) release(key string, e *entry[T]) {
	p.mu.Lock()
	e.users--
	lingers := p.linger > 0 && e.value.isAlive()
	if lingers && e.timer != nil {
		e.timer.Reset(p.linger)
	} else if lingers {
		e.timer = time.AfterFunc(p.linger, func() { p.closeIfUnused(key, e) })
	}
	p.mu.Unlock()
	if !lingers {
		p.closeIfUnused(key, e)
	}
}

func (p *pool[T]) closeIfUnused(key string, e *entry[T]) {
	p.mu.Lock()
	if busy := e.busy; e.users > 0 || busy != nil {
		unused := e.users == 0
		p.mu.Unlock()
		if unused {
			<-busy
		}
		return
	}
	e.busy = make(chan struct{})
	p.mu.Unlock()
	e.value.close()
	p.mu.Lock()
	defer p.mu.Unlock()
	close(e.busy)
	if p.entries[key] == e {
		delete(p.entries, key)
	}
}

// closeUnused closes the resources that only linger.
func (p *pool[T]) closeUnused() {
	p.mu.Lock()
	entries := maps.Clone(p.entries)
	p.mu.Unlock()
	for key, e := range entries {
		p.closeIfUnused(key, e)
	}
}

// values lists the resources that can be used.
func (p *pool[T]) values() []T {
	p.mu.Lock()
	defer p.mu.Unlock()
	var values []T
	for _, e := range p.entries {
		if e.busy == nil && e.value.isAlive() {
			values = append(values, e.value)
		}
	}
	return values
}
