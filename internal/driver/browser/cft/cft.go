// Package cft keeps builds of Chrome for Testing in deckhand's home.
package cft

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
)

const (
	folder        = "browsers"
	recordVersion = 1
)

// A Kind is one of the programs that each release has, by its name there.
type Kind string

// The kinds.
const (
	Chrome        Kind = "chrome"
	HeadlessShell Kind = "chrome-headless-shell"
)

// A Build is a browser that was downloaded whole.
type Build struct {
	Version string `json:"version"`
	Program string `json:"program"`
}

// A record names the build in use. Its path is relative, so that the home can move.
type record struct {
	Version int    `json:"version"`
	Release string `json:"release"`
	Program string `json:"program"`
}

func recordPath(home store.Home, kind Kind) string { return home.Path(folder, string(kind)+".json") }

// Installed returns the build of a kind that the home has. home may be "".
func Installed(home store.Home, kind Kind) (build Build, found bool) {
	if home == "" {
		return Build{}, false
	}
	var stored record
	found, err := store.ReadJSON(recordPath(home, kind), recordVersion, &stored)
	return Build{stored.Release, home.Path(folder, filepath.FromSlash(stored.Program))}, found && err == nil
}

// PlatformOf is the releases' name for a GOOS and GOARCH.
func PlatformOf(system, processor string) (string, error) {
	platform := map[string]string{
		"linux/amd64": "linux64", "linux/arm64": "linux-arm64", "darwin/amd64": "mac-x64", "darwin/arm64": "mac-arm64",
		"windows/amd64": "win64", "windows/arm64": "win64", // which Windows emulates
	}[system+"/"+processor]
	if platform == "" {
		return "", errcode.Errorf(errcode.Unsupported, "Chrome for Testing has no build for %s on %s; install Chromium", system, processor)
	}
	return platform, nil
}

// ProgramIn is the path of the program inside its archive.
func (k Kind) ProgramIn(platform string) string {
	name := string(k)
	switch {
	case strings.HasPrefix(platform, "win"):
		name += ".exe"
	case strings.HasPrefix(platform, "mac") && k == Chrome:
		name = "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing"
	}
	return path.Join(string(k)+"-"+platform, name)
}
