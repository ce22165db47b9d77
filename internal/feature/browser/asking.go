package browser

import (
	"context"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/session"
)

const (
	defaultPersonTimeout = 10 * time.Minute
	maxReason            = 1000
)

type askParams struct {
	Reason  string `json:"reason" is:"required" help:"what the person should do or decide"`
	Timeout *int   `json:"timeout" hint:"ms" min:"1" max:"86400000" help:"in milliseconds; 600000 by default"`
}

func (p askParams) Validate() error {
	if strings.TrimSpace(p.Reason) == "" || utf8.RuneCountInString(p.Reason) > maxReason {
		return errors.New("the reason has 1 to 1,000 characters")
	}
	return nil
}

func asking() []*command.Command {
	return []*command.Command{command.Define(command.Spec{
		Name: "ask-person", Tool: "browser_ask_person", Args: "reason", Scope: command.Browser, Turn: command.Ahead, Timeout: -1,
		WhilePaused: true, AsksPerson: true, AlwaysAudited: true, History: command.AlwaysInHistory,
		Summary: "Wait for a person.",
		Details: "For a CAPTCHA, a text-message code or a decision. " +
			"The session is paused, and Live shows the reason. The call returns when the person hands back, " +
			"with their note and what changed, and fails if they refuse or the time is up. " +
			"A second call joins the request that is open.",
		Examples: []string{"ask-person 'Enter the code from the text message'", "ask-person 'Pay 40 euros?' --timeout 60000"},
	}, func(ctx context.Context, call *command.Call, p askParams) (result actionResult, err error) {
		note, outcome, err := session.Of(call).AskPerson(ctx, p.Reason, millis(p.Timeout, defaultPersonTimeout))
		if err == nil && outcome.Tab != nil {
			result, err = worded(outcome, nil)
		}
		result.text = strings.TrimSpace(session.HandedBack(note) + "\n" + result.text)
		return result.with("note", note), err
	})}
}
