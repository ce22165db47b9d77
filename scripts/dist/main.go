// Dist builds what a release consists of. GoReleaser makes the programs, the archives, the Linux packages, the Homebrew formula
// and the Scoop manifest, and this adds what it does not make. Run it from the root of the repository, with `make dist`.
package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/version"
	"github.com/deckhand/deckhand/internal/driver/content"
	"github.com/deckhand/deckhand/internal/feature/setup/extension"
)

const (
	allTargets    = "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64"
	owner         = "deckhand"
	repository    = "https://github.com/" + owner + "/deckhand"
	description   = "A browser, your signed-in sites and your servers, for AI agents and the shell"
	licenceFile   = "THIRD_PARTY_LICENSES.txt"
	extensionFile = "deckhand-extension-" + version.Number + ".zip"
)

// A target is a GOOS and a GOARCH.
type target struct{ OS, Arch string }

func (t target) program() string {
	if t.OS == "windows" {
		return "deckhand.exe"
	}
	return "deckhand"
}

func parseTargets(names []string) (targets []target) {
	for _, name := range names {
		system, processor, _ := strings.Cut(name, "/")
		targets = append(targets, target{system, processor})
	}
	return targets
}

// A release is built in a temporary folder, and ends up in out.
type release struct {
	out, temp string
	targets   []target
	// notices are the licence files that go with every copy of the program.
	notices files
}

func main() {
	known := strings.Fields(allTargets)
	if len(os.Args) < 2 || slices.ContainsFunc(os.Args[2:], func(name string) bool { return !slices.Contains(known, name) }) {
		fmt.Fprintln(os.Stderr, "usage: dist FOLDER [TARGET...], with targets from:", allTargets)
		os.Exit(2)
	}
	if len(os.Args) > 2 {
		known = os.Args[2:]
	}
	if err := build(os.Args[1], parseTargets(known)); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func build(folder string, targets []target) error {
	// GoReleaser takes only files below the repository, of which git ignores this folder.
	if err := os.MkdirAll("bin", 0o755); err != nil {
		return err
	}
	temp, err := os.MkdirTemp("bin", "dist-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	out, err := filepath.Abs(folder)
	if err := errors.Join(err, os.MkdirAll(out, 0o755)); err != nil {
		return err
	}
	r := &release{out: out, temp: temp, targets: targets}
	for _, step := range []func() error{r.gatherNotices, r.packExtension, r.runGoReleaser, r.packLauncher, r.describeServer, r.writeSums} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (r *release) gatherNotices() error {
	own, ownErr := os.ReadFile("LICENSE")
	others, err := licences(r.targets)
	r.notices = files{"LICENSE": own, licenceFile: others}
	return errors.Join(ownErr, err, r.notices.write(r.temp))
}

func (r *release) packExtension() error {
	packed := files(extension.Bundle{ExtractScript: content.ExtractScript}.Files())
	return errors.Join(packed.zip(filepath.Join(r.temp, extensionFile)), packed.zip(filepath.Join(r.out, extensionFile)))
}

func (r *release) writeSums() error {
	entries, err := os.ReadDir(r.out)
	if err != nil {
		return err
	}
	var sums strings.Builder
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(r.out, entry.Name()))
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), entry.Name())
		fmt.Printf("%s, %.1f MB\n", entry.Name(), float64(len(data))/1e6)
	}
	return files{"SHA256SUMS": []byte(sums.String())}.write(r.out)
}

// run returns a program's output. env is added to ours.
func run(env []string, program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return strings.TrimSpace(string(output)), nil
}
