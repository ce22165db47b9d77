package plugin

import (
	"context"
	"fmt"
	"os"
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

// derivedFile, beside a site's storage, holds the path of the plugin that was written from a session on that site.
const derivedFile = "derived-folder"

// MarkDerived notes that dir holds the plugin that was written from the person's own session on a site.
func (l *Library) MarkDerived(site manifest.Site, dir string) error {
	folder, err := l.Home.Dir("sites", site.Profile())
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, derivedFile), []byte(dir), 0o600)
}

// MayUseLogins reports whether the plugin under test is one that the person has installed, or had written from a session.
func (l *Library) MayUseLogins(record *Record) bool {
	records, _ := l.Records() // ForTest has read them
	isAnothers := func(site manifest.Site) bool {
		dir, _ := os.ReadFile(l.Home.Path("sites", site.Profile(), derivedFile)) // most sites have none
		return string(dir) != record.Path
	}
	return slices.ContainsFunc(records, func(r *Record) bool { return r.Path == record.Path && r.Runs() }) ||
		!slices.ContainsFunc(record.Sites, isAnothers)
}
