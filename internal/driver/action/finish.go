package action

import (
	"context"
	"errors"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/snapshot"
)

// firstMessageTimeout keeps a busy page from holding up an action that skips its diff.
const firstMessageTimeout = 500 * time.Millisecond

func (a *Action) recordFailure() {
	if a.running == 0 {
		return
	}
	outcome := NotDone
	if a.inputSent {
		outcome = MaybeDone
	}
	a.record(Step{Kind: a.running, Outcome: outcome, Failed: true})
}

func (a *Action) failed() Result {
	a.recordFailure()
	return Result{Steps: a.steps, Filled: a.filledCount, Concealed: a.concealed, Popups: a.observer.stop().popups}
}

func (a *Action) finish(ctx context.Context) (Result, error) {
	p := a.page
	result := Result{
		Steps: a.steps, Filled: a.filledCount, Concealed: a.concealed, DiffSkipped: a.options.SkipDiff,
		ExpectsChange: !a.selfEvident && (a.filled == nil || a.submitted),
	}
	a.baseline.NoteFilled(a.filled)
	if !a.options.SkipDiff && p.Dialog() == nil && p.Ended() == nil && !p.IsLoading() {
		result.Diff, result.DiffErr = a.diff(ctx)
	}
	if page.IsInterruption(result.DiffErr) {
		result.DiffErr = nil
	}
	if errcode.Of(result.DiffErr) == errcode.BrowserCrashed {
		return a.failed(), result.DiffErr
	}
	if result.ExpectsChange && result.Diff != nil && result.Diff.IsEmpty() {
		result.Repaint = a.repaint(ctx)
	}
	// The diff also holds what came by itself before the input, so only the injected script knows which lines are this action's.
	wasSilent := false
	if result.Diff == nil || !result.Diff.IsEmpty() {
		result.Message, wasSilent = a.firstMessage(ctx)
		result.Notices = a.notices(ctx)
	}
	a.addEvents(&result)
	wasSilent = wasSilent && a.options.SkipDiff && !result.Delivery.Sent && result.Prompts == nil
	result.Ignored = wasSilent && a.observer.activity() == 0 && result.Popups == nil && result.Downloads == 0
	a.observer.requests.GiveUpOverdue()
	return result, nil
}

// diff returns nil for the browser's error page.
func (a *Action) diff(ctx context.Context) (*snapshot.Diff, error) {
	return page.Read(ctx, a.page, func(ctx context.Context) (*snapshot.Diff, error) {
		if err := a.awaitNavigation(ctx); err != nil {
			return nil, err
		}
		if a.page.MainDocument().IsErrorPage {
			a.baseline.Reset()
			return nil, nil
		}
		now, err := a.finder.Snapshots.TakePage(ctx)
		if err != nil {
			return nil, err
		}
		if a.asNewPage {
			a.baseline.Reset()
		}
		if a.scrolled {
			a.baseline.ForgetUnshown(now)
		}
		return a.baseline.Advance(now, a.hovered), nil
	})
}

// firstMessage asks the injected script for the first line that a press added. A page that only wrote a line again is not silent.
func (a *Action) firstMessage(ctx context.Context) (line string, wasSilent bool) {
	if a.acted == nil || a.filled != nil && !a.submitted || a.page.Dialog() != nil || a.page.IsLoading() {
		return "", false
	}
	ctx, cancel := context.WithTimeout(ctx, firstMessageTimeout)
	defer cancel()
	var first struct {
		Line    string
		Repeats bool
	}
	err := a.acted.Call(ctx, &first, "firstNewLine") // a document that has gone has none
	return first.Line, err == nil && first.Line == "" && !first.Repeats
}

// notices asks for the short texts that a press added, or for the alerts of the page that it led to.
func (a *Action) notices(ctx context.Context) (texts []string) {
	doc, loaded := a.acted, a.page.MainDocument().Created.After(a.began)
	if doc == nil && len(a.steps) > 0 && a.steps[0].Kind == AnswerDialog {
		doc = a.page.MainDocument()
	}
	if doc == nil || a.filled != nil && !a.submitted || a.page.Dialog() != nil || a.page.IsLoading() {
		return nil
	}
	if loaded {
		doc = a.page.MainDocument()
	}
	ctx, cancel := context.WithTimeout(ctx, firstMessageTimeout)
	defer cancel()
	_ = doc.Call(ctx, &texts, "newNotices", loaded) // a document that has gone has none
	return texts
}

// addEvents adds what happened beside the changes to the page.
func (a *Action) addEvents(result *Result) {
	p, events := a.page, a.observer.stop()
	main, doc, chooser := p.MainFrame(), p.MainDocument(), p.FileChooser()
	result.URL, result.Origin, result.Status = main.URL(), doc.Origin, doc.State().Status
	result.Dialog, result.ChooserOpened = p.Dialog(), chooser != nil && chooser != a.chooser
	result.Popups, result.PopupRefusal, result.Downloads = events.popups, events.popupRefusal, events.downloads
	result.Delivery, result.Prompts = a.observer.requests.Delivery(), a.prompts.Take()
	result.TabClosed = errors.Is(p.Ended(), page.ErrTabClosed)
	if navigation := main.Navigation(); navigation.Started {
		result.Navigation = &Navigation{URL: navigation.URL, Pending: true}
	} else if doc.Created.After(a.began) {
		result.Navigation = &Navigation{URL: result.URL, Err: a.loadError()}
	}
	for _, request := range a.observer.requests.List() {
		if request.IsData() {
			result.Requests = append(result.Requests, Request{
				Method: request.Method, URL: request.URL, Status: request.Status, Failure: request.NetError(), Ended: request.Ended,
				Origin: request.Doc.Origin, Background: request.Background,
				InOtherFrame: request.Doc.Frame != main && request.Doc != a.acted,
			})
		}
	}
}
