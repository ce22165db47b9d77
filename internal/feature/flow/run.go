package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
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
	"github.com/deckhand/deckhand/internal/session/writes"
)

const (
	defaultMaxSteps   = 1000
	defaultRetryDelay = time.Second
	// maxWait is the longest timeout that a waiting command takes.
	maxWait       = 10 * time.Minute
	maxRetryDelay = time.Minute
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
	// OnEntry receives each log entry, and may be nil.
	OnEntry func(Entry)
	// OnStart receives the run's id as it begins, and returns what is called at its end.
	OnStart func(id string) (end func())
	// Effects lists the writes and downloads of the session's pages since a time.
	Effects func(since time.Time) session.Effects
	// Mask hides stored secrets, and Hide adds to them.
	Mask func(string) string
	Hide func(values ...string)
	// Secrets holds those that variables may name.
	Secrets *secret.Store
	// CheckTimeout is how long a check waits for the page, unless its step has a timeout.
	CheckTimeout time.Duration
	// SlowMo is a pause before each command.
	SlowMo time.Duration
	// KeepGoing goes on after a step fails. The run still ends as failed.
	KeepGoing bool
	// Exact takes no element whose name has changed.
	Exact bool
	// Mend is for a run that is resumed, and may be nil.
	Mend *Mend
	// BeforeWrite is set for a row of a batch, whose journal notes its writes. Such a run has a record only if it fails.
	BeforeWrite func() error
}

// A scope is a running flow or sub-flow, with its own values.
type scope struct {
	flow   *Flow
	values Values
}

type runner struct {
	Host
	program *Program
	record  *Record
	secrets redact.Redactor // the values of secret variables
	ran     int
	began   time.Time
	// notes go into the next log entry.
	notes []string
	// places is the stack of step lists that the run is in, outermost first.
	places []*Place
	// ahead holds the stored places that a resumed run has yet to re-enter.
	ahead    []*Place
	resuming Resumption
	replaced *replacement
	// first is the first failure that KeepGoing passed over.
	first *failure
	// sent is when the last command that changes something began, and pressed whether one has pressed since the page loaded.
	sent    time.Time
	pressed bool
	// typed holds the texts that were entered and read like an error, such as the title "Fix failed login".
	typed []string
	// answersDialog is set while the step after the current one is a dialog's answer.
	answersDialog bool
	// dryStop is the innermost step at which a dry run has stopped.
	dryStop string
}

// A failure is an error that knows its step.
type failure struct {
	error
	places []*Place
	// final is set on what no on_error can catch.
	final bool
}

func (f *failure) Unwrap() error { return f.error }

// errEnd ends the current flow or sub-flow with success.
var errEnd = errors.New("end")

var errDryRun = errors.New("the dry run has met a write")

func hasMetDryWrite(ctx context.Context) bool { return writes.DryRunOf(ctx).First() != nil }

// Run runs a program to its end, and stores a record of it. The error is the record's.
func (h Host) Run(ctx context.Context, program *Program, values Values, record *Record) error {
	if err := CheckSecrets(h.Secrets, program, values); err != nil {
		return err
	}
	return (&runner{Host: h, program: program, record: record}).run(ctx, values)
}

func (r *runner) run(ctx context.Context, values Values) error {
	r.record.Status = Running
	if r.BeforeWrite == nil {
		release, err := r.Store.begin(r.record)
		if err != nil {
			r.record.Status = ""
			return err
		}
		defer release()
	}
	defer r.OnStart(r.record.ID)()
	r.began = time.Now()
	outputs, err := r.runFlow(ctx, r.program.Flow, values)
	r.places = nil
	if hasMetDryWrite(ctx) {
		return nil
	}
	if err == nil && r.first != nil {
		err = fmt.Errorf("%w (the run went on after it, to its end)", r.first.error)
	} else if stopped, has := errors.AsType[*failure](err); has {
		r.places = stopped.places
		r.saveScreenshot(ctx)
	}
	r.record.finish(outputs, err, r.secrets.Text)
	if err == nil && r.BeforeWrite != nil {
		return nil
	}
	isUnrefused := func(write session.Write) bool { return write.Status/100 != 4 }
	r.record.Wrote = r.record.Wrote || slices.ContainsFunc(r.Effects(r.began).Writes, isUnrefused)
	saveErr := r.save()
	switch {
	case r.record.Error != nil:
		return r.record.Error
	case saveErr != nil:
		return fmt.Errorf("the flow ran to its end, but its record was not stored: %w", saveErr)
	}
	return nil
}

