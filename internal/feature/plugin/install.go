package plugin

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/feature/plugin/manifest"
	"github.com/deckhand/deckhand/internal/feature/plugin/sandbox"
	"github.com/deckhand/deckhand/internal/feature/plugin/source"
)

const fetchTimeout = 5 * time.Minute

// InstallOptions are for installing, trusting or reloading a plugin.
type InstallOptions struct {
	// Name is the plugin's.
	Name string
	// Domains are granted beside those that it asks for.
	Domains []string
	// Force replaces another plugin of that name.
	Force bool
	// Approve shows the person the plugin as it would be, and what is new in its grants. An error is a no.
	Approve func(record *Record, asked manifest.Grants) error

	project string
}

// Install adds a plugin. Nothing of it stays unless it compiles and the person agrees.
func (l *Library) Install(ctx context.Context, from source.Source, fetcher source.Fetcher, options InstallOptions) (*Record, error) {
	record := &Record{
		Name: cmp.Or(options.Name, from.Name()), Origin: Linked, Source: from.String(), Path: from.Address,
		Project: options.project, InstalledAt: time.Now(),
	}
	if err := manifest.CheckName(record.Name); err != nil {
		return nil, errcode.Invalid("%v, with --name", err)
	}
	records, err := l.Records()
	if err != nil {
		return nil, err
	}
	old := (&index{Plugins: records}).named(record.Name)
	if old != nil && !options.Force && !old.Disabled && (old.Origin != Found && old.Project == "" || old.Path != record.Path) {
		return nil, errcode.Invalid("there is a plugin %s already, from %s; replace it with --force, "+
			"or compile it again with `deckhand plugin reload %[1]s`", old.Name, old.Source)
	}
	if old != nil && old.Source == record.Source {
		options.Domains = slices.Concat(old.Added, options.Domains)
	}
	if from.Kind == source.Local {
		return record, l.register(ctx, record, record.Path, nil, options)
	}
	dir, err := l.Home.Dir(folder)
	if err == nil {
		dir, err = os.MkdirTemp(dir, ".fetching-")
	}
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	limited, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	fetched, err := fetcher.Fetch(limited, from, dir)
	if err != nil {
		return nil, err
	}
	record.Origin, record.Path = Downloaded, l.Home.Path(folder, record.Name)
	return record, l.register(ctx, record, fetched, nil, options)
}

// Trust lets a plugin load that came with the project in workDir, or that was found and asks for more than domains.
func (l *Library) Trust(ctx context.Context, workDir string, options InstallOptions) (*Record, error) {
	known, err := l.Named(options.Name)
	for _, f := range l.InProject(workDir) {
		if f.Name == options.Name && (known == nil || known.Path != f.Path) {
			options.project, err = filepath.EvalSymlinks(filepath.Join(f.Path, "..", "..", ".."))
			if err != nil {
				return nil, err
			}
			return l.Install(ctx, source.Source{Kind: source.Local, Address: f.Path}, source.Fetcher{}, options)
		}
	}
	if err != nil {
		return nil, err
	}
	return l.recompile(ctx, known, nil, options)
}

// Reload compiles a plugin's files again. The person is asked only if it wants more than it has.
// If it fails, the plugin stays as it was.
func (l *Library) Reload(ctx context.Context, options InstallOptions) (*Record, error) {
	known, err := l.Named(options.Name)
	if err != nil {
		return nil, err
	}
	return l.recompile(ctx, known, &known.Granted, options)
}

func (l *Library) recompile(ctx context.Context, known *Record, held *manifest.Grants, options InstallOptions) (*Record, error) {
	record := *known
	record.LoadError, record.Disabled, record.HasGrants = "", false, true
	options.Domains = slices.Concat(known.Added, options.Domains)
	return &record, l.register(ctx, &record, known.Path, held, options)
}

// register compiles the files at path, completes the record, and stores it. Only the grants beyond held need approval;
// if held is nil, the plugin itself does.
func (l *Library) register(ctx context.Context, record *Record, path string, held *manifest.Grants, options InstallOptions) error {
	added := manifest.Grants{Domains: options.Domains}
	if err := added.Normalize(); err != nil {
		return errcode.Invalid("%v", err)
	}
	compiled, err := sandbox.Inspect(ctx, l.Program, path)
	if err != nil {
		return fmt.Errorf("the plugin %s does not load: %w", record.Name, err)
	}
	record.Sites, record.Added, record.Granted = compiled.Manifest.Sites, added.Domains, compiled.Manifest.Asks.With(added)
	current, err := l.read()
	if err == nil {
		err = l.checkNames(current, record)
	}
	if err != nil {
		return err
	}
	if held == nil {
		err = options.Approve(record, record.Granted)
	} else if more := compiled.Manifest.Asks.Beyond(held.With(added)); more.Lines() != nil {
		err = options.Approve(record, more)
	}
	if err != nil {
		return err
	}
	return l.edit(func(in *index) error {
		// Another plugin may have taken a name while the person decided.
		if err := l.checkNames(in, record); err != nil {
			return err
		}
		if err := l.replaceFiles(in.named(record.Name), record, path); err != nil {
			return err
		}
		return l.save(in, record, compiled.Bundle)
	})
}

// Inherited lists the sites of a plugin that is about to be stored, for which another has left logins or storage.
func (l *Library) Inherited(record *Record) (sites []string) {
	old, _ := l.Named(record.Name) // most are new
	profiles, _ := os.ReadDir(l.Home.Path("profiles"))
	stores, _ := os.ReadDir(l.Home.Path("sites"))
	for _, site := range record.Sites {
		hasSameName := func(s manifest.Site) bool { return s.Name == site.Name }
		isOwn := old != nil && old.Source == record.Source && slices.ContainsFunc(old.Sites, hasSameName)
		isLeft := func(entry os.DirEntry) bool {
			return strings.HasPrefix(entry.Name(), site.Profile()) && filepath.Ext(entry.Name()) != ".lock" // a lock outlives its profile
		}
		if !isOwn && slices.ContainsFunc(slices.Concat(profiles, stores), isLeft) {
			sites = append(sites, site.Name)
		}
	}
	return sites
}

// replaceFiles deletes the files of a download that is replaced, and moves those of a new one into place.
func (l *Library) replaceFiles(old, record *Record, from string) error {
	own := l.Home.Path(folder, record.Name)
	if below, err := filepath.Rel(own, from); err == nil && filepath.IsLocal(below) {
		return nil
	}
	if old != nil && old.Origin == Downloaded {
		if err := os.RemoveAll(own); err != nil {
			return err
		}
	}
	if record.Origin != Downloaded {
		return nil
	}
	if _, err := os.Lstat(own); err == nil {
		return errcode.Invalid("%s holds files that deckhand did not put there; move them away, or choose another --name", own)
	}
	return os.Rename(from, own)
}

// Uninstall removes a plugin, and its files if they were downloaded. Its logins and storage stay.
func (l *Library) Uninstall(name string) (*Record, error) {
	record, err := l.Named(name)
	if err != nil {
		return nil, err
	}
	return record, l.edit(func(in *index) error {
		in.remove(record.Name)
		switch {
		case record.Origin == Downloaded:
			return os.RemoveAll(l.Home.Path(folder, record.Name))
		case slices.Contains(l.userFolders(), filepath.Dir(record.Path)):
			in.put(&Record{
				Name: record.Name, Origin: Found, Source: record.Source, Path: record.Path,
				InstalledAt: record.InstalledAt, Disabled: true,
			})
		}
		return nil
	})
}
