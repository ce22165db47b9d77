package browser

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/reply"
	"github.com/deckhand/deckhand/internal/session"
	"github.com/deckhand/deckhand/internal/session/policy"
)

type newTabParams struct {
	URL string `json:"url" is:"required" help:"the address; about:blank for none"`
}

type tabParams struct {
	Index int `json:"index" is:"required" min:"0" help:"the tab's number"`
}

type closeTabParams struct {
	Index *int `json:"index" is:"unlisted" min:"0" help:"the tab's number; the current one by default"`
}

type downloadsParams struct {
	Timeout *int `json:"timeout" hint:"ms to wait for them" min:"0" max:"3600000" help:"how many milliseconds to wait for those in progress"`
}

func (p downloadsParams) Wait() time.Duration { return millis(p.Timeout, 0) }

func tabs() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "tabs", Aliases: []string{"tab-list"}, Tool: "browser_tab_list", Scope: command.Browser,
			Summary: "List the tabs.", Examples: []string{"tabs"},
		}, func(ctx context.Context, call *command.Call, _ command.None) (command.Told, error) {
			list, err := session.Of(call).Tabs(ctx)
			lines := make([]string, len(list))
			for i, tab := range list {
				lines[i] = fmt.Sprintf("[%d] %s %s", tab.Index, textfmt.Quote(textfmt.Shorten(tab.Title, 80)),
					textfmt.Shorten(tab.URL, 200))
				if tab.Active {
					lines[i] += " (current)"
				}
			}
			return command.Tell(cmp.Or(strings.Join(lines, "\n"), "no tab is open"), "tabList", list), err
		}),
		command.Define(command.Spec{
			Name: "new-tab", Tool: "browser_new_tab", Args: "url", Scope: command.Browser, Effect: command.Write,
			Summary: "Open a URL in a new tab.", Examples: []string{"new-tab example.com"},
		}, newTab),
		command.Define(command.Spec{
			Name: "switch-tab", Tool: "browser_switch_tab", Args: "index", Scope: command.Browser, Effect: command.Write,
			Replay:  command.ChoosesTab,
			Summary: "Switch to a tab.", Examples: []string{"switch-tab 0"},
		}, switchTab),
		command.Define(command.Spec{
			Name: "close-tab", Tool: "browser_close_tab", Args: "[index]", Scope: command.Browser, Effect: command.Destructive,
			Turn:    command.Ahead,
			Replay:  command.ChoosesTab,
			Summary: "Close the current tab.", Details: "The tab that opened it becomes the current one.",
			Examples: []string{"close-tab", "close-tab 2"},
		}, closeTab),
		command.Define(command.Spec{
			Name: "downloads", Tool: "browser_get_download_list", Scope: command.Browser,
			Summary: "List the downloads.", Examples: []string{"downloads", "downloads --timeout 60000"},
		}, func(ctx context.Context, call *command.Call, p downloadsParams) (downloadList, error) {
			return downloadList{session.Of(call).Downloads(ctx, p.Wait())}, nil
		}),
		command.Define(command.Spec{
			Name: "close", Tool: "browser_close", Unlisted: true, Scope: command.Browser, Effect: command.Destructive, Turn: command.Ahead,
			Summary: "Close the session's tabs. Its logins are kept.", Examples: []string{"close"},
		}, func(_ context.Context, call *command.Call, _ command.None) (command.Told, error) {
			session.Of(call).Reset()
			return command.Tell("closed the session's tabs", "ok", true), nil
		}),
	}
}

type downloadList struct {
	List []session.Download `json:"list"`
}

func (l downloadList) Print() string {
	lines := make([]string, len(l.List))
	for i, download := range l.List {
		lines[i] = download.String()
	}
	return cmp.Or(strings.Join(lines, "\n"), "no downloads")
}

func newTab(ctx context.Context, call *command.Call, p newTabParams) (actionResult, error) {
	turn := session.Of(call)
	if _, err := policy.Address(call.Client, p.URL); err != nil {
		return actionResult{}, err
	}
	if _, err := turn.OpenTab(ctx); err != nil {
		return actionResult{}, err
	}
	number := turn.CurrentNumber()
	call.Note(fmt.Sprintf("tab %d opened, and is the current one", number))
	result, err := openAddress(ctx, call, gotoParams{URL: p.URL})
	return result.with("index", number), err
}

func switchTab(ctx context.Context, call *command.Call, p tabParams) (actionResult, error) {
	current, err := session.Of(call).Switch(ctx, p.Index)
	if err != nil {
		return actionResult{}, err
	}
	call.Note(fmt.Sprintf("tab %d is the current one", p.Index))
	result, err := act(ctx, call, timeoutParams{}, func(_ context.Context, a *action.Action) error {
		a.ShowAsNew()
		return nil
	})
	if errcode.Of(err) == errcode.DialogOpen {
		result.text, err = reply.Error(err), nil
	}
	return result.with("index", p.Index, "url", current.URL()), err
}

func closeTab(ctx context.Context, call *command.Call, p closeTabParams) (command.Told, error) {
	turn := session.Of(call)
	number := *cmp.Or(p.Index, new(turn.CurrentNumber()))
	if number < 0 {
		return command.Told{}, errcode.Errorf(errcode.NotFound, "no tab is open")
	}
	if p.Index == nil && turn.LostTab != nil {
		return command.Told{}, errcode.Errorf(errcode.NotFound, "nothing more was closed")
	}
	if err := turn.CloseTab(ctx, number); err != nil {
		return command.Told{}, err
	}
	text := fmt.Sprintf("closed tab %d", number)
	if current := turn.Current(); current != nil {
		text += fmt.Sprintf("; the current one is tab %d, %s", turn.CurrentNumber(), textfmt.Shorten(current.URL(), 200))
	}
	return command.Tell(text, "index", number), nil
}
