package action

import (
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/prompt"
	"github.com/deckhand/deckhand/internal/driver/snapshot"
)

// An Outcome says whether a step had its effect.
type Outcome int

// The outcomes.
const (
	NotDone Outcome = iota
	Done
	// MaybeDone is for input that the page received, with no proof of its effect. It must not simply be sent again.
	MaybeDone
)

// A Kind is what a step does.
type Kind int

// The kinds of step.
const (
	Navigate Kind = iota + 1
	AnswerDialog
	Click
	Hover
	Mouse
	Drag
	Scroll
	Press
	Type
	Fill
	// Blur is the leaving of a filled field. It is recorded only if the field changed its text then.
	Blur
	Clear
	Select
	SelectText
	Check
	Submit
	Upload
	Wait
	// CallTool calls a WebMCP tool, whose name is the step's target.
	CallTool
)

// A Step is one thing that an action did, or failed to do. Its kind says which fields are set.
type Step struct {
	Kind    Kind
	Outcome Outcome
	// Failed marks the step that ended the action. It has only a kind and an outcome.
	Failed bool
	// Target is the role and name of the element. Goal is that of the one where a drag ended.
	Target, Goal string
	// Unchanged is set if the target was as wanted already.
	Unchanged bool

	// Button and Count are a click's. Count is also Type's characters, Press's repeats and SelectText's matches.
	Button string
	Count  int
	// Motion is what the mouse did at the point At. A drag between points goes from At to To.
	Motion Motion
	At, To *page.Point
	// By is the way of a drag by an offset, or of the wheel. Place is where beside its goal a drag ended.
	By    *page.Point
	Place Place
	Key   string
	// Values are the options that were chosen, or the names of the files.
	Values  []string
	Checked bool
	// Holds is set if a field holds its text in another form than it was given.
	Holds *FieldValue
	// Consumed is set if the field passed the text on, and holds only what is left of it.
	Consumed bool
	// Unchosen is set if a field shows suggestions, and none has been taken.
	Unchosen bool
	// OnlyFilled is set if a tool has filled its form, and not sent it.
	OnlyFilled bool
	// Invalid lists the fields for which the browser's validation stopped a form.
	Invalid []InvalidField
	Scroll  Scrolling
	Waited  time.Duration
	// Dialog was answered, and Accepted says how.
	Dialog   *page.Dialog
	Accepted bool
}

// Answered is the step that answered a dialog.
func Answered(dialog *page.Dialog, accepted bool) Step {
	return Step{Kind: AnswerDialog, Outcome: Done, Dialog: dialog, Accepted: accepted}
}

// A FieldValue is what a field holds. Text is empty if the field conceals it.
type FieldValue struct {
	Text      string
	Length    int
	Concealed bool
}

func (v FieldValue) String() string {
	if v.Concealed {
		return textfmt.Count(v.Length, "character")
	}
	return textfmt.Quote(textfmt.Shorten(v.Text, 100))
}

// An InvalidField has failed the browser's form validation.
type InvalidField struct{ Title, Reason string }

// ValidationError lists the fields that kept a form from being submitted.
func ValidationError(fields []InvalidField) error {
	reasons := make([]string, len(fields))
	for i, field := range fields {
		reasons[i] = field.Title + " " + field.Reason
	}
	return errcode.Errorf(errcode.NotActionable, "the form was not submitted: %s", strings.Join(reasons, ", "))
}

// Scrolling is how a pane moved.
type Scrolling struct {
	Sideways bool
	// Forward is down, or right.
	Forward bool
	Pixels  int
	// Room is the pixels that are left in that direction, or -1 if that is not known.
	Room int
	// Unmeasured is set if the wheel was turned over something that shows its effect only by what it draws.
	Unmeasured bool
}

