package mcp

import (
	"context"
	"encoding/json"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
)

const (
	questionKey = "confirm"
	// Some clients accept a form that has no fields without showing it to anyone.
	questionForm = `{"type":"object","properties":{"approve":{"type":"boolean","title":"Approve"}}}`
	helpForm     = `{"type":"object","properties":{"note":{"type":"string","title":"Note for the agent","maxLength":2000}}}`
)

// elicitation asks the question that a reply carries, or is nil if it has none or the client cannot ask.
// For clients older than 2026-07-28 the SDK turns it into a request of the server's own.
func elicitation(call *sdk.CallToolRequest, reply command.Reply) *sdk.CallToolResult {
	if reply.Err == nil || reply.Err.Question == nil || !showsForms(call.ClientCapabilities()) {
		return nil
	}
	form := &sdk.ElicitParams{Mode: "form", Message: reply.Err.Question.Text, RequestedSchema: json.RawMessage(questionForm)}
	return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{questionKey: form}, RequestState: reply.Err.Question.ID}
}

func showsForms(client *sdk.ClientCapabilities) bool {
	return client != nil && client.Elicitation != nil && (client.Elicitation.Form != nil || client.Elicitation.URL == nil)
}

func answerOf(call *sdk.CallToolRequest) *command.Answer {
	result, answered := call.Params.InputResponses[questionKey].(*sdk.ElicitResult)
	if !answered || result == nil {
		return nil
	}
	return answerFrom(call.Params.RequestState, result)
}

func answerFrom(id string, result *sdk.ElicitResult) *command.Answer {
	note, _ := result.Content["note"].(string)
	choice, _ := result.Content["answer"].(string)
	ticked, filled := result.Content["approve"]
	yes := result.Action == "accept" && (!filled || ticked == true)
	return &command.Answer{ID: id, Yes: yes, Note: note, Choice: choice, Dismissed: result.Action == "cancel"}
}

// takesRequests reports whether the protocol is older than 2026-07-28, since which a server may send no request of its own.
func takesRequests(session *sdk.ServerSession) bool {
	agreed := session.InitializeParams()
	return agreed != nil && agreed.ProtocolVersion < "2026-07-28"
}

// callAsking runs a call that waits for a person, and puts its question to the client. The person may also answer elsewhere.
func callAsking(ctx context.Context, call *sdk.CallToolRequest, caller command.Caller, request command.Request) *sdk.CallToolResult {
	waiting, interrupt := context.WithCancel(ctx)
	defer interrupt()
	forms, answers := make(chan *sdk.CallToolResult, 1), make(chan *command.Answer, 1)
	ask := func(question *errcode.Question) {
		form := &sdk.ElicitParams{Mode: "form", Message: question.Text, RequestedSchema: json.RawMessage(helpForm)}
		if !takesRequests(call.Session) {
			forms <- &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{questionKey: form}, RequestState: question.ID}
			interrupt()
		} else if result, err := call.Session.Elicit(waiting, form); err == nil {
			answers <- answerFrom(question.ID, result)
			interrupt()
		}
	}
	first := request
	first.Progress = func(progress command.Progress) {
		if progress.Question != nil { // at most once
			go ask(progress.Question)
		}
		if request.Progress != nil {
			request.Progress(progress)
		}
	}
	reply := caller.Call(waiting, first)
	if reply.Err != nil {
		select {
		case form := <-forms:
			return form
		case request.Answer = <-answers:
			reply = caller.Call(ctx, request)
		default:
		}
	}
	return resultOf(request.Name, reply)
}
