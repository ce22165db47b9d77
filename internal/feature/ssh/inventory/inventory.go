// Package inventory reads the hosts, rules and scripts from config.yaml or an ExecMCP file.
package inventory

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/feature/ssh/policy"
	"github.com/deckhand/deckhand/internal/feature/ssh/script"
)

const defaultGroup = "default"

// Sections lists the top-level keys that are read here.
func Sections() []string {
	return []string{
		"server", "ssh_hosts", "ssh_hosts_includes", "security", "security_includes",
		"scripts", "scripts_includes", "logging", "audit_logging",
	}
}

// An Inventory is one reading of the configuration. It does not change.
type Inventory struct {
	Server  Server
	Hosts   []*Host
	Groups  []*policy.Group
	Scripts []*script.Script
	// Warnings are for the owner, and may name files.
	Warnings []string
	// Secrets are the passwords, passphrases and tokens that no reply may show.
	Secrets []string

	sources *Sources
}

// Server is the `server` section. Its first three settings concern HTTP only.
type Server struct {
	BindAddr          string  `yaml:"bind_addr"`
	PublicBaseURL     string  `yaml:"public_base_url"`
	AuthToken         string  `yaml:"auth_token"`
	LogLevel          string  `yaml:"log_level"`
	MaxConcurrent     int     `yaml:"max_concurrent"`
	RequestTimeoutSec float64 `yaml:"request_timeout_sec"`
}

// Load reads the home's config.yaml. A section in overlay, if one is named, replaces the home's.
func Load(home store.Home, overlay string, sources *Sources) (*Inventory, error) {
	// Record the files' content before parsing, so that a concurrent edit invalidates this inventory.
	_, _ = sources.Read(home.Path("config.yaml"))
	if overlay != "" {
		_, _ = sources.Read(overlay)
	}
	files, err := config.OpenAll(home, overlay)
	if err != nil {
		return nil, err
	}
	inv := &Inventory{sources: sources}
	l := &loader{Inventory: inv, home: home, files: files}
	for _, step := range []func() error{l.server, l.logging, l.groups, l.hosts, l.scripts} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return inv, nil
}

// IsCurrent reports whether reading again, with these variables, would give the same.
func (inv *Inventory) IsCurrent(getenv func(string) string) bool {
	return inv.sources.unchanged(getenv)
}

// Host finds a host by its id, or returns nil.
func (inv *Inventory) Host(id string) *Host {
	return find(inv.Hosts, func(h *Host) bool { return h.ID == id })
}

// Script finds a script by its name, or returns nil.
func (inv *Inventory) Script(name string) *script.Script {
	return find(inv.Scripts, func(s *script.Script) bool { return s.Name == name })
}

func (inv *Inventory) group(name string) *policy.Group {
	return find(inv.Groups, func(g *policy.Group) bool { return g.Name == name })
}

func find[T any](items []*T, wanted func(*T) bool) *T {
	if i := slices.IndexFunc(items, wanted); i >= 0 {
		return items[i]
	}
	return nil
}

type loader struct {
	*Inventory
	home  store.Home
	files []*config.File
}

func (l *loader) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(l.Warnings, warning) {
		l.Warnings = append(l.Warnings, warning)
	}
}

func (l *loader) addSecret(secret string) {
	if secret != "" && !slices.Contains(l.Secrets, secret) {
		l.Secrets = append(l.Secrets, secret)
	}
}

func (l *loader) server() error {
	s := &l.Server
	if err := l.section("server", s); err != nil {
		return err
	}
	if s.MaxConcurrent < 0 || !isSeconds(s.RequestTimeoutSec) {
		return errors.New("server: max_concurrent and request_timeout_sec cannot be negative")
	}
	// ExecMCP's default address is for its own files: hosts in config.yaml must not move deckhand's port.
	if file := l.fileWith("server", "ssh_hosts", "ssh_hosts_includes"); file != nil && file != l.files[0] {
		s.BindAddr = cmp.Or(s.BindAddr, "127.0.0.1:7458")
	}
	s.MaxConcurrent, s.RequestTimeoutSec = cmp.Or(s.MaxConcurrent, 32), cmp.Or(s.RequestTimeoutSec, 30)
	l.addSecret(s.AuthToken)
	return nil
}

// logging accepts ExecMCP's sections, and says where they ask for what deckhand does otherwise.
func (l *loader) logging() error {
	var log, audit struct {
		Enabled    *bool  `yaml:"enabled"`
		Level      string `yaml:"level"`
		Format     string `yaml:"format"`
		Output     string `yaml:"output"`
		FilePath   string `yaml:"file_path"`
		MaxSize    any    `yaml:"max_size"`
		MaxBackups any    `yaml:"max_backups"`
		MaxAge     any    `yaml:"max_age"`
	}
	if err := errors.Join(l.section("logging", &log), l.section("audit_logging", &audit)); err != nil {
		return err
	}
	if log.Output != "" {
		l.warn("logging has no effect: the log is deckhand.log in deckhand's home, and the log_level setting decides its detail")
	}
	if audit.Output != "" || audit.FilePath != "" || audit.Enabled != nil && !*audit.Enabled {
		l.warn("audit_logging has no effect: every call is recorded in audit.jsonl in deckhand's home")
	}
	return nil
}

func (l *loader) groups() error {
	err := each(l, "security", func(group *policy.Group, file string) error {
		if group.Name == "" && len(l.Groups) > 0 {
			return errors.New("every security group but the first needs a name in `group`")
		}
		group.Name = cmp.Or(group.Name, defaultGroup)
		if l.group(group.Name) != nil {
			return fmt.Errorf("the security group %q is defined twice", group.Name)
		}
		l.Groups = append(l.Groups, group)
		l.sudoPassword(group, filepath.Dir(file))
		for _, warning := range group.Warnings() {
			l.warn("security group %s: %s", group.Name, warning)
		}
		return group.Complete()
	})
	if err != nil || l.Groups != nil {
		return err
	}
	l.Groups = []*policy.Group{{Name: defaultGroup}} // which allows nothing
	return l.Groups[0].Complete()
}

func (l *loader) hosts() error {
	err := each(l, "ssh_hosts", func(host *Host, file string) error {
		if host.ID == "" {
			return errors.New("a host needs an id")
		}
		if l.Host(host.ID) != nil {
			return fmt.Errorf("the host id %q is used twice", host.ID)
		}
		host.dir, host.SecurityGroup = filepath.Dir(file), cmp.Or(host.SecurityGroup, l.Groups[0].Name)
		host.Group = l.group(host.SecurityGroup)
		if host.Group == nil {
			return fmt.Errorf("the host %s names the security group %q, which is not defined", host.ID, host.SecurityGroup)
		}
		l.Hosts = append(l.Hosts, host)
		return host.complete()
	})
	if err != nil {
		return err
	}
	for _, host := range l.Hosts {
		host.Endpoint = l.endpoint(host, 0)
		if host.Endpoint.ConfigErr != nil {
			l.warn("%s", host.Endpoint.ConfigErr.Message)
		}
	}
	return nil
}

func (l *loader) scripts() error {
	return each(l, "scripts", func(s *script.Script, _ string) error {
		if l.Script(s.Name) != nil {
			l.warn("the script %s is defined twice, and the first is used", s.Name)
			return nil
		}
		if !isSeconds(s.TimeoutSec) {
			return fmt.Errorf("the script %s: timeout_sec cannot be negative", s.Name)
		}
		if warning := s.Warning(); warning != "" {
			l.warn("script %s: %s", s.Name, warning)
		}
		l.Scripts = append(l.Scripts, s)
		return s.Complete()
	})
}
