package main

import (
	_ "embed"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/deckhand/deckhand/internal/base/version"
)

//go:embed templates/launcher.cjs
var launcher []byte

// nodeOS and nodeArch are the target as Node names it.
func (t target) nodeOS() string   { return strings.Replace(t.OS, "windows", "win32", 1) }
func (t target) nodeArch() string { return strings.Replace(t.Arch, "amd64", "x64", 1) }

func (t target) npmName() string { return "deckhand-" + t.OS + "-" + t.nodeArch() }

// packProgram makes the package that holds one target's program. npm installs only the one that fits.
func (r *release) packProgram(t target, program files) error {
	return r.npmPack(t.npmName(), program, object{"os": []string{t.nodeOS()}, "cpu": []string{t.nodeArch()}, "preferUnplugged": true})
}

// packLauncher makes the package that users name. It has no install script, since many users turn those off.
func (r *release) packLauncher() error {
	programs := object{}
	for _, t := range parseTargets(strings.Fields(allTargets)) {
		programs[t.npmName()] = version.Number
	}
	readme, err := os.ReadFile("README.md")
	if err != nil {
		return err
	}
	return r.npmPack("deckhand", files{"launcher.cjs": launcher, "README.md": readme, "LICENSE": r.notices["LICENSE"]}, object{
		"bin": object{"deckhand": "launcher.cjs"}, "optionalDependencies": programs,
		"engines": object{"node": ">=18"}, "mcpName": serverName,
	})
}

func (r *release) npmPack(name string, contents files, members object) error {
	manifest := object{
		"name": name, "version": version.Number, "description": description, "license": "MIT",
		"repository": object{"type": "git", "url": "git+" + repository + ".git"},
	}
	maps.Copy(manifest, members)
	dir := filepath.Join(r.temp, "npm", name)
	if err := contents.with(files{"package.json": jsonOf(manifest)}).write(dir); err != nil {
		return err
	}
	_, err := run(nil, "npm", "pack", "--offline", "--no-update-notifier", "--loglevel=error", "--pack-destination", r.out, "./"+dir)
	return err
}
