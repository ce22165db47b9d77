package command

import (
	"context"
	"reflect"
	"slices"
	"sync"

	"github.com/deckhand/deckhand/internal/base/spelling"
)

// A Source has commands that come and go while the program runs. It returns the same pointers for as
// long as they stay the same, and may be called by several goroutines at once.
type Source func() []*Command

// AddSource registers a source. Do it before the first call.
func (r *Registry) AddSource(source Source) { r.sources = append(r.sources, source) }

// Changing returns the commands that the sources have now, less any whose name is taken.
func (r *Registry) Changing() (commands []*Command) {
	for _, source := range r.sources {
		commands = append(commands, source()...)
	}
	return slices.DeleteFunc(commands, func(cmd *Command) bool { return r.byName[spelling.Fold(cmd.Name)] != nil })
}

// Fixed is the registry without its sources, for a source's own use.
func (r *Registry) Fixed() *Registry {
	return &Registry{commands: r.commands, byName: r.byName, installed: r.installed}
}

// DefineFor is [Define] for a parameter struct that is made at run time. The handler finds it in the call.
func DefineFor[R any](spec Spec, paramsType reflect.Type, run func(context.Context, *Call) (R, error)) *Command {
	return &Command{
		Spec: spec, params: sync.OnceValue(func() []Param { return ParamsOf(paramsType) }), paramsType: paramsType,
		resultType: reflect.TypeFor[R](),
		run:        func(ctx context.Context, call *Call) (any, error) { return run(ctx, call) },
	}
}

func (r *Registry) changingNamed(key string) *Command {
	for _, cmd := range r.Changing() {
		if spelling.Fold(cmd.Name) == key {
			return cmd
		}
	}
	return nil
}
