package session

import (
	"context"
	"crypto/rand"
	"fmt"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/notify"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/action"
)

// progressInterval is well under the time after which clients give up on a silent call.
const progressInterval = 5 * time.Second

// A HandBack is what a person says when they end a take-over.
type HandBack struct {
	Note    string
	Refused bool
}

// A helpRequest is an agent's call for a person. It outlasts the call, whose client may time out and call again.
type helpRequest struct {
	id, reason string
	began      time.Time
	timeout    time.Duration
	timer      *time.Timer
	// done is closed once note and err are set.
	done chan struct{}
	note string
	err  error
	// told is set once the agent has had the answer. The take-over's lock guards it.
	told bool

	// Every call that has joined gets the same changes.
	observe sync.Once
	outcome Outcome
}

func (r *helpRequest) isOpen() bool {
	if r == nil {
		return false
	}
	select {
	case <-r.done:
		return false
	default:
		return true
	}
}

// end runs under the take-over's lock.
func (r *helpRequest) end(note string, err error) {
	if r.isOpen() {
		r.note, r.err = note, err
		r.timer.Stop()
		close(r.done)
	}
}

// HandedBack words the end of a take-over.
func HandedBack(note string) string { return "the person handed back" + withNote(note) }

func withNote(note string) string {
	if note == "" {
		return ""
	}
	return ", and wrote: " + note
}

// Reason is why the agent is waiting for a person, or "".
func (t *Takeover) Reason() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.request.isOpen() {
		return ""
	}
	return t.request.reason
}

// join returns the request that a call belongs to, and opens one if there is none.
func (t *Takeover) join(call *command.Call, reason string, timeout time.Duration) (_ *helpRequest, isNew bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if r := t.request; r != nil && (r.isOpen() || !r.told && r.reason == reason || call.Answer != nil && call.Answer.ID == r.id) {
		return r, false
	}
	t.tellAnswer(call)
	r := &helpRequest{id: rand.Text(), reason: reason, began: time.Now(), timeout: timeout, done: make(chan struct{})}
	r.timer = time.AfterFunc(timeout, func() {
		t.session.MarkUsed()
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.held {
			r.end("", errcode.Errorf(errcode.Timeout,
				"a person has taken over, but did not hand back within %s; ask again to wait on", timeout))
		}
		r.end("", errcode.Errorf(errcode.Timeout, "no person answered within %s", timeout))
	})
	t.request = r
	return r, true
}

// tellAnswer gives a call the answer that no call was waiting for. It runs under the lock.
func (t *Takeover) tellAnswer(call *command.Call) {
	r := t.request
	if r == nil || r.isOpen() || r.told {
		return
	}
	r.told = true
	if r.err != nil {
		call.Note("meanwhile, " + r.err.Error())
	} else {
		call.Note("meanwhile, " + HandedBack(r.note))
	}
}

// AskPerson pauses the session until a person hands it back, and returns their note with what has changed.
// The outcome has no Tab if there is no page to tell of.
func (t *Turn) AskPerson(ctx context.Context, reason string, timeout time.Duration) (note string, _ Outcome, err error) {
	request, isNew := t.Takeover.join(t.call, reason, timeout)
	if isNew {
		t.prompts.Yield()
		go t.notifyDesktop(t.call.Mask(reason), t.call.Client.Settings.Display)
	}
	if answer := t.call.Answer; answer != nil && answer.ID == request.id && !answer.Dismissed && request.isOpen() {
		if err := t.Takeover.Resume(ctx, HandBack{Note: answer.Note, Refused: !answer.Yes}); err != nil {
			t.call.Note("warning: the logins were not saved: " + errcode.From(err).Message)
		}
	}
	// A call of its own leaves the queue while it waits, so that the next gets an answer at once. A chain or a flow keeps its turn.
	ownsTurn := t.Exclusive && !t.inherited
	if ownsTurn {
		t.queue.Leave()
	}
	err = t.awaitHandBack(ctx, request)
	if ownsTurn {
		t.queue.EnterUncounted()
	}
	if err != nil {
		return "", Outcome{}, err
	}
	if !t.Exclusive {
		if err := t.queue.Enter(ctx); err != nil {
			return "", Outcome{}, err
		}
		defer t.endTurn()
	}
	if request.err == nil {
		request.observe.Do(func() { request.outcome = t.catchUp(context.WithoutCancel(ctx)) })
	}
	t.Takeover.mu.Lock()
	defer t.Takeover.mu.Unlock()
	request.told = request.told || ctx.Err() == nil
	return request.note, request.outcome, request.err
}

func (t *Turn) notifyDesktop(reason string, display []string) {
	if err := notify.Send("An agent needs you", reason+"\nRun `deckhand ui` to take over.", display); err != nil {
		t.manager.Logger.Info("no desktop notification was shown", "error", err)
	}
}

func (t *Turn) awaitHandBack(ctx context.Context, request *helpRequest) error {
	var question *errcode.Question
	if t.call.Answer == nil && t.call.Parent == nil {
		question = &errcode.Question{ID: request.id, Text: t.call.Mask(fmt.Sprintf("The agent asks: %s\n\n"+
			"To use its page, run `deckhand ui`. Accept when you are done, or decline.", request.reason))}
	}
	for request.isOpen() {
		t.call.Report(command.Progress{
			Done: time.Since(request.began).Seconds(), Total: request.timeout.Seconds(), Question: question,
			Message: "waiting for a person, who can take over with `deckhand ui`: " + textfmt.Shorten(request.reason, 200),
		})
		question = nil
		select {
		case <-request.done:
		case <-time.After(progressInterval):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// catchUp finds what the person has changed. Their answer counts even if that fails.
func (t *Turn) catchUp(ctx context.Context) Outcome {
	ctx, cancel := context.WithTimeout(ctx, command.DefaultTimeout)
	defer cancel()
	t.Takeover.touched.Store(false)
	if closed := t.prune(); closed != nil {
		t.call.Note(closed.Error())
	}
	t.call.Note(t.takeNotices()...)
	t.Page = t.Current()
	if t.Page == nil {
		return Outcome{}
	}
	outcome, err := t.Act(ctx, t.Timeout(nil), action.CatchUp)
	if err != nil {
		outcome.DiffErr = err
	}
	return outcome
}
