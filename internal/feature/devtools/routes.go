package devtools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/session"
)

const maxRoutes = 100

type patternParams struct {
	Pattern string `json:"pattern" is:"required" hint:"URL part, or pattern with *" help:"a part of the address, or a whole pattern with *"`
}

func (p patternParams) Validate() error {
	if p.Pattern == "" {
		return errors.New("pattern is empty; * fits every request")
	}
	return nil
}

type mockParams struct {
	patternParams
	Body        string `json:"body" is:"private" help:"the answer"`
	Status      int    `json:"status" min:"200" max:"599" help:"200 by default"`
	ContentType string `json:"content_type" help:"by default JSON, HTML or text, as the body looks"`
}

type unrouteParams struct {
	Pattern string `json:"pattern" help:"as it was given; all of them by default"`
}

func routes() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "block", Tool: "browser_block", Args: "pattern", Effect: command.Write,
			Summary: "Block the requests that fit a pattern.", Examples: []string{"block '*.png'"},
		}, func(ctx context.Context, call *command.Call, p patternParams) (command.Told, error) {
			return reroute(ctx, call, p.Pattern, &network.Route{Pattern: p.Pattern, Block: true})
		}),
		command.Define(command.Spec{
			Name: "mock", Tool: "browser_mock", Args: "pattern [body]", Effect: command.Write,
			Summary: "Answer the requests that fit a pattern.", Details: "Of several patterns that fit, the newest wins.",
			Examples: []string{`mock /api/user '{"name":"Ann"}'`, "mock '*/checkout' --status 503"},
		}, func(ctx context.Context, call *command.Call, p mockParams) (command.Told, error) {
			kind := "text/plain; charset=utf-8"
			if json.Valid([]byte(p.Body)) {
				kind = "application/json"
			} else if strings.HasPrefix(strings.TrimSpace(p.Body), "<") {
				kind = "text/html; charset=utf-8"
			}
			if strings.ContainsAny(p.ContentType, "\r\n\x00") {
				return command.Told{}, errcode.Invalid("content_type holds a line break")
			}
			return reroute(ctx, call, p.Pattern, &network.Route{
				Pattern: p.Pattern, Status: cmp.Or(p.Status, 200), ContentType: cmp.Or(p.ContentType, kind), Body: p.Body,
			})
		}),
		command.Define(command.Spec{
			Name: "unroute", Aliases: []string{"unblock", "unmock"}, Tool: "browser_unroute", Args: "[pattern]", Effect: command.Write,
			Summary: "Stop blocking or mocking a pattern, or all.", Examples: []string{"unroute '*.png'", "unroute"},
		}, func(ctx context.Context, call *command.Call, p unrouteParams) (command.Told, error) {
			return reroute(ctx, call, p.Pattern, nil)
		}),
	}
}

// reroute drops the route with a pattern, or all for "", and adds one if it is not nil.
func reroute(ctx context.Context, call *command.Call, pattern string, added *network.Route) (command.Told, error) {
	turn := session.Of(call)
	traffic, err := turn.Traffic()
	if err != nil {
		return command.Told{}, err
	}
	before := traffic.Routes()
	routes := slices.DeleteFunc(append([]network.Route{}, before...), func(route network.Route) bool {
		return pattern == "" || route.Pattern == pattern
	})
	switch {
	case added != nil && len(routes) >= maxRoutes:
		return command.Told{}, errcode.Invalid("a session can have %d routes; remove some with %s", maxRoutes, command.Mention("unroute"))
	case added != nil:
		routes = append(routes, *added)
	case pattern != "" && len(routes) == len(before):
		return command.Told{}, errcode.Errorf(errcode.NotFound, "no route has the pattern %s; %s", textfmt.Quote(pattern),
			describeRoutes(routes))
	}
	hadMock := slices.ContainsFunc(before, func(route network.Route) bool { return !route.Block })
	for _, open := range turn.Pages() {
		if hadMock && added == nil {
			open.Network.NoteInput(ctx, network.Input{}) // what a mock has told a page outlasts the mock
		}
	}
	traffic.SetRoutes(routes)
	for _, open := range turn.Pages() {
		if err := open.Network.Reroute(ctx); err != nil {
			return command.Told{}, err
		}
	}
	return command.Tell(describeRoutes(routes), "routes", routes), nil
}

func describeRoutes(routes []network.Route) string {
	parts := make([]string, len(routes))
	for i, route := range routes {
		parts[i] = fmt.Sprintf("%s is answered with %d", textfmt.Quote(route.Pattern), route.Status)
		if route.Block {
			parts[i] = textfmt.Quote(route.Pattern) + " is blocked"
		}
	}
	return cmp.Or(strings.Join(parts, "; "), "nothing is blocked or mocked")
}
