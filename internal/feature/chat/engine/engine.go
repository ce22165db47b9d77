// Package engine runs the person's own agent program, and turns what it says into one kind of event.
// It never touches the program's login.
package engine

import (
	"cmp"
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
)

// ServerName is what an engine knows deckhand's MCP server by.
const ServerName = "deckhand"

// An Engine is one running program, with one conversation. Its methods do not wait for the program.
type Engine interface {
	// Send begins a turn, which ends with an [Ended].
	Send(Message)
	// Answer answers an [Asked].
	Answer(question string, allow bool, reason string)
	// Interrupt asks for the turn to end.
	Interrupt()
	// Close ends the program with all its children, and waits for that. No event follows.
	Close()
}

// A Message is what the person says.
type Message struct {
	Text   string
	Images []command.Image
}

// A Launch is how an engine is started.
type Launch struct {
	Program string
	Env     []string
	// Dir is where it works, and Scratch a private folder for the files that it is started with.
	Dir, Scratch string
	// Resume is the engine's own name for the conversation to go on with.
	Resume       string
	Model        string
	Instructions string
	Server       Server
	Reach        Reach
	// AcceptEdits lets it change the files in Dir unasked.
	AcceptEdits bool
	// Options are the engine's own, each NAME or NAME=VALUE.
	Options []string
	// OnEvent gets the events in order, from one goroutine.
	OnEvent func(Event)
}

// Reach is which of its own tools an engine has.
type Reach int

// The reaches, narrowest first.
const (
	DeckhandOnly Reach = iota
	Project            // also those for files and the shell
	Everything         // whatever the person has set it up with
)

// A Server is how the engine starts deckhand's MCP server.
type Server struct {
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env"`
}

// A Kind is one of the programs that can be an engine.
type Kind struct {
	Name, Title string
	// Install and SignIn are command lines.
	Install, SignIn string
	// Variables are those that tell it how to reach its model.
	Variables []string
	// reserved are the options that deckhand's own use of it depends on.
	reserved []string
	start    func(context.Context, Kind, Launch) (Engine, error)
}

// Kinds lists the engines, the preferred one first.
func Kinds() []Kind {
	return []Kind{{
		Name: "claude", Title: "Claude Code",
		Install: "npm install -g @anthropic-ai/claude-code", SignIn: "claude auth login", start: startClaude,
		Variables: strings.Fields(`ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_BASE_URL ANTHROPIC_CUSTOM_HEADERS ANTHROPIC_MODEL
			CLAUDE_CONFIG_DIR CLAUDE_CODE_OAUTH_TOKEN CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC NODE_EXTRA_CA_CERTS`),
		reserved: strings.Fields("print input-format output-format resume continue session-id fork-session " +
			"permission-prompt-tool permission-prompts"),
	}, {
		Name: "codex", Title: "Codex", Install: "npm install -g @openai/codex", SignIn: "codex login", start: startCodex,
		Variables: strings.Fields("OPENAI_API_KEY OPENAI_BASE_URL CODEX_HOME CODEX_API_KEY"),
		reserved:  []string{"mcp_servers", "mcp_servers." + ServerName},
	}}
}

// Named returns the kind of that name.
func Named(name string) (Kind, error) {
	for _, kind := range Kinds() {
		if kind.Name == name {
			return kind, nil
		}
	}
	return Kind{}, errcode.Invalid("there is no engine %q; choose claude or codex", name)
}

// Find returns the program's path, and does not run it. configured is its setting, or "". folders is
// the person's PATH, which may not be the daemon's.
func (k Kind) Find(configured, folders string) (string, error) {
	name := cmp.Or(configured, k.Name)
	candidates := []string{name}
	if !filepath.IsAbs(name) {
		for _, folder := range filepath.SplitList(folders) {
			candidates = append(candidates, filepath.Join(folder, name))
		}
	}
	for _, candidate := range slices.DeleteFunc(candidates, func(path string) bool { return !filepath.IsAbs(path) }) {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	if configured != "" {
		return "", errcode.Errorf(errcode.NotFound, "the setting chat_%s names %q, which is no program", k.Name, configured)
	}
	return "", errcode.Errorf(errcode.NotFound,
		"%s is not installed, or not on the PATH; install it with `%s`, or name it with `deckhand config set chat_%s PATH`",
		k.Title, k.Install, k.Name)
}

// CheckOptions refuses what is no option, and those that would cut deckhand off from the engine.
func (k Kind) CheckOptions(options []string) error {
	for _, option := range options {
		switch name, _, _ := splitOption(option); {
		case name == "" || strings.ContainsAny(name, " \t\r\n"):
			return errcode.Invalid("write an option as NAME or NAME=VALUE, and not %.60q", option)
		case slices.Contains(k.reserved, name):
			return errcode.Invalid("deckhand sets the option %s itself, to talk to %s", name, k.Title)
		}
	}
	return nil
}

func splitOption(option string) (name, value string, hasValue bool) {
	return strings.Cut(strings.TrimLeft(strings.TrimSpace(option), "-"), "=")
}

// Start starts the program. ctx covers only the start.
func (k Kind) Start(ctx context.Context, launch Launch) (Engine, error) {
	return k.start(ctx, k, launch)
}

func (k Kind) signedOut() error {
	return errcode.Errorf(errcode.AuthRequired,
		"%s is signed out, or its key was refused; run `%s` in a terminal, then send the message again", k.Title, k.SignIn)
}

func (k Kind) failed(message string) error {
	return errcode.Errorf(errcode.PlatformError, "%s says: %.2000s", k.Title, cmp.Or(strings.TrimSpace(message), "the turn failed"))
}
