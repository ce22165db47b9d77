package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/media"
	"github.com/deckhand/deckhand/internal/reply"
	"github.com/deckhand/deckhand/internal/session"
	"github.com/deckhand/deckhand/internal/session/secret"
)

const (
	usualMaxSteps   = 1000
	usualRetryDelay = time.Second
	longestRetry    = time.Minute
)

// A Host is what a run needs from the call that it is a part of.
type Host struct {
	Registry *command.Registry
	Store    Store
	// Step runs a command through the whole pipeline.
	Step func(ctx context.Context, request command.Request, brief bool) command.Reply
	// Tab is the session's current one, or nil, and TabNumber its number, or -1.
	Tab       func() *driver.Tab
	TabNumber func() int
	Progress  func(command.Progress)
	// FinishDownloads waits for the downloads that began since a time, and fails unless they arrive whole.
	FinishDownloads func(ctx context.Context, since time.Time, stallTimeout time.Duration) ([]session.Download, error)
	// Logged hears what became of each step.
	Logged func(Entry)
	// Began hears the id of each run as it takes the session.
	Began func(id string)
	// Mask hides stored secrets, and Hide adds to them.
	Mask func(string) string
	Hide func(values ...string)
	// Secrets holds those that variables may name.
	Secrets secret.Store
	// Patience is how long a check waits for the page, unless its step has a time-out.
	Patience time.Duration
	// SlowMo is a pause before each command.
	SlowMo time.Duration
	// KeepGoing goes on after a step fails. The run still ends as failed.
	KeepGoing bool
	// Exact takes no element whose name has changed.
	Exact bool
}

// A scope is one flow at work, with its own values.
type scope struct {
	flow   *Flow
	values Values
}

type runner struct {
	// acted is the outcome of the step that has just run, if that was an action.
	acted session.Outcome
	Host
	program *Program
	record  *Record
	secrets redact.Redactor // the values of secret variables
	ran     int
	began   time.Time
	// places is where the run is, outermost first. ahead is what is left of the way to where it resumes.
	places, ahead []*Place
	resuming      Resumption
	// first is the failure that the run went on after.
	first *failure
}

// A failure is an error that knows its step.
type failure struct {
	error
	places []*Place
	// final is set on what no on_error can catch.
	final bool
}

func (f *failure) Unwrap() error { return f.error }

// errEnd leaves the flow at work, successfully.
var errEnd = errors.New("end")

// Run runs a program to its end, and stores a record of it. The error is the record's.
func (h Host) Run(ctx context.Context, program *Program, values Values, record *Record) error {
	if err := h.checkSecrets(program.Flow, values); err != nil {
		return err
	}
	return (&runner{Host: h, program: program, record: record}).run(ctx, values)
}

func (r *runner) run(ctx context.Context, values Values) error {
	release, err := r.Store.begin(r.record)
	if err != nil {
		return err
	}
	defer release()
	r.Began(r.record.ID)
	r.began = time.Now()
	outputs, err := r.runFlow(ctx, r.program.Flow, values)
	if r.places = nil; err == nil && r.first != nil {
		err = fmt.Errorf("%w (the run went on after it, to its end)", r.first.error)
	} else if stopped, has := errors.AsType[*failure](err); has {
		r.places = stopped.places
		r.keepScreenshot(ctx)
	}
	r.record.finish(outputs, err, r.secrets.Text)
	if unsaved := r.save(); r.record.Error == nil {
		if unsaved != nil {
			return fmt.Errorf("the flow ran to its end, but its record was not stored: %w", unsaved)
		}
		return nil
	}
	return r.record.Error
}

func (r *runner) mask(text string) string { return r.Mask(r.secrets.Text(text)) }

// conceal keeps a short value out of this run's record only, since elsewhere it would blot out ordinary words.
func (r *runner) conceal(value string) {
	const shortestHidden = 6
	if r.secrets.Add(value); len(value) >= shortestHidden {
		r.Hide(value)
	}
}

// checkSecrets spares a run from stopping half way for want of one.
func (h Host) checkSecrets(f *Flow, values Values) error {
	for _, variable := range f.Variables {
		if name, is := strings.CutPrefix(Text(values[variable.Name]), secret.Prefix); is && variable.Type == Secret && secret.IsName(name) {
			if _, err := h.Secrets.Get(name); err != nil {
				return fmt.Errorf("the variable %s: %w. Nothing ran", variable.Name, err)
			}
		}
	}
	return nil
}

func (r *runner) save() error {
	r.program.stamp(r.record, r.places)
	// Stored secrets are masked in what is a log, and not in the values with which a resumed run goes on.
	stored := *r.record
	if stored.Outputs != nil {
		stored.Outputs, _ = masked(stored.Outputs, r.mask) // it is JSON already
	}
	if stored.Error != nil {
		stored.Error = new(*stored.Error)
		stored.Error.Message = r.mask(stored.Error.Message)
	}
	return r.Store.saveRecord(&stored, r.secrets.Text)
}

