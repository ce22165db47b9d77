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

// A Toolset runs the sites of one process.
type Toolset struct {
	registry *command.Registry
	sessions *session.Manager
	runners  []*runner

	mu        sync.Mutex
	installed map[string]*runner
}

// NewToolset starts nothing.
func NewToolset(registry *command.Registry, sessions *session.Manager, sites ...Site) *Toolset {
	toolset := &Toolset{registry: registry, sessions: sessions, installed: map[string]*runner{}}
	for _, site := range sites {
		toolset.runners = append(toolset.runners, toolset.newRunner(site))
	}
	return toolset
}

func (t *Toolset) newRunner(site Site) *runner {
	return &runner{Site: site, registry: t.registry, sessions: t.sessions, accounts: map[string]*Account{}}
}

// Install declares the commands of a site that is added while the program runs.
// A later site of the same name takes over its queues, so a reload lets no two calls overlap.
func (t *Toolset) Install(site Site) (commands []*command.Command) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.installed[site.Name] == nil {
		t.installed[site.Name] = t.newRunner(site)
	}
	for _, cmd := range site.Commands {
		commands = append(commands, cmd.bind(t.installed[site.Name]))
	}
	return commands
}

// Commands declares those of every site.
func (t *Toolset) Commands() (commands []*command.Command) {
	for _, r := range t.runners {
		for _, cmd := range r.Commands {
			commands = append(commands, cmd.bind(r))
		}
	}
	return commands
}

// Sections is empty: the settings of sites are ordinary ones.
func (t *Toolset) Sections() []string { return nil }

// Check refuses nothing, since a client that is granted a site may never call it.
func (t *Toolset) Check(*command.Client) error { return nil }

// Busy is false: a site's pages are in sessions, which keep the daemon alive themselves.
func (t *Toolset) Busy() bool { return false }

// SiteHealth has, for each site that the client is granted, "ok" or the code of its error.
func (t *Toolset) SiteHealth(ctx context.Context, client *command.Client) map[string]string {
	states := map[string]string{}
	for _, r := range t.runners {
		if !client.May(&command.Command{Spec: command.Spec{Toolset: r.Name}}) {
			continue
		}
		states[r.Name] = "ok"
		if r.Health != nil && r.hasStarted() {
			if err := r.Health(ctx); err != nil {
				states[r.Name] = string(errcode.Of(err))
			}
		}
	}
	return states
}

// Close releases every lease, and stops the sites that have started.
func (t *Toolset) Close() {
	t.mu.Lock()
	runners := slices.AppendSeq(slices.Clone(t.runners), maps.Values(t.installed))
	t.mu.Unlock()
	for _, r := range runners {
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
		spec.Toolset, spec.Writes = r.Name, cmp.Or(spec.Writes, command.Preapproved)
	}
	if !declared.Personal && spec.Effect != command.Read {
		spec.Writes = command.AsOneWrite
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
		return nil, errcode.Invalid("%s keeps its login in a profile, so it cannot be isolated; "+
			"leave that setting out, or name another account with --profile", r.Name)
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

func (r *runner) begin(ctx context.Context, call *command.Call, limit time.Duration) (*Operation, error) {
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
	op := &Operation{Call: call, registry: r.registry, account: account, left: left}
	if r.Pace != nil {
		op.pace = r.Pace(&call.Client.Settings)
	}
	return op, nil
}
