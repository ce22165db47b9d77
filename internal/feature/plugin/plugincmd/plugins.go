// Package plugincmd declares the commands that make and manage plugins, and those that the plugins themselves add.
package plugincmd

import (
	"cmp"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"sync"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/plugin"
	"github.com/deckhand/deckhand/internal/feature/plugin/manifest"
	"github.com/deckhand/deckhand/internal/feature/site"
	"github.com/deckhand/deckhand/internal/session"
	"github.com/deckhand/deckhand/internal/session/secret"
)

// Options are what the toolset works with.
type Options struct {
	Registry *command.Registry
	Sessions *session.Manager
	Secrets  *secret.Store
	Logger   *slog.Logger
}

// A Toolset is the plugins of one process. Making one touches nothing.
type Toolset struct {
	Options
	library *plugin.Library
	sites   *site.Toolset
	workers workers
}

// New adds the plugins of the sessions' home to the registry.
func New(options Options) *Toolset {
	t := &Toolset{
		Options: options, sites: site.NewToolset(options.Registry, options.Sessions),
		library: &plugin.Library{Home: options.Sessions.Home, Reserves: options.Registry.Reserves},
	}
	options.Registry.SetInstalled(&installed{Toolset: t})
	return t
}

// Isolate has plugins run in processes of their own, made from a program whose main knows sandbox.Argument.
// Call it before the first call.
func (t *Toolset) Isolate(program string) { t.library.Program = program }

// Sections is empty: plugins have no settings.
func (t *Toolset) Sections() []string { return nil }

// Check refuses nothing.
func (t *Toolset) Check(*command.Client) error { return nil }

// Busy is false: an idle worker holds no state.
func (t *Toolset) Busy() bool { return false }

// Close ends the workers, and the pages that wait for a login.
func (t *Toolset) Close() {
	t.workers.close()
	t.sites.Close()
}

// installed is the plugins as the registry sees them.
type installed struct {
	*Toolset

	mu       sync.Mutex
	records  []*plugin.Record
	commands []*command.Command
}

func (i *installed) Commands() []*command.Command {
	i.mu.Lock()
	defer i.mu.Unlock()
	records, _ := i.library.Records() // WhyMissing and `plugin list` report a failure
	if !slices.Equal(records, i.records) {
		i.records, i.commands = records, nil
		for _, record := range records {
			for _, declared := range record.Sites {
				// An upgrade of deckhand may have taken the name.
				if record.Runs() && !i.Registry.Reserves(declared.Name) {
					added := site.Site{Name: declared.Name, Title: "Plugins", Profile: declared.Profile()}
					i.commands = append(i.commands, i.declare(added, runner{Toolset: i.Toolset, record: record, site: declared})...)
				}
			}
		}
	}
	return i.commands
}

func (i *installed) WhyMissing(name string) error {
	records, err := i.library.Records()
	if err != nil {
		return err
	}
	isSite := func(s manifest.Site) bool { return s.Name == name }
	if slices.ContainsFunc(records, func(r *plugin.Record) bool { return r.Runs() && slices.ContainsFunc(r.Sites, isSite) }) {
		return nil
	}
	for _, record := range records {
		if record.LoadError != "" && (record.Name == name || slices.ContainsFunc(record.Sites, isSite)) {
			return errcode.Errorf(errcode.ScriptError, "the plugin %s does not load: %s", record.Name, record.LoadError)
		}
	}
	workDir, _ := os.Getwd() // without one, there is no project
	for _, folder := range untrusted(i.library.InProject(workDir), records) {
		if folder.Name == name {
			return errcode.Errorf(errcode.SecurityDeny,
				"the plugin %s came with this project, and loads only once a person has run `deckhand plugin trust %[1]s`", name)
		}
	}
	return nil
}

func untrusted(folders []plugin.Folder, records []*plugin.Record) []plugin.Folder {
	return slices.DeleteFunc(folders, func(f plugin.Folder) bool {
		return slices.ContainsFunc(records, func(r *plugin.Record) bool { return r.Path == f.Path })
	})
}

// declare adds a runner's commands to a site.
func (t *Toolset) declare(added site.Site, r runner) []*command.Command {
	declared := r.site
	for _, cmd := range declared.Commands {
		r.command = cmd
		spec, run := specOf(r.record, declared, cmd), r.run
		added.Commands = append(added.Commands, site.DefineFor(site.Spec{Spec: spec}, manifest.Struct(cmd.Params), run))
	}
	commands := t.sites.Install(added)
	for i, cmd := range commands {
		cmd.Tool = manifest.ToolWord(declared.Name) + "_" + declared.Commands[i].Tool()
	}
	return commands
}

func specOf(record *plugin.Record, declared manifest.Site, cmd manifest.Command) command.Spec {
	effect, named := map[string]command.Effect{"read": command.Read, "destructive": command.Destructive}[cmd.Effect]
	if !named {
		effect = command.Write
	}
	return command.Spec{
		Name: cmd.Name, Folder: record.Project, Effect: effect, Writes: command.InOwnTabs, Timeout: cmd.Timeout() + timeToReply,
		Args: manifest.Positionals(cmd.Params), Examples: cmd.Examples,
		Summary: cmp.Or(cmd.Description, fmt.Sprintf("Run %s on %s.", cmd.Name, declared.Name)),
	}
}
