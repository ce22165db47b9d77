// Package store keeps deckhand's own files: private, versioned, and never half written.
package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/deckhand/deckhand/internal/base/textfile"
)

// Home is the folder that holds everything deckhand stores.
type Home string

// FindHome returns DECKHAND_HOME, or else ~/.deckhand.
func FindHome(getenv func(string) string) (Home, error) {
	dir := getenv("DECKHAND_HOME")
	if dir == "" {
		user, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("cannot find your home folder (%w); set DECKHAND_HOME", err)
		}
		dir = filepath.Join(user, ".deckhand")
	}
	dir, err := filepath.Abs(dir)
	return Home(dir), err
}

// Path joins names to the home.
func (h Home) Path(names ...string) string {
	return filepath.Join(append([]string{string(h)}, names...)...)
}

// Dir makes a private folder in the home, and the home itself, and returns its path.
func (h Home) Dir(names ...string) (string, error) {
	path := h.Path(names...)
	if err := cmp.Or(makePrivateDir(string(h)), os.MkdirAll(path, 0o700)); err != nil {
		return "", fmt.Errorf("cannot write to deckhand's home (%w); set DECKHAND_HOME to a folder of yours", textfile.Cause(err))
	}
	return path, nil
}

// Locked runs edit while no other process edits the file of that name, so that no change is lost.
func (h Home) Locked(name string, edit func() error) error {
	if _, err := h.Dir(); err != nil {
		return err
	}
	lock := flock.New(h.Path(name + ".lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	RemoveTemps(h.Path(name))
	return edit()
}

// WriteJSON stores a value, which must have a "version" member.
func WriteJSON(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return WriteFile(path, append(data, '\n'))
}

// ReadJSON loads what WriteJSON stored, and reports whether the file was there.
// It refuses a version above newest, which this program would damage by rewriting it.
func ReadJSON(path string, newest int, value any) (found bool, err error) {
	data, err := readFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	var header struct{ Version int }
	err = json.Unmarshal(data, &header)
	if err == nil {
		if header.Version > newest {
			return true, fmt.Errorf("%s was written by a newer deckhand (format %d); upgrade this one", filepath.Base(path), header.Version)
		}
		err = json.Unmarshal(data, value)
	}
	if err != nil {
		return true, fmt.Errorf("%s is damaged: %w", filepath.Base(path), err)
	}
	return true, nil
}
