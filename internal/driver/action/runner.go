// Package action sends input to a page. Each step checks its target, sends its input once, waits for the page to settle,
// and reads back what it can.
package action

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/input"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/prompt"
	"github.com/deckhand/deckhand/internal/driver/snapshot"
)

// Waiting ends this long before the call's own deadline, so that there is time to return a result.
const replyMargin = 3 * time.Second

// Options say how to act.
type Options struct {
	Timeout locator.Timeout
	// SkipDiff leaves what changed to a later action's diff.
	SkipDiff bool
}

// A Func runs an action's steps.
type Func = func(context.Context, *Action) error

// tabParts are what actions work with.
type tabParts struct {
	page      *page.Page
	finder    *locator.Finder
	baseline  *snapshot.Baseline
	network   *network.Monitor
	mouse     *input.Mouse
	keyboard  input.Keyboard
	passwords Passwords
	prompts   *prompt.Guard
}

// A Runner runs the actions of one page, one at a time.
type Runner struct {
	tabParts

	// idle holds what lasts from one action to the next. An action takes it out, which is what makes it the only one.
	idle    chan *carried
	current atomic.Pointer[observer]
}

type carried struct {
	// watched lists the documents whose script is noting input and its effects. They outlast an action that a dialog interrupts.
	watched []*page.Document
	// pending lists the fields that were filled since the last press.
	pending []filledText
	// hovered is set from a hover until the next click.
	hovered bool
}

// NewRunner makes the runner of the finder's page.
func NewRunner(
	finder *locator.Finder, baseline *snapshot.Baseline, monitor *network.Monitor, prompts *prompt.Guard, passwords Passwords,
) *Runner {
	p := finder.Page
	r := &Runner{idle: make(chan *carried, 1), tabParts: tabParts{
		page: p, finder: finder, baseline: baseline, network: monitor, prompts: prompts, passwords: passwords,
		mouse: input.NewMouse(p.Session()), keyboard: input.Keyboard{Session: p.Session()},
	}}
	r.idle <- &carried{}
	return r
}

// IsActing reports whether an action is under way, so that input may be ours and not a person's.
func (r *Runner) IsActing() bool { return r.current.Load() != nil }

// Pointer is where the mouse was last sent.
func (r *Runner) Pointer() page.Point { return r.mouse.Position() }

// NotePopup tells of a tab that the page opened, and reports whether an action was running.
func (r *Runner) NotePopup(popup *page.Page) (inAction bool) {
	o := r.current.Load()
	if o == nil {
		return false
	}
	defer r.page.Wake()
	return o.addPopup(popup)
}

// NoteDownload tells that one of the page's frames began a download.
func (r *Runner) NoteDownload(frameID string) {
	if o := r.current.Load(); o != nil {
		o.addDownload()
	}
	r.page.NoteDownload(frameID)
}

// An Action is one or more steps with one result. It exists only inside [Runner.Do].
type Action struct {
	*carried
	tabParts

	options  Options
	observer *observer
	began    time.Time
	deadline clock.Deadline
	chooser  *page.FileChooser // the one that was open before
	// acted is the document that took the last input.
	acted *page.Document
	// picture is a PNG of the viewport before the first input, if a canvas is in it.
	picture []byte

	steps []Step
	// running is the kind of a step that has begun and is not yet recorded. inputSent says whether the page has had its input.
	running   Kind
	inputSent bool

	filled      []page.Element
	filledCount int
	concealed   bool
	submitted   bool
	// selfEvident is set by steps whose own record is the result, so that an unchanged page means nothing.
	selfEvident bool
	asNewPage   bool
	scrolled    bool
}

// Do runs steps as one action.
func (r *Runner) Do(ctx context.Context, options Options, steps Func) (Result, error) {
	a, end, err := r.begin(ctx, options)
	if err != nil {
		return Result{}, err
	}
	defer end()
	if err := a.run(ctx, steps); err != nil {
		return a.failed(), err
	}
	return a.finish(ctx)
}

