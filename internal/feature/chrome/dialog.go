package chrome

import (
	"context"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/reply"
)

type dialogParams struct {
	Action     string  `json:"action" is:"required" enum:"accept,dismiss" help:"OK or Cancel"`
	PromptText *string `json:"promptText" is:"private" help:"the answer to a prompt"`
	TabID      *int    `json:"tabId" is:"unlisted" help:"only this tab's"`
}

// handleDialog answers the dialog of whichever tab has one, and of the current one if several do.
func (j *job) handleDialog(ctx context.Context, p dialogParams) (result, error) {
	var asking *driver.Tab
	for _, open := range j.turn.Pages() {
		if open.Dialog() != nil && j.isMeant(p.TabID, open) && (asking == nil || open == j.turn.Current()) {
			asking = open
		}
	}
	if asking == nil {
		return result{}, errcode.Errorf(errcode.NotFound, "no dialog is open in a tab that this session has used")
	}
	answer := j.answerInTurn
	if !j.turn.Exclusive {
		answer = answerAhead
	}
	said, err := answer(ctx, asking, p)
	return succeeded("message", said, "action", p.Action, "promptText", p.PromptText), err
}

// answerInTurn answers a dialog with the dialog command, which also reports what the page did next.
func (j *job) answerInTurn(ctx context.Context, tab *driver.Tab, p dialogParams) (string, error) {
	if err := j.enter(ctx, tabSelector{TabID: new(j.idOf(j.turn.NumberOf(tab.ID())))}); err != nil {
		return "", err
	}
	return j.step(ctx, "dialog", "accept", p.Action == "accept", "text", p.PromptText)
}

// answerAhead answers a dialog while another call has the session.
func answerAhead(ctx context.Context, tab *driver.Tab, p dialogParams) (string, error) {
	dialog, err := tab.AnswerDialog(ctx, p.Action == "accept", p.PromptText)
	if err != nil {
		return "", err
	}
	return reply.Step(action.Answered(dialog, p.Action == "accept")), nil
}
