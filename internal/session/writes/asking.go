package writes

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/notify"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/network"
)

const (
	// progressInterval is well under the time after which clients give up on a silent call.
	progressInterval = 5 * time.Second
	// A page must not bury a person in questions.
	maxOpenQuestions = 20
)

// hold refuses a request, or asks about it. It runs under the lock, and returns what to do outside it.
func (c *Call) hold(r *network.Held, w write) (act func()) {
	if c.approvesItself(w) {
		return func() { r.Pass(true) }
	}
	p, err := c.ask(w, describeRequest(w, r.Outgoing, r.HasUnreadParts, c.guard.Redactor))
	if err != nil {
		return r.Drop
	}
	done := c.beginWait(clock.PauseOf(c.ctx))
	return func() {
		r.Park()
		go func() {
			defer done()
			if c.await(c.ctx, p) != nil {
				r.Refuse()
				return
			}
			c.noteSent(w, p.Question, r.Send(context.WithoutCancel(c.ctx)))
		}()
	}
}

// confirm is hold for something that the caller itself holds back. It returns nil if that may go ahead.
func (c *Call) confirm(ctx context.Context, w write, q Question) error {
	g := c.guard
	g.mu.Lock()
	g.policy = c.policy
	if !c.policy.Holds() || c.isApproved || g.covers(w) || c.approvesItself(w) {
		c.notePassed(w)
		g.mu.Unlock()
		return nil
	}
	p, err := c.ask(w, q)
	if err != nil {
		g.mu.Unlock()
		return err
	}
	defer c.beginWait(clock.PauseOf(ctx))()
	g.mu.Unlock()
	err = c.await(ctx, p)
	if err == nil && w.kind == Request {
		c.noteSent(w, p.Question, nil)
	}
	return err
}

// approvesItself reports whether the write is the very thing that a person has asked for, by a command that no agent can run.
func (c *Call) approvesItself(w write) bool {
	isPersons := c.call.Command.Toolset == "" && (w.kind == Visit || w.kind == Script && !c.policy.refuses())
	if isPersons {
		c.guard.Grants.add(w, Yes)
	}
	return isPersons
}

// ask opens a question, or joins one that will settle this write too. It runs under the lock.
func (c *Call) ask(w write, q Question) (*pending, error) {
	q.Session, q.Control = c.guard.Session, textfmt.Shorten(spellOut(c.guard.Redactor.Text(c.control)), maxValue)
	sameLasting := func(p *pending) bool { return (w.kind == Visit || w.kind == Socket) && p.write.shape() == w.shape() }
	if at := slices.IndexFunc(c.open, sameLasting); at >= 0 {
		return c.open[at], nil
	}
	if at := slices.IndexFunc(c.failures, func(f failure) bool { return f.shape == w.shape() }); at >= 0 {
		return nil, c.failures[at].err // a page that tries again gets no second answer
	}
	switch {
	case w.kind != Visit && c.dryRun != nil:
		c.dryRun.stopAt(q)
		return nil, c.fail(w, errcode.SecurityDeny, "a dry run stops at %s", subjectOf(q))
	case w.kind != Visit && c.policy.refuses():
		return nil, c.fail(w, errcode.SecurityDeny, "%s is refused, since writes is deny, which only a person can change", subjectOf(q))
	case c.isWithdrawn:
		return nil, c.fail(w, errcode.SecurityDeny, "%s is refused, since the session's tabs were closed", subjectOf(q))
	case len(c.open) >= maxOpenQuestions:
		return nil, c.fail(w, errcode.SecurityDeny, "%s is refused, since %d others wait already", subjectOf(q), maxOpenQuestions)
	}
	p := c.guard.Questions.add(q, w, c.guard.Grants)
	c.open = append(c.open, p)
	if !c.hasAsked {
		go c.notifyDesktop(p.Question)
	}
	c.hasAsked = true
	return p, nil
}

