package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"text/template"

	"github.com/deckhand/deckhand/internal/base/version"
)

//go:embed templates/goreleaser.yaml
var goreleaserTemplate string

type goreleaserConfig struct {
	Version, Description, Owner, Repository string
	Built, Licences, Extension              string
	Targets                                 []target
}

// Has reports whether a system is among the targets.
func (c goreleaserConfig) Has(system string) bool {
	return slices.ContainsFunc(c.Targets, func(t target) bool { return t.OS == system })
}

// An artifact is an entry of GoReleaser's artifacts.json.
type artifact struct{ Type, Path, Goos, Goarch string }

// runGoReleaser makes a snapshot, which needs no tag and publishes nothing.
func (r *release) runGoReleaser() error {
	built := filepath.Join(r.temp, "built")
	parsed := template.Must(template.New("").Delims("[[", "]]").Funcs(template.FuncMap{"json": strconv.Quote}).Parse(goreleaserTemplate))
	var config bytes.Buffer
	err := parsed.Execute(&config, goreleaserConfig{
		version.Number, description, owner, repository,
		built, filepath.Join(r.temp, licenceFile), filepath.Join(r.temp, extensionFile), r.targets,
	})
	if err := errors.Join(err, files{"goreleaser.yaml": config.Bytes()}.write(r.temp)); err != nil {
		return err
	}
	configPath := filepath.Join(r.temp, "goreleaser.yaml")
	if _, err := run(nil, "goreleaser", "release", "--snapshot", "--timeout=1h", "--config", configPath); err != nil {
		return err
	}
	var artifacts []artifact
	listed, err := os.ReadFile(filepath.Join(built, "artifacts.json"))
	if err := errors.Join(err, json.Unmarshal(listed, &artifacts)); err != nil {
		return err
	}
	for _, made := range artifacts {
		if err := r.collect(made); err != nil {
			return err
		}
	}
	return nil
}

func (r *release) collect(made artifact) error {
	data, err := os.ReadFile(made.Path)
	switch {
	case err != nil || made.Type == "Metadata":
		return err
	case made.Type == "Binary":
		t := target{made.Goos, made.Goarch}
		program := r.notices.with(files{"bin/" + t.program(): data})
		return errors.Join(r.packProgram(t, program), r.packBundle(t, program))
	}
	return files{filepath.Base(made.Path): data}.write(r.out)
}
