package files

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfile"
)

const maxFolderFiles = 2000

// Uploadable is [Access.Readable] that also takes a folder, if the client may read every file in it.
func (a Access) Uploadable(path string) (string, error) {
	resolved, err := a.confine(path, config.AbsPath(path, a.Client.WorkDir), a.readRoots())
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(resolved); err != nil || !info.IsDir() {
		return a.Readable(path)
	}
	count := 0
	err = filepath.WalkDir(resolved, func(inner string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return errcode.Invalid("cannot read %q: %v", inner, textfile.Cause(err))
		case entry.IsDir():
			return nil
		case count == maxFolderFiles:
			return errcode.Invalid("%q holds more than the limit of %d files", path, maxFolderFiles)
		}
		count++
		_, err = a.Readable(inner)
		return err
	})
	if err == nil && count == 0 {
		err = errcode.Invalid("%q is a folder with no files", path)
	}
	return resolved, err
}