// subjectOf quotes what the page chose, since an agent reads it.
func subjectOf(q Question) string { return textfmt.Quote(textfmt.Shorten(q.Subject(), 200)) }

// fail runs under the lock.
func (c *Call) fail(w write, code errcode.Code, format string, args ...any) error {
	err := &errcode.Error{Code: code, Message: fmt.Sprintf(format, args...)}
	if len(c.failures) < maxRemembered && !slices.ContainsFunc(c.failures, func(f failure) bool { return f.err.Message == err.Message }) {
		c.failures = append(c.failures, failure{w.shape(), err})
	}
	return err
}

// beginWait stops the call's timeouts, and keeps it from ending. It runs under the lock, and done outside it.
func (c *Call) beginWait(pause *clock.Pause) (done func()) {
	if c.held == 0 {
		c.settled = make(chan struct{})
	}
	c.held++
	resume := pause.Begin()
	return func() {
		resume()
		c.guard.mu.Lock()
		defer c.guard.mu.Unlock()
		c.held--
		if c.held == 0 {
			close(c.settled)
		}
	}
}

// await reports progress until a question has its answer, and returns nil if that is a yes.
func (c *Call) await(ctx context.Context, p *pending) error {
	root, began := c.call.Root(), time.Now()
	question := &errcode.Question{ID: p.token, Text: p.Text()}
	for _, answer := range p.Answers {
		question.Choices = append(question.Choices, string(answer))
	}
	for isOpen := true; isOpen; question = nil {
		root.Report(command.Progress{
			Done: time.Since(began).Seconds(), Total: AnswerTimeout.Seconds(), Question: question,
			Message: fmt.Sprintf("waiting for a person: `deckhand live answer %s yes` allows %s", p.ID, subjectOf(p.Question)),
		})
		select {
		case <-p.done:
			isOpen = false
		case <-time.After(progressInterval):
		case <-time.After(time.Until(p.Expires)):
			c.end(p, timedOut)
		case <-ctx.Done():
			c.end(p, withdrawn)
		}
	}
	root.Report(command.Progress{Message: "the question is settled", Settled: p.token})
	c.guard.mu.Lock()
	defer c.guard.mu.Unlock()
	c.open = slices.DeleteFunc(c.open, func(other *pending) bool { return other == p })
	switch p.answer {
	case No:
		return c.fail(p.write, errcode.SecurityDeny, "the person said no to %s", subjectOf(p.Question))
	case timedOut:
		return c.fail(p.write, errcode.SecurityDeny, "no person answered about %s within %s", subjectOf(p.Question), AnswerTimeout)
	case withdrawn:
		return c.fail(p.write, errcode.SecurityDeny, "the call or its session ended while %s waited for a person", subjectOf(p.Question))
	default:
		return nil
	}
}

// end settles a question without a person.
func (c *Call) end(p *pending, answer Answer) {
	// It fails only if the person was first.
	_, _ = c.guard.Questions.settle(func(other *pending) bool { return other == p }, answer, c.call.Client.Front)
}

func (c *Call) noteSent(w write, q Question, err error) {
	c.guard.mu.Lock()
	defer c.guard.mu.Unlock()
	switch {
	case err == nil && w.kind == Request:
		c.sent++
	case errors.Is(err, network.ErrAbandoned) && w.kind == Socket:
		_ = c.fail(w, errcode.Cancelled, "the person allowed %s, but the page must connect again", subjectOf(q))
	case err != nil:
		_ = c.fail(w, errcode.Cancelled, "the person allowed %s, but %v", subjectOf(q), err)
	}
}

func (c *Call) notifyDesktop(q Question) {
	text := textfmt.Shorten(q.Subject(), 200) + "\nAnswer in `deckhand ui`, or see `deckhand live requests`."
	if err := notify.Send("An agent needs your approval", text, c.call.Client.Settings.Display); err != nil {
		c.guard.Questions.Logger.Info("no desktop notification was shown", "error", err)
	}
}