// A Request is an XHR or fetch that an action set off.
type Request struct {
	Method, URL string
	// Status is 0 until there is an answer.
	Status  int
	Failure string
	Ended   bool
	// Origin is that of the document that sent it.
	Origin string
	// InOtherFrame is set unless the page itself sent it, or the frame that took the input.
	InOtherFrame bool
	// Background is set for a poll or a stream.
	Background bool
}

// A Navigation is the main frame's move to another document.
type Navigation struct {
	URL string
	// Pending is set while the server has not answered.
	Pending bool
	// Err says why the browser shows its error page.
	Err error
}

// A Result is what an action did, and what that led to. After a failure, only Steps, Filled, Concealed and Popups are set.
type Result struct {
	// Steps ends, after a failure, with the step that failed.
	Steps []Step
	// Filled counts the fields of a fill that took their value.
	Filled int
	// Concealed is set if text went into a field whose value is never shown.
	Concealed bool

	// URL, Origin and Status are those of the main frame afterwards.
	URL, Origin string
	Status      int
	Navigation  *Navigation
	Requests    []Request
	Delivery    network.Delivery
	// Prompts are those of the browser's own that the page has asked for since the last result.
	Prompts []prompt.Prompt
	// Dialog is the one that is open now.
	Dialog        *page.Dialog
	ChooserOpened bool
	Popups        []*page.Page
	// PopupRefusal is why a tab that the page opened was closed.
	PopupRefusal string
	// Downloads counts those that began.
	Downloads int
	TabClosed bool

	// Diff is nil if it was skipped, or the page could not be read. DiffErr is then why, unless the fields above show it.
	Diff    *snapshot.Diff
	DiffErr error
	// Repaint is looked for only if the diff is empty and a change was expected.
	Repaint Repaint
	// DiffSkipped is set if the options left the diff to a later action.
	DiffSkipped bool
	// ExpectsChange is set if only a change to the page would show that the steps had an effect.
	ExpectsChange bool
	// Message is the first line of text that this action added to the page, or "".
	Message string
	// Notices are the short texts that it added, or the alerts of the page that it led to.
	Notices []string
	// Ignored is set for a press that brought no line, request, page, tab or download. It is known only if the diff was skipped.
	Ignored bool
}

// A Rejection is an HTTP error for a page, or with a method, for a write.
type Rejection struct {
	Method, URL string
	Status      int
}

// Rejection returns what the site turned down, or nil. It leaves out other sites, and a write that the page repeated with success.
func (r Result) Rejection() *Rejection {
	if r.Navigation != nil && !r.Navigation.Pending && r.Status >= 400 {
		return &Rejection{URL: r.URL, Status: r.Status}
	}
	for i, request := range r.Requests {
		failed := request.Method != "GET" && request.Status >= 400 && !request.Background && urlmatch.SameSite(request.URL, request.Origin)
		succeedsLater := func(later Request) bool {
			return later.Method == request.Method && later.URL == request.URL && later.Status/100 == 2
		}
		if failed && !slices.ContainsFunc(r.Requests[i:], succeedsLater) {
			return &Rejection{request.Method, request.URL, request.Status}
		}
	}
	return nil
}

// Setback is an error for input that was delivered and came to nothing: the page that it led to did not load,
// or the browser's validation stopped the form.
func (r Result) Setback() error {
	if r.Navigation != nil && r.Navigation.Err != nil {
		return r.Navigation.Err
	}
	for _, step := range slices.Backward(r.Steps) {
		if step.Invalid != nil {
			return ValidationError(step.Invalid)
		}
	}
	return nil
}

// FailedAfterInput returns the step that ended the action after the page had had its input, or nil.
func (r Result) FailedAfterInput() *Step {
	if at := len(r.Steps) - 1; at >= 0 && r.Steps[at].Failed && r.Steps[at].Outcome == MaybeDone {
		return &r.Steps[at]
	}
	return nil
}

// OpensDialog reports whether a dialog has opened, be it the browser's or one that the page draws.
func (r Result) OpensDialog() bool { return r.Dialog != nil || r.Diff != nil && r.Diff.OpensDialog() }
