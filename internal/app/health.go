package app

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/front/httpd"
)

const (
	pingTimeout = 5 * time.Second
	// Anyone may ask for /health, and must not be able to keep a browser starting.
	launchTrusted   = 10 * time.Minute
	verdictRepeated = 5 * time.Second
)

// A siteReporter is a subsystem whose sites have a health: for each, "ok" or the code of its error.
type siteReporter interface {
	SiteHealth(ctx context.Context, client *command.Client) map[string]string
}

// A monitor answers for /health, as seen by the server's clients.
type monitor struct {
	app   *App
	agent *command.Client

	probing sync.Mutex
	verdict string
	expires time.Time
}

func (m *monitor) health(ctx context.Context) httpd.Health {
	ping, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	status := m.app.sessions.Status(ping)
	health := httpd.Health{Contexts: status.Contexts, Queues: status.Queues, Sites: map[string]string{}}
	needsBrowser := func(cmd *command.Command) bool { return cmd.Scope != command.Project && m.agent.May(cmd) }
	switch settings := &m.agent.Settings; {
	case slices.Contains(status.Browsers, ""):
		health.Browser = httpd.NotAnswering
	case len(status.Browsers) > 0 && settings.Grid == "":
		health.Browser = httpd.Answering
	case settings.CDP != "" || !slices.ContainsFunc(m.app.registry.All(), needsBrowser):
		health.Browser = httpd.Unused
	default:
		health.Browser = m.probe(ctx)
	}
	for _, part := range m.app.subsystems {
		if reporter, hasSites := part.(siteReporter); hasSites {
			maps.Copy(health.Sites, reporter.SiteHealth(ctx, m.agent))
		}
	}
	return health
}

func (m *monitor) probe(ctx context.Context) string {
	m.probing.Lock()
	defer m.probing.Unlock()
	if time.Now().Before(m.expires) {
		return m.verdict
	}
	// The verdict serves others too, so it must not depend on this client's timeout.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), command.DefaultTimeout)
	defer cancel()
	err := m.app.sessions.Pools.Probe(ctx, &m.agent.Settings)
	m.verdict, m.expires = httpd.Answering, time.Now().Add(verdictRepeated)
	if err != nil {
		m.app.logger.Error("the health check got no browser", "error", err)
		m.verdict = httpd.NotAnswering
	} else if m.agent.Settings.Grid == "" {
		m.expires = time.Now().Add(launchTrusted)
	}
	return m.verdict
}
