package command

import (
	"crypto/rand"
	"maps"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
)

const questionTTL = 10 * time.Minute

// HeldPrefix begins the id of a question whose call runs on, and must not be sent again with the answer.
const HeldPrefix = "held-"

// An Answer is what the person said to the [Question] with that ID.
type Answer struct {
	ID   string `json:"id"`
	Yes  bool   `json:"yes"`
	Note string `json:"note,omitempty"`
	// Choice is one of the question's, if it has any and the person chose one.
	Choice string `json:"choice,omitempty"`
	// Dismissed is a no from a person who closed the dialog without choosing.
	Dismissed bool `json:"dismissed,omitempty"`
}

// Questions remembers what was asked, so that an answer counts once, and only for the words that
// the person saw. The zero value is ready to use.
type Questions struct {
	mu   sync.Mutex
	open map[string]openQuestion
}

type openQuestion struct {
	text    string
	expires time.Time
}

// Confirm returns the person's answer to text. Until there is one it returns a SECURITY_DENY that
// carries the question: a front that can ask does so and sends the call again, and any other shows
// unasked. So call it before any side effect.
func (q *Questions) Confirm(call *Call, text, unasked string) (bool, error) {
	refusal := &errcode.Error{Code: errcode.SecurityDeny, Message: unasked}
	if call.Parent != nil {
		return false, refusal // sending a chain again would repeat its earlier steps
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	now := time.Now()
	maps.DeleteFunc(q.open, func(_ string, asked openQuestion) bool { return now.After(asked.expires) })
	if answer := call.Answer; answer != nil {
		asked, found := q.open[answer.ID]
		delete(q.open, answer.ID)
		if !found || asked.text != text {
			return false, errcode.Errorf(errcode.SecurityDeny, "the answer is to no open question, or came too late; ask again")
		}
		return answer.Yes, nil
	}
	if q.open == nil {
		q.open = map[string]openQuestion{}
	}
	refusal.Question = &errcode.Question{ID: rand.Text(), Text: text}
	q.open[refusal.Question.ID] = openQuestion{text, now.Add(questionTTL)}
	return false, refusal
}
