// Package plugin keeps the plugins of a home: which there are, what a person granted each, and the
// script that each was compiled to. Its sub-packages fetch, compile and run them.
package plugin

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/spelling"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/plugin/manifest"
)

// Names that begin with a dot are no plugin's.
const (
	folder       = "plugins"
	indexFile    = ".index.json"
	bundleFolder = ".compiled"
	indexVersion = 1
)

// An Origin is how a plugin came to be known.
type Origin string

// The origins.
const (
	// Downloaded is in a folder of deckhand's home, which is deleted with the plugin.
	Downloaded Origin = "downloaded"
	// Linked is in a folder of the person's, who installed or trusted it.
	Linked Origin = "linked"
	// Found is in a plugin folder of the user's home, and follows the changes to its files by itself.
	Found Origin = "found"
)

// A Record is all that is known of a plugin without running it.
type Record struct {
	Name        string    `json:"name"`
	Origin      Origin    `json:"origin"`
	Source      string    `json:"source"`
	Path        string    `json:"path"`
	InstalledAt time.Time `json:"installed_at"`
	// Project is the folder that a trusted plugin came with, and the only one in which it runs.
	Project string `json:"project,omitempty"`
	// Digest names the compiled script. It is what runs, whatever has become of the files.
	Digest string          `json:"digest,omitempty"`
	Sites  []manifest.Site `json:"sites,omitempty"`
	// Granted is what it may reach. Added are those of its domains that a person granted with --domain.
	Granted manifest.Grants `json:"granted"`
	Added   []string        `json:"added,omitempty"`

	// The rest is for a plugin that was found.
	Stamp string `json:"stamp,omitempty"`
	// HasGrants is set once it has had its first grants. Any further ones need approval.
	HasGrants bool `json:"weighed,omitempty"`
	// LoadError says why it does not load.
	LoadError string `json:"fault,omitempty"`
	// Disabled is set once it has been uninstalled, since its folder is not ours to delete.
	Disabled bool `json:"off,omitempty"`
}

// Runs reports whether the plugin's commands can be called.
func (r *Record) Runs() bool { return r.LoadError == "" && !r.Disabled }

type index struct {
	Version int       `json:"version"`
	Plugins []*Record `json:"plugins"`
}

func (i *index) named(name string) *Record {
	if at := slices.IndexFunc(i.Plugins, func(r *Record) bool { return r.Name == name }); at >= 0 {
		return i.Plugins[at]
	}
	return nil
}

func (i *index) remove(name string) {
	i.Plugins = slices.DeleteFunc(i.Plugins, func(r *Record) bool { return r.Name == name })
}

func (i *index) put(record *Record) {
	i.remove(record.Name)
	i.Plugins = append(i.Plugins, record)
	slices.SortFunc(i.Plugins, func(a, b *Record) int { return strings.Compare(a.Name, b.Name) })
}

// A Library is the plugins of one home. Making one touches nothing.
type Library struct {
	Home store.Home
	// Program is run to get a sandbox; see sandbox.Start.
	Program string
	// Reserves reports whether a name is a built-in one.
	Reserves func(string) bool

	mu      sync.Mutex
	current *index
	file    fs.FileInfo // that current was read from
}

// Records lists the plugins, after a scan of the user's plugin folders. It returns the same pointers
// for as long as nothing has changed.
func (l *Library) Records() ([]*Record, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.refresh(); err != nil {
		return nil, err
	}
	changed, err := l.syncFolders(l.current)
	if err == nil && changed {
		err = l.refresh()
	}
	return l.current.Plugins, err
}

func (l *Library) refresh() error {
	file, _ := os.Stat(l.Home.Path(folder, indexFile)) // with no file, there is no plugin
	if l.current != nil && store.IsUnchanged(l.file, file) {
		return nil
	}
	read, err := l.read()
	if err == nil {
		l.current, l.file = read, file
	}
	return err
}

