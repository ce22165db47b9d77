// Package scaffold writes a new plugin from a template, with the declarations that an editor needs.
package scaffold

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/feature/plugin/zod"
)

// The templates are valid as they stand, so that `make lint` can check their types.
//
//go:embed templates
var templates embed.FS

const packageJSON = `{
  "name": %q,
  "version": "0.1.0",
  "type": "module",
  "main": "index.ts",
  "files": ["*.ts", "recording.har"]
}
`

// A Plan says what to write.
type Plan struct {
	Name, Template string
	// URL is the site's. With none, the plugin is for a server on this machine.
	URL string
	// Source takes the place of the template's index.ts, and may import helpers.ts.
	Source string
	// Force replaces the files of a folder that is not empty.
	Force bool
}

// Write fills dir.
func (p Plan) Write(dir string) error {
	files, err := p.files()
	if err != nil {
		return err
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 && !p.Force {
		return errcode.Invalid("the folder %s is not empty; choose another name, or replace its index.ts with --force", p.Name)
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if err == nil {
			err = os.WriteFile(path, content, 0o644)
		}
		if err != nil {
			return errcode.Invalid("cannot write %s: %v", filepath.Join(p.Name, name), textfile.Cause(err))
		}
	}
	return nil
}

func (p Plan) files() (map[string][]byte, error) {
	address, err := url.Parse(cmp.Or(p.URL, "http://localhost:8000/"))
	var host string
	if err == nil {
		host, err = urlmatch.Parse(address.Hostname())
	}
	if err != nil {
		return nil, errcode.Invalid("%.200q is not a web address; write one such as https://shop.example", p.URL)
	}
	further := ""
	if p.URL == "" {
		further = "'127.0.0.1'"
	}
	files := map[string][]byte{"package.json": fmt.Appendf(nil, packageJSON, p.Name)}
	sources := map[string]string{"index.ts": p.Template + ".ts", "deckhand.d.ts": "deckhand.d.ts", "tsconfig.json": "tsconfig.json"}
	parts, _ := templates.ReadDir("templates/" + p.Template) // most templates are one file
	for _, part := range parts {
		sources[part.Name()] = p.Template + "/" + part.Name()
	}
	if p.Source != "" {
		sources["helpers.ts"] = "helpers.ts"
	}
	for name, template := range sources {
		files[name], err = templates.ReadFile("templates/" + template)
		if err != nil {
			return nil, err
		}
	}
	inQuotes := strings.NewReplacer(`'`, "%27", `\`, "%5C").Replace(address.String())
	placeholders := strings.NewReplacer("{{name}}", p.Name, "{{url}}", inQuotes, "{{host}}", host, "/*domains*/", further)
	for name := range sources {
		files[name] = []byte(placeholders.Replace(string(files[name])))
	}
	if p.Source != "" {
		files["index.ts"] = []byte(p.Source)
	}
	types, err := zod.Types()
	if err != nil {
		return nil, err
	}
	return files, fs.WalkDir(types, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		files[filepath.Join(".types", "zod", name)], err = fs.ReadFile(types, name)
		return err
	})
}