func (r *runner) keepScreenshot(ctx context.Context) {
	tab := r.Tab()
	if tab == nil || tab.Dialog() != nil || errors.Is(ctx.Err(), context.Canceled) {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	// A page that cannot be pictured is often the very failure, which the record tells already.
	if shot, err := tab.Camera.Screenshot(ctx, media.ScreenshotOptions{Format: "png"}); err == nil {
		r.record.Screenshot, _ = r.Store.saveScreenshot(r.record, shot.Data)
	}
}

func (r *runner) runFlow(ctx context.Context, f *Flow, values Values) (outputs command.Object, err error) {
	s := &scope{f, values}
	for _, variable := range f.Variables {
		if text := Text(values[variable.Name]); variable.Type == Secret && !strings.HasPrefix(text, secret.Prefix) {
			r.conceal(text)
		}
	}
	if len(r.ahead) > 0 {
		s.restore(r.ahead[0].Values)
	}
	if f.Timeout > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeoutCause(ctx, f.Timeout, errcode.Errorf(errcode.Timeout, "the flow %s took more than its %s", f.Name, f.Timeout))
		defer cancel()
	}
	if err := r.runSteps(ctx, s, f.Steps, s.values); err != nil && !errors.Is(err, errEnd) {
		return nil, err
	}
	for _, output := range f.Outputs {
		value, err := s.values.Expand(output.Value)
		if err != nil {
			return nil, fmt.Errorf("the steps ran, but the output %s: %w", output.Name, err)
		}
		outputs = append(outputs, command.Member{Name: output.Name, Value: value})
	}
	return outputs, nil
}

// runSteps follows a list's edges. values is set for the outermost list of a flow.
func (r *runner) runSteps(ctx context.Context, s *scope, steps []*Step, values Values) error {
	place, depth := &Place{}, len(r.places)
	resumed := len(r.ahead) > 0
	if resumed {
		place, r.ahead = r.ahead[0], r.ahead[1:]
	}
	place.Values, r.places = values, append(r.places, place)
	defer func() { r.places = r.places[:depth] }()
	for ; place.Step < len(steps); resumed = false {
		step := steps[place.Step]
		ran, err := r.runStep(ctx, s, step, place, resumed)
		next := step.Next
		if !ran {
			next = ""
		}
		if errors.Is(err, errEnd) {
			return err
		} else if err != nil {
			if next, err = r.recover(ctx, s, step, err); err != nil {
				return err
			}
		}
		*place = Place{Step: place.Step + 1, Values: values}
		if next == End {
			return errEnd
		} else if next != "" {
			place.Step = indexOf(steps, next)
		}
	}
	return nil
}

// recover returns where a run goes on after a step's failure, or else the failure with its place.
func (r *runner) recover(ctx context.Context, s *scope, step *Step, err error) (next string, _ error) {
	failed, placed := errors.AsType[*failure](err)
	if !placed {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		r.log(s, step, Failed, err.Error(), 0)
		coded := errcode.From(err)
		coded.Message, coded.Question = fmt.Sprintf("%s failed: %s", r.name(s, step), coded.Message), nil
		failed = &failure{error: coded, final: errors.Is(err, errTooLong)}
		for _, place := range r.places {
			failed.places = append(failed.places, new(*place))
		}
	}
	switch {
	case ctx.Err() != nil || failed.final || step.OnError == Stop || step.OnError == "" && !r.KeepGoing:
		return "", failed
	case step.OnError == "" && r.first == nil:
		r.first = failed
	}
	s.values["error"] = map[string]any{"code": string(errcode.Of(failed)), "message": failed.Error()}
	if step.OnError == "" || step.OnError == Continue {
		return step.Next, nil
	}
	return step.OnError, nil
}

func (r *runner) name(s *scope, step *Step) string { return r.program.stepName(r.places, s.flow, step) }

func (r *runner) log(s *scope, step *Step, status Status, message string, took time.Duration) {
	entry := Entry{Step: r.name(s, step), Status: status, Message: textfmt.Shorten(r.mask(message), 600), Millis: took.Milliseconds()}
	for _, healed := range r.acted.Healed {
		entry.Notes = append(entry.Notes, r.mask(reply.Healed(healed)))
	}
	for _, download := range r.acted.Files {
		entry.Notes = append(entry.Notes, r.mask(download.String()))
	}
	r.acted = session.Outcome{}
	r.record.add(entry)
	if r.Logged != nil {
		r.Logged(entry)
	}
}

var errTooLong = &errcode.Error{Code: errcode.Timeout, Message: "the run has reached max_steps, and may be in an endless loop"}

