// Generate writes the bundle of zod and the archive of its declarations. Its arguments are zod's folder and the folder to fill.
package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/deckhand/deckhand/internal/feature/plugin/compile"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: generate ZOD_FOLDER OUTPUT_FOLDER")
	}
	if err := generate(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func generate(from, to string) error {
	licence, err := os.ReadFile(filepath.Join(from, "LICENSE"))
	if err != nil {
		return err
	}
	code, bundleErr := bundle(from, string(licence))
	types, typesErr := declarations(os.DirFS(from))
	if err := errors.Join(bundleErr, typesErr, os.MkdirAll(to, 0o755)); err != nil {
		return err
	}
	write := func(name string, data []byte) error { return os.WriteFile(filepath.Join(to, name), data, 0o644) }
	return errors.Join(write("LICENSE", licence), write("zod.min.js", code), write("types.zip", types))
}

func bundle(from, licence string) ([]byte, error) {
	from, err := filepath.Abs(from)
	if err != nil {
		return nil, err
	}
	options := compile.ForEngine()
	options.EntryPoints = []string{filepath.Join(from, "v4", "classic", "external.js")}
	options.Banner["js"] = "/*! zod\n" + licence + "*/\n" + options.Banner["js"]
	options.MinifyWhitespace, options.MinifySyntax, options.MinifyIdentifiers = true, true, true
	options.Plugins = []api.Plugin{{Name: "english", Setup: func(build api.PluginBuild) {
		build.OnLoad(api.OnLoadOptions{Filter: `locales.index\.js$`}, func(api.OnLoadArgs) (api.OnLoadResult, error) {
			return api.OnLoadResult{Contents: new(`export { default as en } from "./en.js"`)}, nil
		})
	}}}
	result := api.Build(options)
	if len(result.Errors) > 0 {
		return nil, fmt.Errorf("cannot bundle zod: %s", result.Errors[0].Text)
	}
	return result.OutputFiles[0].Contents, nil
}

func declarations(from fs.FS) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	err := fs.WalkDir(from, ".", func(name string, _ fs.DirEntry, err error) error {
		isWanted := name == "index.d.ts" || strings.HasPrefix(name, "v4/") && !strings.HasPrefix(name, "v4/mini/")
		isOtherLanguage := strings.HasPrefix(name, "v4/locales/") && name != "v4/locales/en.d.ts" && name != "v4/locales/index.d.ts"
		if err != nil || name != "LICENSE" && (!isWanted || isOtherLanguage || !strings.HasSuffix(name, ".d.ts")) {
			return err
		}
		data, err := fs.ReadFile(from, name)
		if err != nil {
			return err
		}
		if name == "v4/locales/index.d.ts" {
			data = []byte("export { default as en } from \"./en.js\";\n")
		}
		file, err := archive.Create(name)
		if err == nil {
			_, err = file.Write(data)
		}
		return err
	})
	err = errors.Join(err, archive.Close())
	return out.Bytes(), err
}
