package livecmd

import (
	"context"
	"strconv"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/input"
	"github.com/deckhand/deckhand/internal/driver/media"
	"github.com/deckhand/deckhand/internal/driver/remote"
	"github.com/deckhand/deckhand/internal/session"
	"github.com/deckhand/deckhand/internal/session/policy"
)

const maxTouches = 1000

type tabParams struct {
	sessionParams
	Tab *int `json:"tab" min:"0" help:"the tab's number; the current one by default"`
}

type inputParams struct {
	tabParams
	Events []input.Event `json:"events" is:"required,private" help:"up to 1,000, in order, as JSON"`
}

func (p inputParams) Validate() error {
	if len(p.Events) > maxTouches {
		return errcode.Invalid("there are %d events; send at most %d at a time", len(p.Events), maxTouches)
	}
	return nil
}

type goParams struct {
	tabParams
	To string `json:"to" is:"required" help:"an address, or back, forward or reload"`
}

type dialogParams struct {
	tabParams
	Accept bool    `json:"accept" help:"answer OK, and not Cancel"`
	Text   *string `json:"text" is:"private" help:"for a prompt"`
}

type authParams struct {
	tabParams
	Username string `json:"username" help:"the user name"`
	Password string `json:"password" is:"private" help:"the password"`
}

type takeParams struct {
	TabID int `json:"tab_id" is:"required" help:"the browser's id of the tab"`
}

func (t toolset) steering() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "live watch", Args: "[id]", Timeout: -1, Summary: "For the UI: report a tab's picture whenever it changes.",
			Examples: []string{"live watch work"},
		}, t.watch),
		command.Define(command.Spec{
			Name: "live input", Args: "[id]", Effect: command.Write, Unaudited: true,
			Summary:  "For the UI: pass a person's mouse, keys and input method on to a tab.",
			Examples: []string{`live input work --events '[{"type":"text","text":"hello"}]'`},
		}, func(ctx context.Context, call *command.Call, p inputParams) (command.Told, error) {
			var picker *remote.Picker
			sent, err := t.steer(call, p.tabParams, func(tab *driver.Tab) error {
				err := tab.Remote.Send(ctx, p.Events)
				picker = tab.Remote.PickerAfter(ctx, p.Events)
				return err
			})
			return sent.With("picker", picker), err
		}),
		t.chooseCommand(),
		command.Define(command.Spec{
			Name: "live auth", Args: "[id]", Effect: command.Write, Summary: "For the UI: answer a tab's HTTP Basic or Digest challenge.",
			Examples: []string{"live auth work --username ann --password made-up"},
		}, func(ctx context.Context, call *command.Call, p authParams) (command.Told, error) {
			s, tab, err := t.findTab(call, p.tabParams)
			if err != nil {
				return command.Told{}, err
			}
			s.Takeover.NoteInput(tab)
			return command.Tell("signed in", "ok", true), s.AnswerChallenge(ctx, tab, p.Username, p.Password)
		}),
		command.Define(command.Spec{
			Name: "live go", Args: "id to", Effect: command.Write,
			Summary:  "For the UI: use a tab's address bar, also while its session is paused.",
			Examples: []string{"live go work shop.example/login", "live go work back"},
		}, func(ctx context.Context, call *command.Call, p goParams) (command.Told, error) {
			return t.steer(call, p.tabParams, func(tab *driver.Tab) error {
				if by, isStep := map[string]int{"back": -1, "reload": 0, "forward": 1}[p.To]; isStep {
					return tab.Remote.Traverse(ctx, by)
				}
				// The session's agent will read the page, so only what an agent may open.
				address, err := policy.Address(&command.Client{}, p.To)
				if err != nil {
					return err
				}
				return tab.Remote.Navigate(ctx, address)
			})
		}),
		command.Define(command.Spec{
			Name: "live take", Args: "tab_id", Scope: command.Browser,
			Summary:  "For the side panel: make one of your browser's tabs the session's current one.",
			Examples: []string{"live take 1207 --cdp extension"},
		}, func(ctx context.Context, call *command.Call, p takeParams) (command.Told, error) {
			_, err := session.Of(call).SwitchToID(ctx, strconv.Itoa(p.TabID))
			return command.Tell("taken", "ok", true), err
		}),
		command.Define(command.Spec{
			Name: "live dialog", Args: "[id]", Effect: command.Write, Summary: "For the UI: answer a tab's alert, confirm or prompt.",
			Examples: []string{"live dialog work --accept"},
		}, func(ctx context.Context, call *command.Call, p dialogParams) (command.Told, error) {
			return t.steer(call, p.tabParams, func(tab *driver.Tab) error {
				_, err := tab.AnswerDialog(ctx, p.Accept, p.Text)
				return err
			})
		}),
	}
}

func (t toolset) findTab(call *command.Call, p tabParams) (*session.Session, *driver.Tab, error) {
	s, err := t.find(call, p.sessionParams)
	if err != nil {
		return nil, nil, err
	}
	for _, tab := range s.DrivenTabs() {
		if p.Tab == nil && tab.Page == s.Current() || p.Tab != nil && tab.Number == *p.Tab {
			return s, tab.Page, nil
		}
	}
	return nil, nil, errcode.Errorf(errcode.NotFound, "the tab has been closed")
}

func (t toolset) steer(call *command.Call, p tabParams, do func(*driver.Tab) error) (command.Told, error) {
	s, tab, err := t.findTab(call, p)
	if err != nil {
		return command.Told{}, err
	}
	s.Takeover.NoteInput(tab)
	return command.Tell("sent", "ok", true), do(tab)
}

func (t toolset) watch(ctx context.Context, call *command.Call, p tabParams) (command.Silent, error) {
	if err := needsUI(call); err != nil {
		return command.Silent{}, err
	}
	_, tab, err := t.findTab(call, p)
	if err != nil {
		return command.Silent{}, err
	}
	return command.Silent{}, tab.Camera.Screencast(ctx, func(still media.Frame) {
		size, _ := textfmt.JSON(command.Members("width", still.Width, "height", still.Height)) // numbers
		call.Report(command.Progress{Data: size, Image: &command.Image{MIME: "image/jpeg", Data: still.JPEG}})
	})
}
