// Package compile turns a plugin's TypeScript into one script for the embedded engine.
package compile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/deckhand/deckhand/internal/base/textfile"
)

const (
	maxFileSize   = 4 << 20
	maxBundleSize = 8 << 20
	maxErrors     = 5
)

// ForEngine are the options that make a function of (module, exports, require) that the engine can run.
// Only what it lacks is lowered: page.evaluate sends a function's text to the browser, where no helper of esbuild's exists.
func ForEngine() api.BuildOptions {
	return api.BuildOptions{
		Bundle: true, Format: api.FormatCommonJS, Platform: api.PlatformNeutral, Target: api.ES2022, Charset: api.CharsetUTF8,
		Supported:   map[string]bool{"async-generator": false, "for-await": false, "dynamic-import": false},
		Banner:      map[string]string{"js": `(function(module, exports, require) {"use strict";`},
		Footer:      map[string]string{"js": "})"},
		MainFields:  []string{"browser", "module", "main"},
		Conditions:  []string{"browser", "module"},
		TsconfigRaw: "{}", LogLevel: api.LogLevelSilent,
	}
}

// Entry finds the file that a plugin begins in. path is its folder, or that file itself.
func Entry(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", fmt.Errorf("cannot read it: %w", textfile.Cause(err))
	}
	if !info.IsDir() {
		return path, nil
	}
	var declared struct{ Main string }
	text, err := textfile.Read(filepath.Join(path, "package.json"), maxFileSize)
	if err == nil {
		err = json.Unmarshal([]byte(text), &declared)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("its package.json cannot be read: %w", err)
	}
	for _, name := range []string{"index.ts", "index.js", "index.mjs", declared.Main, "src/index.ts"} {
		if info, err := os.Stat(filepath.Join(path, name)); err == nil && !info.IsDir() && filepath.IsLocal(name) {
			return filepath.Join(path, name), nil
		}
	}
	return "", errors.New("it has no index.ts or index.js, and no package.json whose main names a file")
}

// IsForXbrowser reports whether the plugin at path was written for xbrowser. The compiled script cannot tell,
// since it has lost the imports of types.
func IsForXbrowser(path string) bool {
	entry, _ := Entry(path) // it has been compiled
	text, _ := textfile.Read(entry, maxFileSize)
	if regexp.MustCompile(`(from|require\()\s*['"]deckhand['"]`).MatchString(text) {
		return false
	}
	return regexp.MustCompile(`xcli-core|XCLIAPI|\bscope:\s*['"](project|browser|page|element)['"]`).MatchString(text) ||
		regexp.MustCompile(`/\.(xcli|xbrowser)/plugins/`).MatchString(filepath.ToSlash(entry))
}

// Bundle compiles the plugin at path, with a source map so that errors name its own lines.
func Bundle(path string) (string, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", fmt.Errorf("cannot read it: %w", textfile.Cause(err))
	}
	entry, err := Entry(path)
	if err != nil {
		return "", err
	}
	options := ForEngine()
	options.AbsWorkingDir = path
	if entry == path {
		options.AbsWorkingDir = filepath.Dir(path)
	}
	options.EntryPoints, options.Outfile = []string{entry}, filepath.Join(options.AbsWorkingDir, "bundle")
	options.Sourcemap, options.SourcesContent = api.SourceMapInline, api.SourcesContentExclude
	// Libraries and xbrowser's plugins read these two. Any other use of process fails with a message that names it.
	options.Define = map[string]string{"process.env.DEBUG": "undefined", "process.env.NODE_ENV": `"production"`}
	options.Plugins = []api.Plugin{{Name: "deckhand", Setup: imports{path}.setUp}}
	result := api.Build(options)
	if len(result.Errors) > 0 {
		return "", failure(result.Errors)
	}
	if code := result.OutputFiles[0].Contents; len(code) <= maxBundleSize {
		return string(code), nil
	}
	return "", fmt.Errorf("with its imports it is larger than %d MB", maxBundleSize>>20)
}

func failure(messages []api.Message) error {
	var lines []string
	for _, message := range messages[:min(len(messages), maxErrors)] {
		text := message.Text
		if strings.HasPrefix(text, "Top-level await") {
			text = "top-level await is not supported; move it into the default export, which may be async"
		}
		if at := message.Location; at != nil {
			text = fmt.Sprintf("%s:%d:%d: %s", at.File, at.Line, at.Column+1, text)
		}
		lines = append(lines, fmt.Sprintf("%.400s", text))
	}
	if more := len(messages) - maxErrors; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return errors.New(strings.Join(lines, "\n"))
}

