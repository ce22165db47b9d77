package plugin

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/feature/plugin/manifest"
	"github.com/deckhand/deckhand/internal/feature/plugin/sandbox"
	"github.com/deckhand/deckhand/internal/feature/plugin/source"
)

// A Folder is one that holds a plugin.
type Folder struct {
	Name, Path string
	// stamp changes when its first file does.
	stamp string
}

// userFolders are those that only the user writes to, so that what is in them counts as theirs.
func (l *Library) userFolders() []string {
	dirs := []string{l.Home.Path(folder)}
	if user, err := os.UserHomeDir(); err == nil {
		dirs = append(dirs, filepath.Join(user, ".xcli", folder), filepath.Join(user, ".xbrowser", folder))
	}
	return dirs
}

// InProject lists the plugins that came with the project that workDir is in. None is read, let alone run.
func (l *Library) InProject(workDir string) []Folder {
	if workDir == "" {
		return nil
	}
	dirs := []string{filepath.Join(workDir, ".xcli", folder), filepath.Join(workDir, "..", ".xcli", folder)}
	return scan(slices.DeleteFunc(dirs, func(dir string) bool { return slices.Contains(l.userFolders(), dir) }), nil)
}

// scan lists the plugins in dirs, less those whose names are taken. The first of a name wins.
func scan(dirs []string, taken func(name string) bool) (folders []Folder) {
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir) // most are not there
		for _, entry := range entries {
			if name := entry.Name(); name[0] == '.' || name == "shared" || name == "node_modules" || taken != nil && taken(name) {
				continue
			}
			found := Folder{Path: filepath.Join(dir, entry.Name())}
			for _, name := range []string{"index.ts", "index.js", "package.json"} {
				if info, err := os.Stat(filepath.Join(found.Path, name)); err == nil {
					found.stamp += fmt.Sprint(info.Size(), info.ModTime().UnixNano(), ";")
				}
			}
			if found.Name = entry.Name(); strings.ContainsFunc(found.Name, func(r rune) bool { return r != '-' && (r < 'a' || r > 'z') }) {
				found.Name = source.Source{Address: found.Name}.Name()
			}
			if found.stamp != "" && found.Name != "" && !slices.ContainsFunc(folders, func(f Folder) bool { return f.Name == found.Name }) {
				folders = append(folders, found)
			}
		}
	}
	return folders
}

// syncFolders compiles what is new or has changed in the user's folders, and forgets what has left them.
// A failure is stored too, so that a broken plugin costs its time once.
func (l *Library) syncFolders(known *index) (changed bool, _ error) {
	isInstalled := func(name string) bool { return known.named(name) != nil && known.named(name).Origin != Found }
	folders := scan(l.userFolders(), isInstalled)
	isGone := func(r *Record) bool {
		if r.Origin != Found || slices.ContainsFunc(folders, func(f Folder) bool { return f.Path == r.Path }) {
			return false
		}
		_, err := os.Stat(r.Path) // it may be in the folders of a process with another HOME
		return err != nil
	}
	stale := slices.DeleteFunc(slices.Clone(folders), func(f Folder) bool {
		old := known.named(f.Name)
		return isInstalled(f.Name) || old != nil && old.Path == f.Path && (old.Stamp == f.stamp || old.Disabled)
	})
	if len(stale) == 0 && !slices.ContainsFunc(known.Plugins, isGone) {
		return false, nil
	}
	compiled, failures := make([]sandbox.Compiled, len(stale)), make([]error, len(stale))
	var inspections sync.WaitGroup
	slots := make(chan struct{}, runtime.NumCPU())
	for i, f := range stale {
		inspections.Go(func() {
			slots <- struct{}{}
			compiled[i], failures[i] = sandbox.Inspect(context.Background(), l.Program, f.Path)
			<-slots
		})
	}
	inspections.Wait()
	return true, l.edit(func(in *index) error {
		in.Plugins = slices.DeleteFunc(in.Plugins, isGone)
		for i, f := range stale {
			if old := in.named(f.Name); old != nil && old.Origin != Found {
				continue // installed meanwhile
			}
			if err := l.save(in, l.recordOf(in, f, compiled[i].Manifest, failures[i]), compiled[i].Bundle); err != nil {
				return err
			}
		}
		return nil
	})
}

// recordOf grants a plugin that nobody was asked about the domains that it names at first sight, and no more.
func (l *Library) recordOf(in *index, f Folder, declared manifest.Manifest, failure error) *Record {
	record := &Record{Name: f.Name, Origin: Found, Source: f.Path, Path: f.Path, InstalledAt: time.Now(), Stamp: f.stamp, Sites: declared.Sites}
	if old := in.named(f.Name); old != nil && old.Path == f.Path && old.HasGrants {
		record.InstalledAt, record.Granted, record.Added, record.HasGrants = old.InstalledAt, old.Granted, old.Added, true
	} else if record.HasGrants = failure == nil; record.HasGrants {
		record.Granted.Domains = slices.DeleteFunc(slices.Clone(declared.Asks.Domains), func(name string) bool { return name == manifest.AnyDomain })
	}
	if failure == nil {
		failure = l.checkNames(in, record)
	}
	if more := declared.Asks.Beyond(record.Granted).Lines(); failure != nil {
		record.LoadError = failure.Error()
	} else if more != nil {
		record.LoadError = fmt.Sprintf("it asks to %s; allow that with `deckhand plugin trust %s`", strings.Join(more, "; "), f.Name)
	}
	return record
}
