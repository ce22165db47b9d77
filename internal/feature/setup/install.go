// Package setup declares the commands that get a machine ready: install, uninstall, skill and doctor.
package setup

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/spelling"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/setup/install"
)

const topic = "Set up"

type installParams struct {
	Client  string `json:"client" help:"claude-code, claude-desktop, codex, cursor, vscode, gemini or opencode"`
	Project bool   `json:"project" help:"use the project's file in this folder, not the user's"`
	DryRun  bool   `json:"dry_run" help:"show the change, and make none"`
	NoSkill bool   `json:"no_skill" help:"leave the skill alone, which teaches the command line"`
}

// desktopVariables lead to the person's screen, keychain, ssh-agent and proxy.
const desktopVariables = `SSH_AUTH_SOCK DISPLAY WAYLAND_DISPLAY XAUTHORITY XDG_RUNTIME_DIR DBUS_SESSION_BUS_ADDRESS
	HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy`

// Install declares install, uninstall and skill. variables names those that a client's configuration reads.
func Install(home store.Home, registry *command.Registry, variables func(*command.Client) []string) []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "install", Args: "client", Topic: topic, Local: true,
			Summary: "Register deckhand as an MCP server with an agent program, and give that the skill.",
			Details: "Settings given as flags, such as --tools, go into the entry. The rest of the file stays as it is, " +
				"and a backup is kept.",
			Examples: []string{"install claude-code", "install codex --tools browser,ssh --dry-run", "install vscode --project"},
		}, func(_ context.Context, call *command.Call, p installParams) (change, error) {
			if err := registry.CheckToolsets(call.Client.Settings.Tools); err != nil {
				return change{}, err
			}
			if _, err := p.find(); err != nil {
				return change{}, err
			}
			launch, err := launchOf(home, call)
			if err != nil {
				return change{}, err
			}
			launch.Variables = append(strings.Fields(desktopVariables), variables(call.Client)...)
			if isInNpxCache(launch.Program) {
				call.Note("note: this program is in npx's cache, so the entry stops working when that is cleared; `npm install -g` lasts")
			}
			words := strings.Join(launch.Args, " ")
			if p.Project && redact.Credentials(words) != words {
				return change{}, errcode.Invalid(
					"a project's file is often shared, so no password goes into it; use `deckhand config set proxy` instead")
			}
			result, err := p.edit(call, true, func(edit *install.Edit) error { return edit.Add(launch) })
			result.runs = redact.Credentials(words)
			return result, err
		}),
		command.Define(command.Spec{
			Name: "uninstall", Args: "client", Topic: topic, Local: true, IgnoresSettings: true,
			Summary:  "Take deckhand out of an agent program's settings.",
			Examples: []string{"uninstall cursor"},
		}, func(_ context.Context, call *command.Call, p installParams) (change, error) {
			return p.edit(call, false, (*install.Edit).Remove)
		}),
		command.Define(command.Spec{
			Name: "skill", Topic: topic, Local: true, IgnoresSettings: true,
			Summary:  "Print the SKILL.md that teaches an agent with a shell to use this command line.",
			Examples: []string{"skill"},
		}, func(context.Context, *command.Call, command.None) (skill, error) { return skill(skillText), nil }),
	}
}

func thisMachine(workDir string) (install.Machine, error) {
	userHome, err := os.UserHomeDir()
	return install.Machine{OS: runtime.GOOS, UserHome: userHome, WorkDir: workDir, Getenv: os.Getenv}, err
}

func (p installParams) find() (install.Client, error) {
	var names []string
	for _, client := range install.Clients() {
		if slices.ContainsFunc(client.Names(), func(name string) bool { return spelling.Fold(name) == spelling.Fold(p.Client) }) {
			return client, nil
		}
		names = append(names, client.Name)
	}
	if p.Client == "" {
		return install.Client{}, errcode.Invalid("name a client: %s", strings.Join(names, ", "))
	}
	return install.Client{}, errcode.Invalid("there is no client %q; choose from %s", p.Client, strings.Join(names, ", "))
}

func (p installParams) edit(call *command.Call, installs bool, apply func(*install.Edit) error) (change, error) {
	client, err := p.find()
	if err != nil {
		return change{}, err
	}
	machine, err := thisMachine(call.Client.WorkDir)
	if err != nil {
		return change{}, err
	}
	path := client.File(machine, p.Project)
	if path == "" {
		return change{}, errcode.Invalid("%s has no settings for a project; leave out --project", client.Title)
	}
	edit, err := client.Open(path)
	if err == nil {
		err = apply(edit)
	}
	if err != nil {
		return change{}, err
	}
	result := change{
		Client: client.Name, File: path, Changed: edit.After != edit.Before, DryRun: p.DryRun, title: client.Title, installs: installs,
	}
	if p.DryRun {
		result.Diff = edit.Diff()
	} else if result.Changed {
		call.Audit("file", path)
		result.Backup, err = edit.Save()
	}
	skillFile := client.SkillFile(machine, p.Project)
	if err != nil || skillFile == "" || p.NoSkill {
		return result, err
	}
	if installs {
		result.Skill, err = p.addSkill(skillFile)
	} else {
		result.Skill, err = p.removeSkill(skillFile)
	}
	if err != nil {
		return result, fmt.Errorf("%s is as it should be, but %w", path, err)
	}
	if result.Skill != nil && result.Skill.Changed && !p.DryRun {
		call.Audit("skill", skillFile)
	}
	return result, nil
}

type change struct {
	Client  string       `json:"client"`
	File    string       `json:"file"`
	Changed bool         `json:"changed"`
	DryRun  bool         `json:"dry_run,omitempty"`
	Diff    string       `json:"diff,omitempty"`
	Backup  string       `json:"backup,omitempty"`
	Skill   *skillChange `json:"skill,omitempty"`

	title    string
	installs bool
	runs     string // the entry's arguments
}

func (c change) Text() string {
	if c.Skill == nil || c.Skill.words == "" {
		return c.entryText()
	}
	return strings.TrimSuffix(c.entryText(), "; nothing changed") + "\n" + c.Skill.words
}

func (c change) entryText() string {
	switch {
	case !c.Changed && c.installs:
		return "deckhand is already in " + c.File + "; nothing changed"
	case !c.Changed:
		return "deckhand is not in " + c.File + "; nothing changed"
	case c.DryRun:
		return "would change " + c.File + "\n" + c.Diff
	case c.Backup == "":
		return fmt.Sprintf("created %s\nrestart %s for it to take effect", c.File, c.title)
	case c.installs:
		return fmt.Sprintf("changed %s\nthe entry runs `deckhand %s`, whatever flags it had before\nthe old file is kept as %s\n"+
			"restart %s for it to take effect", c.File, c.runs, c.Backup, c.title)
	default:
		return fmt.Sprintf("changed %s\nthe old one is kept as %s\nrestart %s for it to take effect", c.File, c.Backup, c.title)
	}
}
