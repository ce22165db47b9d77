package session

import (
	"context"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/browser"
)

// A name that never resolves, so whatever is sent to this proxy fails.
const deadEnd = "http://refused.invalid:80"

// browserOf gives each session on a Grid a browser of its own, whose slot is free as soon as it closes.
func (m *Manager) browserOf(ctx context.Context, s *Session) (runningBrowser, func(), error) {
	settings := s.Settings()
	if settings.Grid == "" {
		return m.browserFor(ctx, settings)
	}
	remote, err := browser.FromGrid(ctx, settings.Grid, launchOptions(settings), m.Logger)
	if err != nil {
		return runningBrowser{}, nil, err
	}
	return runningBrowser{remote}, remote.Close, nil
}

// routeOnGrid stands in for the gate, which listens on our loopback where a node cannot reach it.
func routeOnGrid(settings *config.Settings, options browser.ContextOptions, forwards bool) (browser.ContextOptions, error) {
	if forwards {
		return options, errcode.Errorf(errcode.Unsupported,
			"a browser on a Grid cannot use via, a proxy with a password, or a proxy together with allowed_domains; leave that out, or --grid")
	}
	options.Proxy, options.ProxyBypass = deadEnd, append([]string{"<-loopback>"}, bypassRules(settings.AllowedDomains)...)
	return options, nil
}

// Probe finds out whether a session with these settings would get a browser that answers.
func (m *Manager) Probe(ctx context.Context, settings *config.Settings) error {
	if settings.Grid != "" {
		return browser.PingGrid(ctx, settings.Grid)
	}
	running, release, err := m.browserFor(ctx, settings)
	if err != nil {
		return err
	}
	defer release()
	_, err = running.Version(ctx)
	return err
}