func (l *Library) read() (*index, error) {
	read := &index{Version: indexVersion}
	if _, err := store.ReadJSON(l.Home.Path(folder, indexFile), indexVersion, read); err != nil {
		return nil, fmt.Errorf("the list of plugins cannot be read, which is in plugins/ in deckhand's home: %w", err)
	}
	read.Plugins = slices.DeleteFunc(read.Plugins, func(r *Record) bool { return r == nil })
	return read, nil
}

// edit changes the index under a lock, and then deletes the scripts that nothing names any more.
func (l *Library) edit(change func(*index) error) error {
	return l.Home.Locked(folder, func() error {
		edited, err := l.read()
		if err == nil {
			err = change(edited)
		}
		if err == nil {
			err = store.WriteJSON(l.Home.Path(folder, indexFile), edited)
		}
		if err != nil {
			return err
		}
		entries, _ := os.ReadDir(l.Home.Path(folder, bundleFolder))
		for _, entry := range entries {
			if !slices.ContainsFunc(edited.Plugins, func(r *Record) bool { return r.Digest+".js" == entry.Name() }) {
				_ = os.Remove(l.Home.Path(folder, bundleFolder, entry.Name())) // the next edit tries again
			}
		}
		return nil
	})
}

// save stores a record with its script. Call it in an edit.
func (l *Library) save(in *index, record *Record, bundle string) error {
	record.Digest = digestOf(bundle)
	in.put(record)
	return store.WriteFile(l.Home.Path(folder, bundleFolder, record.Digest+".js"), []byte(bundle))
}

func digestOf(bundle string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(bundle))) }

// Bundle is the script that a plugin was compiled to.
func (l *Library) Bundle(record *Record) (string, error) {
	data, err := os.ReadFile(l.Home.Path(folder, bundleFolder, record.Digest+".js"))
	if errors.Is(err, fs.ErrNotExist) {
		return "", errcode.Errorf(errcode.NotFound,
			"the plugin %s was changed or removed just now; try again, and then `deckhand plugin reload %[1]s`", record.Name)
	}
	return string(data), err
}

// checkNames refuses a plugin that would take a built-in name, or one of another plugin's.
func (l *Library) checkNames(in *index, record *Record) error {
	owners := map[string]string{}
	for _, other := range in.Plugins {
		if other.Name != record.Name && other.Runs() {
			for _, name := range namesOf(other.Sites) {
				owners[spelling.Fold(name)] = other.Name
			}
		}
	}
	for _, name := range namesOf(record.Sites) {
		if l.Reserves(name) {
			return errcode.Invalid("%q is the name of a built-in command or toolset; give the site another in createSite", name)
		}
		if owner := owners[spelling.Fold(name)]; owner != "" {
			return errcode.Invalid("%q is taken by the plugin %s; rename the site, or run `deckhand plugin uninstall %[2]s`", name, owner)
		}
	}
	return nil
}

func namesOf(sites []manifest.Site) (names []string) {
	for _, site := range sites {
		names = append(names, site.Name)
		for _, cmd := range site.Commands {
			names = append(names, manifest.ToolWord(site.Name)+"_"+cmd.Tool())
		}
	}
	return names
}

// Named returns a plugin's record.
func (l *Library) Named(name string) (*Record, error) {
	records, err := l.Records()
	if found := (&index{Plugins: records}).named(name); found != nil || err != nil {
		return found, err
	}
	var names []string
	for _, record := range records {
		names = append(names, record.Name)
		if slices.ContainsFunc(record.Sites, func(s manifest.Site) bool { return s.Name == name }) {
			return record, nil
		}
	}
	if hint := spelling.Nearest(name, names); hint != "" {
		return nil, errcode.Errorf(errcode.NotFound, "there is no plugin %.60q; did you mean %q?", name, hint)
	}
	return nil, errcode.Errorf(errcode.NotFound, "there is no plugin %.60q; %s shows those that there are",
		name, command.Mention("plugin list"))
}
