package plugincmd

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/browser"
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
	"github.com/deckhand/deckhand/internal/session/profile"
)

func (t *Toolset) createFromSession(ctx context.Context, call *command.Call, plan scaffold.Plan, dir string) (command.Told, error) {
	if other, _ := t.library.Named(plan.Name); other != nil && other.Path != dir && !other.Disabled {
		return command.Told{}, errcode.Invalid("there is a plugin %s already, from %s; choose another name", other.Name, other.Source)
	}
	seen, derived, err := t.derive(ctx, call, plan)
	if err != nil {
		return command.Told{}, err
	}
	plan.URL, plan.Source = seen.Site, derived.Source
	if err := plan.Write(dir); err != nil {
		return command.Told{}, err
	}
	if err := t.library.MarkDerived(manifest.Site{Name: plan.Name}, dir); err != nil {
		return command.Told{}, err
	}
	var notes []string
	login := manifest.Site{Name: plan.Name}.Profile()
	if copied, err := t.copyLogin(ctx, call, seen, derived.Hosts, login); err != nil {
		notes = append(notes, "warning: the session's login was not copied: "+errcode.From(err).Message)
	} else if copied {
		notes = append(notes, fmt.Sprintf("the profile %s has the session's cookies and storage for %s", login, urlmatch.Host(seen.Site)))
	}
	ran, err := t.recordNew(ctx, call, dir, seen, derived)
	// One command that does not run must not cost the others their recording.
	if failed := ran.failed(); failed != nil && len(failed) < len(ran.Examples) {
		notes = append(notes, "left out, since they do not run:\n"+indent(report{Examples: failed}.Text()))
		var examples []string
		for _, v := range failed {
			examples = append(examples, v.Example)
		}
		derived = derived.Without(examples)
		plan.Source, plan.Force = derived.Source, true
		if err := plan.Write(dir); err != nil {
			return command.Told{}, err
		}
		ran, err = t.recordNew(ctx, call, dir, seen, derived)
	}
	if strings.Contains(derived.Source, redact.Mask) {
		notes = append(notes, "warning: index.ts has "+redact.Mask+" where the session sent a credential; have the command get its own")
	}
	wrote := "wrote " + filepath.Join(plan.Name, "index.ts")
	if err != nil {
		why := errcode.From(err).Message
		if ran.GotSomewhere() {
			why = ran.Text()
		}
		return command.Told{}, errcode.Errorf(errcode.CheckFailed,
			"%s, but its examples do not run:\n%s\nmend it, and then run `deckhand plugin test %s --record`", wrote, why, plan.Name)
	}
	next := "a person can run: deckhand plugin install ./" + plan.Name
	if ran.GotSomewhere() {
		wrote, next = wrote+" and "+recording.File, "deckhand plugin test "+plan.Name+" --live; then "+next
	}
	words := strings.Join(slices.Concat([]string{wrote}, commandLines(derived), notes, []string{"next: " + next}), "\n")
	return command.Tell(words, "ok", true, "name", plan.Name, "path", dir, "commands", derived.Commands, "notes", notes), nil
}

func commandLines(derived derive.Plugin) (lines []string) {
	for _, cmd := range derived.Commands {
		line := fmt.Sprintf("  deckhand %s    from %s", cmd.Example, cmd.From)
		if cmd.Writes {
			line += "; it may write, so it was not run, and is never tested"
		}
		lines = append(lines, textfmt.ForTerminal(line))
	}
	return lines
}

// recordNew answers the read commands from the session's traffic. What that lacks, such as a page, is loaded once more,
// but no write is sent.
func (t *Toolset) recordNew(ctx context.Context, call *command.Call, dir string, seen derive.Session, made derive.Plugin) (report, error) {
	subject, err := t.subjectOf(ctx, call, dir)
	if err != nil || len(subject.examples) == 0 {
		return report{}, err
	}
	from := origin{masker: seen.Masker.Child(), maySend: func(r recording.Request) bool {
		return r.Method == http.MethodGet || slices.Contains(made.Queries, derive.QueryKey(r.Method, r.URL))
	}}
	for _, c := range seen.Cookies {
		from.masker.AddCookie(c.Name, c.Value)
	}
	for _, answer := range slices.Backward(seen.Answers) {
		from.masker.AddHeaders(answer.RequestHeaders)
		from.known = append(from.known, bridge.ExchangeOf(answer.Request, answer.JSON))
	}
	return subject.record(ctx, from)
}

// derive holds the session's queue while it reads the session.
func (t *Toolset) derive(
	ctx context.Context, call *command.Call, plan scaffold.Plan,
) (seen derive.Session, derived derive.Plugin, err error) {
	err = errcode.Errorf(errcode.NotFound,
		"the session %q has no page open, or is busy; do the job in it first, or name another with --session", session.NameOf(call.Client))
	s := t.Sessions.Serving(call)
	if s == nil {
		return seen, derived, err
	}
	s.Peek(func(tab *driver.Tab, traffic *network.Traffic) {
		seen = derive.Session{Site: cmp.Or(plan.URL, tab.URL()), Readings: s.History.Readings(), Answers: traffic.Answers()}
		seen.AddedHeaders = headerNames(call.Client.Settings.Header)
		seen.Masker = recording.NewMasker(call.Redactor)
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
		seen.Site = urlmatch.Origin(seen.Site)
		if urlmatch.Origin(tab.URL()) == seen.Site {
			seen.Storage, _ = storage.WebStorage(ctx, tab.Page, "local", "get", "", "") // a page may be denied it
		}
		seen.Cookies, err = s.Cookies(ctx)
		if err == nil {
			derived, err = derive.From(seen, plan.Name)
		}
	})
	return seen, derived, err
}

func headerNames(settings []string) (names []string) {
	for _, setting := range settings {
		header, _ := config.ParseHeader(setting) // checked when it was set
		names = append(names, strings.ToLower(header.Name))
	}
	return names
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
	isSent := func(c browser.Cookie) bool {
		return slices.ContainsFunc(hosts, func(host string) bool {
			return host == c.Domain || strings.HasPrefix(c.Domain, ".") && urlmatch.Covers([]string{c.Domain[1:]}, host)
		})
	}
	var state profile.State
	for _, c := range seen.Cookies {
		if isSent(c) {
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
	// What the profile holds for other sites stays.
	earlier, _, err := t.Sessions.Pools.Profiles.Read(name)
	if err != nil {
		return false, err
	}
	isReplaced := func(o profile.Origin) bool { return state.Origins != nil && o.Origin == seen.Site }
	state.Cookies = append(slices.DeleteFunc(earlier.Cookies, isSent), state.Cookies...)
	state.Origins = append(slices.DeleteFunc(earlier.Origins, isReplaced), state.Origins...)
	return true, locked.Replace(ctx, state)
}
