package network

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// The newest answers are kept up to both limits.
const (
	maxAnswers      = 200
	maxAnswersBytes = 8 << 20
	maxAnswerSize   = 2 << 20
)

// An Answer is a script's request that got JSON, with that body. Unlike the browser's copy, it outlasts its page.
type Answer struct {
	Request
	JSON []byte
	// Page is the request that loaded the document which asked. It is the zero value if the log no longer holds that.
	Page Request
}

type answers struct {
	mu    sync.Mutex
	list  []Answer
	bytes int
}

// Answers lists the latest ones, oldest first, if [Traffic.KeepsAnswers] is set.
func (t *Traffic) Answers() []Answer {
	t.answers.mu.Lock()
	defer t.answers.mu.Unlock()
	return slices.Clone(t.answers.list)
}

func (t *Traffic) keepAnswer(stage Stage, r Request) {
	// Older servers label their JSON as text or HTML.
	mayBeJSON := strings.Contains(r.MimeType, "json") || r.MimeType == "text/plain" || r.MimeType == "text/html"
	if stage != Ended || !t.KeepsAnswers || !r.IsData() || !mayBeJSON || r.Status/100 != 2 || r.Failure != "" || r.Size > maxAnswerSize {
		return
	}
	answer := Answer{Request: r, Page: t.withID(r.loader)} // a document's request has its loader's id
	protocol.NetworkGetResponseBody{RequestID: r.id}.Then(r.session, func(result protocol.NetworkGetResponseBodyResult, err error) {
		if err == nil {
			answer.JSON, err = cdp.Bytes(result.Body, result.Base64Encoded)
		}
		if start := bytes.TrimSpace(answer.JSON); err == nil && len(start) > 0 && (start[0] == '{' || start[0] == '[') {
			t.answers.add(answer)
		}
	})
}

func (t *Table) withID(id string) Request {
	t.mu.Lock()
	defer t.mu.Unlock()
	if r := t.byID[id]; r != nil {
		return r.Request
	}
	return Request{}
}

func (a *answers) add(answer Answer) {
	if len(answer.JSON) > maxAnswerSize {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.list, a.bytes = append(a.list, answer), a.bytes+len(answer.JSON)
	for len(a.list) > maxAnswers || a.bytes > maxAnswersBytes {
		a.bytes -= len(a.list[0].JSON)
		a.list = slices.Delete(a.list, 0, 1)
	}
}
