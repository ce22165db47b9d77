package extension

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/web"
)

const recordVersion = 1

// Folder is what a person loads into their browser.
func Folder(home store.Home) string { return home.Path("extension") }

// A Bundle is the extension's files.
type Bundle struct {
	// ExtractScript gives the driver's script that extracts a page's text, which the extension runs too.
	ExtractScript func() string
}

// Files are its contents by their paths.
func (b Bundle) Files() map[string][]byte {
	all := map[string][]byte{"skim.js": []byte(b.ExtractScript())}
	_ = fs.WalkDir(web.Extension(), ".", func(name string, entry fs.DirEntry, _ error) error { // an embedded folder can always be read
		if !entry.IsDir() {
			all[name], _ = fs.ReadFile(web.Extension(), name)
		}
		return nil
	})
	return all
}

// Stale lists the extension's files that the folder lacks, or has in another version.
func (b Bundle) Stale(home store.Home) (names []string) {
	for name, wanted := range b.Files() {
		if found, err := os.ReadFile(filepath.Join(Folder(home), name)); err != nil || !bytes.Equal(found, wanted) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Unpack replaces files one by one, since a browser drops an extension whose folder has gone.
func (b Bundle) Unpack(home store.Home) (changed bool, err error) {
	if _, err := home.Dir(); err != nil {
		return false, err
	}
	stale, contents := b.Stale(home), b.Files()
	for _, name := range stale {
		if err := store.WriteFile(filepath.Join(Folder(home), name), contents[name]); err != nil {
			return true, fmt.Errorf("cannot unpack the extension: %w", err)
		}
	}
	return stale != nil, nil
}

// Launcher is the script that sets DECKHAND_HOME for a non-default home, since a native messaging manifest can carry no arguments.
func Launcher(home store.Home, system string) string {
	if system == "windows" {
		return home.Path("extension-host.bat")
	}
	return home.Path("extension-host")
}

// LauncherText is what that script holds.
func LauncherText(home store.Home, system, program string) string {
	if system == "windows" {
		literal := strings.NewReplacer("%", "%%").Replace
		return fmt.Sprintf("@echo off\r\nchcp 65001 >nul 2>nul <nul\r\nset \"DECKHAND_HOME=%s\"\r\n\"%s\" %%*\r\n",
			literal(string(home)), literal(program))
	}
	literal := strings.NewReplacer(`'`, `'\''`).Replace
	return fmt.Sprintf("#!/bin/sh\nDECKHAND_HOME='%s' exec '%s' \"$@\"\n", literal(string(home)), literal(program))
}

// WriteLauncher writes that script.
func WriteLauncher(home store.Home, system, program string) error {
	if err := store.WriteFile(Launcher(home, system), []byte(LauncherText(home, system, program))); err != nil {
		return err
	}
	return os.Chmod(Launcher(home, system), 0o700)
}

type record struct {
	Version       int            `json:"version"`
	Registrations []Registration `json:"registrations"`
}

func recordPath(home store.Home) string { return home.Path("extension.json") }

// Recorded lists the registrations that were made from this home.
func Recorded(home store.Home) ([]Registration, error) {
	var stored record
	_, err := store.ReadJSON(recordPath(home), recordVersion, &stored)
	return stored.Registrations, err
}

// Record replaces that list.
func Record(home store.Home, registrations []Registration) error {
	if len(registrations) > 0 {
		return store.WriteJSON(recordPath(home), record{recordVersion, registrations})
	}
	if err := os.Remove(recordPath(home)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
