package site

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/argv"
	"github.com/deckhand/deckhand/internal/session"
)

// A Host runs the sites of one process.
type Host struct {
	registry *command.Registry
	sessions *session.Manager
	runners  []*runner

	mu        sync.Mutex
	installed map[string]*runner
}

// NewHost starts nothing.
func NewHost(registry *command.Registry, sessions *session.Manager, sites ...Site) *Host {
	host := &Host{registry: registry, sessions: sessions, installed: map[string]*runner{}}
	for _, site := range sites {
		host.runners = append(host.runners, host.newRunner(site))
	}
	return host
}

func (h *Host) newRunner(site Site) *runner {
	return &runner{Site: site, registry: h.registry, sessions: h.sessions, accounts: map[string]*Account{}}
}

// Install declares the commands of a site that is added while the program runs, and that keeps no lease.
// A later site of the same name takes over its queues, so a reload lets no two calls overlap.
func (h *Host) Install(site Site) (commands []*command.Command) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.installed[site.Name] == nil {
		h.installed[site.Name] = h.newRunner(site)
	}
	for _, cmd := range site.Commands {
		commands = append(commands, cmd.bind(h.installed[site.Name]))
	}
	return commands
}

// Commands declares those of every site.
func (h *Host) Commands() (commands []*command.Command) {
	for _, r := range h.runners {
		for _, cmd := range r.Commands {
			commands = append(commands, cmd.bind(r))
		}
	}
	return commands
}

// Sections is empty: the settings of sites are ordinary ones.
func (h *Host) Sections() []string { return nil }

// Check refuses nothing, since a client that is granted a site may never call it.
func (h *Host) Check(*command.Client) error { return nil }

// Busy is false: a site's pages are in sessions, which keep the daemon alive themselves.
func (h *Host) Busy() bool { return false }

// SiteHealth has, for each site that the client is granted, "ok" or the code of its fault.
func (h *Host) SiteHealth(ctx context.Context, client *command.Client) map[string]string {
	states := map[string]string{}
	for _, r := range h.runners {
		if !client.May(&command.Command{Spec: command.Spec{Toolset: r.Name}}) {
			continue
		}
		if states[r.Name] = "ok"; r.Health != nil && r.hasStarted() {
			if err := r.Health(ctx); err != nil {
				states[r.Name] = string(errcode.Of(err))
			}
		}
	}
	return states
}

// Close releases every lease, and stops the sites that have started.
func (h *Host) Close() {
	for _, r := range h.runners {
		r.mu.Lock()
		accounts := slices.Collect(maps.Values(r.accounts))
		r.mu.Unlock()
		for _, account := range accounts {
			account.Lease().Release()
		}
		if r.Stop != nil && r.hasStarted() {
			r.Stop()
		}
	}
}

// A runner is a site in a process.
type runner struct {
	Site
	registry *command.Registry
	sessions *session.Manager
	starting sync.Mutex

	mu       sync.Mutex
	started  bool
	accounts map[string]*Account
}

func (r *runner) complete(declared Spec) command.Spec {
	spec := declared.Spec
	spec.Name, spec.Topic, spec.Scope, spec.Timeout = r.Name+" "+spec.Name, r.Title, command.Project, -1
	if !declared.Personal {
		spec.Toolset = r.Name
	}
	if spec.Tool != "" {
		spec.Tool = r.Name + "_" + spec.Tool
	}
	if spec.Examples == nil {
		spec.Examples = []string{argv.Usage(&command.Command{Spec: spec})}
	}
	spec.Route = strings.Replace(spec.Route, " /", " /api/"+r.Name+"/", 1)
	return spec
}

func (r *runner) hasStarted() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.started
}

func (r *runner) start(ctx context.Context, limit time.Duration) error {
	r.starting.Lock()
	defer r.starting.Unlock()
	if r.Start != nil && !r.hasStarted() {
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		if err := r.Start(ctx); err != nil {
			return err
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.started = true
	return nil
}

// accountOf never uses the profile that the settings name itself: that would hand the site's login
// to every agent that may use the browser.
func (r *runner) accountOf(settings *config.Settings) (*Account, error) {
	if settings.Isolated && settings.IsExplicit("isolated") {
		return nil, errcode.Invalid("%s keeps its login in a profile, so it cannot be isolated; leave that setting out, or name another account with --profile", r.Name)
	}
	profile := cmp.Or(r.Profile, r.Name)
	if given := settings.Profile; given != "" && given != session.DefaultName && given != r.Name {
		profile += "-" + strings.TrimPrefix(given, r.Name+"-")
	}
	if err := config.CheckName(profile); err != nil {
		return nil, errcode.Invalid("%v", err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.accounts[profile] == nil {
		r.accounts[profile] = newAccount(r.sessions, profile)
	}
	return r.accounts[profile], nil
}

func (r *runner) takeTurn(ctx context.Context, call *command.Call, limit time.Duration) (*Turn, error) {
	account, err := r.accountOf(&call.Client.Settings)
	if err == nil {
		err = r.start(ctx, limit)
	}
	if err != nil {
		return nil, err
	}
	left, err := account.enter(ctx, limit)
	if err != nil {
		return nil, err
	}
	turn := &Turn{Call: call, words: r.registry, account: account, left: left}
	if r.Pace != nil {
		turn.pace = r.Pace(&call.Client.Settings)
	}
	return turn, nil
}
