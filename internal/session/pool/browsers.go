package pool

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/keychain"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/session/profile"
)

const (
	// An agent that restarts finds the browser still running.
	browserLinger = time.Minute
	// A browser that has only just been opened, or an extension that restarts, connects within this time.
	extensionTimeout = 3 * time.Second
)

// Pools are those of one process. Making them starts nothing.
type Pools struct {
	Profiles profile.Store

	encryptOnce sync.Once
	home        store.Home
	logger      *slog.Logger
	browsers    pool[runningBrowser]
	contexts    pool[*SharedContext]
	profiles    pool[*openProfile]
}

// New makes empty pools.
func New(vault *keychain.Vault, logger *slog.Logger) *Pools {
	return &Pools{
		Profiles: profile.Store{Vault: vault}, home: vault.Home, logger: logger, browsers: pool[runningBrowser]{linger: browserLinger},
	}
}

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

// acquireBrowser launches or attaches to the browser that the settings name, unless it is running.
func (p *Pools) acquireBrowser(ctx context.Context, settings *config.Settings) (runningBrowser, func(), error) {
	options, err := launchOptions(settings)
	if err != nil {
		return runningBrowser{}, nil, err
	}
	options.Home = p.home
	switch name, isExtension := browser.ExtensionName(settings.CDP); {
	case settings.Grid != "":
		// Each context on a Grid has a browser of its own, whose slot is free as soon as it closes.
		remote, err := browser.FromGrid(ctx, settings.Grid, options, p.logger)
		if err != nil {
			return runningBrowser{}, nil, err
		}
		return runningBrowser{remote}, remote.Close, nil
	case isExtension:
		return p.awaitExtension(ctx, name)
	}
	return p.browsers.acquire(ctx, browserKey(settings), func() (running runningBrowser, err error) {
		if settings.CDP != "" {
			running.Browser, err = browser.Attach(ctx, settings.CDP, p.logger)
		} else {
			running.Browser, err = browser.Launch(ctx, options, p.logger)
		}
		return running, err
	})
}

func launchOptions(settings *config.Settings) (options browser.LaunchOptions, err error) {
	options = browser.LaunchOptions{
		Program: settings.Browser, Args: settings.BrowserArgs, Headed: settings.Headed, NoSandbox: settings.NoSandbox,
		NoDirectUDP: len(settings.AllowedDomains) > 0, Intercepts: settings.HoldsWrites(), ProxyEnv: settings.ProxyVariables(),
	}
	if settings.Headed {
		options.Display = settings.Display
	}
	if len(settings.TrustCertificate) > 0 && settings.CDP+settings.Grid != "" {
		return options, errcode.Errorf(errcode.Unsupported,
			"trust_certificate needs a browser that deckhand launches; "+
				"install the certificate in that browser, or leave out --cdp and --grid")
	}
	options.Trust, err = browser.LoadTrust(settings.TrustCertificate)
	return options, err
}

func browserKey(settings *config.Settings) string {
	if settings.CDP != "" {
		return settings.CDP
	}
	options, err := launchOptions(settings)
	return fmt.Sprintf("%#v %v", options, err)
}

// Extension returns the person's own browser of that name, or for "" their only one, and what gives it back.
// If no running browser has the extension, it fails at once with [browser.ErrNoExtension].
func (p *Pools) Extension(ctx context.Context, name string) (_ browser.Extension, release func(), _ error) {
	host, err := browser.FindExtension(ctx, p.home, name)
	if err != nil {
		return nil, nil, err
	}
	running, release, err := p.browsers.acquire(ctx, host.Socket, func() (runningBrowser, error) {
		connected, err := browser.ConnectTo(ctx, host, p.logger)
		return runningBrowser{connected}, err
	})
	if err != nil {
		return nil, nil, err
	}
	return running.Browser.(browser.Extension), release, nil
}

func (p *Pools) awaitExtension(ctx context.Context, name string) (runningBrowser, func(), error) {
	deadline := time.Now().Add(extensionTimeout)
	for {
		connected, release, err := p.Extension(ctx, name)
		if errcode.Of(err) != errcode.NotFound || time.Now().After(deadline) {
			return runningBrowser{connected}, release, err
		}
		select {
		case <-time.After(50 * time.Millisecond):
		case <-ctx.Done():
			return runningBrowser{}, nil, err
		}
	}
}

// Probe finds out whether a session with these settings would get a browser that answers.
func (p *Pools) Probe(ctx context.Context, settings *config.Settings) error {
	if settings.Grid != "" {
		return browser.PingGrid(ctx, settings.Grid)
	}
	running, release, err := p.acquireBrowser(ctx, settings)
	if err != nil {
		return err
	}
	defer release()
	_, err = running.Version(ctx)
	return err
}

// BrowserVersions asks each running browser for its version, which is "" for one that does not answer.
func (p *Pools) BrowserVersions(ctx context.Context) []string {
	versions := []string{}
	all := p.browsers.values()
	for _, shared := range p.contexts.values() {
		if shared.inFolder {
			all = append(all, runningBrowser{shared.Browser})
		}
	}
	for _, running := range all {
		version, _ := running.Version(ctx)
		versions = append(versions, version)
	}
	return versions
}

// EndUnusedBrowsers ends those that are only kept for a session that may come.
func (p *Pools) EndUnusedBrowsers() { p.browsers.closeUnused() }
