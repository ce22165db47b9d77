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
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/reply"
	"github.com/deckhand/deckhand/internal/session"
	"github.com/deckhand/deckhand/internal/session/secret"
	"github.com/deckhand/deckhand/internal/session/writes"
)

// A stepResult is what a step gave: the value for save, the reply's text for the log, and an action's outcome.
type stepResult struct {
	data    any
	text    string
	outcome session.Outcome
	// needless is set for a click whose toggle was in its state already.
	needless bool
}

// unsentCodes are the errors that a command gives only before it has sent anything.
var unsentCodes = []errcode.Code{
	errcode.InvalidArgument, errcode.NotFound, errcode.Unsupported, errcode.SelectorNotFound, errcode.Ambiguous, errcode.StaleRef,
	errcode.NotActionable, errcode.DialogOpen, errcode.Busy, errcode.RateLimited, errcode.AuthRequired, errcode.SecurityDeny,
}

// send notes on disk that a write is under way before it begins, so that no crash leads to a second one.
func (r *runner) send(ctx context.Context, s *scope, step *Step, place *Place) (stepResult, error) {
	if err := clock.Sleep(ctx, r.SlowMo); err != nil {
		return stepResult{}, err
	}
	if reached, err := r.hasState(ctx, s, step); reached || err != nil {
		return stepResult{text: "it is " + step.State + " already", needless: true}, r.withLikeliest(ctx, s, step, err)
	}
	cmd := r.Registry.Named(step.Command)
	if cmd.Effect != command.Read {
		r.sent = time.Now()
		place.Started = r.sent
		if cmd.Replay != command.Navigates {
			place.Stage = Unknown
		}
		r.record.At = r.name(s, step)
		if err := r.noteWrite(step, cmd); err != nil {
			place.Stage = Unsent
			return stepResult{}, fmt.Errorf("the run's record cannot be stored: %w", err)
		}
	}
	result, err := r.call(ctx, s, step)
	if isUnreached(result, err) && r.dismissNotice(ctx, s) {
		result, err = r.call(ctx, s, step)
	}
	isRefused := errcode.Of(err) == errcode.SecurityDeny
	if err != nil && step.AllowErrors && !isRefused && result.outcome.FailedAfterInput() != nil && ctx.Err() == nil {
		r.notes, err = append(r.notes, "went on, as allow_errors says, after: "+err.Error()), nil
	}
	if slices.Contains(unsentCodes, errcode.Of(err)) && !writes.WasPartlySent(err) {
		place.Stage = Unsent
	}
	r.record.Wrote = r.record.Wrote || place.Stage != Unsent && mayHaveWritten(step, cmd, result.outcome)
	if err == nil {
		err = r.passDialog(ctx, s, cmd, &result)
	}
	if err == nil {
		err = r.refuseErrorMessage(s, step, result.outcome)
	}
	r.pressed = result.outcome.Navigation == nil && (r.pressed || presses(step, cmd.Replay))
	for _, healed := range result.outcome.Healed {
		r.notes = append(r.notes, reply.Healed(healed))
	}
	for _, download := range result.outcome.Files {
		if download.State == browser.Completed { // finishDownloads reports the others
			r.notes = append(r.notes, download.String())
		}
	}
	return result, r.withLikeliest(ctx, s, step, err)
}

// noteWrite puts a write on disk: in the run's record, or for a row, in its batch's journal.
func (r *runner) noteWrite(step *Step, cmd *command.Command) error {
	switch {
	case r.BeforeWrite == nil:
		return r.save()
	case cmd.Replay == command.Navigates, cmd.Replay == command.Fills && step.Args["submit"] == nil:
		return nil // the row can start again
	}
	return r.BeforeWrite()
}

