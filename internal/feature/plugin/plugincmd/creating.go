package plugincmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/content"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/driver/storage"
	"github.com/deckhand/deckhand/internal/feature/plugin/bridge"
	"github.com/deckhand/deckhand/internal/feature/plugin/derive"
	"github.com/deckhand/deckhand/internal/feature/plugin/manifest"
	"github.com/deckhand/deckhand/internal/feature/plugin/recording"
	"github.com/deckhand/deckhand/internal/feature/plugin/scaffold"
	"github.com/deckhand/deckhand/internal/session"
	"github.com/deckhand/deckhand/internal/session/policy"
	"github.com/deckhand/deckhand/internal/session/profile"
)

type createParams struct {
	Name        string `json:"name" is:"required" help:"of the folder, the plugin and its site"`
	Template    string `json:"template" alias:"t" enum:"static,dynamic,login,api" help:"what to start from; static by default"`
	FromSession bool   `json:"from_session" help:"write the commands from what the session has done and read"`
	URL         string `json:"url" help:"the site's address; by default http://localhost:8000, or the session's page"`
	Force       bool   `json:"force" help:"replace the files of a folder that is not empty"`
}

func (p createParams) Validate() error {
	if p.FromSession && p.Template != "" {
		return errors.New("give template or from_session, not both")
	}
	return manifest.CheckName(p.Name)
}

func (t *Toolset) create(ctx context.Context, call *command.Call, p createParams) (_ command.Told, err error) {
	if t.Registry.Reserves(p.Name) {
		return command.Told{}, errcode.Invalid("%q is the name of a built-in command or toolset; choose another", p.Name)
	}
	plan := scaffold.Plan{Name: p.Name, Template: cmp.Or(p.Template, "static"), Force: p.Force}
	dir := filepath.Join(call.Client.WorkDir, p.Name)
	if p.URL != "" {
		plan.URL, err = policy.Address(&command.Client{}, p.URL)
		if err != nil {
			return command.Told{}, err
		}
	}
	if p.FromSession {
		return t.createFromSession(ctx, call, plan, dir)
	}
	words := fmt.Sprintf("wrote %s; next: deckhand plugin install ./%s", filepath.Join(p.Name, "index.ts"), p.Name)
	return command.Tell(words, "ok", true, "name", p.Name, "template", plan.Template, "path", dir), plan.Write(dir)
}

func (t *Toolset) createFromSession(ctx context.Context, call *command.Call, plan scaffold.Plan, dir string) (command.Told, error) {
	if installed, _ := t.library.Named(plan.Name); installed != nil && installed.Path != dir && !installed.Disabled {
		return command.Told{}, errcode.Invalid("there is a plugin %s already, from %s; choose another name", installed.Name, installed.Source)
	}
	seen, derived, err := t.derive(ctx, call, plan)
	if err != nil {
		return command.Told{}, err
	}
	masker := recording.NewMasker(call.Redactor)
	for _, c := range seen.Cookies {
		masker.AddCookie(c.Name, c.Value)
	}
	var known []recording.Exchange
	for _, answer := range slices.Backward(seen.Answers) {
		masker.AddHeaders(answer.RequestHeaders)
		known = append(known, bridge.ExchangeOf(answer.Request, answer.JSON))
	}
	plan.URL, plan.Source = seen.Site, call.Mask(derived.Source)
	if err := plan.Write(dir); err != nil {
		return command.Told{}, err
	}
	lines := []string{fmt.Sprintf("wrote %s and %s", filepath.Join(plan.Name, "index.ts"), recording.File)}
	for _, cmd := range derived.Commands {
		lines = append(lines, fmt.Sprintf("  deckhand %s    from %s", cmd.Example, cmd.From))
		if cmd.Writes {
			lines[len(lines)-1] += "; it may write, so it was not run, and is never tested"
		}
	}
	if hasLogin, err := t.copyLogin(ctx, call, seen, derived.Hosts, manifest.Site{Name: plan.Name}.Profile()); err != nil {
		lines = append(lines, "warning: the session's login was not copied: "+errcode.From(err).Message)
	} else if hasLogin {
		lines = append(lines, fmt.Sprintf("the profile %s.plugin has the session's cookies and storage for %s", plan.Name, strings.Join(derived.Hosts, ", ")))
	}
	if slices.ContainsFunc(derived.Commands, func(cmd derive.Command) bool { return !cmd.Writes }) {
		// What the session has not already asked, such as a page, is loaded once more. No write is sent.
		maySend := func(r recording.Request) bool {
			return r.Method == http.MethodGet || slices.Contains(derived.Queries, derive.QueryKey(r.Method, r.URL))
		}
		if err := t.recordNew(ctx, call, dir, origin{known, maySend, masker}); err != nil {
			return command.Told{}, errcode.Errorf(errcode.CheckFailed, "wrote %s, but its examples do not run:\n%s\nmend it, and then run `deckhand plugin test %s --record`",
				filepath.Join(plan.Name, "index.ts"), errcode.From(err).Message, plan.Name)
		}
	} else {
		lines[0] = "wrote " + filepath.Join(plan.Name, "index.ts")
	}
	lines = append(lines, fmt.Sprintf("next: deckhand plugin test %s --live; then a person can run: deckhand plugin install ./%[1]s", plan.Name))
	return command.Tell(strings.Join(lines, "\n"), "ok", true, "name", plan.Name, "path", dir, "commands", derived.Commands), nil
}

