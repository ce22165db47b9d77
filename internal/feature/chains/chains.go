// Package chains declares the command that runs several others in one call.
package chains

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/argv"
	"github.com/deckhand/deckhand/internal/command/chain"
	"github.com/deckhand/deckhand/internal/reply"
	"github.com/deckhand/deckhand/internal/session"
)

const name = "run"

type params struct {
	Script string `json:"script" is:"required,private" help:"the chain; at the command line, give a file, or - for standard input"`
	Pipes  bool   `json:"pipes" is:"unlisted" help:"a lone | separates commands too, as it does in files"`
}

// Commands declares run. Each step has a time-out of its own.
func Commands(registry *command.Registry) []*command.Command {
	return []*command.Command{command.Define(command.Spec{
		Name: name, Tool: "browser_run", Role: command.RunsChains, Toolset: "browser", Topic: "Act", Args: "script",
		Scope: command.Browser, Effect: command.Write, History: command.NeverInHistory, Timeout: time.Hour,
		Summary: "Run commands in one call, joined by && || ; as in a shell: " +
			"goto URL && fill Email a@b.c && select Size M && check Terms && click 'Pay now' && wait --text Paid && table. " +
			"Also: type TEXT (at the focus), select-text T WORDS, fill T V --html, drag T --by DX,DY, " +
			"drag T TO --at X,Y|--place before|after, click|hover T --at X,Y, press K --count N, " +
			"mouse wheel X Y --by DX,DY, snapshot --boxes",
		Details: "A comma, + and -> between spaces mean &&, and so does a line break. Parentheses group. " +
			"If any command is wrong, none runs. " +
			"What the steps changed is told once, at the end.",
		Examples: []string{"run steps.txt", `"goto shop.example && (click Accept || click OK) ; title"`},
	}, func(ctx context.Context, call *command.Call, p params) (*report, error) {
		script, err := chain.Parse(p.Script, p.Pipes)
		if err != nil {
			return &report{}, err
		}
		plans := map[*chain.Step]plan{}
		for _, step := range script.Steps {
			plans[step], err = prepare(registry, call.Client, step)
			if err != nil {
				return &report{}, fmt.Errorf("%w (at %s). Nothing ran", err, script.Place(step))
			}
		}
		return run(ctx, call, script, plans)
	})}
}

// A plan is a step that is known to be well formed and permitted.
type plan struct {
	command *command.Command
	args    json.RawMessage
}

func prepare(registry *command.Registry, client *command.Client, step *chain.Step) (plan, error) {
	cmd, words := argv.Find(registry, step.Words)
	if cmd == nil {
		return plan{}, registry.Unknown(step.Words[0].Text, client)
	}
	if err := client.Permit(cmd, true); err != nil {
		return plan{}, err
	}
	if cmd.Name == name {
		return plan{}, errcode.Invalid("a chain cannot run another; use parentheses")
	}
	// A script's own quotes and spaces are part of it.
	if cmd.Args == "script..." && len(words) > 1 && !strings.HasPrefix(words[0].Text, "--") {
		words = []argv.Word{{Text: step.Raw[step.Offsets[len(step.Words)-len(words)][0]:], Literal: true}}
	}
	args, err := argv.Bind(cmd, words)
	if err == nil {
		_, err = cmd.Decode(args)
	}
	return plan{cmd, args}, err
}

func run(ctx context.Context, call *command.Call, script *chain.Script, plans map[*chain.Step]plan) (*report, error) {
	began, r := time.Now(), &report{Steps: []stepReport{}, limited: !call.Client.Person}
	succeeded := script.Run(func(step *chain.Step) bool {
		if ctx.Err() != nil {
			return false
		}
		plan, stepBegan := plans[step], time.Now()
		place := slices.Index(script.Steps, step)
		call.Report(command.Progress{Done: float64(place), Total: float64(len(script.Steps)), Message: plan.command.Name})
		request := command.Request{Name: plan.command.Name, Args: plan.args, WantsData: call.WantsData || plan.hasPrivate()}
		isLast := place == len(script.Steps)-1
		reply := call.Step(ctx, request, !isLast)
		r.add(step, plan, reply, time.Since(stepBegan))
		r.lastPlace = place + 1
		return reply.Err == nil
	})
	r.changes = skippedDiff(ctx, call)
	r.TotalDuration = time.Since(began).Milliseconds()
	if succeeded {
		return r, nil
	}
	if len(r.Steps) == 0 || r.Steps[len(r.Steps)-1].failure == nil {
		return r, fmt.Errorf("the chain stopped after %d steps: %w", len(r.Steps), errcode.From(ctx.Err()))
	}
	return r, r.stop(len(script.Steps) - r.lastPlace)
}

// skippedDiff says what the chain's actions have changed, if no later step has.
func skippedDiff(ctx context.Context, call *command.Call) string {
	text, err := reply.Outcome(session.Of(call).SkippedDiff(ctx))
	if err != nil {
		return "what changed is not known: " + reply.Error(err)
	}
	return text
}
