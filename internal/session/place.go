package session

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/browser/proxy"
	"github.com/deckhand/deckhand/internal/session/profile"
)

type runningBrowser struct{ browser.Browser }

func (b runningBrowser) close() { b.Close() }

func (b runningBrowser) isAlive() bool {
	select {
	case <-b.Done():
		return false
	default:
		return true
	}
}

type openProfile struct{ *profile.Profile }

func (p openProfile) close()      { p.Close() }
func (openProfile) isAlive() bool { return true }

// A place is a browser context with its profile and its route to the network. Sessions that ask
// for the same share one, and with it their cookies.
type place struct {
	browser runningBrowser
	context browser.Context
	keeper  *profile.Keeper // nil if no logins are kept
	gate    *proxy.Server
	undo    []func()

	visiting sync.Mutex
	mu       sync.Mutex
	pages    []*driver.Tab
}

func (p *place) isAlive() bool { return p.browser.isAlive() }

func (p *place) close() {
	for _, undo := range slices.Backward(p.undo) {
		undo()
	}
}

func (m *Manager) browserFor(ctx context.Context, settings *config.Settings) (runningBrowser, func(), error) {
	if UsesExtension(settings) {
		return m.awaitExtension(ctx)
	}
	return m.browsers.acquire(ctx, browserKey(settings), func() (running runningBrowser, err error) {
		if settings.CDP != "" {
			running.Browser, err = browser.Attach(ctx, settings.CDP, m.Logger)
		} else {
			running.Browser, err = browser.Launch(ctx, launchOptions(settings), m.Logger)
		}
		return running, err
	})
}

func launchOptions(settings *config.Settings) browser.LaunchOptions {
	options := browser.LaunchOptions{Program: settings.Browser, Args: settings.BrowserArgs, Headed: settings.Headed, NoSandbox: settings.NoSandbox}
	options.NoDirectUDP = len(settings.AllowedDomains) > 0
	if settings.Headed {
		options.Display = settings.Display
	}
	return options
}

func browserKey(settings *config.Settings) string {
	if settings.CDP != "" {
		return settings.CDP
	}
	return fmt.Sprintf("%#v", launchOptions(settings))
}

// IsPersons reports whether a session works among the tabs and logins of the browser's own user.
func (s *Session) IsPersons() bool {
	settings := s.Settings()
	return settings.CDP != "" && s.Profile == "" && !settings.Isolated
}

func (m *Manager) placeFor(ctx context.Context, s *Session) (*place, func(), error) {
	settings := s.Settings()
	key := fmt.Sprintf("%q", []any{browserKey(settings), s.Profile, settings.Proxy, settings.ProxyBypass, settings.AllowedDomains, settings.Via, settings.Downloads, s.mustConfine()})
	if s.Profile == "" || settings.Grid != "" {
		key += s.ID
	}
	return m.places.acquire(ctx, key, func() (*place, error) {
		p := &place{}
		err := m.furnish(ctx, p, s)
		if err != nil {
			p.close()
		}
		return p, err
	})
}

func (m *Manager) furnish(ctx context.Context, p *place, s *Session) (err error) {
	var logins openProfile
	var release func()
	if s.Profile != "" {
		logins, release, err = m.profiles.acquire(ctx, s.Profile, func() (openProfile, error) {
			opened, err := profile.Open(m.Home, s.Profile)
			return openProfile{opened}, err
		})
		if err != nil {
			return err
		}
		p.undo = append(p.undo, release)
	}
	options, err := m.route(p, s)
	if err != nil {
		return err
	}
	if p.browser, release, err = m.browserOf(ctx, s); err != nil {
		return err
	}
	if p.undo = append(p.undo, release); s.IsPersons() {
		p.context, err = p.browser.UserContext(ctx)
		return err
	}
	if p.context, err = p.browser.NewContext(ctx, options); err != nil {
		return err
	}
	p.undo = append(p.undo, func() {
		ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
		defer cancel()
		p.context.Close(ctx)
	})
	if s.Settings().CDP != "" && s.mustConfine() {
		if err := checkWebRTC(ctx, p.context); err != nil {
			return err
		}
	}
	if s.Profile == "" {
		return nil
	}
	if p.keeper, err = logins.Keep(ctx, p.context); err == nil {
		p.undo = append(p.undo, p.saveRegularly(m))
	}
	return err
}
