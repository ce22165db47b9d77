package plugincmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/plugin/manifest"
	"github.com/deckhand/deckhand/internal/feature/plugin/scaffold"
	"github.com/deckhand/deckhand/internal/session/policy"
)

type createParams struct {
	Name        string `json:"name" is:"required" help:"of the folder, the plugin and its site"`
	Template    string `json:"template" alias:"t" enum:"static,dynamic,login,api,weibo" help:"what to start from; static by default"`
	FromSession bool   `json:"from_session" help:"write the commands from what the session has done and read"`
	URL         string `json:"url" help:"the site's address; by default http://localhost:8000, or the session's page"`
	Force       bool   `json:"force" help:"replace the files of a folder that is not empty"`
}

func (p createParams) Validate() error {
	if p.FromSession && p.Template != "" {
		return errors.New("give template or from_session, not both")
	}
	if p.Template == "weibo" && p.URL != "" {
		return errors.New("the template weibo has its own url")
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
