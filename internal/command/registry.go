package command

import (
	"fmt"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/spelling"
)

// AllToolsets is the grant that stands for every toolset.
const AllToolsets = "all"

// A Registry holds the commands of one process. Fill it before the first call.
type Registry struct {
	commands  []*Command
	byName    map[string]*Command
	sources   []Source
	installed Installed
}

// Add registers commands. A name or tool that is taken is an error.
func (r *Registry) Add(commands ...*Command) error {
	if r.byName == nil {
		r.byName = map[string]*Command{}
	}
	for _, cmd := range commands {
		for _, name := range append([]string{cmd.Name, cmd.Tool}, cmd.Aliases...) {
			key := spelling.Fold(name)
			if other := r.byName[key]; other != nil && other != cmd {
				return fmt.Errorf("the name %q is taken by the command %q", name, other.Name)
			}
			if name != "" {
				r.byName[key] = cmd
			}
		}
		r.commands = append(r.commands, cmd)
	}
	return nil
}

// All returns the commands in the order in which they were added.
func (r *Registry) All() []*Command { return r.commands }

// Named finds a command by its name, an alias or its tool, in camel, kebab or snake case.
func (r *Registry) Named(name string) *Command {
	if cmd := r.byName[spelling.Fold(name)]; cmd != nil {
		return cmd
	}
	if cmd := r.changingNamed(spelling.Fold(name)); cmd != nil {
		return cmd
	}
	return r.installedNamed(name)
}

// WithRole finds the command that has a role, or returns nil.
func (r *Registry) WithRole(role Role) *Command {
	if i := slices.IndexFunc(r.commands, func(cmd *Command) bool { return cmd.Role == role }); i >= 0 {
		return r.commands[i]
	}
	return nil
}

// Family lists the two-word commands that start with word.
func (r *Registry) Family(word string) []*Command {
	var family []*Command
	for _, cmd := range r.mayBeginWith(word) {
		if strings.HasPrefix(cmd.Name, word+" ") {
			family = append(family, cmd)
		}
	}
	return family
}

// Toolsets lists the toolsets that have a command.
func (r *Registry) Toolsets() []string {
	var names []string
	for _, cmd := range r.commands {
		for _, name := range []string{cmd.Toolset, cmd.AlsoIn} {
			if name != "" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// CheckToolsets refuses a grant that names no toolset.
func (r *Registry) CheckToolsets(names []string) error {
	known := append(r.Toolsets(), AllToolsets)
	for _, name := range names {
		if slices.Contains(known, name) {
			continue
		}
		for _, cmd := range r.Installed() {
			if !slices.Contains(known, cmd.Toolset) {
				known = append(known, cmd.Toolset)
			}
		}
		if !slices.Contains(known, name) {
			if err := r.whyMissing(name); err != nil {
				return err
			}
			return errcode.Invalid("there is no toolset %q; choose from %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}

// Unknown is the error for a name that is no command, with the nearest one that the client may run.
func (r *Registry) Unknown(name string, client *Client) error {
	if err := r.whyMissing(name); err != nil && client.Person {
		return err
	}
	var names []string
	for _, cmd := range r.For(client) {
		if client.May(cmd) {
			names = append(names, cmd.Name, cmd.Label(client.Front))
		}
	}
	message := fmt.Sprintf("Unknown command: %q", name)
	if nearest := spelling.Nearest(name, names); nearest != "" {
		message += fmt.Sprintf("; did you mean %q?", nearest)
	} else if client.Front == CLI {
		message += "; `deckhand help` lists them"
	}
	return &errcode.Error{Code: errcode.NotFound, Message: message, UnknownCommand: true}
}
