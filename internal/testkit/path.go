package testkit

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// pathWithoutAgents is the PATH less the developer's own agent programs, which would use their login.
// A folder that holds one gives way to links, under root, to all else in it.
func pathWithoutAgents(t testing.TB, root string) string {
	t.Helper()
	agents := []string{"claude", "codex"}
	folders := filepath.SplitList(os.Getenv("PATH"))
	for i, folder := range folders {
		holds := func(name string) bool {
			_, err := os.Lstat(filepath.Join(folder, name))
			return err == nil
		}
		if !slices.ContainsFunc(agents, holds) {
			continue
		}
		folders[i] = filepath.Join(root, "path-"+strconv.Itoa(i))
		entries, err := os.ReadDir(folder)
		if err == nil {
			err = os.Mkdir(folders[i], 0o700)
		}
		for _, entry := range entries {
			if err == nil && !slices.Contains(agents, entry.Name()) {
				err = os.Symlink(filepath.Join(folder, entry.Name()), filepath.Join(folders[i], entry.Name()))
			}
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return strings.Join(folders, string(filepath.ListSeparator))
}
