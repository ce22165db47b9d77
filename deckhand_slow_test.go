//go:build slow

package deckhand_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The program in testdata/host is built as a module of its own, which can import nothing internal.
func TestAnotherModuleRunsTwoIsolatedConversations(t *testing.T) {
	root, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	program, readErr := os.ReadFile("testdata/host/main.go")
	sums, sumsErr := os.ReadFile("go.sum")
	requirements, modErr := os.ReadFile("go.mod")
	const module = "github.com/deckhand/deckhand"
	goMod := strings.Replace(string(requirements), module, "example.test/host", 1) +
		fmt.Sprintf("\nrequire %s v0.0.0\nreplace %[1]s => %q\n", module, root)
	if err := errors.Join(readErr, sumsErr, modErr,
		os.WriteFile(filepath.Join(dir, "main.go"), program, 0o600),
		os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o600),
		os.WriteFile(filepath.Join(dir, "go.mod"), []byte(goMod), 0o600)); err != nil {
		t.Fatal(err)
	}
	home := filepath.Join(dir, "home")
	run := exec.Command("go", "run", ".")
	run.Dir, run.Env = dir, append(os.Environ(), "DECKHAND_HOME="+home)
	output, err := run.CombinedOutput()
	if want := "first: Basket: kettle\nsecond: Basket: teapot\n"; err != nil || string(output) != want {
		t.Errorf("%v; printed %q, want %q", err, output, want)
	}
	if _, err := os.Stat(filepath.Join(home, "daemon.lock")); err == nil {
		t.Error("a daemon was started")
	}
}