// runStep reports whether the step ran, and was not left out by its condition.
func (r *runner) runStep(ctx context.Context, s *scope, step *Step, place *Place, resumed bool) (ran bool, err error) {
	if r.ran++; r.ran > cmp.Or(r.program.MaxSteps, usualMaxSteps) {
		return false, errTooLong
	}
	if ctx.Err() != nil {
		return false, context.Cause(ctx)
	}
	if resumed && len(r.ahead) == 0 && r.resuming != AsItStands {
		if place.Stage = Unsent; r.resuming == Skip {
			r.log(s, step, Skipped, "as asked", 0)
			return true, nil
		}
	}
	if step.If != nil && len(r.ahead) == 0 && place.Stage == Unsent {
		why, err := r.unmet(ctx, s, step.If, 0)
		if place.Otherwise = why != ""; err != nil || place.Otherwise && step.Kind != KindBranch {
			return false, err
		}
	}
	r.Progress(command.Progress{Done: float64(r.places[0].Step), Total: float64(len(r.program.Steps)), Message: r.name(s, step)})
	for attempt, delay := 0, cmp.Or(step.RetryDelay, usualRetryDelay); ; attempt, delay = attempt+1, min(2*delay, longestRetry) {
		err = r.attempt(ctx, s, step, place)
		if err == nil || attempt >= step.Retries || ctx.Err() != nil {
			return true, err
		}
		if step.Repeatable {
			place.Stage = Unsent
		} else if place.Stage == Unknown {
			return true, fmt.Errorf("%w. It may have happened, so it was not tried again", err)
		}
		r.log(s, step, Retried, err.Error(), 0)
		if err := clock.Sleep(ctx, delay); err != nil {
			return true, err
		}
	}
}

// attempt does what a step has left to do: its action, unless that is done, and then its check.
func (r *runner) attempt(ctx context.Context, s *scope, step *Step, place *Place) error {
	began, said := time.Now(), ""
	if place.Stage != Done {
		result, words, err := r.actAndNoteLeftover(ctx, s, step, place)
		if err != nil {
			return err
		}
		downloaded, err := r.finishDownloads(ctx, step)
		if err != nil {
			return err
		}
		place.Stage, said = Done, words+downloaded
		if step.Save != "" {
			s.values[step.Save] = result
		}
	}
	if err := r.demand(ctx, s, step, step.Expect, "it was done, but did not have its effect"); err != nil {
		return err
	}
	if err := r.refuseLeftover(ctx, s, step, place); err != nil {
		return err
	}
	// A download may also begin while the check waits. Passing the check again would not bring the file.
	downloaded, err := r.finishDownloads(ctx, step)
	if err != nil {
		place.Stage, r.record.At = Unknown, r.name(s, step)
		return err
	}
	if step.Kind == "" || step.Kind == KindAssert {
		r.log(s, step, Succeeded, said+downloaded, time.Since(began))
	}
	return nil
}

// finishDownloads makes the downloads that a step began part of it. It returns a line for each that the step's reply left unfinished.
func (r *runner) finishDownloads(ctx context.Context, step *Step) (lines string, err error) {
	finished, err := r.FinishDownloads(ctx, r.began, cmp.Or(step.Timeout, session.DefaultStallTimeout))
	for _, download := range finished {
		lines += "\n" + download.String()
	}
	return lines, err
}

func (r *runner) patienceOf(step *Step) time.Duration {
	return min(cmp.Or(step.Timeout, r.Patience), 10*time.Minute)
}

func (r *runner) demand(ctx context.Context, s *scope, step *Step, c *Condition, words string) error {
	if c == nil {
		return nil
	}
	why, err := r.unmet(ctx, s, c, r.patienceOf(step))
	if err == nil && why != "" {
		return errcode.Errorf(errcode.CheckFailed, "%s: %s", words, why)
	}
	return err
}

func (r *runner) act(ctx context.Context, s *scope, step *Step, place *Place) (result any, said string, err error) {
	r.acted = session.Outcome{}
	if step.Kind == "" {
		return r.send(ctx, s, step, place)
	}
	if step.Timeout > 0 && step.Kind != KindAssert {
		var cancel func()
		ctx, cancel = context.WithTimeoutCause(ctx, step.Timeout, errcode.Errorf(errcode.Timeout, "%s took more than its %s", step.Label(), step.Timeout))
		defer cancel()
	}
	switch step.Kind {
	case KindAssert:
		err = r.demand(ctx, s, step, step.Test, "the assertion does not hold")
	case KindSet:
		err = s.set(step.Args)
	case KindBranch:
		if place.Otherwise {
			return nil, "", r.runSteps(ctx, s, step.Else, nil)
		}
		err = r.runSteps(ctx, s, step.Body, nil)
	case KindFlow:
		result, err = r.runSubflow(ctx, s, step)
	default:
		result, err = r.loop(ctx, s, step, place)
	}
	return result, "", err
}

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
