// Package ssh runs commands on servers under a deny-by-default policy. It joins the configuration
// (inventory), the rules (policy, script, approval) and the connections (remote).
package ssh

import (
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/ssh/approval"
	"github.com/deckhand/deckhand/internal/feature/ssh/inventory"
	"github.com/deckhand/deckhand/internal/feature/ssh/remote"
)

// Toolset is the grant that an agent needs.
const Toolset = "ssh"

// A Service serves all the clients of one process. Making one costs nothing.
type Service struct {
	home      store.Home
	redactor  *redact.Redactor
	warnings  io.Writer
	approvals approval.Store
	jobs      jobStore
	questions command.Questions
	requests  requests
	pool      remote.Pool
	running   semaphore // max_concurrent
	tunnels   atomic.Int64

	mu     sync.Mutex
	loaded map[string]*inventory.Inventory // the last reading, by the file given with --config
	hosts  map[string]*hostState
	warned map[string]bool
}

// New makes a service that prints its warnings at start to warnings.
func New(home store.Home, redactor *redact.Redactor, warnings io.Writer) *Service {
	return &Service{
		home: home, redactor: redactor, warnings: warnings, approvals: approval.Store{Home: home},
		jobs: jobStore{home}, requests: requests{approvals: approval.Store{Home: home}},
		loaded: map[string]*inventory.Inventory{}, hosts: map[string]*hostState{}, warned: map[string]bool{},
	}
}

// Sections lists the keys of config.yaml that the service reads.
func (*Service) Sections() []string { return inventory.Sections() }

// Check runs in the client's process. It gives the client the variables that the configuration
// names, and refuses a broken configuration to a client that is there to use it. Any other client
// gets the error at its first SSH call, so that it does not stop their browser.
func (s *Service) Check(client *command.Client) error {
	sources := inventory.NewSources(os.Getenv)
	inv, err := inventory.Load(s.home, client.Settings.ConfigFile, sources)
	// A host that is added while the client runs may need these.
	sources.UserHome()
	sources.Variable("SSH_AUTH_SOCK")
	sources.Variable("USER")
	if client.Env == nil {
		client.Env = map[string]string{}
	}
	maps.Copy(client.Env, sources.Env)
	granted := isGranted(client)
	if err != nil {
		if granted || client.Settings.ConfigFile != "" {
			return errcode.Invalid("%v", err)
		}
		return nil
	}
	s.redactor.Add(inv.Secrets...)
	s.showWarnings(client, inv)
	if len(inv.Hosts) == 0 && slices.Contains(client.Settings.Tools, Toolset) {
		s.warn("the ssh toolset has no hosts; list them under ssh_hosts")
	}
	return nil
}

func isGranted(client *command.Client) bool {
	return slices.Contains(client.Settings.Tools, Toolset) || slices.Contains(client.Settings.Tools, command.AllToolsets)
}

// Inventory returns the configuration as it is now, and as this client's variables complete it.
func (s *Service) Inventory(client *command.Client) (*inventory.Inventory, error) {
	getenv := os.Getenv // a client that brought no variables is in this process
	if client.Env != nil {
		getenv = func(name string) string { return client.Env[name] }
	}
	overlay := client.Settings.ConfigFile
	s.mu.Lock()
	inv := s.loaded[overlay]
	s.mu.Unlock()
	if inv != nil && inv.IsCurrent(getenv) {
		return inv, nil
	}
	inv, err := inventory.Load(s.home, overlay, inventory.NewSources(getenv))
	switch {
	case err != nil && client.Person:
		return nil, errcode.Invalid("%v", err)
	case err != nil:
		return nil, errcode.Invalid(
			"the configuration of the servers no longer loads, so nothing runs; a person can see why with `deckhand ssh hosts`")
	}
	s.redactor.Add(inv.Secrets...)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.loaded[overlay] = inv
	return inv, nil
}

// Server returns the `server` section, with its defaults. Its token is masked from then on.
func (s *Service) Server(client *command.Client) (inventory.Server, error) {
	inv, err := s.Inventory(client)
	if err != nil {
		return inventory.Server{}, err
	}
	return inv.Server, nil
}

// A target is a host in one reading of the configuration.
type target struct {
	*inventory.Host
	inv   *inventory.Inventory
	state *hostState
}

func (s *Service) target(client *command.Client, id string) (target, error) {
	inv, err := s.Inventory(client)
	if err != nil {
		return target{}, err
	}
	if host := inv.Host(id); host != nil {
		return target{host, inv, s.stateOf(id)}, nil
	}
	if strings.ContainsAny(id, ",*") {
		return target{}, errcode.Invalid("this takes one host, and %.80q is a list or a pattern; choose from %s", id, hostIDs(inv))
	}
	if len(inv.Hosts) == 0 {
		return target{}, errcode.Invalid("there is no host %.80q, nor any other; a person can list them under ssh_hosts in config.yaml", id)
	}
	return target{}, errcode.Invalid("there is no host %.80q; choose from %s", id, hostIDs(inv))
}

func hostIDs(inv *inventory.Inventory) string {
	var ids []string
	for _, host := range inv.Hosts {
		ids = append(ids, host.ID)
	}
	return strings.Join(ids, ", ")
}

func (s *Service) stateOf(id string) *hostState {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.hosts[id] == nil {
		s.hosts[id] = &hostState{}
	}
	return s.hosts[id]
}

// Busy reports whether the daemon's exit would cut a tunnel, or reset a rate limit.
func (s *Service) Busy() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, state := range s.hosts {
		if state.calls.inUse() {
			return true
		}
	}
	return s.tunnels.Load() > 0
}

// Close stops the running commands, and hangs up.
func (s *Service) Close() { s.pool.Close() }
