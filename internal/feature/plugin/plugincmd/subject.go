package plugincmd

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/argv"
	"github.com/deckhand/deckhand/internal/command/chain"
	"github.com/deckhand/deckhand/internal/feature/plugin"
	"github.com/deckhand/deckhand/internal/feature/plugin/manifest"
	"github.com/deckhand/deckhand/internal/feature/plugin/recording"
	"github.com/deckhand/deckhand/internal/feature/site"
	"github.com/deckhand/deckhand/internal/session"
)

// A subject is a plugin under test, compiled from its files as they are now.
type subject struct {
	*Toolset
	call     *command.Call
	plugin   *plugin.Record
	bundle   string
	dir      string
	examples []example
	untested []string
	// isSignedOut keeps the examples out of the site's profile.
	isSignedOut bool
	// scratch are the accounts that were made for this test, which hold no login.
	scratch []*site.Account
}

type example struct {
	line    string
	site    manifest.Site
	command manifest.Command
}

func (t *Toolset) subjectOf(ctx context.Context, call *command.Call, name string) (*subject, error) {
	record, bundle, err := t.library.ForTest(ctx, name, call.Client.WorkDir)
	if err != nil {
		return nil, err
	}
	s := &subject{Toolset: t, call: call, plugin: record, bundle: bundle, dir: record.Path}
	if info, err := os.Stat(s.dir); err == nil && !info.IsDir() {
		s.dir = filepath.Dir(s.dir)
	}
	for _, declared := range record.Sites {
		for _, cmd := range declared.Commands {
			lines := cmd.Examples
			if len(lines) == 0 && !slices.ContainsFunc(cmd.Params, func(p manifest.Param) bool { return p.Required }) {
				lines = []string{declared.Name + " " + cmd.Name}
			}
			if cmd.Effect != "read" || len(lines) == 0 {
				s.untested = append(s.untested, cmd.Name)
				continue
			}
			for _, line := range lines {
				s.examples = append(s.examples, example{line, declared, cmd})
			}
		}
	}
	return s, nil
}

// withholdLogins keeps a plugin that nobody has approved from the person's logins. Where there are some, it refuses,
// since a test without them would fail or record the wrong pages.
func (s *subject) withholdLogins() error {
	if s.library.MayUseLogins(s.plugin) {
		return nil
	}
	logins := "in your own browser"
	if !session.UsesExtension(&s.call.Client.Settings) {
		sites := s.library.Inherited(s.plugin)
		if sites == nil {
			s.isSignedOut = true
			return nil
		}
		logins = "and storage that a session or an earlier plugin left for " + strings.Join(sites, ", ")
	}
	return errcode.Errorf(errcode.SecurityDeny, "the plugin in %s is not installed, and would run with the logins %s; "+
		"nothing was sent. To agree, run this again with --yes", s.dir, logins)
}

// run runs an example as the command line would, but returns a result that does not fit its schema. player may be nil.
func (s *subject) run(ctx context.Context, e example, player *recording.Player) (result, error) {
	declared := site.Site{Name: e.site.Name, Profile: e.site.Profile()}
	isOffline := player != nil && player.IsOffline()
	// These profiles are deleted afterwards. A hyphen would make them the accounts of --profile test and trial.
	if isOffline {
		declared.Name, declared.Profile = e.site.Name+".test", declared.Profile+".test"
	} else if s.isSignedOut {
		declared.Name, declared.Profile = e.site.Name+".trial", declared.Profile+".trial"
	}
	client := *s.call.Client
	// A replayed page stores masked tokens, which in the person's own browser would replace their real ones.
	if isOffline && session.UsesExtension(&client.Settings) {
		client.Settings.CDP = ""
	}
	r := runner{Toolset: s.Toolset, record: s.plugin, site: e.site, command: e.command, bundle: s.bundle, isTest: true, player: player}
	spec := site.Spec{Spec: specOf(s.plugin, e.site, e.command)}
	run := func(ctx context.Context, op *site.Operation) (result, error) {
		if (isOffline || s.isSignedOut) && !slices.Contains(s.scratch, op.Account()) {
			s.scratch = append(s.scratch, op.Account())
		}
		return r.run(ctx, op)
	}
	declared.Commands = []site.Command{site.DefineFor(spec, manifest.Struct(e.command.Params), run)}
	cmd := s.sites.Install(declared)[0]
	call := &command.Call{Command: cmd, Client: &client, Redactor: s.call.Redactor, Parent: s.call}
	script, err := chain.Parse(e.line, false)
	if err != nil || len(script.Steps) != 1 {
		return result{}, errcode.Invalid("an example is one command line, such as %q", argv.Usage(cmd))
	}
	words := script.Steps[0].Words
	for _, name := range []string{e.site.Name, e.command.Name} {
		if len(words) > 0 && words[0].Text == name {
			words = words[1:]
		}
	}
	call.Args, err = argv.Bind(cmd, words)
	if err == nil {
		call.Params, err = cmd.Decode(call.Args)
	}
	if err != nil {
		return result{}, err
	}
	value, err := command.Run(ctx, call)
	got, _ := value.(result)
	return got, err
}

// forgetScratch deletes what those accounts have stored, so that each test starts alike.
func (s *subject) forgetScratch() {
	for _, account := range s.scratch {
		_, err := account.SignOut()
		if err = errors.Join(err, os.RemoveAll(account.Path(""))); err != nil {
			s.Logger.Warn("a test's profile was not deleted", "error", err)
		}
	}
	s.scratch = nil
}
