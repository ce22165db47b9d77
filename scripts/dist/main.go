// Dist builds the release archives into dist/. Run it from the root of the repository, with `make dist`.
package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/version"
	"github.com/deckhand/deckhand/web"
)

const targets = "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64"

// contents are files by their paths in an archive.
type contents map[string][]byte

func main() {
	chosen := strings.Fields(targets)
	if len(os.Args) > 2 {
		chosen = os.Args[2:]
	}
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: dist FOLDER [OS/ARCH...]")
		os.Exit(2)
	}
	if err := release(os.Args[1], chosen); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func release(folder string, targets []string) error {
	manual, err := collect(os.DirFS("."), "LICENSE", "README*.md", "CHANGELOG.md", "CONTRIBUTING.md", "docs/*")
	if err != nil {
		return err
	}
	extension, err := collect(web.Extension(), "*")
	if err != nil {
		return err
	}
	archives := contents{}
	extensionName := "deckhand-extension-" + version.Number + ".zip"
	archives[extensionName], err = zipped(extension, "")
	if err != nil {
		return err
	}
	for _, target := range targets {
		files := maps.Clone(manual)
		files[extensionName] = archives[extensionName]
		name, archive, err := pack(target, files)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		archives[name] = archive
	}
	return write(folder, archives)
}

func pack(target string, files contents) (name string, archive []byte, err error) {
	system, processor, _ := strings.Cut(target, "/")
	env := append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor)
	program, root := "deckhand", fmt.Sprintf("deckhand-%s-%s-%s", version.Number, system, processor)
	if system == "windows" {
		program += ".exe"
	}
	files[program], err = build(env)
	if err != nil {
		return "", nil, err
	}
	files["THIRD_PARTY_LICENSES.txt"], err = licences(env)
	if err != nil {
		return "", nil, err
	}
	if system == "windows" {
		archive, err = zipped(files, root+"/")
		return root + ".zip", archive, err
	}
	archive, err = tarred(files, root+"/", program)
	return root + ".tar.gz", archive, err
}

func build(env []string) ([]byte, error) {
	temp, err := os.MkdirTemp("", "deckhand-dist-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(temp)
	program := filepath.Join(temp, "deckhand")
	if _, err := goTool(env, "build", "-trimpath", "-ldflags", "-s -w", "-o", program, "./cmd/deckhand"); err != nil {
		return nil, err
	}
	return os.ReadFile(program)
}

func goTool(env []string, args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = env, os.Stderr
	output, err := cmd.Output()
	return strings.TrimSpace(string(output)), err
}

// collect reads what the patterns match, and everything below that.
func collect(from fs.FS, patterns ...string) (contents, error) {
	files := contents{}
	for _, pattern := range patterns {
		matches, _ := fs.Glob(from, pattern) // the patterns are ours
		for _, match := range matches {
			err := fs.WalkDir(from, match, func(path string, entry fs.DirEntry, err error) error {
				if err == nil && !entry.IsDir() {
					files[path], err = fs.ReadFile(from, path)
				}
				return err
			})
			if err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

func write(folder string, archives contents) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	var sums strings.Builder
	for _, name := range slices.Sorted(maps.Keys(archives)) {
		if err := os.WriteFile(filepath.Join(folder, name), archives[name], 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archives[name]), name)
		fmt.Printf("%s, %.1f MB\n", filepath.Join(folder, name), float64(len(archives[name]))/1e6)
	}
	return os.WriteFile(filepath.Join(folder, "SHA256SUMS"), []byte(sums.String()), 0o644)
}
