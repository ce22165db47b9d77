package session

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/browser"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/config"
	"github.com/deckhand/deckhand/internal/page"
	"github.com/deckhand/deckhand/internal/profile"
	"github.com/deckhand/deckhand/internal/proxy"
)

// A person who signs in by hand makes no call after which the login would be saved.
const saveInterval = 2 * time.Second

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
	gate    *proxy.Gate
	undo    []func()

	visiting sync.Mutex
	mu       sync.Mutex
	pages    []*page.Page
}

func (p *place) isAlive() bool { return p.browser.isAlive() }

func (p *place) close() {
	for _, undo := range slices.Backward(p.undo) {
		undo()
	}
}

func (m *Manager) browserFor(ctx context.Context, settings *config.Settings) (runningBrowser, func(), error) {
	return m.browsers.acquire(ctx, browserKey(settings), func() (running runningBrowser, err error) {
		if settings.CDP != "" {
			running.Browser, err = browser.Attach(ctx, settings.CDP)
		} else {
			running.Browser, err = browser.Launch(ctx, launchOptions(settings))
		}
		return running, err
	})
}

func launchOptions(settings *config.Settings) browser.LaunchOptions {
	options := browser.LaunchOptions{Program: settings.Browser, Args: settings.BrowserArgs, Headed: settings.Headed, NoSandbox: settings.NoSandbox}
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
	key := fmt.Sprintf("%q", []any{browserKey(settings), s.Profile, settings.Proxy, settings.ProxyBypass, settings.AllowedDomains, settings.Via, settings.Downloads})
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
		ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
		defer cancel()
		p.context.Close(ctx)
	})
	if s.Profile == "" {
		return nil
	}
	if p.keeper, err = logins.Keep(ctx, p.context); err == nil {
		p.undo = append(p.undo, p.saveRegularly(m))
	}
	return err
}

// route decides how the context reaches the network, and starts a gate if it needs one.
func (m *Manager) route(p *place, s *Session) (options browser.ContextOptions, err error) {
	settings := s.Settings()
	options = browser.ContextOptions{Downloads: settings.Downloads, Proxy: settings.Proxy, ProxyBypass: bypassRules(settings.ProxyBypass)}
	route := proxy.Route{Bypass: settings.ProxyBypass, Refuse: func(host string) error { return confine(settings.AllowedDomains, host) }}
	if settings.Proxy != "" {
		if route.Upstream, err = url.Parse(settings.Proxy); err != nil {
			return options, command.Invalid("the proxy setting is not a URL")
		}
	}
	if settings.Via != "" {
		if route.Dial, err = m.Via(&s.client, settings.Via); err != nil {
			return options, err
		}
	}
	forwards := route.Upstream != nil || route.Dial != nil
	switch {
	case s.IsPersons() && forwards:
		return options, command.Invalid("a person's own tabs cannot be given a proxy; add --isolated or --profile, which open tabs of their own")
	case route.Dial != nil, route.Upstream != nil && route.Upstream.User != nil:
	case len(settings.AllowedDomains) == 0, settings.CDP != "":
		return options, nil
	}
	if settings.Grid != "" {
		return routeOnGrid(settings, options, forwards)
	}
	if p.gate, err = proxy.Start(route); err != nil {
		return options, err
	}
	p.undo = append(p.undo, p.gate.Close)
	options.Proxy, options.ProxyBypass = p.gate.Address, []string{"<-loopback>"}
	if !forwards {
		// What is allowed goes straight out. The gate refuses the rest, sockets and workers included.
		options.ProxyBypass = append(options.ProxyBypass, bypassRules(settings.AllowedDomains)...)
	}
	return options, nil
}

func bypassRules(domains []string) (rules []string) {
	for _, name := range domains {
		if name = strings.TrimLeft(name, "*."); strings.Contains(name, ":") {
			rules = append(rules, "["+name+"]")
		} else {
			rules = append(rules, name, "*."+name)
		}
	}
	return rules
}

func (p *place) saveRegularly(m *Manager) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var saver sync.WaitGroup
	saver.Go(func() {
		for page.Pause(ctx, saveInterval) == nil {
			if err := p.saveAll(ctx); err != nil {
				m.Logger.Error("the logins were not saved", "error", err)
			}
		}
	})
	return func() {
		cancel()
		saver.Wait()
	}
}

func (p *place) saveAll(ctx context.Context) error {
	if p.keeper == nil {
		return nil
	}
	p.keeper.SaveDatabases(func(origin string) (databases json.RawMessage, err error) {
		for _, open := range p.livePages(nil) {
			if databases, ran, err := open.ReadDatabases(ctx, origin); ran && err == nil {
				return databases, nil
			}
		}
		err = p.inBlankPage(ctx, origin, func(blank *page.Page) (err error) {
			var ran bool
			if databases, ran, err = blank.ReadDatabases(ctx, origin); !ran {
				return errors.New("the origin did not open")
			}
			return err
		})
		return databases, err
	})
	return p.keeper.Save(ctx)
}

// livePages lists the pages of every session here, after adding one if it is not nil.
func (p *place) livePages(added *page.Page) []*page.Page {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.pages = slices.DeleteFunc(p.pages, func(open *page.Page) bool { return open.Ended() != nil }); added != nil {
		p.pages = append(p.pages, added)
	}
	return slices.Clone(p.pages)
}

// restore gives an origin its stored data before its first page runs.
func (p *place) restore(ctx context.Context, address string) error {
	p.visiting.Lock()
	defer p.visiting.Unlock()
	for _, origin := range p.keeper.Awaited() {
		if !strings.HasPrefix(address, origin+"/") {
			continue
		}
		state, err := p.keeper.Stored(origin)
		if err != nil {
			return err
		}
		defer p.keeper.Restored(origin)
		return p.inBlankPage(ctx, origin, func(blank *page.Page) error { return blank.RestoreStorage(ctx, origin, state) })
	}
	return nil
}

// nobody owns the tabs that we open for ourselves.
type nobody struct{}

func (nobody) Opened(*browser.Tab, string)                                 {}
func (nobody) Downloading(string, browser.Download) func(browser.Download) { return nil }

// inBlankPage runs work in an empty page of an origin, for which no request leaves the browser.
func (p *place) inBlankPage(ctx context.Context, origin string, work func(*page.Page) error) error {
	tab, err := p.context.NewTab(ctx, nobody{})
	if err != nil {
		return err
	}
	defer p.context.CloseTab(context.WithoutCancel(ctx), tab.ID) //nolint:errcheck // it also ends with its context
	traffic := &page.Traffic{}
	traffic.SetRoutes([]page.Route{{Pattern: "*", Status: 200, ContentType: "text/html", Body: "<title></title>"}})
	blank := page.New(tab, page.Options{Numbers: &page.Numbers{}, Traffic: traffic})
	if _, err := blank.Do(ctx, page.ActionOptions{Brief: true}, func(ctx context.Context, a *page.Action) error { return a.Navigate(ctx, origin+"/", "") }); err != nil {
		return err
	}
	return work(blank)
}