// AnswerDialog answers the open dialog, as an action whose result is what the page made of the answer.
func (r *Runner) AnswerDialog(ctx context.Context, options Options, accept bool, text *string) (Result, error) {
	a, end, err := r.begin(ctx, options)
	if err != nil {
		return Result{}, err
	}
	defer end()
	r.page.AwaitDialog(ctx, options.Timeout.Limit) // one that a timer opens may not be there yet
	if open := r.page.Dialog(); open != nil {
		r.network.NoteInput(ctx, network.Input{Control: "the dialog " + textfmt.Quote(textfmt.Shorten(open.Message, 200))})
	}
	dialog, err := r.page.AnswerDialog(ctx, accept, text)
	if err != nil {
		return Result{}, err
	}
	a.record(Answered(dialog, accept))
	a.selfEvident = true
	err = a.run(ctx, func(ctx context.Context, a *Action) error {
		if len(a.watched) == 0 {
			a.watched = append(a.watched, r.page.MainDocument())
		}
		_, err := a.settle(ctx)
		return err
	})
	if err != nil && !page.IsInterruption(err) {
		return a.failed(), err
	}
	return a.finish(ctx)
}

func (r *Runner) begin(ctx context.Context, options Options) (a *Action, end func(), err error) {
	a = &Action{tabParts: r.tabParts, options: options}
	select {
	case a.carried = <-r.idle:
	case <-ctx.Done():
		return nil, nil, context.Cause(ctx)
	}
	a.began, a.deadline, a.chooser = time.Now(), clock.NewDeadline(ctx, time.Now().Add(time.Hour)), r.page.FileChooser()
	if deadline, ok := ctx.Deadline(); ok {
		a.deadline = a.deadline.MovedTo(deadline.Add(-replyMargin))
	}
	a.observer = observe(r.page, r.network)
	r.current.Store(a.observer)
	restoreChoosers := r.page.InterceptFileChoosers()
	releasePrompts := r.prompts.Hold(a.observer.expectDownload)
	return a, func() {
		releasePrompts()
		restoreChoosers()
		a.observer.stop()
		r.current.Store(nil)
		r.idle <- a.carried
	}, nil
}

func (a *Action) run(ctx context.Context, steps Func) error {
	dismissLoginPrompt(ctx, a)
	err := a.page.Use(ctx, func(ctx context.Context) error { return steps(ctx, a) })
	dismissLoginPrompt(ctx, a)
	// While a dialog is open, the input's handler has yet to finish.
	if a.page.Dialog() == nil {
		for _, doc := range a.watched {
			doc.CallAsync("stopMonitor")
		}
		a.watched = nil
	}
	return err
}

// start begins a step, so that a failure is recorded as that step's.
func (a *Action) start(kind Kind) { a.running, a.inputSent = kind, false }

func (a *Action) record(step Step) {
	a.steps = append(a.steps, step)
	a.running, a.inputSent = 0, false
}

// ShowAsNew makes the diff give the whole page, as if it had never been seen.
func (a *Action) ShowAsNew() { a.asNewPage, a.selfEvident = true, true }

// DiffOnly is the step of an action that does nothing, so that its result is the diff that earlier ones skipped.
func DiffOnly(_ context.Context, a *Action) error {
	a.selfEvident = true
	return nil
}

// LimitWaiting ends the action's waiting after that long.
func (a *Action) LimitWaiting(limit time.Duration) {
	a.deadline = a.deadlineWithin(limit)
}

// BeganDownload reports whether a step has led to one.
func (a *Action) BeganDownload() bool { return a.observer.events().downloads > 0 }

func (a *Action) deadlineWithin(limit time.Duration) clock.Deadline {
	return a.deadline.MovedTo(clock.Earlier(a.deadline.At(), time.Now().Add(limit)))
}
