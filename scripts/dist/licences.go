package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// licences gathers those of Go, of each module that is linked for any target, and of the JavaScript that is embedded.
func licences(targets []target) ([]byte, error) {
	const format = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}|{{.Dir}}{{"\n"}}{{end}}{{end}}` +
		`{{range .EmbedFiles}}|{{$.Dir}}/{{.}}{{"\n"}}{{end}}`
	var listed string
	for _, t := range targets {
		more, err := run([]string{"CGO_ENABLED=0", "GOOS=" + t.OS, "GOARCH=" + t.Arch},
			"go", "list", "-deps", "-f", format, "./cmd/deckhand")
		if err != nil {
			return nil, err
		}
		listed += more + "\n"
	}
	goRoot, err := run(nil, "go", "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	here, _ := os.Getwd() // go has just run in it
	isLicence := regexp.MustCompile(`(?i)(^|[.-])(licen[cs]es?|copying|notice)([.-]|$)`).MatchString
	paths := map[string][]string{"Go": {filepath.Join(goRoot, "LICENSE")}}
	for line := range strings.Lines(listed) {
		module, path, _ := strings.Cut(strings.TrimSpace(line), "|")
		if embedded, isOurs := strings.CutPrefix(path, here+"/"); module == "" {
			if isOurs && isLicence(filepath.Base(path)) {
				paths["Embedded: "+embedded] = []string{path}
			}
			continue
		}
		all, _ := filepath.Glob(filepath.Join(path, "*")) // a module's path has no pattern in it
		paths[module] = slices.DeleteFunc(all, func(file string) bool { return !isLicence(filepath.Base(file)) })
		if len(paths[module]) == 0 {
			return nil, fmt.Errorf("%s has no licence file", module)
		}
	}
	var out bytes.Buffer
	for _, name := range slices.Sorted(maps.Keys(paths)) {
		fmt.Fprintf(&out, "======== %s\n\n", name)
		for _, path := range paths[name] {
			text, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&out, "%s\n\n", bytes.TrimSpace(text))
		}
	}
	return out.Bytes(), nil
}
