//go:build !windows

package browser

import (
	"bytes"
	"os"
	"path/filepath"
)

// hasManagedPolicy reports whether this machine sets a policy for any browser.
func hasManagedPolicy(name string) bool {
	for _, pattern := range []string{
		"/etc/opt/*/policies/managed/*", "/etc/chromium*/policies/managed/*", "/etc/brave/policies/managed/*",
		"/Library/Managed Preferences/*.plist", "/Library/Managed Preferences/*/*.plist",
	} {
		paths, _ := filepath.Glob(pattern) // the patterns are well formed
		for _, path := range paths {
			if policies, err := os.ReadFile(path); err == nil && bytes.Contains(policies, []byte(name)) {
				return true
			}
		}
	}
	return false
}
