package mcp

import (
	"encoding/json"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/command"
)

const (
	questionKey = "confirm"
	// Some clients accept a form that has no fields without showing it to anyone.
	questionForm = `{"type":"object","properties":{"approve":{"type":"boolean","title":"Approve"}}}`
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
	ticked, filled := result.Content["approve"]
	yes := result.Action == "accept" && (!filled || ticked == true)
	return &command.Answer{ID: call.Params.RequestState, Yes: yes, Dismissed: result.Action == "cancel"}
}
