package sshcmd

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/ssh/policy"
	"github.com/deckhand/deckhand/internal/feature/ssh/script"
)

type catalogParams struct {
	Type string `json:"type" enum:"all,commands,scripts" help:"what to list"`
}

type groupEntry struct {
	Group           string            `json:"group"`
	AllowExact      []string          `json:"allowlist_exact"`
	AllowRegex      []string          `json:"allowlist_regex,omitempty"`
	DenyExact       []string          `json:"denylist_exact"`
	AllowShellFor   []string          `json:"allow_shell_for"`
	WorkingDirAllow []string          `json:"working_dir_allow"`
	PathAllow       []string          `json:"path_allow"`
	WriteAllow      []string          `json:"write_allow"`
	EnvAllowKeys    []string          `json:"env_allow_keys,omitempty"`
	Programs        map[string]string `json:"programs,omitempty"`
	DefaultShell    bool              `json:"default_shell"`
	EnablePTY       bool              `json:"enable_pty"`
	RateLimitPerMin int               `json:"rate_limit_per_min"`
}

func entryOf(g *policy.Group) groupEntry {
	entry := groupEntry{
		Group: g.Name, AllowExact: orEmpty(g.AllowExact), AllowRegex: g.AllowRegex.Strings(), DenyExact: orEmpty(g.DenyExact),
		AllowShellFor: orEmpty(g.AllowShellFor), WorkingDirAllow: orEmpty(g.WorkingDirAllow), PathAllow: orEmpty(g.PathAllow),
		WriteAllow: orEmpty(g.WriteAllow), EnvAllowKeys: g.EnvAllowKeys, Programs: map[string]string{},
		DefaultShell: g.DefaultShell, EnablePTY: g.EnablePTY, RateLimitPerMin: g.RatePerMin,
	}
	for name, program := range g.Programs {
		entry.Programs[name] = program.String()
	}
	return entry
}

func (g groupEntry) summary() string {
	names := slices.Concat(g.AllowExact, g.AllowRegex)
	for _, name := range g.AllowShellFor {
		names = append(names, name+" (with use_shell)")
	}
	if len(names) == 0 {
		return g.Group + ": nothing"
	}
	return g.Group + ": " + strings.Join(names, ", ")
}

type catalog struct {
	Groups  []groupEntry     `json:"security_groups,omitzero"`
	Allowed []string         `json:"allowed_commands,omitzero"`
	Scripts []*script.Script `json:"scripts,omitzero"`
}

func (c catalog) Print() string {
	var lines []string
	for _, group := range c.Groups {
		lines = append(lines, "group "+group.summary())
		for _, name := range slices.Sorted(maps.Keys(group.Programs)) {
			lines = append(lines, "  "+name+": "+group.Programs[name])
		}
	}
	for _, s := range c.Scripts {
		var names []string
		for _, parameter := range s.Parameters {
			names = append(names, parameter.Name)
		}
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("script %s(%s) %s", s.Name, strings.Join(names, ", "), s.Description)))
	}
	if lines == nil {
		return "there are no scripts"
	}
	return strings.Join(lines, "\n")
}

func (t Toolset) listCommands() *command.Command {
	return command.Define(tool(command.Spec{
		Name: "ssh commands", Tool: "list_commands", Args: "[type]",
		Summary: "List the programs and scripts that may run.", Examples: []string{"ssh commands", "ssh commands scripts"},
	}), func(_ context.Context, call *command.Call, p catalogParams) (list catalog, _ error) {
		inv, err := t.Inventory(call.Client)
		if err != nil {
			return list, err
		}
		if p.Type != "scripts" {
			for _, group := range inv.Groups {
				entry := entryOf(group)
				list.Groups, list.Allowed = append(list.Groups, entry), append(list.Allowed, entry.summary())
			}
		}
		if p.Type != "commands" {
			list.Scripts = orEmpty(inv.Scripts)
		}
		return list, nil
	})
}
