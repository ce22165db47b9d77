// Package livecmd declares `deckhand live ...`, by which a person watches and steers any session.
package livecmd

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/live"
	"github.com/deckhand/deckhand/internal/session"
	"github.com/deckhand/deckhand/internal/session/writes"
)

const (
	pollInterval = 200 * time.Millisecond
	maxNote      = 2000
)

type toolset struct {
	sessions *session.Manager
	timeline *live.Timeline
}

type sessionParams struct {
	ID string `json:"id" help:"a session's name, or its id from live list; this client's own by default"`
}

// SessionWanted implements [live.Aimed].
func (p sessionParams) SessionWanted() string { return p.ID }

type resumeParams struct {
	sessionParams
	Note   string `json:"note" is:"private" help:"what the agent should know"`
	Refuse bool   `json:"refuse" help:"turn down what the agent asked for"`
}

func (p resumeParams) Validate() error {
	if utf8.RuneCountInString(p.Note) > maxNote {
		return errcode.Invalid("a note has at most %d characters", maxNote)
	}
	return nil
}

type news struct {
	Sessions []live.Session `json:"sessions"`
	// Requests are the writes that wait for an answer, in any session.
	Requests []writes.Question `json:"requests"`
	// Calls are those that have begun or ended since the last event.
	Calls []live.Entry `json:"calls,omitempty"`
}

// Commands declares them.
func Commands(sessions *session.Manager, timeline *live.Timeline) []*command.Command {
	t := toolset{sessions, timeline}
	commands := slices.Concat(t.holding(), t.steering(), t.answering(), []*command.Command{preferencesCommand(sessions.Home)})
	for _, cmd := range commands {
		cmd.Topic = "Serve"
	}
	return commands
}

func (t toolset) holding() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "live list", Summary: "List the sessions that have a tab, agents' own too, with their ids.",
			Examples: []string{"live list"},
		}, t.list),
		command.Define(command.Spec{
			Name: "live pause", Args: "[id]", Effect: command.Write, Summary: "Refuse a session's calls until it is resumed.",
			Details:  "A call that has begun goes on, and a chain or a flow stops after its step. The agent gets BUSY, with the reason.",
			Examples: []string{"live pause work"},
		}, func(_ context.Context, call *command.Call, p sessionParams) (command.Told, error) {
			s, err := t.find(call, p)
			if err != nil {
				return command.Told{}, err
			}
			return command.Tell("paused; hand it back with "+command.Mention("live resume"), "ok", true), s.Takeover.Pause()
		}),
		command.Define(command.Spec{
			Name: "live resume", Args: "[id]", Effect: command.Write, Summary: "Hand a paused session back, and save its logins.",
			Examples: []string{"live resume work", "live resume --note 'Take the blue one'", "live resume --refuse"},
			Details:  "With no id, it also finds the one session that is asking for a person.",
		}, func(ctx context.Context, call *command.Call, p resumeParams) (command.Told, error) {
			s, err := t.findPaused(call, p.sessionParams)
			if err != nil {
				return command.Told{}, err
			}
			if err := s.Takeover.Resume(ctx, session.HandBack{Note: p.Note, Refused: p.Refuse}); err != nil {
				return command.Told{}, fmt.Errorf("the session is handed back, but its logins were not saved: %w", err)
			}
			if p.Refuse {
				return command.Tell("refused, and handed back", "ok", true), nil
			}
			return command.Tell("handed back", "ok", true), nil
		}),
		command.Define(command.Spec{
			Name: "live close", Args: "[id]", Effect: command.Destructive,
			Summary: "Close any session. In your own browser, its tabs stay open.", Examples: []string{"live close work"},
		}, func(_ context.Context, call *command.Call, p sessionParams) (command.Told, error) {
			s, err := t.find(call, p)
			if err == nil {
				s.Detach()
			}
			return command.Tell("closed", "ok", true), err
		}),
		command.Define(command.Spec{
			Name: "live follow", Timeout: -1, Summary: "For the UI: report the sessions and the calls whenever they change.",
			Examples: []string{"live follow"},
		}, t.follow),
	}
}

func (t toolset) find(call *command.Call, p sessionParams) (*session.Session, error) {
	wanted := cmp.Or(p.ID, session.NameOf(call.Client))
	if s := live.Find(t.sessions, wanted); s != nil {
		return s, nil
	}
	return nil, errcode.Errorf(errcode.NotFound, "no session %.60q is open; %s lists them", wanted, command.Mention("live list"))
}

// findPaused prefers the only session that asks for a person to a client's own that is not paused.
func (t toolset) findPaused(call *command.Call, p sessionParams) (*session.Session, error) {
	own, err := t.find(call, p)
	asking := slices.DeleteFunc(t.sessions.All(), func(s *session.Session) bool { return s.Takeover.Reason() == "" })
	switch {
	case p.ID != "" || call.Client.Settings.Session != "" || len(asking) == 0 || err == nil && own.Takeover.IsPaused():
		return own, err
	case len(asking) > 1:
		return nil, errcode.Errorf(errcode.Ambiguous,
			"%d sessions are asking; give an id from %s", len(asking), command.Mention("live list"))
	}
	return asking[0], nil
}

func (t toolset) list(ctx context.Context, _ *command.Call, _ command.None) (command.Told, error) {
	all := (&live.Monitor{Sessions: t.sessions}).List(ctx)
	var lines []string
	for _, s := range all {
		line := fmt.Sprintf("%s %s: %s", s.ID, cmp.Or(s.Name, "(an agent's own)"), textfmt.Count(len(s.Tabs), "tab"))
		if s.Paused {
			line += ", paused"
		}
		if at := slices.IndexFunc(s.Tabs, func(tab live.Tab) bool { return tab.Active }); at >= 0 {
			line += " " + redact.Credentials(s.Tabs[at].URL)
		}
		if s.Reason != "" {
			line += "\n  asks for a person: " + textfmt.Quote(s.Reason)
		}
		lines = append(lines, line)
	}
	return command.Tell(cmp.Or(strings.Join(lines, "\n"), "no session has a tab"), "sessions", all), nil
}

func needsUI(call *command.Call) error {
	if call.Client.Front == command.UI {
		return nil
	}
	return errcode.Errorf(errcode.Unsupported, "only the UI can show this; open it with %s", command.Mention("ui"))
}

func (t toolset) follow(ctx context.Context, call *command.Call, _ command.None) (command.Silent, error) {
	monitor := &live.Monitor{Sessions: t.sessions}
	var told news
	for revision, err := 0, needsUI(call); ; err = clock.Sleep(ctx, pollInterval) {
		if err != nil {
			return command.Silent{}, err
		}
		now := news{Sessions: monitor.List(ctx)}
		now.Requests, _ = t.sessions.Questions.List()
		now.Calls, revision = t.timeline.Since(revision)
		if now.Calls != nil || !reflect.DeepEqual(told, now) {
			call.Emit(now)
		}
		told = news{Sessions: now.Sessions, Requests: now.Requests}
	}
}
