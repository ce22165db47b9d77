package browser

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/action"
)

const defaultWait = 30 * time.Second

type waitParams struct {
	Text    string `json:"text" help:"text that the page, or the target, must show"`
	Message string `json:"message" is:"unlisted" help:"text with which a line must begin, in the same case"`
	targetParams
	URL         string `json:"url" help:"a part of the address, or with *, a pattern for all of it"`
	NetworkIdle bool   `json:"network_idle" alias:"idle" help:"no request has been open for half a second"`
	State       string `json:"state" enum:"visible,hidden,attached,detached,enabled" help:"what the text or the target must be; visible by default"`
	Timeout     *int   `json:"timeout" hint:"ms" min:"0" max:"600000" help:"in milliseconds; 30000 by default"`
}

func (p waitParams) Wait() time.Duration { return millis(p.Timeout, defaultWait) }

func (p waitParams) Validate() error {
	if p.Text == "" && p.Message == "" && p.URL == "" && !p.NetworkIdle && p.target().IsZero() {
		return errors.New("say what to wait for: text, a target, url or network_idle")
	}
	return nil
}

type pauseParams struct {
	Timeout int `json:"timeout" is:"required" alias:"ms" min:"0" max:"600000" help:"in milliseconds"`
}

func (p pauseParams) Wait() time.Duration { return millis(&p.Timeout, 0) }

func waiting() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "wait", Aliases: []string{"waitForSelector", "wait-for"}, Tool: "browser_wait_for", Args: "[index|selector]",
			Scope:  command.Page,
			Replay: command.Waits, History: command.AlwaysInHistory, WhilePaused: true,
			Summary:  "Wait for text, a target, a URL or an idle network.",
			Details:  "Actions already wait for what they set off. This is for what takes longer, or comes by itself.",
			Examples: []string{"wait --text 'Order placed'", "wait .spinner --state hidden", "wait --url '*/done' --timeout 60000"},
		}, func(ctx context.Context, call *command.Call, p waitParams) (actionResult, error) {
			result, err := act(ctx, call, timeoutParams{}, func(ctx context.Context, a *action.Action) error {
				return a.WaitFor(ctx, action.Condition{Text: p.Text, Message: p.Message, Target: p.target(), State: p.State, URL: p.URL,
					NetworkIdle: p.NetworkIdle}, p.Wait())
			})
			return result.with("selector", p.name(), "found", true), err
		}),
		command.Define(command.Spec{
			Name: "wait-for-timeout", Aliases: []string{"sleep"}, Args: "timeout", Scope: command.Browser, Replay: command.Waits,
			History: command.AlwaysInHistory, WhilePaused: true,
			Summary: "Do nothing for some milliseconds.", Examples: []string{"wait-for-timeout 500"},
		}, func(ctx context.Context, _ *command.Call, p pauseParams) (command.Told, error) {
			return command.Tell(fmt.Sprintf("waited %d ms", p.Timeout), "waited", p.Timeout), clock.Sleep(ctx, p.Wait())
		}),
	}
}
