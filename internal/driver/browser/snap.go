package browser

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfile"
)

// ErrSnap means that the browser cannot be started in a profile's folder.
var ErrSnap error = errcode.Errorf(errcode.Unsupported,
	"the browser is a snap, which cannot see deckhand's home; install another, or download one with `deckhand browser install`")

// IsSnap reports whether a program runs in a snap, as Ubuntu's Chromium does.
func IsSnap(program string) bool { return snapName(program) != "" }

// snapName is "" for a program outside any snap. Ubuntu's chromium-browser is a script that starts the snap.
func snapName(program string) string {
	const maxScriptSize = 16 << 10
	pattern := regexp.MustCompile(`/snap/bin/([a-z0-9-]+)`)
	target, _ := os.Readlink(program) // it may be no link
	match := pattern.FindStringSubmatch(program + "\n" + target)
	if match == nil {
		if info, err := os.Stat(program); err == nil && info.Size() <= maxScriptSize {
			script, _ := os.ReadFile(program) // one that cannot be read is taken for an ordinary program
			match = pattern.FindStringSubmatch(string(script))
		}
	}
	if match == nil {
		return ""
	}
	return match[1]
}

// A snap has a /tmp of its own. Of the user's home it sees its own folder, and what is not hidden.
type snap struct{ name, userHome string }

// snapOf is nil for a program outside any snap.
func snapOf(program string) *snap {
	name := snapName(program)
	userHome, err := os.UserHomeDir()
	if name == "" || err != nil {
		return nil
	}
	return &snap{name, userHome}
}

// tempRoot is a folder that both sides can write to.
func (s *snap) tempRoot() string { return filepath.Join(s.userHome, "snap", s.name, "common") }

func (s *snap) sees(path string) bool {
	relative, err := filepath.Rel(s.userHome, path)
	relative = filepath.ToSlash(relative)
	if err != nil || strings.HasPrefix(relative, ".") {
		return false
	}
	return !strings.HasPrefix(relative, "snap/") || strings.HasPrefix(relative, "snap/"+s.name+"/")
}

// checkVisible refuses a folder that the browser's snap, which may be nil, cannot use.
func (f Folder) checkVisible(confined *snap) error {
	if f == "" || confined == nil || confined.sees(string(f)) {
		return nil
	}
	return ErrSnap
}

// A snapDisk passes files through the browser's temporary folder, which goes when the browser does.
type snapDisk struct {
	*snap
	dir string
}

func (d snapDisk) reachable(_ context.Context, path string) (string, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil && d.sees(path) && d.sees(target) {
		return path, nil
	}
	dir, err := os.MkdirTemp(d.dir, "upload-")
	staged := filepath.Join(dir, filepath.Base(path))
	if err == nil {
		err = copyPath(path, staged)
	}
	if err != nil {
		return "", fmt.Errorf("cannot copy %q to where the browser's snap can read it: %w", filepath.Base(path), textfile.Cause(err))
	}
	return staged, nil
}

func (d snapDisk) inDownloads(names ...string) string {
	return filepath.Join(append([]string{d.dir, "downloads"}, names...)...)
}

func (d snapDisk) deliver(download Download, notify func(Download)) {
	saved := d.inDownloads(download.GUID)
	err := os.MkdirAll(filepath.Dir(download.FilePath), 0o700)
	if err == nil && os.Rename(saved, download.FilePath) != nil { // it may be on another file system
		err = errors.Join(copyPath(saved, download.FilePath), os.Remove(saved))
	}
	if err != nil {
		download.State = Cancelled
	}
	notify(download)
}

func copyPath(from, to string) error {
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		return os.CopyFS(to, os.DirFS(from))
	}
	return store.WriteStream(to, false, 0o600, func(copied io.Writer) error {
		_, err := io.Copy(copied, file)
		return err
	})
}
