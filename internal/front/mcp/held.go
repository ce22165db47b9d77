package mcp

import (
	"context"
	"slices"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
)

// parkTimeout outlasts a question, so that a client which comes back late still gets the call's reply.
const parkTimeout = 15 * time.Minute

// A heldCall is one that may stop midway to ask a person, as when a write is held. It cannot be sent again with the answer,
// so it runs on while its client shows the form, even if the protocol ends the client's request for that.
type heldCall struct {
	caller command.Caller
	name   string
	cancel func()
	done   chan struct{}
	reply  command.Reply

	mu sync.Mutex
	// unasked are the open questions that the client has not been given. asked is the one that it has.
	unasked []*errcode.Question
	asked   *errcode.Question
	changed chan struct{}
	// report is the progress of the client's request that waits now, and may be nil.
	report func(command.Progress)
	seen   map[string]bool
}

func startHeldCall(ctx context.Context, caller command.Caller, request command.Request) *heldCall {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	c := &heldCall{
		caller: caller, name: request.Name, cancel: cancel, done: make(chan struct{}), changed: make(chan struct{}, 1),
		report: request.Progress, seen: map[string]bool{},
	}
	request.Progress = c.onProgress
	go func() {
		defer cancel()
		defer close(c.done)
		c.reply = caller.Call(ctx, request)
	}()
	return c
}

func (c *heldCall) onProgress(progress command.Progress) {
	c.mu.Lock()
	report := c.report
	c.mu.Unlock()
	// First, since a question may end the request that the notification belongs to.
	if report != nil {
		report(progress)
	}
	c.mu.Lock()
	if question := progress.Question; question != nil && question.Choices != nil && !c.seen[question.ID] {
		c.unasked, c.seen[question.ID] = append(c.unasked, question), true
	}
	c.unasked = slices.DeleteFunc(c.unasked, func(question *errcode.Question) bool { return question.ID == progress.Settled })
	if c.asked != nil && c.asked.ID == progress.Settled {
		c.asked = nil
	}
	c.mu.Unlock()
	select {
	case c.changed <- struct{}{}:
	default:
	}
}

func (c *heldCall) reportTo(report func(command.Progress)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.report = report
}

// next returns the question to put to the client, unless it has one. isFree says whether it had none.
func (c *heldCall) next() (question *errcode.Question, isFree bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	isFree = c.asked == nil
	if isFree && len(c.unasked) > 0 {
		c.asked, c.unasked = c.unasked[0], c.unasked[1:]
		return c.asked, true
	}
	return nil, isFree
}

// answer passes on what the person said. A form that was only closed leaves the question to be answered elsewhere.
func (c *heldCall) answer(ctx context.Context, answer *command.Answer) {
	if !answer.Dismissed {
		c.caller.Call(ctx, command.Request{Answer: answer}) // it fails only if another answer came first
	}
	c.onProgress(command.Progress{Settled: answer.ID, Message: "the form is closed"})
}

// follow waits for a call's reply, and meanwhile puts its questions to the client, one at a time.
func (f *front) follow(ctx context.Context, call *sdk.CallToolRequest, c *heldCall) *sdk.CallToolResult {
	withdraw := func() {}
	defer func() { withdraw() }()
	for {
		question, isFree := c.next()
		if isFree {
			withdraw() // if the person has answered elsewhere
		}
		switch {
		case question == nil:
		case takesRequests(call.Session):
			withdraw = c.elicit(ctx, call.Session, question)
		case f.listsAs(c.name): // the SDK lets no other tool ask
			f.park(question.ID, c)
			return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{questionKey: formOf(question)}, RequestState: question.ID}
		}
		select {
		case <-c.changed:
		case <-ctx.Done():
			c.cancel()
			<-c.done
			return f.resultOrQuestion(call, c.reply)
		case <-c.done:
			return f.resultOrQuestion(call, c.reply)
		}
	}
}

func (c *heldCall) elicit(ctx context.Context, session *sdk.ServerSession, question *errcode.Question) (withdraw func()) {
	asking, withdraw := context.WithCancel(ctx)
	go func() {
		if result, err := session.Elicit(asking, formOf(question)); err == nil {
			c.answer(ctx, answerFrom(question.ID, result))
		}
	}()
	return withdraw
}

// park keeps a call until its client comes back with the answer.
func (f *front) park(id string, c *heldCall) {
	c.reportTo(nil)
	f.parked.Store(id, c)
	time.AfterFunc(parkTimeout, func() {
		if _, isParked := f.parked.LoadAndDelete(id); isParked {
			c.cancel()
		}
	})
}

// resume goes on with the parked call that a request answers, or returns nil if there is none.
func (f *front) resume(ctx context.Context, call *sdk.CallToolRequest) *sdk.CallToolResult {
	parked, isParked := f.parked.LoadAndDelete(call.Params.RequestState)
	if !isParked {
		return nil
	}
	c, answer := parked.(*heldCall), answerOf(call)
	if answer == nil {
		answer = &command.Answer{ID: call.Params.RequestState, Dismissed: true}
	}
	c.reportTo(progressOf(ctx, call))
	c.answer(ctx, answer)
	return f.follow(ctx, call, c)
}

func formOf(question *errcode.Question) *sdk.ElicitParams {
	answer := map[string]any{"type": "string", "title": "Answer", "enum": question.Choices}
	return &sdk.ElicitParams{
		Mode: "form", Message: question.Text,
		RequestedSchema: map[string]any{"type": "object", "properties": map[string]any{"answer": answer}},
	}
}
