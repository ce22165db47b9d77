package admin

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/files"
	"github.com/deckhand/deckhand/internal/session"
	"github.com/deckhand/deckhand/internal/session/profile"
)

const maxState = 256 << 20

type profileParams struct {
	Name string `json:"name" is:"required" help:"the profile"`
}

type exportParams struct {
	profileParams
	Output string `json:"output" alias:"o,file" help:"the file to write; standard output by default"`
}

type importParams struct {
	profileParams
	File  string `json:"file" is:"required" help:"a Playwright storage state, a JSON list of cookies, or a Netscape cookies.txt"`
	Force bool   `json:"force" help:"replace a profile that holds logins"`
}

type profileInfo struct {
	Name    string `json:"name"`
	Cookies int    `json:"cookies"`
	Origins int    `json:"origins"`
	Problem string `json:"problem,omitempty"`
}

func contentOf(state profile.State) string {
	return textfmt.Count(len(state.Cookies), "cookie") + " and the storage of " + textfmt.Count(len(state.Origins), "origin")
}

// Profiles declares `deckhand profile ...`. forgetPages deletes what search remembers for one.
func Profiles(manager *session.Manager, forgetPages func(profile string) (int, error)) []*command.Command {
	spec := func(verb, args, summary, example string, effect command.Effect) command.Spec {
		return command.Spec{
			Name: "profile " + verb, Topic: topic, Args: args, Effect: effect, Summary: summary,
			Examples: []string{"profile " + verb + example},
		}
	}
	p := profiles{manager, forgetPages}
	return []*command.Command{
		command.Define(spec("list", "", "List the stored profiles.", "", command.Read), p.list),
		command.Define(spec("export", "name [output]", "Write a profile's logins as a Playwright storage state.", " work work.json",
			command.Write), p.export),
		command.Define(spec("import", "name file", "Make a profile from a storage state or cookies.", " work work.json", command.Write),
			p.load),
		command.Define(spec("delete", "name", "Delete a profile, and so sign out of everything in it.", " work", command.Destructive),
			p.remove),
	}
}

type profiles struct {
	*session.Manager
	forgetPages func(profile string) (int, error)
}

func (p profiles) list(context.Context, *command.Call, command.None) (command.Told, error) {
	names, err := p.Pools.Profiles.Names()
	list, lines := make([]profileInfo, len(names)), make([]string, len(names))
	for i, name := range names {
		state, _, err := p.Pools.Profiles.Read(name)
		list[i], lines[i] = profileInfo{Name: name, Cookies: len(state.Cookies), Origins: len(state.Origins)}, name+": "+contentOf(state)
		if err != nil {
			list[i].Problem, lines[i] = err.Error(), name+": "+err.Error()
		}
	}
	return command.Tell(cmp.Or(strings.Join(lines, "\n"), "no profile is stored"), "profiles", list), err
}

func missingProfile(name string) error {
	return errcode.Errorf(errcode.NotFound, "there is no profile %q; %s lists them", name, command.Mention("profile list"))
}

func (p profiles) export(ctx context.Context, call *command.Call, params exportParams) (any, error) {
	if err := p.Pools.SaveLogins(ctx); err != nil {
		return nil, err
	}
	state, found, err := p.Pools.Profiles.Read(params.Name)
	if err != nil {
		return nil, err
	}
	if !found && !p.inUse(params.Name) {
		return nil, missingProfile(params.Name)
	}
	omitted := state.Omitted()
	for _, origin := range slices.Sorted(maps.Keys(omitted)) {
		call.Note(fmt.Sprintf("the export lacks %s of %s, such as keys, blobs or a large store; a login there may not carry over",
			textfmt.Count(omitted[origin], "IndexedDB record"), origin))
	}
	data, err := json.MarshalIndent(state, "", "  ")
	if err != nil || params.Output == "" {
		return state, err
	}
	path, err := files.Access{Home: p.Home, Client: call.Client}.Save(params.Output, append(data, '\n'), true)
	return command.Tell(fmt.Sprintf("saved %s to %s; whoever has that file is signed in as you", contentOf(state), path), "ok", true,
		"name", params.Name, "path", path), err
}

func (p profiles) inUse(name string) bool {
	return slices.ContainsFunc(p.All(), func(s *session.Session) bool { return s.Profile == name })
}

func (p profiles) load(ctx context.Context, call *command.Call, params importParams) (command.Told, error) {
	path, err := files.Access{Home: p.Home, Client: call.Client}.Readable(params.File)
	if err != nil {
		return command.Told{}, err
	}
	var state profile.State
	text, err := textfile.Read(path, maxState)
	if err == nil {
		state, err = profile.Parse(text)
	}
	if err != nil {
		return command.Told{}, errcode.Invalid("cannot import %s: %v", params.File, err)
	}
	locked, err := p.Pools.Profiles.Lock(params.Name)
	if err != nil {
		return command.Told{}, err
	}
	defer locked.Close()
	old, _, err := p.Pools.Profiles.Read(params.Name)
	if !params.Force && (err != nil || len(old.Cookies)+len(old.Origins) > 0 || locked.Folder.HasSiteData()) {
		return command.Told{}, errcode.Invalid("the profile %q exists; add --force to replace it, or choose another name", params.Name)
	}
	told := command.Tell(fmt.Sprintf("imported %s into %q", contentOf(state), params.Name), "ok", true, "name", params.Name,
		"cookies", len(state.Cookies), "origins", len(state.Origins))
	if expired := state.Expired(); expired > 0 {
		told.Words += fmt.Sprintf("; %d of the cookies had expired", expired)
	}
	return told, locked.Replace(ctx, state)
}

func (p profiles) remove(ctx context.Context, _ *command.Call, params profileParams) (command.Told, error) {
	locked, err := p.Pools.Profiles.Lock(params.Name)
	if err != nil {
		return command.Told{}, err
	}
	defer locked.Close()
	forgotten, err := p.forgetPages(params.Name)
	if err != nil {
		return command.Told{}, err
	}
	found, err := locked.Delete(ctx)
	if !found && forgotten == 0 {
		err = missingProfile(params.Name)
	}
	return command.Tell(fmt.Sprintf("deleted the profile %q", params.Name), "ok", true, "name", params.Name), err
}
