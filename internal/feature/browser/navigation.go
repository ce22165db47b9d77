package browser

import (
	"context"
	"time"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/reply"
	"github.com/deckhand/deckhand/internal/session/policy"
)

type gotoParams struct {
	URL       string `json:"url" is:"required" help:"the address; a bare host gets https://, or http:// if it is localhost or an IP address"`
	WaitUntil string `json:"waitUntil" is:"unlisted" enum:"domcontentloaded,load,networkidle" help:"wait for more than a settled page"`
	Timeout   *int   `json:"timeout" is:"unlisted" min:"1" max:"600000" help:"how many milliseconds the page may take"`
}

func (p gotoParams) Wait() time.Duration { return millis(p.Timeout, 0) }

// Validate spares a malformed address the start of a browser.
func (p gotoParams) Validate() error {
	_, err := policy.Address(&command.Client{Person: true}, p.URL)
	return reply.WithAdvice(err) // parameters are also checked outside the pipeline
}

func navigation() []*command.Command {
	traverse := func(name, tool, summary string, step int, aliases ...string) *command.Command {
		return command.Define(command.Spec{
			Name: name, Aliases: aliases, Tool: tool, Scope: command.Page, Effect: command.Write, Turn: command.Recovers, Summary: summary,
			Examples: []string{name},
		}, func(ctx context.Context, call *command.Call, _ command.None) (actionResult, error) {
			result, err := act(ctx, call, timeoutParams{}, func(ctx context.Context, a *action.Action) error {
				return a.Traverse(ctx, step, func(address string) error {
					_, err := policy.Address(call.Client, address)
					return err
				})
			})
			return result.with("url", result.outcome.URL), err
		})
	}
	return []*command.Command{
		command.Define(command.Spec{
			Name: "goto", Aliases: []string{"open", "navigate"}, Tool: "browser_navigate", Args: "url", Replay: command.Navigates,
			Scope: command.Page, Effect: command.Write, Turn: command.Recovers,
			Summary: "Open a URL and show the page.",
			Details: "An HTTP error is a page like any other, and the reply names its status. " +
				"A page that does not load is a NETWORK failure.",
			Examples: []string{"goto example.com", "goto localhost:3000/admin --wait-until networkidle"},
		}, openAddress),
		traverse("back", "browser_go_back", "Go back.", -1),
		traverse("forward", "browser_go_forward", "Go forward.", 1),
		traverse("refresh", "", "Load the page again.", 0, "reload"),
	}
}

func openAddress(ctx context.Context, call *command.Call, p gotoParams) (actionResult, error) {
	address, err := policy.Address(call.Client, p.URL)
	if err != nil {
		return actionResult{}, err
	}
	result, err := act(ctx, call, timeoutParams{}, func(ctx context.Context, a *action.Action) error {
		if p.Timeout != nil {
			a.LimitWaiting(millis(p.Timeout, 0))
		}
		return a.Navigate(ctx, address, p.WaitUntil)
	})
	return result.with("url", result.outcome.URL, "status", result.outcome.Status), err
}
