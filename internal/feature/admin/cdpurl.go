package admin

import (
	"context"
	"fmt"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/session"
)

type cdpURLParams struct{ sessionParams }

// SessionName implements session.Named.
func (p cdpURLParams) SessionName() string { return p.Name }

type cdpURL struct {
	URL      string `json:"url"`
	DevTools string `json:"devtools"`
	Warning  string `json:"warning"`
}

// Split leaves the address alone on standard output, for a script.
func (c cdpURL) Split() (out, aside string) {
	return c.URL, "warning: " + c.Warning + "\nfor DevTools on the current tab, open this in Chrome: " + c.DevTools
}

func (c cdpURL) Text() string {
	address, aside := c.Split()
	return address + "\n" + aside
}

// CDPURL declares `deckhand session cdp-url`.
func CDPURL(isStandalone func() bool) *command.Command {
	return command.Define(command.Spec{
		Name: "session cdp-url", Topic: topic, Args: "[name]", Scope: command.Page, Turn: command.Recovers,
		AlwaysAudited: true, WhilePaused: true,
		Summary:  "Print an address by which Playwright or DevTools can join a session's browser.",
		Details:  "It works until the session ends. It reaches the whole browser, past every guard, so only a person can ask for it.",
		Examples: []string{"session cdp-url", "session cdp-url work"},
	}, func(ctx context.Context, call *command.Call, _ cdpURLParams) (cdpURL, error) {
		if isStandalone() && call.Client.Front == command.CLI {
			return cdpURL{}, errcode.Invalid("the address would end with this command; leave out --standalone and --config")
		}
		turn := session.Of(call)
		endpoint, err := turn.Endpoint(ctx)
		if err != nil {
			return cdpURL{}, err
		}
		return cdpURL{endpoint.URL, endpoint.DevToolsURL(turn.Page.ID()), fmt.Sprintf(
			"this address reaches the whole browser, with its logins and other sessions' tabs, past every guard, "+
				"so only a person can ask for it. Keep it from agents. It works until the session %q ends", turn.Name)}, nil
	})
}
