package writes

import (
	"crypto/rand"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/audit"
)

// AnswerTimeout is how long a question waits.
const AnswerTimeout = 10 * time.Minute

// Questions are those that are open, in every session of a process.
type Questions struct {
	Home   store.Home
	Logger *slog.Logger

	mu      sync.Mutex
	open    []*pending
	changed chan struct{}
}

// A pending is an open question.
type pending struct {
	Question
	write  write
	grants *Grants
	// token is known only to the front that puts the question to its client, so no agent can answer with it.
	token string
	// done is closed once answer is set.
	done   chan struct{}
	answer Answer
}

func (qs *Questions) add(q Question, w write, grants *Grants) *pending {
	q.ID, q.Expires = strings.ToLower(rand.Text()[:6]), time.Now().Add(AnswerTimeout).UTC().Truncate(time.Second)
	p := &pending{Question: q, write: w, grants: grants, token: command.HeldPrefix + rand.Text(), done: make(chan struct{})}
	qs.mu.Lock()
	defer qs.mu.Unlock()
	qs.open = append(qs.open, p)
	qs.announce()
	return p
}

// announce runs under the lock.
func (qs *Questions) announce() {
	if qs.changed != nil {
		close(qs.changed)
		qs.changed = nil
	}
}

// List returns the open questions, oldest first, and a channel that is closed when they change.
func (qs *Questions) List() (open []Question, changed <-chan struct{}) {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	open = []Question{}
	for _, p := range qs.open {
		open = append(open, p.Question)
	}
	if qs.changed == nil {
		qs.changed = make(chan struct{})
	}
	return open, qs.changed
}

// Answer settles a question. Only what no agent can reach may call it.
func (qs *Questions) Answer(id string, answer Answer, by command.Front) (Question, error) {
	return qs.settle(func(p *pending) bool { return p.ID == id }, answer, by)
}

// AnswerFromClient settles the question that a front has put to its client.
func (qs *Questions) AnswerFromClient(said command.Answer, by command.Front) error {
	answer := No
	if said.Yes {
		answer = Yes
	}
	if choice := Answer(said.Choice); said.Yes && choice != "" {
		answer = choice
	}
	if !answer.isYes() {
		answer = No
	}
	_, err := qs.settle(func(p *pending) bool { return p.token == said.ID }, answer, by)
	return err
}

// settle takes the first answer, and also ends the questions that it covers.
func (qs *Questions) settle(isMeant func(*pending) bool, answer Answer, by command.Front) (Question, error) {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	at := slices.IndexFunc(qs.open, isMeant)
	if at < 0 {
		return Question{}, errcode.Errorf(errcode.NotFound, "no such request is waiting: it has had its answer, or its call has ended; "+
			"%s lists the others", command.Mention("live requests"))
	}
	p := qs.open[at]
	if err := qs.record(p, answer, by); err != nil && answer.isYes() {
		return p.Question, errcode.Errorf(errcode.Internal,
			"the request still waits, because the audit log was not written: %s", errcode.From(err).Message)
	}
	p.grants.add(p.write, answer)
	qs.open = slices.DeleteFunc(qs.open, func(other *pending) bool {
		if other != p && (other.grants != p.grants || !p.grants.covers(other.write) || qs.record(other, answer, by) != nil) {
			return false
		}
		other.answer = answer
		close(other.done)
		return true
	})
	qs.announce()
	return p.Question, nil
}

// record writes a question's line in the audit log, before its request leaves.
func (qs *Questions) record(p *pending, answer Answer, by command.Front) error {
	event := audit.Event{Tool: "held_write", Front: by, Fields: map[string]any{
		"id": p.ID, "kind": string(p.Kind), "site": p.Site, "request": p.Subject(), "control": p.Control, "answer": string(answer),
	}}
	if !answer.isYes() {
		event.Code = errcode.SecurityDeny
	}
	err := event.Record(qs.Home, new(redact.Redactor)) // the question is masked already
	if err != nil {
		qs.Logger.Error("the audit log was not written", "error", err)
	}
	return err
}
