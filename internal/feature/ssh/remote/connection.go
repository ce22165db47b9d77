package remote

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/ssh"
)

const (
	idleTimeout = 10 * time.Minute
	// A connection is stalled when one round trip takes this much longer than its whole handshake did.
	stallMargin = 2 * time.Second
)

var errStalled = errors.New("the host does not answer")

// A connection is shared by the calls that hold it. Once retired it gets no new ones, and closes
// after the last: a slow line is no reason to cut off what is running.
type connection struct {
	client       *ssh.Client
	stamp        string
	stallTimeout time.Duration
	dead         chan struct{}
	sessions     atomic.Int32 // open now

	mu       sync.Mutex
	holders  int
	retired  bool
	lastUsed time.Time
}

func newConnection(client *ssh.Client, e *Endpoint, stamp string, handshake time.Duration) *connection {
	c := &connection{client: client, stamp: stamp, stallTimeout: handshake + stallMargin, dead: make(chan struct{}), lastUsed: time.Now()}
	go func() {
		_ = client.Wait()
		c.retire()
		close(c.dead)
	}()
	go c.keepAlive(e.KeepAlive, max(e.ConnectTimeout, c.stallTimeout))
	return c
}

func (c *connection) hold() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.retired {
		c.holders++
	}
	return !c.retired
}

func (c *connection) release() { c.change(func() { c.holders, c.lastUsed = c.holders-1, time.Now() }) }

func (c *connection) retire() { c.change(func() { c.retired = true }) }

func (c *connection) change(edit func()) {
	c.mu.Lock()
	edit()
	unused := c.retired && c.holders == 0
	c.mu.Unlock()
	if unused {
		_ = c.client.Close()
	}
}

func (c *connection) keepAlive(every, limit time.Duration) {
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	for {
		select {
		case <-c.dead:
			return
		case <-ticker.C:
		}
		c.change(func() { c.retired = c.retired || c.holders == 0 && time.Since(c.lastUsed) > idleTimeout })
		if c.ping(context.Background(), limit) != nil {
			_ = c.client.Close()
			return
		}
	}
}

// ping sends a keep-alive request. OpenSSH refuses it, which still proves that the connection is alive.
func (c *connection) ping(ctx context.Context, limit time.Duration) error {
	return within(ctx, limit, func() error {
		_, _, err := c.client.SendRequest("keepalive@openssh.com", true, nil)
		return err
	})
}

// within puts a timeout on a call of x/crypto/ssh, which blocks on a frozen host until the connection closes.
func within(ctx context.Context, limit time.Duration, call func() error) error {
	done := make(chan error, 1)
	go func() { done <- call() }()
	timer := time.NewTimer(limit)
	defer timer.Stop()
	select {
	case err := <-done:
		return err
	case <-timer.C:
		return errStalled
	case <-ctx.Done():
		return ctx.Err()
	}
}
