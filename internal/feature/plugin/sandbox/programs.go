package sandbox

import (
	"embed"
	"fmt"
	"path"
	"strings"

	"github.com/dop251/goja"
	"github.com/evanw/esbuild/pkg/api"

	"github.com/deckhand/deckhand/internal/feature/plugin/compile"
	"github.com/deckhand/deckhand/internal/feature/plugin/zod"
)

//go:embed js/*.ts
var runtimeFiles embed.FS

// programs are compiled once in a worker's life, and run in each of its engines. Their names have
// no extension, which tells their lines in a stack from the plugin's.
type programs struct {
	compiled map[string]*goja.Program
	runtime  string
}

func (p *programs) of(name, source string) (*goja.Program, error) {
	if p.compiled[source] == nil {
		program, err := goja.Compile(name, source, false)
		if err != nil {
			return nil, err
		}
		if p.compiled == nil {
			p.compiled = map[string]*goja.Program{}
		}
		p.compiled[source] = program
	}
	return p.compiled[source], nil
}

func (p *programs) zod() (*goja.Program, error) { return p.of("zod", zod.Source) }

// api is the modules in js, which give a plugin everything that it sees.
func (p *programs) api() (*goja.Program, error) {
	if p.runtime == "" {
		options := compile.ForEngine()
		options.EntryPoints, options.Plugins = []string{"./main"}, []api.Plugin{{Name: "embedded", Setup: serveEmbedded}}
		result := api.Build(options)
		if len(result.Errors) > 0 {
			return nil, fmt.Errorf("the plugin runtime does not compile: %s", result.Errors[0].Text)
		}
		p.runtime = string(result.OutputFiles[0].Contents)
	}
	return p.of("deckhand", p.runtime)
}

func serveEmbedded(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		return api.OnResolveResult{Path: args.Path, Namespace: "embedded", External: !strings.HasPrefix(args.Path, "./")}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: "."}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		source, err := runtimeFiles.ReadFile(path.Join("js", args.Path+".ts"))
		return api.OnLoadResult{Contents: new(string(source)), Loader: api.LoaderTS}, err
	})
}
