package sshcmd

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/ssh/policy"
)

const maxConfigBytes = 4 << 20

type initParams struct {
	Print bool `json:"print" help:"print the policy, and write nothing"`
}

type starter struct {
	Path   string `json:"path,omitempty"`
	Policy string `json:"policy,omitempty"`
}

func (s starter) Print() string {
	if s.Path == "" {
		return strings.TrimSpace(s.Policy)
	}
	return "wrote a read-only policy to " + s.Path + "\nnext: `deckhand ssh add ID USER@HOST`"
}

func (t Toolset) initPolicy() *command.Command {
	return command.Define(personal(command.Spec{
		// The file named with --config need not exist yet.
		Name: "ssh init", Effect: command.Write, IgnoresSettings: true,
		Summary:  "Add a read-only starter policy to config.yaml, or to the file given with --config.",
		Details:  "It never replaces a policy that is there.",
		Examples: []string{"ssh init", "ssh init --print"},
	}), func(_ context.Context, call *command.Call, p initParams) (starter, error) {
		if p.Print {
			return starter{Policy: policy.Starter}, nil
		}
		path := cmp.Or(call.Client.Settings.ConfigFile, t.Home.Path("config.yaml"))
		return starter{Path: path}, t.Home.Locked("config", func() error { return appendStarter(path) })
	})
}

// appendStarter adds text rather than nodes, which leaves the rest of the file as its owner wrote it.
func appendStarter(path string) error {
	text, err := textfile.Read(path, maxConfigBytes)
	var before, after map[string]any
	if err == nil {
		err = yaml.Unmarshal([]byte(text), &before)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return errcode.Invalid("%s: %v", path, err)
	}
	for _, key := range []string{"security", "security_includes"} {
		if _, found := before[key]; found {
			return errcode.Invalid("%s already has `%s`, and was left as it is; `deckhand ssh init --print` shows the starter policy",
				path, key)
		}
	}
	text = strings.TrimRight(text, "\n")
	if text != "" {
		text += "\n\n"
	}
	text += policy.Starter
	if yaml.Unmarshal([]byte(text), &after) != nil || after["security"] == nil {
		return errcode.Invalid("%s is laid out so that nothing can be added at its end; paste in what `deckhand ssh init --print` shows",
			path)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := store.WriteFile(path, []byte(text)); err != nil {
		return errcode.Invalid("cannot write %s: %v", path, textfile.Cause(err))
	}
	return nil
}
