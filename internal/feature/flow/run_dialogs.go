package flow

import (
	"context"
	"regexp"
	"slices"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/snapshot"
)

// Some dialogs come in one run and not in the next: a first-run notice, or the question whether to leave a page.

// dismissal matches the name of a control that only puts a notice away.
var dismissal = regexp.MustCompile(`(?i)^((close|dismiss|skip)( (this|the))?( (dialog|modal|tour|notice|guide|intro|for now))?|got it|` +
	`(no,? )thanks|not now|(maybe|remind me) later|[×✕x]|关闭|跳过|我?知道了)[.!]?$`)

const leaveQuestion = "beforeunload"

// passDialog accepts the question whether to leave, and an alert that greets a page, unless the next step answers it.
func (r *runner) passDialog(ctx context.Context, s *scope, cmd *command.Command, result *stepResult) error {
	for range 2 { // the page that is left may ask, and the next one greet
		dialog := result.outcome.Dialog
		if dialog == nil || r.answersDialog || dialog.Type != leaveQuestion && !isGreeting(dialog, cmd.Replay) {
			return nil
		}
		answered, err := r.call(ctx, s, &Step{Command: dialogCommand, Args: map[string]any{"accept": true}})
		if err != nil {
			return err
		}
		r.notes, result.outcome = append(r.notes, "accepted "+dialog.String()), answered.outcome
	}
	return nil
}

// Recover clears away what a failed run left in the tab: an open dialog, and a page that the next run's goto might not load anew.
func (h Host) Recover(ctx context.Context, next *Program) {
	// Errors are dropped: the next run meets the same cause, and reports it.
	step := func(name string, args ...any) {
		data, _ := textfmt.JSON(command.Members(args...))
		h.Step(ctx, command.Request{Name: name, Args: data}, true)
	}
	hasDialog := func() bool { return h.Tab() != nil && h.Tab().Dialog() != nil }
	if hasDialog() {
		step(dialogCommand, "accept", false)
	}
	if h.Tab() != nil && len(next.Steps) > 0 && next.Steps[0].Command == gotoCommand && next.Steps[0].If == nil {
		step(gotoCommand, "url", "about:blank")
		if hasDialog() {
			step(dialogCommand, "accept", h.Tab().Dialog().Type == leaveQuestion)
		}
	}
}

func isGreeting(dialog *page.Dialog, after command.Replay) bool {
	return dialog.Type == "alert" && after == command.Navigates && firstError([]string{dialog.Message}, nil) == ""
}

// isUnreached reports whether a command failed before any input, for want of a target that it could use.
func isUnreached(result stepResult, err error) bool {
	code := errcode.Of(err)
	return (code == errcode.NotActionable || code == errcode.SelectorNotFound) &&
		!slices.ContainsFunc(result.outcome.Steps, func(step action.Step) bool { return step.Outcome != action.NotDone })
}

// dismissNotice closes a modal dialog that came with the page. One that a press opened may be a question, and stays.
func (r *runner) dismissNotice(ctx context.Context, s *scope) (dismissed bool) {
	tab := r.Tab()
	if r.pressed || tab == nil || tab.Dialog() != nil {
		return false
	}
	shown, err := page.Read(ctx, tab.Page, tab.Finder.Snapshots.TakePage)
	if err != nil {
		return false // the step's own failure stands
	}
	at := slices.IndexFunc(shown.Lines, func(line snapshot.Line) bool { return line.Has(snapshot.Modal) && !line.Has(snapshot.Blocked) })
	if at < 0 {
		return false
	}
	var closer *snapshot.Line
	for _, line := range shown.Lines[at+1:] {
		if line.Depth <= shown.Lines[at].Depth {
			break
		}
		if firstError([]string{line.Name()}, nil) != "" {
			return false
		}
		if closer == nil && line.IsControl() && dismissal.MatchString(line.Name()) {
			closer = &line
		}
	}
	if closer == nil {
		return false
	}
	ref := tab.Finder.Refs.Of(closer.Element, closer.Text)
	if _, err := r.call(ctx, s, &Step{Command: clickCommand, Args: map[string]any{"index": ref}}); err != nil {
		return false
	}
	r.notes = append(r.notes, "closed "+shown.Lines[at].Title()+", which was in the way")
	return true
}
