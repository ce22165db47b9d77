package pool

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/browser/proxy"
	"github.com/deckhand/deckhand/internal/session/policy"
	"github.com/deckhand/deckhand/internal/session/profile"
)

const closeTimeout = 10 * time.Second

// A Request describes the context that a session needs.
type Request struct {
	policy.Network
	// Profile is "" if no logins are kept.
	Profile string
	// SessionID keeps apart the contexts that cannot be shared.
	SessionID string
}

// Key is equal for requests that differ at most in their session.
func (r Request) Key() string {
	s := r.Settings
	return fmt.Sprintf("%q %t", []any{browserKey(s), r.Profile, s.Proxy, s.ProxyBypass, s.AllowedDomains, s.Via, s.Downloads}, r.IsStrict())
}

func (r Request) poolKey() string {
	if r.Profile == "" || r.Settings.Grid != "" {
		return r.Key() + r.SessionID
	}
	return r.Key()
}

// A SharedContext is a browser context with its profile and its route to the network. Sessions that ask
// for the same share one, and with it their cookies.
type SharedContext struct {
	Browser browser.Browser
	Context browser.Context
	// Keeper is nil if no logins are kept, and Proxy if the browser takes its route by itself.
	Keeper *profile.Keeper
	Proxy  *proxy.Server

	// CopyReason says why the context has only a copy of its profile, if so.
	CopyReason string

	inFolder  bool
	cleanups  []func()
	restoring sync.Mutex

	mu    sync.Mutex
	pages []*driver.Tab // of every session here
}

// IsAlive reports whether its browser is still there.
func (c *SharedContext) IsAlive() bool { return runningBrowser{c.Browser}.isAlive() }

func (c *SharedContext) isAlive() bool { return c.IsAlive() }

func (c *SharedContext) close() {
	for _, cleanup := range slices.Backward(c.cleanups) {
		cleanup()
	}
}

// Context returns the context for a request, and what gives it back. It starts a browser if need be.
func (p *Pools) Context(ctx context.Context, request Request) (_ *SharedContext, release func(), _ error) {
	return p.contexts.acquire(ctx, request.poolKey(), func() (*SharedContext, error) {
		shared := &SharedContext{}
		if err := p.open(ctx, shared, request); err != nil {
			shared.close()
			return nil, err
		}
		return shared, nil
	})
}

// ContextCount is how many are open.
func (p *Pools) ContextCount() int { return len(p.contexts.values()) }

// open takes the profile first, so that one that is in use or damaged costs no launch.
func (p *Pools) open(ctx context.Context, shared *SharedContext, request Request) error {
	route, server, err := request.Route()
	if err != nil {
		return err
	}
	if server != nil {
		shared.Proxy, shared.cleanups = server, append(shared.cleanups, server.Close)
	}
	if request.Profile == "" {
		return p.openContext(ctx, shared, request.Network, route)
	}
	logins, release, err := p.acquireProfile(ctx, request.Profile)
	if err != nil {
		return err
	}
	shared.cleanups = append(shared.cleanups, release)
	if err := p.openFolder(ctx, shared, logins, request, route); err != nil {
		return err
	}
	if !shared.inFolder {
		if err := p.openContext(ctx, shared, request.Network, route); err != nil {
			return err
		}
		shared.Keeper, err = logins.Keep(ctx, shared.Context)
		if err != nil {
			return err
		}
	}
	shared.cleanups = append(shared.cleanups, shared.saveRegularly(p.logger))
	return nil
}

func (p *Pools) openContext(ctx context.Context, shared *SharedContext, network policy.Network, options browser.ContextOptions) error {
	running, release, err := p.acquireBrowser(ctx, network.Settings)
	if err != nil {
		return err
	}
	shared.Browser, shared.cleanups = running.Browser, append(shared.cleanups, release)
	if network.UserContext {
		shared.Context, err = running.UserContext(ctx)
		return err
	}
	shared.Context, err = running.NewContext(ctx, options)
	if err != nil {
		return err
	}
	shared.cleanups = append(shared.cleanups, func() {
		ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
		defer cancel()
		shared.Context.Close(ctx)
	})
	return network.CheckWebRTC(ctx, shared.Context)
}
