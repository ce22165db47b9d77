// Command bundle generates the scripts that deckhand runs in pages. It bundles their modules with esbuild, and writes the
// constants that they share with Go. It may be run from any folder of the repository.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path"
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"
)

const (
	injected        = "internal/driver/page/injected"
	goConstants     = injected + "/constants.go"
	scriptConstants = injected + "/src/constants.js"
)

// A bundle is the text of a JavaScript function that passes its arguments to a function exported by a module.
type bundle struct{ output, module, function string }

var bundles = []bundle{
	{injected + "/dist/main.js", injected + "/src/agent.js", "install"},
	{injected + "/dist/timers.js", injected + "/src/timers.js", "trackTimers"},
	{injected + "/dist/recorder.js", injected + "/src/record.js", "record"},
	{injected + "/dist/extract_text.js", injected + "/src/skim.js", "skim"},
	{injected + "/dist/read_databases.js", injected + "/src/databases.js", "readDatabases"},
	{injected + "/dist/restore_storage.js", injected + "/src/databases.js", "restoreStorage"},
}

func main() {
	log.SetFlags(0)
	root, err := moduleRoot()
	if err != nil {
		log.Fatal(err)
	}
	write := func(name string, content []byte) error {
		return os.WriteFile(filepath.Join(root, name), content, 0o644)
	}
	if err := generate(root, write); err != nil {
		log.Fatal(err)
	}
}

// generate passes each generated file to emit. The constants come first, since the bundles import them.
func generate(root string, emit func(name string, content []byte) error) error {
	constants, err := translateConstants(filepath.Join(root, goConstants))
	if err != nil {
		return err
	}
	if err := emit(scriptConstants, constants); err != nil {
		return err
	}
	for _, b := range bundles {
		code, err := b.build(root)
		if err != nil {
			return err
		}
		if err := emit(b.output, code); err != nil {
			return err
		}
	}
	return nil
}

func (b bundle) build(root string) ([]byte, error) {
	// The banner and footer put the modules' top level inside the function, so a bundle defines no global.
	entry := fmt.Sprintf("import { %s as entry } from './%s'; result = entry(...args);", b.function, path.Base(b.module))
	built := api.Build(api.BuildOptions{
		Stdin:             &api.StdinOptions{Contents: entry, ResolveDir: filepath.Join(root, path.Dir(b.module))},
		Banner:            map[string]string{"js": `function(){"use strict";let args=arguments,result;`},
		Footer:            map[string]string{"js": "return result}"},
		Bundle:            true,
		Format:            api.FormatESModule,
		Engines:           []api.Engine{{Name: api.EngineChrome, Version: "120"}},
		MinifyWhitespace:  true,
		MinifyIdentifiers: true,
		MinifySyntax:      true,
	})
	if problems := append(built.Errors, built.Warnings...); len(problems) > 0 {
		return nil, fmt.Errorf("bundle %s: %s", b.module, api.FormatMessages(problems, api.FormatMessagesOptions{}))
	}
	return built.OutputFiles[0].Contents, nil
}

func moduleRoot() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir, nil
		}
	}
	return "", errors.New("no go.mod in this folder or above it; run this inside the repository")
}
