// Package policy decides what may run on a host. It touches neither the disk nor the network: what
// only the host can know is handed back as a [Confinement].
package policy

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/deckhand/deckhand/internal/base/spelling"
	"github.com/deckhand/deckhand/internal/feature/ssh/shell"
)

const (
	defaultOutputBytes = 1 << 20
	defaultRatePerMin  = 120
)

// A Group is one entry of `security`: the rules of the hosts that name it.
type Group struct {
	Name            string             `yaml:"group"`
	DefaultShell    bool               `yaml:"default_shell"`
	AllowShellFor   []string           `yaml:"allow_shell_for"`
	DenyExact       []string           `yaml:"denylist_exact"`
	DenyRegex       Patterns           `yaml:"denylist_regex"`
	ArgDenyRegex    Patterns           `yaml:"arg_deny_regex"`
	AllowExact      []string           `yaml:"allowlist_exact"`
	AllowRegex      Patterns           `yaml:"allowlist_regex"`
	Programs        map[string]Program `yaml:"programs"`
	WorkingDirAllow []string           `yaml:"working_dir_allow"`
	PathAllow       []string           `yaml:"path_allow"`
	WriteAllow      []string           `yaml:"write_allow"`
	EnvAllowKeys    []string           `yaml:"env_allow_keys"`
	StdinAllow      []string           `yaml:"stdin_allow"`
	MaxOutputBytes  int                `yaml:"max_output_bytes"`
	EnablePTY       bool               `yaml:"enable_pty"`
	RatePerMin      int                `yaml:"rate_limit_per_min"`
	Sudo            Sudo               `yaml:"sudo"`
}

// Complete fills in the defaults, and refuses rules that cannot be applied.
func (g *Group) Complete() error {
	if g.MaxOutputBytes < 0 || g.RatePerMin < 0 {
		return fmt.Errorf("max_output_bytes and rate_limit_per_min cannot be negative")
	}
	if g.MaxOutputBytes == 0 {
		g.MaxOutputBytes = defaultOutputBytes
	}
	if g.RatePerMin == 0 {
		g.RatePerMin = defaultRatePerMin
	}
	if g.PathAllow == nil {
		g.PathAllow = g.WorkingDirAllow
	}
	if slices.Contains(g.WriteAllow, "") {
		return errors.New("write_allow has an empty entry")
	}
	for _, key := range g.EnvAllowKeys {
		if !shell.IsName(key) {
			return fmt.Errorf("env_allow_keys: %q cannot be the name of a variable", key)
		}
	}
	for name, program := range g.Programs {
		if err := program.validate(); err != nil {
			return fmt.Errorf("programs: %s: %w", name, err)
		}
	}
	return nil
}

// Warnings lists what the group allows that undoes its other rules.
func (g *Group) Warnings() []string {
	var warnings []string
	if len(g.AllowShellFor) > 0 {
		warnings = append(warnings,
			fmt.Sprintf("allow_shell_for has %s: a shell runs any program, whatever the other lists say", list(g.AllowShellFor)))
	}
	var open []string
	for name := range strings.FieldsSeq(`sh bash dash zsh fish env xargs find awk sed sort uniq xxd tar git ss date less more vi vim
		python python3 perl ruby node sudo systemctl journalctl docker kubectl`) {
		_, ruled := g.Programs[name]
		if !ruled && !slices.Contains(g.AllowShellFor, name) && g.denied(name) == nil && g.allowedBy(name) != "" {
			open = append(open, name)
		}
	}
	if open != nil {
		warnings = append(warnings, fmt.Sprintf("%s can change the host or start other programs; limit each under `programs`", list(open)))
	}
	unruled := slices.DeleteFunc(slices.Clone(g.AllowExact), func(name string) bool {
		_, ruled := g.program(name)
		return ruled
	})
	for _, name := range slices.Sorted(maps.Keys(g.Programs)) {
		// The names of programs are short, so only a longer one can be told from another program's.
		nearest := spelling.Nearest(name, unruled)
		if nearest != "" && len(name) > 3 && g.allowedBy(name) == "" {
			warnings = append(warnings, fmt.Sprintf("`programs` has rules for %s, which is not allowed; did you mean %q?", name, nearest))
		}
	}
	for _, root := range g.WriteAllow {
		if slices.Contains([]string{"/", "~", ".", "/etc", "/home", "/root"}, path.Clean(root)) {
			warnings = append(warnings, fmt.Sprintf("write_allow has %s, where a file can make the host run any program", root))
		}
	}
	if g.Sudo.Enabled {
		warnings = append(warnings, "sudo is enabled, so the commands that it lists run as root")
	}
	return warnings
}

// Sudo says which commands are run with more rights.
type Sudo struct {
	Enabled        bool     `yaml:"enabled"`
	Commands       []string `yaml:"commands"`
	CommandRegex   Patterns `yaml:"command_regex"`
	Binary         string   `yaml:"binary"`
	Args           []string `yaml:"args"`
	NonInteractive *bool    `yaml:"non_interactive"`
	PreserveEnv    bool     `yaml:"preserve_env"`

	PasswordEnv    string `yaml:"password_env"`
	PasswordFile   string `yaml:"password_file"`
	PasswordSecret string `yaml:"password_secret"`
	// Password is what the first of those holds. PasswordErr says why none could be read.
	Password    string `yaml:"-"`
	PasswordErr error  `yaml:"-"`
}

// Prefix returns the words that go in front of command, or nil.
func (s *Sudo) Prefix(command string) []string {
	if !s.Enabled || !slices.Contains(s.Commands, command) && s.CommandRegex.Match(command) == nil {
		return nil
	}
	words := []string{"sudo"}
	if s.Binary != "" {
		words[0] = s.Binary
	}
	if s.Password == "" && (s.NonInteractive == nil || *s.NonInteractive) && !slices.Contains(s.Args, "-n") {
		words = append(words, "-n")
	}
	if s.PreserveEnv && !slices.Contains(s.Args, "-E") {
		words = append(words, "-E")
	}
	return append(words, s.Args...)
}

// A Pattern is an unanchored regular expression, compiled as the file is read.
type Pattern struct{ *regexp.Regexp }

// UnmarshalYAML implements yaml.Unmarshaler.
func (p *Pattern) UnmarshalYAML(node *yaml.Node) error {
	var text string
	err := node.Decode(&text)
	if err != nil {
		return err
	}
	p.Regexp, err = regexp.Compile(text)
	if err != nil {
		return fmt.Errorf("the pattern `%s` does not compile: %w", text, err)
	}
	return nil
}

// Patterns is a list of which any may match.
type Patterns []Pattern

// Match returns the first pattern that matches text, or nil.
func (ps Patterns) Match(text string) *regexp.Regexp {
	for _, p := range ps {
		if p.Regexp != nil && p.MatchString(text) {
			return p.Regexp
		}
	}
	return nil
}

// Strings returns the patterns as they were written.
func (ps Patterns) Strings() []string {
	texts := []string{}
	for _, p := range ps {
		if p.Regexp != nil {
			texts = append(texts, p.String())
		}
	}
	return texts
}

// program finds the rules of a command, however its path is spelt.
func (g *Group) program(command string) (Program, bool) {
	if program, found := g.Programs[command]; found {
		return program, true
	}
	program, found := g.Programs[path.Base(command)]
	return program, found
}

func list(items []string) string {
	if len(items) == 0 {
		return "none"
	}
	return strings.Join(items, ", ")
}