// mayHaveWritten looks for the signs of a write that the session's log of writes does not hold.
func mayHaveWritten(step *Step, cmd *command.Command, outcome session.Outcome) bool {
	if cmd.Effect == command.Read || cmd.Replay == command.Navigates {
		return false
	}
	isOpaque := len(outcome.Steps) == 0 // a script, a request or a command on a server
	asked := slices.ContainsFunc(outcome.Requests, func(r action.Request) bool { return !r.Background && r.Status/100 != 4 })
	return isOpaque || canWrite(cmd, step) && (asked || outcome.Delivery.Sent || outcome.FailedAfterInput() != nil)
}

func (r *runner) call(ctx context.Context, s *scope, step *Step) (result stepResult, err error) {
	cmd := r.Registry.Named(step.Command)
	args, err := s.arguments(cmd, r.argsOf(step), r.Exact)
	if err != nil {
		return result, err
	}
	if cmd.Replay == command.ChoosesTab && args["index"] != nil {
		args["index"], err = r.sessionTab(Text(args["index"]))
		if err != nil {
			return result, err
		}
	}
	// A command that waits for a target says best what it was waiting for, so it gets the timeout itself.
	takesTimeout := cmd.Scope >= command.Page && command.FindParam(cmd.Params(), "timeout") != nil && args["timeout"] == nil
	switch {
	case step.Timeout > 0 && cmd.AsksPerson && args["timeout"] == nil:
		args["timeout"] = step.Timeout.Milliseconds()
	case step.Timeout > 0 && takesTimeout:
		args["timeout"] = min(step.Timeout, maxWait).Milliseconds()
	case step.Timeout > 0:
		var cancel func()
		ctx, cancel = clock.WithTimeout(ctx, step.Timeout, nil)
		defer cancel()
	}
	for _, key := range []string{"value", "text"} {
		if text := Text(args[key]); cmd.Effect != command.Read && errorWords.MatchString(text) && !slices.Contains(r.typed, text) {
			r.typed = append(r.typed, text)
		}
	}
	data, err := textfmt.JSON(args)
	if err != nil {
		return result, err
	}
	answer := r.Step(ctx, command.Request{Name: cmd.Name, Args: data, WantsData: true}, true)
	if acted, ok := answer.Result.(session.Acted); ok {
		result.outcome = acted.Outcome()
	}
	if cmd.Scope != command.Project {
		r.record.Tabs = withTab(r.record.Tabs, r.TabNumber())
	}
	if answer.Err != nil {
		return result, answer.Err
	}
	result.text = answer.Text
	if len(answer.Data) > 0 {
		if err := FromJSON(answer.Data, &result.data); err != nil {
			return result, err
		}
	}
	fields, _ := result.data.(map[string]any)
	if fields["concealed"] == true && !strings.HasPrefix(Text(args["value"]), secret.Prefix) {
		r.secrets.Add(Text(args["value"]))
	}
	// An HTTP error fails the step, unless the flow saves the result or checks the error page itself.
	isRefused := fields["refused"] != nil && !s.flow.allowsRejection(result.outcome.Result)
	if isRefused && step.Save == "" && (cmd.Replay != command.Navigates || step.Expect == nil) {
		why := Text(fields["refused"])
		if message := firstError(result.outcome.Notices, r.typed); message != "" {
			why += ", and the page says " + textfmt.Quote(textfmt.Shorten(message, 300))
		}
		return result, errcode.Errorf(errcode.Network, "%s; a step that may go on after that needs save, or the flow allow_responses", why)
	}
	return result, nil
}

// sessionTab turns a flow's tab index into the session's. In a flow, tab 0 is the first that the run used, and tab 1 the next.
func (r *runner) sessionTab(index string) (int, error) {
	at, err := strconv.Atoi(index)
	if err != nil || at < 0 || at >= len(r.record.Tabs) {
		return 0, errcode.Errorf(errcode.NotFound, "this run has come to %s, which count from 0, so it has no tab %s",
			textfmt.Count(len(r.record.Tabs), "tab"), index)
	}
	return r.record.Tabs[at], nil
}
