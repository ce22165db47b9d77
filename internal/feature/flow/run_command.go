package flow

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/session"
	"github.com/deckhand/deckhand/internal/session/secret"
)

// send notes on disk that a write is under way before it begins, so that no crash leads to a second one.
func (r *runner) send(ctx context.Context, s *scope, step *Step, place *Place) (result any, said string, err error) {
	if err := clock.Sleep(ctx, r.SlowMo); err != nil {
		return nil, "", err
	}
	if cmd := r.Registry.Named(step.Command); cmd.Effect != command.Read {
		if cmd.Name != "goto" {
			place.Stage = Unknown
		}
		r.record.At = r.name(s, step)
		if err := r.save(); err != nil {
			place.Stage = Unsent
			return nil, "", fmt.Errorf("the run's record cannot be stored: %w", err)
		}
	}
	result, said, err = r.call(ctx, s, step)
	refusals := []errcode.Code{
		errcode.InvalidArgument, errcode.NotFound, errcode.Unsupported, errcode.SelectorNotFound, errcode.Ambiguous, errcode.StaleRef, errcode.NotActionable,
		errcode.DialogOpen, errcode.Busy, errcode.RateLimited, errcode.AuthRequired, errcode.SecurityDeny,
	}
	if slices.Contains(refusals, errcode.Of(err)) {
		place.Stage = Unsent
	}
	return result, said, err
}

func (r *runner) call(ctx context.Context, s *scope, step *Step) (result any, said string, err error) {
	cmd := r.Registry.Named(step.Command)
	args, err := s.arguments(cmd, step.Args, r.Exact)
	if err != nil {
		return nil, "", err
	}
	if args["index"] != nil && (cmd.Name == "switch-tab" || cmd.Name == "close-tab") {
		// The session may have had other tabs, so a flow counts those that it has come to itself.
		place, err := strconv.Atoi(Text(args["index"]))
		if err != nil || place < 0 || place >= len(r.record.Tabs) {
			return nil, "", errcode.Errorf(errcode.NotFound, "this run has come to %s, which count from 0, so it has no tab %s", textfmt.Count(len(r.record.Tabs), "tab"), Text(args["index"]))
		}
		args["index"] = r.record.Tabs[place]
	}
	// A command that waits for a target says best what it was waiting for, so it gets the limit itself.
	if waits := cmd.Scope >= command.Page && command.FindParam(cmd.Params(), "timeout") != nil; step.Timeout > 0 && waits && args["timeout"] == nil {
		args["timeout"] = min(step.Timeout, 10*time.Minute).Milliseconds()
	} else if step.Timeout > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, step.Timeout)
		defer cancel()
	}
	data, err := textfmt.JSON(args)
	if err != nil {
		return nil, "", err
	}
	answer := r.Step(ctx, command.Request{Name: cmd.Name, Args: data, WantsData: true}, true)
	if acted, ok := answer.Result.(session.Acted); ok {
		r.acted = acted.Outcome()
	}
	if cmd.Scope != command.Project {
		r.record.Tabs = withTab(r.record.Tabs, r.TabNumber())
	}
	if answer.Err != nil {
		return nil, "", answer.Err
	}
	if len(answer.Data) > 0 {
		err = FromJSON(answer.Data, &result)
	}
	if members, _ := result.(map[string]any); members["concealed"] == true && !strings.HasPrefix(Text(args["value"]), secret.Prefix) {
		r.secrets.Add(Text(args["value"]))
	}
	// What the site refused is nothing to go on from, unless the flow wants to look at that itself.
	if members, _ := result.(map[string]any); members["refused"] != nil && step.Save == "" && (cmd.Name != "goto" || step.Expect == nil) {
		return nil, "", errcode.Errorf(errcode.Network, "%s; a step that may go on after that needs save", members["refused"])
	}
	return result, answer.Text, err
}
