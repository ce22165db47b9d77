// Package files decides which files a client may read and write.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/command"
)

const (
	// maxName is the bytes that common file systems allow in a name.
	maxName      = 255
	maxExtension = 32
)

// Access is one client's view of the disk.
type Access struct {
	Home   store.Home
	Client *command.Client
}

// Destination is the parameters of a command that can write its result to a file.
type Destination struct {
	Output    string `json:"output" alias:"path,o" is:"unlisted" help:"the file to write"`
	Overwrite bool   `json:"overwrite" is:"unlisted" help:"replace the file if it exists"`
}

// SaveAsNew writes a file into the downloads folder, under a free name close to the one given.
func (a Access) SaveAsNew(name string, data []byte) (string, error) {
	dir := a.Client.Settings.Downloads
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	path, err := Claim(dir, name)
	if err != nil {
		return "", err
	}
	return path, store.WriteFile(path, data)
}

// ReadablePath returns the real path of a file or a folder, if it lies where the client may read. It need not exist.
func (a Access) ReadablePath(path string) (string, error) {
	return a.confine(path, config.AbsPath(path, a.Client.WorkDir), a.readRoots())
}

// Readable returns the real path of a file that the client may read.
func (a Access) Readable(path string) (string, error) {
	resolved, err := a.ReadablePath(path)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(resolved)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", errcode.Errorf(errcode.NotFound, "there is no file %q; a relative path starts from the client's working folder", path)
	case err != nil:
		return "", errcode.Invalid("cannot read %q: %v", path, textfile.Cause(err))
	case !info.Mode().IsRegular():
		return "", errcode.Invalid("%q is not a regular file", path)
	}
	file, err := os.Open(resolved)
	if err != nil {
		return "", errcode.Invalid("cannot read %q: %v", path, textfile.Cause(err))
	}
	return resolved, file.Close()
}

// Writable returns the real path of a file that the client may write. A person's relative
// path starts from their working folder; an agent's, from the first folder that it may write to.
func (a Access) Writable(path string) (string, error) {
	roots, base := a.writeRoots(), a.Client.WorkDir
	if !a.Client.Person && !withinAny(roots, realPath(base)) {
		base = roots[0]
	}
	return a.confine(path, config.AbsPath(path, base), roots)
}

// Save writes a file that is [Access.Writable], and returns its absolute path.
func (a Access) Save(path string, data []byte, overwrite bool) (string, error) {
	resolved, err := a.Writable(path)
	if err != nil {
		return "", err
	}
	write := store.CreateFile
	if overwrite || a.Client.Person {
		write = store.WriteFile
	}
	err = write(resolved, data)
	if errors.Is(err, fs.ErrExist) && !overwrite && !a.Client.Person {
		return "", errcode.Errorf(errcode.SecurityDeny, "%q exists; choose another name, or pass %s", path, command.Option("overwrite"))
	}
	if err != nil {
		return "", errcode.Invalid("cannot write %q: %v", path, textfile.Cause(err))
	}
	return resolved, nil
}

func (a Access) writeRoots() []string {
	var roots []string
	for _, root := range a.Client.Settings.FileRoots {
		roots = append(roots, realPath(root))
	}
	return append(roots, realPath(a.Client.Settings.Downloads))
}

func (a Access) readRoots() []string {
	roots := a.writeRoots()
	if len(a.Client.Settings.FileRoots) > 0 || a.Client.WorkDir == "" {
		return roots
	}
	// Some clients start their servers in / or the user's home, which must not become a file root.
	work := realPath(a.Client.WorkDir)
	if user, _ := os.UserHomeDir(); work == filepath.Dir(work) || user != "" && within(work, realPath(user)) {
		return roots
	}
	return append(roots, work)
}

// confine resolves links first, so that none leads out of a root.
func (a Access) confine(given, absolute string, roots []string) (string, error) {
	if given == "" || strings.ContainsRune(given, 0) {
		return "", errcode.Invalid("%q is not a path", given)
	}
	resolved := realPath(absolute)
	// Explicit file_roots also apply at the command line.
	if a.Client.Person && len(a.Client.Settings.FileRoots) == 0 {
		return resolved, nil
	}
	home, downloads := realPath(string(a.Home)), realPath(a.Client.Settings.Downloads)
	if within(home, resolved) && (within(downloads, home) || !within(downloads, resolved)) {
		return "", errcode.Errorf(errcode.SecurityDeny, "%q is part of deckhand's own state", given)
	}
	reason := "is outside the folders that may be used; a person can add one to DECKHAND_FILE_ROOTS"
	for _, root := range roots {
		if !within(root, resolved) {
			continue
		}
		if !strings.Contains(string(filepath.Separator)+resolved[len(root):], string(filepath.Separator)+".") {
			return resolved, nil
		}
		reason = "is a dot-file, or inside a dot-folder, and those are off limits"
	}
	return "", errcode.Errorf(errcode.SecurityDeny, "%q %s", given, reason)
}

// realPath resolves the links in as much of the path as exists.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

func within(root, path string) bool {
	relative, err := filepath.Rel(root, path)
	return err == nil && filepath.IsLocal(relative)
}

func withinAny(roots []string, path string) bool {
	for _, root := range roots {
		if within(root, path) {
			return true
		}
	}
	return false
}

// Claim creates an empty file in dir, named as closely as is safe after a name that a site chose.
func Claim(dir, suggested string) (string, error) {
	name := strings.Trim(strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, suggested), ". ")
	if name == "" {
		name = "download"
	}
	stem, extension := name, ""
	if dot := strings.LastIndexByte(strings.TrimSuffix(name, ".gz"), '.'); dot > 0 {
		stem, extension = name[:dot], name[dot:]
	}
	if len(extension) > maxExtension {
		stem, extension = name, ""
	}
	for n := 1; ; n++ {
		ending := extension
		if n > 1 {
			ending = fmt.Sprintf(" (%d)%s", n, extension)
		}
		path := filepath.Join(dir, strings.ToValidUTF8(stem[:min(len(stem), maxName-len(ending))], "")+ending)
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			return path, file.Close()
		}
		if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
}