// imports decides what a plugin's files may import.
type imports struct{ root string }

func (i imports) setUp(build api.PluginBuild) {
	const askedByUs = "ours"
	build.OnResolve(api.OnResolveOptions{Filter: `^[^./]`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		if args.PluginData == askedByUs || filepath.IsAbs(args.Path) {
			return api.OnResolveResult{}, nil
		}
		if name := supplied(args.Path); name != "" {
			return api.OnResolveResult{Path: name, External: true}, nil
		}
		if !isNodeModule(args.Path) {
			options := api.ResolveOptions{ResolveDir: args.ResolveDir, Importer: args.Importer, Kind: args.Kind, PluginData: askedByUs}
			found := build.Resolve(args.Path, options)
			if len(found.Errors) == 0 && i.mayLoad(found.Path) {
				return api.OnResolveResult{Path: found.Path}, nil
			}
		}
		if args.Kind != api.ResolveJSImportStatement {
			// It fails only if it is reached, so the plugin's other commands still work.
			return api.OnResolveResult{Path: args.Path, External: true}, nil
		}
		return api.OnResolveResult{}, errors.New(Missing(args.Path))
	})
	build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: "file"}, i.load)
}

// supplied is the name under which the engine has a module of its own, or "".
func supplied(module string) string {
	switch module {
	case "zod", "zod/v3", "zod/v4":
		return "zod"
	case "deckhand", "@dyyz1993/xcli-core":
		return "deckhand"
	}
	return ""
}

func isNodeModule(module string) bool {
	const names = `assert async_hooks buffer child_process cluster crypto dgram dns events fs http http2 https module net os path
		perf_hooks process querystring readline stream string_decoder timers tls tty url util v8 vm worker_threads zlib`
	first, _, _ := strings.Cut(module, "/")
	return strings.HasPrefix(module, "node:") || slices.Contains(strings.Fields(names), first)
}

// Missing says why a module cannot be imported.
func Missing(module string) string {
	switch {
	case isNodeModule(module):
		return fmt.Sprintf("the Node module %q is not supported, since plugins run without Node; "+
			"they have fetch, ctx.page, ctx.storage and ctx.files", module)
	case strings.HasPrefix(module, "zod/"):
		return fmt.Sprintf(`%q is not supported; import "zod", which is version 4`, module)
	}
	return fmt.Sprintf("the package %q is not in the plugin's own node_modules, and deckhand fetches no dependencies; "+
		"bundle it with the plugin, or use `import type`", module)
}

// mayLoad keeps a plugin from reading the disk by importing it. Links have been resolved.
// xbrowser's plugins keep common code in a folder named shared beside them.
func (i imports) mayLoad(path string) bool {
	within := func(dir string) bool {
		below, err := filepath.Rel(dir, path)
		return err == nil && filepath.IsLocal(below)
	}
	return within(i.root) || filepath.Ext(path) != ".json" && within(filepath.Join(filepath.Dir(i.root), "shared"))
}

func (i imports) load(args api.OnLoadArgs) (api.OnLoadResult, error) {
	name := filepath.Base(args.Path)
	loader := map[string]api.Loader{
		".ts": api.LoaderTS, ".mts": api.LoaderTS, ".cts": api.LoaderTS,
		".js": api.LoaderJS, ".mjs": api.LoaderJS, ".cjs": api.LoaderJS,
		".json": api.LoaderJSON,
	}[filepath.Ext(name)]
	switch info, err := os.Stat(args.Path); {
	case !i.mayLoad(args.Path):
		return api.OnLoadResult{}, fmt.Errorf("%s is outside the plugin's folder, so it cannot be imported", name)
	case loader == api.LoaderNone || err == nil && !info.Mode().IsRegular():
		return api.OnLoadResult{}, fmt.Errorf("%s is no TypeScript, JavaScript or JSON file", name)
	}
	text, err := textfile.Read(args.Path, maxFileSize)
	if err != nil {
		return api.OnLoadResult{}, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return api.OnLoadResult{Contents: &text, Loader: loader}, nil
}
