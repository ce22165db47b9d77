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
	"slices"

	"github.com/evanw/esbuild/pkg/api"
)

const (
	features        = "internal/feature"
	injected        = "internal/driver/page/injected"
	goConstants     = injected + "/constants.go"
	scriptConstants = injected + "/src/constants.js"
)

// A bundle is the text of a JavaScript function that passes its arguments to a function exported by a module.
type bundle struct {
	module, function string
	// output is a name in the dist folder beside the module's folder.
	output string
	// readable keeps names and layout, for a script that users are shown.
	readable bool
}

var bundles = []bundle{
	{module: injected + "/src/injected.js", function: "install", output: "main.js"},
	{module: injected + "/src/timers.js", function: "trackTimers", output: "timers.js"},
	{module: injected + "/src/prompts.js", function: "dismissPrompts", output: "prompts.js"},
	{module: injected + "/src/sockets.js", function: "holdSockets", output: "sockets.js"},
	{module: injected + "/src/recorder.js", function: "record", output: "recorder.js"},
	{module: injected + "/src/extract_text.js", function: "extractText", output: "extract_text.js"},
	{module: injected + "/src/databases.js", function: "readDatabases", output: "read_databases.js"},
	{module: injected + "/src/databases.js", function: "restoreStorage", output: "restore_storage.js"},
	{module: injected + "/src/pdf_viewer.js", function: "viewerState", output: "pdf_viewer_state.js"},
	{module: injected + "/src/pdf_viewer.js", function: "viewerBlock", output: "pdf_viewer_block.js"},
	{module: injected + "/src/pdf_viewer.js", function: "fetchShown", output: "fetch_shown.js"},
	{module: features + "/chrome/js/injected.js", function: "replace", output: "replace.js"},
	{module: features + "/chrome/js/injected.js", function: "send", output: "send.js"},
	{module: features + "/editor/js/editor.js", function: "makeEditor", output: "editor.js"},
	{module: features + "/editor/js/source.js", function: "sourcesAt", output: "source.js"},
	{module: features + "/editor/js/keep.js", function: "keep", output: "keep.js", readable: true},
	{module: features + "/marker/js/picker.js", function: "start", output: "picker.js"},
	{module: features + "/site/xiaohongshu/js/dom.js", function: "probe", output: "dom.js"},
	{module: features + "/site/xiaohongshu/js/state.js", function: "probe", output: "state.js"},
	{module: features + "/userscript/js/applies.js", function: "applies", output: "applies.js"},
	{module: features + "/userscript/js/launch.js", function: "launch", output: "launch.js"},
	{module: features + "/userscript/js/send.js", function: "send", output: "send.js"},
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
		if err := emit(path.Join(b.module, "../../dist", b.output), code); err != nil {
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
		AbsWorkingDir:     filepath.Join(root, path.Dir(b.module)), // readable output names its modules relative to this
		Bundle:            true,
		Format:            api.FormatESModule,
		Engines:           []api.Engine{{Name: api.EngineChrome, Version: "120"}},
		MinifyWhitespace:  !b.readable,
		MinifyIdentifiers: !b.readable,
		MinifySyntax:      !b.readable,
	})
	if problems := slices.Concat(built.Errors, built.Warnings); len(problems) > 0 {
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
