package remote

import (
	"context"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
)

// A Pool keeps one connection to each endpoint. The zero value is ready to use.
type Pool struct {
	mu      sync.Mutex
	links   map[string]*link
	open    map[*connection]bool
	life    context.Context // ends with Close
	end     context.CancelFunc
	running sync.WaitGroup
}

// A link is an endpoint's place in the pool, guarded by the pool's lock.
type link struct {
	conn     *connection
	dialling chan struct{} // not nil while one dial serves everyone, as MaxStartups demands
	failure  error
	failedAt time.Time
}

// start makes the zero value usable. The caller holds the lock.
func (p *Pool) start() {
	if p.links == nil {
		p.links, p.open = map[string]*link{}, map[*connection]bool{}
		p.life, p.end = context.WithCancel(context.Background())
	}
}

// acquire returns a held connection. A dial that failed after the caller arrived answers for it as
// well, so that a queue of calls costs one refused login and not one each.
func (p *Pool) acquire(ctx context.Context, e *Endpoint, arrived time.Time) (*connection, error) {
	identity, stamp := e.identity(), e.stamp()
	for waited := false; ; waited = true {
		p.mu.Lock()
		p.start()
		l := p.links[identity]
		if l == nil {
			l = &link{}
			p.links[identity] = l
		}
		conn, failure := l.conn, l.failure
		if conn != nil && (conn.stamp == stamp || waited) && conn.hold() {
			p.mu.Unlock()
			return conn, nil
		}
		if waited && conn != nil {
			failure = errcode.Errorf(errcode.SSHConnect, "%s hung up right after the login", e.Name)
		}
		if failure != nil && (waited || l.failedAt.After(arrived)) {
			p.mu.Unlock()
			return nil, failure
		}
		if l.dialling == nil {
			l.conn, l.failure, l.dialling = nil, nil, make(chan struct{})
			go p.redial(l, e, stamp, conn)
		}
		dialling := l.dialling
		p.mu.Unlock()
		select {
		case <-dialling:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (p *Pool) redial(l *link, e *Endpoint, stamp string, old *connection) {
	if old != nil {
		old.retire()
	}
	conn, err := p.connect(p.life, e, stamp)
	p.mu.Lock()
	defer p.mu.Unlock()
	close(l.dialling)
	l.conn, l.failure, l.failedAt, l.dialling = conn, err, time.Now(), nil
}

// connect makes a connection that ends with the pool.
func (p *Pool) connect(ctx context.Context, e *Endpoint, stamp string) (*connection, error) {
	began := time.Now()
	client, err := p.dial(ctx, e)
	if err != nil {
		return nil, err
	}
	conn := newConnection(client, e, stamp, time.Since(began))
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.open == nil {
		conn.retire()
		return nil, errClosed()
	}
	p.open[conn] = true
	go func() {
		<-conn.dead
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.open, conn)
	}()
	return conn, nil
}

// live returns a held connection that has just answered, redialling a dead one.
func (p *Pool) live(ctx context.Context, e *Endpoint, arrived time.Time) (*connection, error) {
	for lastTry := false; ; lastTry = true {
		conn, err := p.acquire(ctx, e, arrived)
		if err != nil {
			return nil, err
		}
		err = conn.ping(ctx, conn.stallTimeout)
		if err == nil {
			return conn, nil
		}
		conn.release()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		conn.retire()
		if lastTry {
			return nil, errcode.Errorf(errcode.SSHConnect, "the connection to %s keeps failing: %v", e.Name, err)
		}
	}
}

// Ping logs in if need be, and makes a round trip.
func (p *Pool) Ping(ctx context.Context, e *Endpoint) error {
	conn, err := p.live(ctx, e, time.Now())
	if err == nil {
		conn.release()
	}
	return err
}

// enter counts a command in, and returns a context that also ends with the pool.
func (p *Pool) enter(ctx context.Context) (_ context.Context, leave func(), _ error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.start()
	if p.life.Err() != nil {
		return nil, nil, errClosed()
	}
	p.running.Add(1)
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(p.life, cancel)
	return ctx, func() { stop(); cancel(); p.running.Done() }, nil
}

func errClosed() error { return errcode.Errorf(errcode.Cancelled, "deckhand is shutting down") }

// Close stops the running commands, and then hangs up.
func (p *Pool) Close() {
	p.mu.Lock()
	p.start()
	p.end()
	p.mu.Unlock()
	p.running.Wait()
	p.mu.Lock()
	open := p.open
	p.open = nil
	p.mu.Unlock()
	for conn := range open {
		_ = conn.client.Close()
	}
}
