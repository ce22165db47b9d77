package admin

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/session"
)

type sessionParams struct {
	Name string `json:"name" help:"the session; by default that of --session, or default"`
}

func (p sessionParams) Validate() error {
	if p.Name == "" {
		return nil
	}
	return config.CheckName(p.Name)
}

func (p sessionParams) of(call *command.Call) string {
	return cmp.Or(p.Name, session.NameOf(call.Client))
}

type openParams struct {
	URL string `json:"url" help:"a page to open in it"`
	sessionParams
}

// SessionName implements session.Named.
func (p openParams) SessionName() string { return p.Name }

type closeParams struct {
	sessionParams
	All bool `json:"all" help:"every named session"`
}

type sessionInfo struct {
	ID         string    `json:"id"`
	Name       string    `json:"name"`
	URL        string    `json:"url"`
	CreatedAt  time.Time `json:"createdAt"`
	IsHeadless bool      `json:"isHeadless"`
	Profile    string    `json:"profile"`
	Tabs       int       `json:"tabs"`
}

func infoOf(s *session.Session) sessionInfo {
	info := sessionInfo{
		ID: s.ID, Name: s.Name, CreatedAt: s.Created.UTC(), IsHeadless: !s.Settings().Headed && s.Settings().CDP == "", Profile: s.Profile,
		Tabs: len(s.Pages()),
	}
	if current := s.Current(); current != nil {
		info.URL = redact.Credentials(s.Redactor().Text(current.URL()))
	}
	return info
}

// Sessions declares `deckhand session ...`.
func Sessions(manager *session.Manager) []*command.Command {
	end := func(verb, summary string) *command.Command {
		return command.Define(command.Spec{
			Name: "session " + verb, Topic: topic, Args: "[name]", Effect: command.Destructive, Summary: summary,
			Examples: []string{"session " + verb + " work", "session " + verb + " --all"},
		}, func(_ context.Context, call *command.Call, p closeParams) (command.Told, error) {
			return closeSessions(manager, p.of(call), p.All, verb == "kill")
		})
	}
	return []*command.Command{
		command.Define(command.Spec{
			Name: "session open", Topic: topic, Args: "[url]", Scope: command.Page, Effect: command.Write, Turn: command.Recovers,
			Summary: "Open a named session. Any command does this by itself.",
			Details: "Flags such as --headed, --cdp, --proxy, --via and --allowed-domains hold until the session is closed.",
			Examples: []string{
				"session open shop.example --name work --headed", "session open --cdp auto",
				"session open http://localhost:9090 --via web-1",
			},
		}, openSession),
		command.Define(command.Spec{
			Name: "session list", Aliases: []string{"session ls"}, Topic: topic, Summary: "List the open sessions.",
			Examples: []string{"session list"},
		}, func(context.Context, *command.Call, command.None) (command.Told, error) {
			list, lines := []sessionInfo{}, []string{}
			for _, s := range manager.All() {
				info := infoOf(s)
				list = append(list, info)
				lines = append(lines,
					fmt.Sprintf("%s: %s, profile %s %s", cmp.Or(info.Name, "(an agent's own)"), textfmt.Count(info.Tabs, "tab"),
						cmp.Or(info.Profile, "none"), info.URL))
			}
			return command.Tell(cmp.Or(strings.Join(lines, "\n"), "no session is open"), "sessions", list), nil
		}),
		end("close", "Save a session's logins and close its tabs."),
		end("kill", "Close a session, and end its browser at once if no other session uses it."),
	}
}

func openSession(ctx context.Context, call *command.Call, p openParams) (command.Told, error) {
	turn := session.Of(call)
	text := fmt.Sprintf("the session %q is open", turn.Name)
	if p.URL != "" {
		args, err := textfmt.JSON(map[string]string{"url": p.URL})
		if err != nil {
			return command.Told{}, err
		}
		reply := call.Step(ctx, command.Request{Name: "goto", Args: args}, false)
		if reply.Err != nil {
			return command.Told{}, fmt.Errorf("%s, but %w", text, reply.Err)
		}
		text += "\n" + reply.Text
	}
	return command.Tell(text, "ok", true, "id", turn.ID, "name", turn.Name, "url", infoOf(turn.Session).URL), nil
}

func closeSessions(manager *session.Manager, name string, all, kill bool) (command.Told, error) {
	closed := []string{}
	for _, s := range manager.All() {
		if s.Name != "" && (all || s.Name == name) {
			s.Close()
			closed = append(closed, s.Name)
		}
	}
	told := command.Tell("closed "+cmp.Or(strings.Join(closed, ", "), "nothing"), "ok", true, "name", name, "closed", closed)
	if len(closed) == 0 && !all {
		return told, errcode.Errorf(errcode.NotFound, "no session %q is open; %s lists them", name, command.Mention("session list"))
	}
	if kill {
		manager.Pools.EndUnusedBrowsers()
		told = told.With("killed", true)
	}
	return told, nil
}
