package ssh

import (
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/ssh/approval"
)

const (
	requestTimeout     = 10 * time.Minute
	maxPendingRequests = 20
)

// A Request is an approval that an agent has asked for. A person can answer it in two places: in the
// agent's client, and in Live or with `ssh answer`. The first answer settles both, except that a
// refusal also withdraws an earlier approval.
type Request struct {
	ID       string    `json:"id"`
	HostID   string    `json:"host_id"`
	Question string    `json:"question"`
	Details  Details   `json:"details"`
	AskedAt  time.Time `json:"asked_at"`

	subject     approval.Subject
	terms       Terms
	questionIDs []string // of the dialogs that the agent's client may be showing
	state       requestState
	granted     approval.Approval
	unreported  bool // it was refused, and the agent has not been told
}

// MaskedLine is what was asked for, as it may be logged.
func (r Request) MaskedLine(redactor *redact.Redactor) string {
	return r.subject.Request.Masked(redactor).String()
}

type requestState int

const (
	pending requestState = iota
	approved
	refused
)

// requests holds the recent ones of this process, answered or not.
type requests struct {
	approvals approval.Store

	mu  sync.Mutex // held while an answer is stored, so that two answers cannot cross
	all []*Request
}

func errRefused() error {
	return errcode.Errorf(errcode.SecurityDeny, "the person did not approve the command; do not ask again unless they say so")
}

// find needs the lock. It drops the expired requests first.
func (r *requests) find(match func(*Request) bool) *Request {
	r.all = slices.DeleteFunc(r.all, func(request *Request) bool { return time.Since(request.AskedAt) > requestTimeout })
	if i := slices.IndexFunc(r.all, match); i >= 0 {
		return r.all[i]
	}
	return nil
}

// add opens a request, in place of any that is pending for the same subject.
func (r *requests) add(subject approval.Subject, terms Terms, details Details, question *errcode.Question) {
	r.mu.Lock()
	defer r.mu.Unlock()
	added := &Request{
		ID: rand.Text()[:10], HostID: subject.HostID, Question: details.question(subject.HostID, terms), Details: details,
		AskedAt: time.Now().UTC(), subject: subject, terms: terms,
	}
	replaced := r.find(func(other *Request) bool { return other.state == pending && other.subject.Same(subject) })
	if replaced != nil {
		added.questionIDs = replaced.questionIDs
	} else if open := r.pending(); len(open) >= maxPendingRequests {
		replaced = open[0]
	}
	if question != nil {
		added.questionIDs = append(added.questionIDs, question.ID)
	}
	r.all = append(slices.DeleteFunc(r.all, func(other *Request) bool { return other == replaced }), added)
}

// pending needs the lock.
func (r *requests) pending() []*Request {
	return slices.DeleteFunc(slices.Clone(r.all), func(request *Request) bool {
		return request.state != pending || time.Since(request.AskedAt) > requestTimeout
	})
}

// takeRefusal reports, once, that a person refused the subject where the agent could not hear it.
func (r *requests) takeRefusal(subject approval.Subject) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	request := r.find(func(request *Request) bool { return request.unreported && request.subject.Same(subject) })
	if request != nil {
		request.unreported = false
	}
	return request != nil
}

// settle needs the lock.
func (r *requests) settle(request *Request, yes bool) (err error) {
	if !yes {
		request.state = refused
		return r.approvals.Withdraw(request.subject)
	}
	request.granted, err = grant(r.approvals, request.subject, request.terms)
	if err == nil {
		request.state = approved
	}
	return err
}

// answerFromClient applies what the person said in the agent's client, to a question that showed these terms.
func (r *requests) answerFromClient(answer *command.Answer, subject approval.Subject, terms Terms) (approval.Approval, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	request := r.find(func(request *Request) bool { return slices.Contains(request.questionIDs, answer.ID) })
	if request == nil {
		request = &Request{subject: subject} // newer ones pushed it out of the list
	}
	request.terms, request.unreported = terms, false
	// Closing a dialog that was answered elsewhere is no second answer.
	declined := !answer.Yes && !answer.Dismissed
	if request.state == pending || request.state == approved && declined {
		if err := r.settle(request, answer.Yes); err != nil {
			return approval.Approval{}, err
		}
	}
	if request.state == refused {
		return approval.Approval{}, errRefused()
	}
	return request.granted, nil
}

// Requests lists those that wait in this process, oldest first.
func (s *Service) Requests() []Request {
	s.requests.mu.Lock()
	defer s.requests.mu.Unlock()
	var open []Request
	for _, request := range s.requests.pending() {
		open = append(open, *request)
	}
	return open
}

// Answer settles a request, and if the person agrees grants exactly what it showed.
// Only a command that no agent can reach may call it.
func (s *Service) Answer(id string, yes bool) (Request, error) {
	s.requests.mu.Lock()
	defer s.requests.mu.Unlock()
	request := s.requests.find(func(request *Request) bool { return request.ID == id })
	if request == nil || yes && request.state != pending {
		return Request{}, errcode.Errorf(errcode.NotFound,
			"no request %.40q waits; it was answered, asked anew, or is over %v old", id, requestTimeout)
	}
	request.unreported = !yes
	err := s.requests.settle(request, yes)
	return *request, err
}
