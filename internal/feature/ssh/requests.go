package ssh

import (
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/feature/ssh/approval"
)

const (
	requestLife  = 10 * time.Minute
	mostRequests = 20
)

// A Request is an approval that an agent has asked for, and nobody has answered.
type Request struct {
	ID       string    `json:"id"`
	HostID   string    `json:"host_id"`
	Question string    `json:"question"`
	AskedAt  time.Time `json:"asked_at"`

	subject approval.Subject
	terms   Terms
}

type requests struct {
	mu   sync.Mutex
	open []Request
}

// edit drops those that have expired or that match, adds others, and returns the ones that matched.
func (r *requests) edit(match func(Request) bool, added ...Request) (matched, left []Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, request := range r.open {
		switch {
		case time.Since(request.AskedAt) > requestLife:
		case match(request):
			matched = append(matched, request)
		default:
			left = append(left, request)
		}
	}
	left = append(left, added...)
	r.open = left[max(len(left)-mostRequests, 0):]
	return matched, slices.Clone(r.open)
}

// noteAsked keeps a question open, in place of any for the same subject, unless it has been answered.
func (s *Service) noteAsked(subject approval.Subject, terms Terms, question string, answered bool) {
	same := func(other Request) bool {
		return other.subject.HostID == subject.HostID && other.subject.Account == subject.Account && other.subject.Equal(subject.Request)
	}
	if answered {
		s.requests.edit(same)
		return
	}
	s.requests.edit(same, Request{rand.Text()[:10], subject.HostID, question, time.Now().UTC(), subject, terms})
}

// Requests lists those that wait in this process, oldest first.
func (s *Service) Requests() []Request {
	_, open := s.requests.edit(func(Request) bool { return false })
	return open
}

// Answer closes a request, and if the person agrees grants exactly what it showed. Only a command that no agent can reach may call it.
func (s *Service) Answer(id string, yes bool) (Request, error) {
	matched, _ := s.requests.edit(func(request Request) bool { return request.ID == id })
	if matched == nil {
		return Request{}, errcode.Errorf(errcode.NotFound, "no request %.40q waits; it was answered, asked anew, or is over %v old", id, requestLife)
	}
	request := matched[0]
	if !yes {
		return request, nil
	}
	_, err := s.grant(request.subject, request.terms)
	return request, err
}
