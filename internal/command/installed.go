package command

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/spelling"
)

// Installed are the sites that a person has added. Listing them reads the disk, so the registry asks only
// about words that are not its own: a built-in command costs the same however many there are.
type Installed interface {
	// Commands is a [Source] of commands whose toolset is their first word.
	Commands() []*Command
	// WhyMissing explains a site that is there but cannot be used, or returns nil.
	WhyMissing(site string) error
}

// SetInstalled registers the installed sites. Do it before the first call.
func (r *Registry) SetInstalled(installed Installed) { r.installed = installed }

// Installed returns the commands that the installed sites have now.
func (r *Registry) Installed() []*Command {
	if r.installed == nil {
		return nil
	}
	return r.installed.Commands()
}

// Reserves reports whether a word is a built-in command, the first word of one, or a toolset.
func (r *Registry) Reserves(word string) bool {
	key := spelling.Fold(word)
	return key == AllToolsets || r.byName[key] != nil || slices.ContainsFunc(r.commands, func(cmd *Command) bool {
		first, _, hasSecond := strings.Cut(cmd.Name, " ")
		return cmd.Toolset == key || hasSecond && spelling.Fold(first) == key
	})
}

// MayUseInstalled reports whether a client's grants could cover an installed site.
func (r *Registry) MayUseInstalled(client *Client) bool {
	return client.Person ||
		slices.ContainsFunc(client.Settings.Tools, func(name string) bool { return name == AllToolsets || !r.Reserves(name) })
}

// For is [Registry.All], and then the installed commands if the client could be granted any.
func (r *Registry) For(client *Client) []*Command {
	if !r.MayUseInstalled(client) {
		return r.commands
	}
	return slices.Concat(r.commands, r.Installed())
}

// CheckGrants is [Registry.CheckToolsets], and also refuses a toolset that is out of the client's reach.
func (r *Registry) CheckGrants(client *Client) error {
	for _, cmd := range r.For(client) {
		if slices.Contains(client.Settings.Tools, cmd.Toolset) {
			if err := client.checkFolder(cmd); err != nil {
				return err
			}
		}
	}
	return r.CheckToolsets(client.Settings.Tools)
}

func (c *Client) checkFolder(cmd *Command) error {
	if cmd.Folder == "" {
		return nil
	}
	workDir, _ := filepath.EvalSymlinks(c.WorkDir) // one that has gone is in no project
	if below, err := filepath.Rel(cmd.Folder, workDir); err == nil && filepath.IsLocal(below) {
		return nil
	}
	return errcode.Errorf(errcode.SecurityDeny, "%s was trusted for another project; work in that folder, "+
		"or have a person add it for all folders with `deckhand plugin install`", cmd.Toolset)
}

func (r *Registry) mayBeginWith(word string) []*Command {
	if word == "" || r.Reserves(word) {
		return r.commands
	}
	return r.Installed()
}

func (r *Registry) installedNamed(name string) *Command {
	if first, _, _ := strings.Cut(name, " "); first == "" || r.Reserves(first) {
		return nil
	}
	key := spelling.Fold(name)
	for _, cmd := range r.Installed() {
		if spelling.Fold(cmd.Name) == key || spelling.Fold(cmd.Tool) == key {
			return cmd
		}
	}
	return nil
}

func (r *Registry) whyMissing(name string) error {
	if site, _, _ := strings.Cut(name, " "); r.installed != nil && site != "" && !r.Reserves(site) {
		return r.installed.WhyMissing(site)
	}
	return nil
}