func (t *Toolset) recordNew(ctx context.Context, call *command.Call, dir string, from origin) error {
	subject, err := t.subjectOf(ctx, call, dir)
	if err != nil {
		return err
	}
	report, err := subject.record(ctx, from)
	if report.GotSomewhere() && err != nil {
		return errors.New(report.Text())
	}
	return err
}

// derive holds the session's queue while it reads the session.
func (t *Toolset) derive(ctx context.Context, call *command.Call, plan scaffold.Plan) (seen derive.Session, derived derive.Plugin, err error) {
	err = errcode.Errorf(errcode.NotFound, "the session %q has no page open, or is busy; do the job in it first, or name another with --session",
		session.NameOf(call.Client))
	s := t.Sessions.Serving(call)
	if s == nil {
		return seen, derived, err
	}
	s.Peek(func(tab *driver.Tab, traffic *network.Traffic) {
		seen = derive.Session{Site: cmp.Or(plan.URL, tab.URL()), Readings: s.History.Readings(), Answers: traffic.Answers()}
		seen.Entries, _ = s.History.Entries()
		seen.Requests, _ = traffic.Requests()
		// A reply shows only a part of a long page.
		if text, err := tab.Content.Text(ctx, locator.Target{}, locator.Timeout{}); err == nil {
			seen.Readings = append(seen.Readings, session.Reading{At: time.Now(), Text: text})
		}
		seen.Source = func(page network.Request) string { return sourceOf(ctx, tab, page) }
		if !strings.HasPrefix(seen.Site, "http") {
			err = errcode.Errorf(errcode.NotFound, "the session's tab shows no site; name one with --url")
			return
		}
		seen.Site = derive.OriginOf(seen.Site)
		if derive.OriginOf(tab.URL()) == seen.Site {
			seen.Storage, _ = storage.WebStorage(ctx, tab.Page, "local", "get", "", "") // a page may be denied it
		}
		seen.Cookies, err = s.Cookies(ctx)
		if err == nil {
			derived, err = derive.From(seen, plan.Name)
		}
	})
	return seen, derived, err
}

// sourceOf asks the site again only for a page that the browser no longer holds.
func sourceOf(ctx context.Context, tab *driver.Tab, page network.Request) string {
	if page.Method != http.MethodGet {
		return ""
	}
	if body, err := page.Body(ctx); err == nil {
		return string(body)
	}
	again, _ := tab.Content.Fetch(ctx, content.Request{URL: page.URL, Method: page.Method}, nil) // without it, the page sends the request
	return again.Body
}

// copyLogin gives a plugin's profile what the session holds for some hosts, and reports whether that was anything.
func (t *Toolset) copyLogin(ctx context.Context, call *command.Call, seen derive.Session, hosts []string, name string) (bool, error) {
	if session.UsesExtension(&call.Client.Settings) {
		return false, nil // there a plugin has the person's own logins
	}
	var state profile.State
	for _, c := range seen.Cookies {
		isSentTo := func(host string) bool {
			return host == c.Domain || strings.HasPrefix(c.Domain, ".") && urlmatch.Covers([]string{c.Domain[1:]}, host)
		}
		if slices.ContainsFunc(hosts, isSentTo) {
			state.Cookies = append(state.Cookies, c)
		}
	}
	if len(seen.Storage) > 0 {
		stored := profile.Origin{Origin: seen.Site}
		for _, key := range slices.Sorted(maps.Keys(seen.Storage)) {
			stored.LocalStorage = append(stored.LocalStorage, profile.Item{Name: key, Value: seen.Storage[key]})
		}
		state.Origins = []profile.Origin{stored}
	}
	if state.Cookies == nil && state.Origins == nil {
		return false, nil
	}
	t.Sessions.CloseWarmContext(name)
	locked, err := t.Sessions.Pools.Profiles.Lock(name)
	if err != nil {
		return false, err
	}
	defer locked.Close()
	return true, locked.Replace(ctx, state)
}
