// Package site is what every site has in common, which is little: a name, commands, and for each
// account a profile, a queue and fresh pages. There is no interface for posts or feeds, since sites
// differ too much. docs/sites.md shows how to add one.
package site

import (
	"cmp"
	"context"
	"reflect"
	"time"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
)

// A Site declares a site. Making one must cost nothing.
type Site struct {
	// Name is its toolset, its profile, and the first word of its commands.
	Name string
	// Title is its heading in the help, which the built-in sites share.
	Title    string
	Commands []Command

	// The rest may be nil.

	// Profile is the profile's name, if that is not Name.
	Profile string

	// Pace says how far apart calls must be.
	Pace func(*config.Settings) Pace
	// Start runs before the site's first call in a process. If it fails, so does the call, and the next tries again.
	Start func(context.Context) error
	// Stop runs when the process ends, if the site has started.
	Stop func()
	// Health says what is wrong with a site that has started. Anyone can cause it to be asked, so it must not visit the site.
	Health func(context.Context) error
}

// A Command is declared by [Define].
type Command struct {
	bind func(*runner) *command.Command
}

// A Spec declares a site's command. Its Name leaves out the site's, its Route what precedes the
// path below /api/SITE, and its Tool the prefix SITE_. Toolset, Topic and Scope are filled in.
type Spec struct {
	command.Spec
	// Personal keeps the command from agents.
	Personal bool
}

// Define declares a command whose handler runs once the account is free. The timeout covers
// the wait for that and each [Operation.Visit], but no pacing.
func Define[P, R any](spec Spec, run func(context.Context, *Operation, P) (R, error)) Command {
	return DefineFor(spec, reflect.TypeFor[P](), func(ctx context.Context, op *Operation) (R, error) {
		return run(ctx, op, op.Params.(P))
	})
}

// DefineFor is [Define] for a parameter struct that is made at run time. The handler finds it in the operation.
func DefineFor[R any](spec Spec, paramsType reflect.Type, run func(context.Context, *Operation) (R, error)) Command {
	return Command{func(r *runner) *command.Command {
		limit := cmp.Or(spec.Timeout, command.DefaultTimeout)
		return command.DefineFor(r.complete(spec), paramsType, func(ctx context.Context, call *command.Call) (result R, err error) {
			op, err := r.begin(ctx, call, limit)
			if err != nil {
				return result, err
			}
			defer op.account.queue.Leave()
			result, err = run(ctx, op)
			return result, withoutRemedy(err)
		})
	}}
}

// withoutRemedy drops the driver's advice, which names commands that cannot reach a site's tab. err may be nil.
func withoutRemedy(err error) error {
	if err == nil {
		return nil
	}
	failure := errcode.From(err)
	if failure.Remedy == 0 || failure.Remedy == errcode.RepairSecrets { // that one needs no tab
		return err
	}
	failure.Remedy = 0
	return failure
}

// A Pace is the least time between the end of one visit and the start of the next. The zero value is no pacing.
type Pace struct {
	Visits, Writes time.Duration
	// AfterBlock is how long visits are refused once one has ended in VERIFICATION_REQUIRED.
	AfterBlock time.Duration
}
