package session

import (
	"context"
	"sync/atomic"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/browser/proxy"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/session/policy"
	"github.com/deckhand/deckhand/internal/session/pool"
)

// A lease is a session's hold on a shared browser context.
type lease struct {
	*pool.SharedContext
	traffic  *network.Traffic
	giveBack func()
	// revoked is set once the session has been closed or reset under a call that still has the lease.
	revoked atomic.Bool
}

// explain replaces the browser's error by its cause, if that is the end of the session or of the browser.
func (l *lease) explain(err error) error {
	if l.revoked.Load() {
		return errClosed
	}
	if !l.IsAlive() {
		return errcode.Errorf(errcode.BrowserCrashed, "the browser has exited; the next call starts afresh")
	}
	return err
}

func (m *Manager) contextRequest(client *command.Client, profile, sessionID string) pool.Request {
	return pool.Request{Profile: profile, SessionID: sessionID, Network: policy.Network{
		Settings: &client.Settings, UserContext: usesUserContext(&client.Settings, profile), BestEffort: client.DomainsFromGrant,
		Via: func(host string) (proxy.DialFunc, error) { return m.Via(client, host) },
	}}
}

func usesUserContext(settings *config.Settings, profile string) bool {
	return settings.CDP != "" && profile == "" && !settings.Isolated
}

func (s *Session) currentLease() *lease {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.lease
}

// acquireLease starts the browser if need be.
func (s *Session) acquireLease(ctx context.Context) (*lease, error) {
	if taken := s.currentLease(); taken != nil {
		return taken, nil
	}
	if err := s.credentials.check(); err != nil {
		return nil, err
	}
	if err := CanHoldWrites(s.Settings()); err != nil && s.needsGate() {
		return nil, err
	}
	shared, release, err := s.manager.Pools.Context(ctx, s.manager.contextRequest(&s.client, s.Profile, s.contextID))
	if err != nil {
		return nil, err
	}
	taken := &lease{SharedContext: shared, traffic: newTraffic(shared, s.rules, &s.notices)}
	taken.traffic.Credentials = s.credentials
	taken.traffic.KeepsAnswers = !s.IsScratch()
	taken.giveBack = func() {
		taken.traffic.CloseGate()
		release()
	}
	if err := s.openGate(ctx, taken); err != nil {
		release()
		return nil, err
	}
	s.mu.Lock()
	if !s.closed && s.lease == nil {
		s.lease = taken
	}
	closed, current := s.closed, s.lease
	s.mu.Unlock()
	if current != taken {
		taken.giveBack()
	}
	if closed {
		return nil, errClosed
	}
	if current == taken && shared.CopyReason != "" {
		s.announce("this session has a copy of the profile %q, since %s. It saves its logins there, "+
			"but goes without non-extractable keys and storage inside other sites' frames", s.Profile, shared.CopyReason)
	}
	return current, nil
}

// saveLogins is the quick save after each write. It leaves IndexedDB to the regular one.
func (s *Session) saveLogins(ctx context.Context) error {
	if held := s.currentLease(); held != nil && held.Keeper != nil {
		ctx, cancel := context.WithTimeout(ctx, closeTimeout)
		defer cancel()
		return held.Keeper.Save(ctx)
	}
	return nil
}

// checkAddress says why the session must not reach an address. With a lease, it also knows what the person has put off limits.
func (s *Session) checkAddress(address string) error {
	if held := s.currentLease(); held != nil {
		return held.traffic.Check(address)
	}
	return s.rules.Check(address)
}

// newTraffic applies a session's rules, and its context's proxy and profile, to the requests of its pages.
func newTraffic(shared *pool.SharedContext, rules policy.Rules, warnings *notices) *network.Traffic {
	traffic := &network.Traffic{Refuse: rules.Check, Suspects: rules.Patterns()}
	if extension, is := shared.Browser.(*browser.Relayed); is {
		traffic.Refuse = func(address string) error {
			if err := extension.Refusal(address); err != nil {
				return err
			}
			return rules.Check(address)
		}
	}
	if server := shared.Proxy; server != nil {
		traffic.ProxyUser, traffic.ProxyPassword = server.User, server.Password
		traffic.ProxyRefusal = func(address string) error {
			err := server.Failure(address)
			if errcode.Of(err) == errcode.Internal {
				return errcode.Errorf(errcode.Network, "%s did not load: %v", textfmt.Shorten(address, 200), err)
			}
			return err
		}
	}
	if shared.Keeper != nil {
		traffic.Awaited = shared.Keeper.Awaited
		traffic.Visit = func(ctx context.Context, address string) {
			if err := shared.RestoreStorage(ctx, address); err != nil {
				warnings.announce("warning: what %s had stored was not restored: %v", urlmatch.Host(address), err)
			}
		}
	}
	return traffic
}
