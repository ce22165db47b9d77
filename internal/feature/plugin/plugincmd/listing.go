package plugincmd

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/plugin"
	"github.com/deckhand/deckhand/internal/feature/plugin/manifest"
)

func (t *Toolset) list(_ context.Context, call *command.Call, _ command.None) (command.Told, error) {
	records, err := t.library.Records()
	if err != nil {
		return command.Told{}, err
	}
	var lines []string
	listed := []command.Object{}
	for _, record := range records {
		if record.Disabled {
			continue
		}
		entry := command.Members("id", record.Name, "name", record.Name, "path", record.Path,
			"source", record.Source, "installedAt", record.InstalledAt)
		lines = append(lines, fmt.Sprintf("%s, from %s", record.Name, record.Source))
		if loadError := t.loadErrorOf(record); loadError != "" {
			lines = append(lines, indent("does not load: "+loadError))
			listed = append(listed, append(entry, command.Members("status", "failed", "error", loadError)...))
			continue
		}
		if record.Project != "" {
			entry = append(entry, command.Member{Name: "project", Value: record.Project})
		}
		lines = append(lines, indent(commandsOf(record)+"\n"+grantsOf("it may", record.Granted)))
		listed = append(listed, append(entry, command.Members("status", "ready", "sites", record.Sites, "grants", record.Granted)...))
	}
	for _, folder := range untrusted(t.library.InProject(call.Client.WorkDir), records) {
		const format = "%s, from %s\n  not trusted; read it, and then run `deckhand plugin trust %[1]s`"
		lines = append(lines, fmt.Sprintf(format, folder.Name, folder.Path))
		listed = append(listed, command.Members(
			"id", folder.Name, "name", folder.Name, "path", folder.Path, "source", folder.Path, "status", "untrusted"))
	}
	text := cmp.Or(strings.Join(lines, "\n"), "there is no plugin; write one with "+command.Mention("create"))
	return command.Tell(text, "plugins", listed), nil
}

func (t *Toolset) loadErrorOf(record *plugin.Record) string {
	for _, site := range record.Sites {
		if record.LoadError == "" && t.Registry.Reserves(site.Name) {
			return fmt.Sprintf("%q has become a built-in name; give the site another in createSite", site.Name)
		}
	}
	return record.LoadError
}

func indent(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n  ") }

func commandsOf(record *plugin.Record) string {
	var sites []string
	for _, site := range record.Sites {
		var names []string
		for _, cmd := range site.Commands {
			names = append(names, cmd.Name)
		}
		sites = append(sites, fmt.Sprintf("deckhand %s %s", site.Name, strings.Join(names, "|")))
	}
	if record.Project != "" {
		return strings.Join(sites, "; ") + ", only in " + record.Project
	}
	return strings.Join(sites, "; ")
}

func grantsOf(lead string, grants manifest.Grants) string {
	return lead + ":\n" + indent(cmp.Or(strings.Join(grants.Lines(), "\n"), "reach nothing but its own storage"))
}
