// Package pdfium runs PDFium, Chrome's PDF engine, as WebAssembly. The module has no files, no network and no
// JavaScript, and each document gets an instance of its own.
package pdfium

import (
	"compress/gzip"
	"context"
	_ "embed" // for the module
	"errors"
	"io"
	"runtime"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

//go:generate go run ./generate dist/pdfium.wasm.gz

//go:embed dist/pdfium.wasm.gz
var packedModule string

// The release gathers the licences that are embedded.
//
//go:embed dist/LICENSES
var _ string

const (
	// MaxMemory bounds an instance, and so what a document may unpack to.
	MaxMemory    = 512 << 20
	wasmPageSize = 64 << 10
)

// Options say how to run the module.
type Options struct {
	// CacheDir keeps the machine code, which takes seconds to compile. It may be "".
	CacheDir string
	// Interpret starts at once, and runs many times slower.
	Interpret bool
	// Cancellable makes a call end with its context, which slows every loop. A process that can be killed does not need it.
	Cancellable bool
}

// An Engine is the module, ready to be instantiated.
type Engine struct {
	runtime  wazero.Runtime
	compiled wazero.CompiledModule
}

// NewEngine compiles the module, or loads it from the cache.
func NewEngine(ctx context.Context, options Options) (*Engine, error) {
	unpacked, err := gzip.NewReader(strings.NewReader(packedModule))
	if err != nil {
		return nil, err
	}
	wasm, err := io.ReadAll(unpacked)
	if err != nil {
		return nil, err
	}
	e := &Engine{runtime: wazero.NewRuntimeWithConfig(ctx, options.config())}
	e.compiled, err = e.runtime.CompileModule(experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0)), wasm)
	if err == nil {
		err = e.provideImports(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

func (o Options) config() wazero.RuntimeConfig {
	config := wazero.NewRuntimeConfig()
	if o.Interpret {
		config = wazero.NewRuntimeConfigInterpreter()
	} else if o.CacheDir != "" {
		if cache, err := wazero.NewCompilationCacheWithDir(o.CacheDir); err == nil { // without a cache it is only slower
			config = config.WithCompilationCache(cache)
		}
	}
	// The build lowers setjmp and longjmp to exception handling.
	return config.WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(MaxMemory / wasmPageSize).WithCloseOnContextDone(o.Cancellable).WithDebugInfoEnabled(false)
}

// provideImports adds WASI, with nothing mounted. The other imports are callbacks that we never register, and a notice that
// memory has grown, so they do nothing.
func (e *Engine) provideImports(ctx context.Context) error {
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, e.runtime); err != nil {
		return err
	}
	env := e.runtime.NewHostModuleBuilder("env")
	nothing := api.GoFunc(func(_ context.Context, stack []uint64) { clear(stack) })
	for _, function := range e.compiled.ImportedFunctions() {
		if module, name, _ := function.Import(); module == "env" {
			env.NewFunctionBuilder().WithGoFunction(nothing, function.ParamTypes(), function.ResultTypes()).Export(name)
		}
	}
	_, err := env.Instantiate(ctx)
	return err
}

// Close frees the machine code.
func (e *Engine) Close() error { return e.runtime.Close(context.Background()) }