func (r *runner) mask(text string) string { return r.Mask(r.secrets.Text(text)) }

// conceal masks a secret variable. A short one is masked in this run's record only, since in replies it would hit ordinary words.
func (r *runner) conceal(value string) {
	const minMaskedLength = 6
	r.secrets.Add(value)
	if len(value) >= minMaskedLength {
		r.Hide(value)
	}
}

// CheckSecrets fails if a variable, or a step that always runs, names a secret that is not stored.
func CheckSecrets(secrets *secret.Store, p *Program, values Values) error {
	check := func(what string, value any) error {
		name, is := strings.CutPrefix(Text(value), secret.Prefix)
		if !is || !secret.IsName(name) {
			return nil
		}
		if _, err := secrets.Get(name); err != nil {
			return fmt.Errorf("%s: %w. Nothing ran", what, reply.WithAdvice(err))
		}
		return nil
	}
	for _, variable := range p.Variables {
		if variable.Type != Secret {
			continue
		}
		if err := check("the variable "+variable.Name, values[variable.Name]); err != nil {
			return err
		}
	}
	for _, step := range p.Steps {
		if step.If != nil || step.OnError != "" || step.Kind != "" {
			continue
		}
		if err := check(fmt.Sprintf("line %d", step.Line), step.Args["value"]); err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) save() error {
	r.program.stamp(r.record, r.places)
	// A value may prove to be a secret only when a step types it into a password field.
	maps.DeleteFunc(r.record.Vars, func(_ string, value any) bool { return r.mask(Text(value)) != Text(value) })
	// Stored secrets are masked in what is a log, and not in the values with which a resumed run goes on.
	stored := *r.record
	stored.Outputs = stored.MaskedOutputs(r.mask)
	if stored.Error != nil {
		stored.Error = new(*stored.Error)
		stored.Error.Message = r.mask(stored.Error.Message)
	}
	return r.Store.saveRecord(&stored, r.secrets.Text)
}

func (r *runner) saveScreenshot(ctx context.Context) {
	tab := r.Tab()
	if tab == nil || tab.Dialog() != nil || errors.Is(ctx.Err(), context.Canceled) {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	// Errors are dropped: a page that gives no screenshot is often the failure that the record already holds.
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
		cause := errcode.Errorf(errcode.Timeout, "the flow %s took more than its %s", f.Name, f.Timeout)
		ctx, cancel = clock.WithTimeout(ctx, f.Timeout, cause)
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
		r.answersDialog = place.Step+1 < len(steps) && steps[place.Step+1].Command == dialogCommand
		ran, err := r.runStep(ctx, s, step, place, resumed)
		if hasMetDryWrite(ctx) {
			r.record.At = cmp.Or(r.dryStop, r.name(s, step))
			r.dryStop = r.record.At
			return errDryRun
		}
		next := step.Next
		if !ran {
			next = ""
		}
		if errors.Is(err, errEnd) {
			return err
		} else if err != nil {
			next, err = r.handleFailure(ctx, s, step, err)
			if err != nil {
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

// handleFailure returns where a run goes on after a step's failure, or else the failure with its place.
func (r *runner) handleFailure(ctx context.Context, s *scope, step *Step, err error) (next string, _ error) {
	failed, placed := errors.AsType[*failure](err)
	if !placed {
		if ctx.Err() != nil {
			err = errcode.From(context.Cause(ctx))
		}
		r.log(s, step, Failed, err.Error(), 0)
		coded := errcode.From(err)
		coded.Message, coded.Question = fmt.Sprintf("%s failed: %s", r.name(s, step), coded.Message), nil
		failed = &failure{error: coded, final: errors.Is(err, errMaxSteps)}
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
	for _, note := range r.notes {
		entry.Notes = append(entry.Notes, r.mask(note))
	}
	r.notes = nil
	r.record.add(entry)
	if r.OnEntry != nil {
		r.OnEntry(entry)
	}
}
