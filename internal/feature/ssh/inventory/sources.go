package inventory

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/textfile"
)

const maxFileBytes = 4 << 20

// Sources reads files and variables for one loading, and remembers what it saw. Contents are
// compared rather than times, which two quick edits can share.
type Sources struct {
	// Env holds each variable that was asked for, set or not.
	Env map[string]string

	getenv func(string) string
	files  map[string]reading
	globs  map[string][]string
}

type reading struct {
	text string
	err  error
}

// NewSources takes its variables from getenv.
func NewSources(getenv func(string) string) *Sources {
	return &Sources{Env: map[string]string{}, getenv: getenv, files: map[string]reading{}, globs: map[string][]string{}}
}

// Read implements openssh.Files.
func (s *Sources) Read(path string) (string, error) {
	seen, found := s.files[path]
	if !found {
		seen.text, seen.err = textfile.Read(path, maxFileBytes)
		s.files[path] = seen
	}
	return seen.text, seen.err
}

// Glob implements openssh.Files.
func (s *Sources) Glob(pattern string) []string {
	s.globs[pattern], _ = filepath.Glob(pattern) // a malformed pattern matches nothing
	return s.globs[pattern]
}

// Variable implements openssh.Files. It reads one of the client's variables.
func (s *Sources) Variable(name string) string {
	s.Env[name] = s.getenv(name)
	return s.Env[name]
}

// UserHome is the client's home folder, which need not be the daemon's.
func (s *Sources) UserHome() string {
	name := "HOME"
	if runtime.GOOS == "windows" {
		name = "USERPROFILE"
	}
	own, _ := os.UserHomeDir()
	return cmp.Or(s.Variable(name), own)
}

// path expands ~, and resolves a relative path against dir.
func (s *Sources) path(path, dir string) string {
	if rest, found := strings.CutPrefix(path, "~"); found && (rest == "" || os.IsPathSeparator(rest[0])) {
		return filepath.Join(s.UserHome(), rest)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func (s *Sources) unchanged(getenv func(string) string) bool {
	for name, value := range s.Env {
		if getenv(name) != value {
			return false
		}
	}
	for path, seen := range s.files {
		if text, err := textfile.Read(path, maxFileBytes); text != seen.text || (err == nil) != (seen.err == nil) {
			return false
		}
	}
	for pattern, seen := range s.globs {
		if now, _ := filepath.Glob(pattern); !slices.Equal(now, seen) {
			return false
		}
	}
	return true
}
