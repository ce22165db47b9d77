package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/base/process"
)

// maxTempStem keeps a temporary name within the 255 bytes that file systems allow.
const maxTempStem = 200

// WriteFile replaces a file by rename, so that a crash leaves the old content or the new.
func WriteFile(path string, data []byte) error { return write(path, data, Rename) }

// CreateFile is WriteFile for a file that must be new. Of several callers one succeeds, and the others get [fs.ErrExist].
func CreateFile(path string, data []byte) error { return write(path, data, renameNoReplace) }

// WriteStream is WriteFile, or without replace CreateFile, for content that is too large to hold.
func WriteStream(path string, replace bool, mode fs.FileMode, fill func(io.Writer) error) error {
	commit := renameNoReplace
	if replace {
		commit = Rename
	}
	return writeWith(path, commit, func(temp *os.File) error {
		if err := fill(temp); err != nil {
			return err
		}
		_ = temp.Chmod(mode) // some file systems have no modes
		if !replace {
			return nil // a crash would lose nothing that was there, and a sync takes as long as the copy
		}
		return temp.Sync()
	})
}

func write(path string, data []byte, commit func(from, to string) error) error {
	return writeWith(path, commit, func(temp *os.File) error {
		_, err := temp.Write(data)
		return errors.Join(err, temp.Sync())
	})
}

func writeWith(path string, commit func(from, to string) error, fill func(*os.File) error) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(dir, fmt.Sprintf(".%s.%d-*.tmp", tempStem(path), os.Getpid()))
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name()) //nolint:errcheck // a rename has taken it away
	if err := errors.Join(fill(temp), temp.Close()); err != nil {
		return err
	}
	return commit(temp.Name(), path)
}

func renameNoReplace(from, to string) error {
	err := os.Link(from, to)
	if err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	// FAT and some network file systems have no hard links, so claim the name with an empty file.
	claim, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(claim.Close(), Rename(from, to)); err != nil {
		return errors.Join(err, os.Remove(to))
	}
	return nil
}

func tempStem(path string) string {
	name := filepath.Base(path)
	return strings.ToValidUTF8(name[:min(len(name), maxTempStem)], "")
}

// tempName matches a temporary file: its stem, and its writer's process id. Version 0.1 put no id in the name.
func tempName() *regexp.Regexp {
	return regexp.MustCompile(`^\.(?:(.+)\.(\d+)-\d+\.tmp|(.+\.(?:json|yaml|png))\.\d{5,10})$`)
}

// RemoveTemps deletes the copies that killed writers of a file have left. The caller must hold that file's lock.
func RemoveTemps(path string) {
	entries, _ := os.ReadDir(filepath.Dir(path)) // with no folder there are none
	pattern, stem := tempName(), tempStem(path)
	for _, entry := range entries {
		if match := pattern.FindStringSubmatch(entry.Name()); match != nil && match[1]+match[3] == stem {
			_ = os.Remove(filepath.Join(filepath.Dir(path), entry.Name())) // the next sweep tries again
		}
	}
}

// Sweep deletes the temporary files in the home whose writers have died. They may hold cookies or secrets.
func (h Home) Sweep() {
	pattern := tempName()
	_ = filepath.WalkDir(string(h), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil //nolint:nilerr // an unreadable folder must not end the walk
		}
		if entry.IsDir() && (entry.Name() == "node_modules" || entry.Name() == ".git" || filepath.Ext(path) == ".browser") {
			return filepath.SkipDir
		}
		if match := pattern.FindStringSubmatch(entry.Name()); match != nil && entry.Type().IsRegular() {
			if pid, err := strconv.Atoi(match[2]); err != nil || !process.IsAlive(pid) {
				_ = os.Remove(path) // the next sweep tries again
			}
		}
		return nil
	})
}
