package process

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// OwnPath is the path by which other programs should start this one. It prefers the link on the PATH to its target,
// which a package manager moves at each upgrade.
func OwnPath() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("cannot tell where this program is: %w", err)
	}
	if onPath, err := exec.LookPath("deckhand"); err == nil && filepath.IsAbs(onPath) && IsSelf(onPath) {
		return onPath, nil
	}
	return self, nil
}

// IsSelf reports whether a path leads to this program's file.
func IsSelf(path string) bool {
	self, _ := os.Executable() // a file that cannot be found is the same as no other
	ours, _ := os.Stat(self)
	theirs, _ := os.Stat(path)
	return os.SameFile(ours, theirs)
}
