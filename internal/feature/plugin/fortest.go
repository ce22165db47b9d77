package plugin

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/feature/plugin/compile"
	"github.com/deckhand/deckhand/internal/feature/plugin/manifest"
	"github.com/deckhand/deckhand/internal/feature/plugin/sandbox"
)

// ForTest compiles a plugin's files as they are now, and stores nothing. name is a folder, or an installed plugin.
// The record has what a person has granted the plugin. One that nobody has approved gets only the domains that it names,
// as one that is found in a plugin folder does.
func (l *Library) ForTest(ctx context.Context, name, workDir string) (record *Record, bundle string, err error) {
	records, err := l.Records()
	if err != nil {
		return nil, "", err
	}
	path := config.AbsPath(name, workDir)
	if _, err := compile.Entry(path); err != nil {
		installed, err := l.Named(name)
		if err != nil {
			return nil, "", errcode.Errorf(errcode.NotFound, "%.200q is no folder with a plugin, and %v", name, err)
		}
		path = installed.Path
	}
	compiled, err := sandbox.Inspect(ctx, l.Program, path)
	if err != nil {
		return nil, "", fmt.Errorf("the plugin %s does not load: %w", name, err)
	}
	record = &Record{Name: filepath.Base(path), Path: path, Sites: compiled.Manifest.Sites, Digest: digestOf(compiled.Bundle)}
	record.Granted.Domains = slices.DeleteFunc(compiled.Manifest.Asks.Domains, func(name string) bool { return name == manifest.AnyDomain })
	if at := slices.IndexFunc(records, func(r *Record) bool { return r.Path == path && r.Runs() }); at >= 0 {
		record.Name, record.Granted = records[at].Name, records[at].Granted
	} else if (&index{Plugins: records}).named(record.Name) != nil {
		record.Name = path // so that the other plugin's sites, and their logins, count as taken
	}
	return record, compiled.Bundle, l.checkNames(&index{Plugins: records}, record)
}
