package chatcmd

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/process"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/feature/chat"
	"github.com/deckhand/deckhand/internal/feature/chat/engine"
	"github.com/deckhand/deckhand/internal/reply"
	"github.com/deckhand/deckhand/internal/session"
)

const maxSelectionLength = 8000

func variablesOf(client *command.Client, kind engine.Kind) []string {
	return slices.Concat([]string{"PATH"}, kind.Variables, client.Settings.ChatEnv)
}

// environment passes an engine only its own variables, so that it never sees another engine's API key.
func environment(client *command.Client, kind engine.Kind) []string {
	env := process.CleanEnv(os.Environ())
	for _, name := range variablesOf(client, kind) {
		if value := client.Env[name]; value != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}

func find(client *command.Client, kind engine.Kind) (string, error) {
	configured := map[string]string{"claude": client.Settings.ChatClaude, "codex": client.Settings.ChatCodex}
	return kind.Find(configured[kind.Name], client.Env["PATH"])
}

func firstInstalled(client *command.Client) (string, error) {
	var problems []error
	for _, kind := range engine.Kinds() {
		_, err := find(client, kind)
		if err == nil {
			return kind.Name, nil
		}
		problems = append(problems, err)
	}
	return "", errcode.Errorf(errcode.NotFound, "the chat needs one of these:\n%v", errors.Join(problems...))
}

// server is how an engine joins the person's session, or opens it again as it was.
func (t Toolset) server(name string, toolsets []string) (engine.Server, error) {
	self, err := os.Executable()
	server := engine.Server{
		Command: self,
		Args:    []string{"mcp", "--session", name, "--tools", strings.Join(toolsets, ",")},
		Env:     map[string]string{"DECKHAND_HOME": string(t.Home)},
	}
	open := t.Sessions.Named(name)
	if open == nil {
		return server, cmp.Or(err, errcode.Errorf(errcode.Cancelled, "the session was closed meanwhile"))
	}
	settings := open.Settings()
	for _, key := range config.Keys() {
		if value := key.Format(settings); value != "" && key.Name != "session" && (settings.IsExplicit(key.Name) || key.Name == "cdp") {
			server.Env[key.Variable()] = value
		}
	}
	for _, variable := range settings.Display {
		name, value, _ := strings.Cut(variable, "=")
		server.Env[name] = value
	}
	return server, err
}

// A location is the person's session and the tab in front.
type location struct {
	Session string    `json:"session"`
	Tab     *chat.Tab `json:"tab"`
	// Problem says why there is no tab.
	Problem string `json:"problem,omitempty"`
}

func (p location) Text() string {
	if p.Tab == nil {
		return strings.TrimSpace(fmt.Sprintf("session %s\n%s", p.Session, p.Problem))
	}
	return fmt.Sprintf("session %s\n%s %s\nselected: %s", p.Session, textfmt.Quote(p.Tab.Title), p.Tab.URL, textfmt.Quote(p.Tab.Selection))
}

type tabParams struct {
	Unread bool `json:"unread" help:"name only the session, and touch no tab"`
}

// locate is a call of its own, so that the session is free again when the agent needs it.
func (t Toolset) locate(ctx context.Context, client *command.Client, withTab bool) (at location, err error) {
	person := *client
	person.Settings.Session = cmp.Or(person.Settings.Session, session.DefaultName)
	reply := t.CallAs(ctx, &person, command.Request{Name: "chat tab", Args: fmt.Appendf(nil, `{"unread":%t}`, !withTab), WantsData: true})
	if reply.Err != nil {
		return at, reply.Err
	}
	err = json.Unmarshal(reply.Data, &at)
	return at, err
}

func tabCommand() *command.Command {
	return command.Define(command.Spec{
		Name: "chat tab", Scope: command.Browser, OwnChrome: true,
		Summary: "Show the session that the agent would work in, and what --tab would send.", Examples: []string{"chat tab"},
	}, func(ctx context.Context, call *command.Call, p tabParams) (location, error) {
		turn := session.Of(call)
		at := location{Session: turn.Name}
		if p.Unread {
			return at, nil
		}
		front, err := turn.InFront(ctx)
		var tab chat.Tab
		if err == nil {
			// A password field's selection is never its text.
			const source = "function(){return {url:location.href,title:document.title,selection:String(getSelection())}}"
			err = front.Probe(ctx, page.Isolated, source, &tab)
		}
		if err != nil {
			at.Problem = reply.Error(errcode.From(err))
			return at, ctx.Err()
		}
		shorten := func(text string, limit int) string { return textfmt.Shorten(call.Mask(text), limit) }
		at.Tab = &chat.Tab{
			URL: shorten(tab.URL, 2000), Title: shorten(tab.Title, 300), Selection: shorten(tab.Selection, maxSelectionLength),
		}
		return at, nil
	})
}
