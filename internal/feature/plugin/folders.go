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
	// stamp changes when its index file or package.json does.
	stamp string
}

// userFolders are the plugin folders that only the user writes to, so their plugins need no approval.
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
			found := folderAt(dir, entry.Name())
			if found.stamp != "" && found.Name != "" && !slices.ContainsFunc(folders, func(f Folder) bool { return f.Name == found.Name }) {
				folders = append(folders, found)
			}
		}
	}
	return folders
}

// folderAt describes a folder. Its stamp is "" if it holds no plugin.
func folderAt(dir, name string) Folder {
	found := Folder{Name: name, Path: filepath.Join(dir, name)}
	for _, file := range []string{"index.ts", "index.js", "package.json"} {
		if info, err := os.Stat(filepath.Join(found.Path, file)); err == nil {
			found.stamp += fmt.Sprint(info.Size(), info.ModTime().UnixNano(), ";")
		}
	}
	if strings.ContainsFunc(name, func(r rune) bool { return r != '-' && (r < 'a' || r > 'z') }) {
		found.Name = source.Source{Address: name}.Name()
	}
	return found
}

// syncFolders compiles what is new or has changed in the user's folders, and forgets what has left them.
// A failure is stored too, so that a broken plugin is compiled only once.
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
	compiled, failures := l.inspectAll(stale)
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

func (l *Library) inspectAll(folders []Folder) ([]sandbox.Compiled, []error) {
	compiled, failures := make([]sandbox.Compiled, len(folders)), make([]error, len(folders))
	var inspections sync.WaitGroup
	slots := make(chan struct{}, runtime.NumCPU())
	for i, f := range folders {
		inspections.Go(func() {
			slots <- struct{}{}
			compiled[i], failures[i] = sandbox.Inspect(context.Background(), l.Program, f.Path)
			<-slots
		})
	}
	inspections.Wait()
	return compiled, failures
}

// recordOf makes the record of a plugin in a user's folder. Without approval, it is granted only the domains that it
// names the first time it loads.
func (l *Library) recordOf(in *index, f Folder, declared manifest.Manifest, err error) *Record {
	record := &Record{
		Name: f.Name, Origin: Found, Source: f.Path, Path: f.Path,
		InstalledAt: time.Now(), Stamp: f.stamp, Sites: declared.Sites,
	}
	if old := in.named(f.Name); old != nil && old.Path == f.Path && old.HasGrants {
		record.InstalledAt, record.Granted, record.Added, record.HasGrants = old.InstalledAt, old.Granted, old.Added, true
	} else if err == nil {
		isWildcard := func(name string) bool { return name == manifest.AnyDomain }
		record.Granted.Domains = slices.DeleteFunc(slices.Clone(declared.Asks.Domains), isWildcard)
		record.HasGrants = true
	}
	if err == nil {
		err = l.checkNames(in, record)
	}
	if err != nil {
		record.LoadError = err.Error()
	} else if more := declared.Asks.Beyond(record.Granted).Lines(); more != nil {
		record.LoadError = fmt.Sprintf("it asks to %s; allow that with `deckhand plugin trust %s`", strings.Join(more, "; "), f.Name)
	}
	return record
}
