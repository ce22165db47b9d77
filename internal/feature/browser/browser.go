// Package browser declares the browser and vision toolsets. The handlers are thin: the work is done
// by the session and its pages.
package browser

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/feature/browser/document"
	"github.com/deckhand/deckhand/internal/reply"
	"github.com/deckhand/deckhand/internal/session"
	"github.com/deckhand/deckhand/internal/session/secret"
)

// Toolset is the grant that agents have by default.
const Toolset = "browser"

// Commands declares both toolsets.
func Commands(home store.Home, secrets *secret.Store, reader *document.Reader) []*command.Command {
	docs := documents{home, reader}
	return slices.Concat(
		under("Go", navigation(), waiting(), asking()),
		under("Act", mouseCommands(), formCommands(home, secrets), pageTools()),
		under("Read", reading(docs), tables(docs), screenshotCommands(docs), scripting()),
		under("Tabs", tabs(), resources()),
		under("Act", vision()),
	)
}

func under(topic string, groups ...[]*command.Command) []*command.Command {
	commands := slices.Concat(groups...)
	for _, cmd := range commands {
		cmd.Topic = topic
		if cmd.Toolset == "" {
			cmd.Toolset = Toolset
		}
	}
	return commands
}

// targetParams is an optional target.
type targetParams struct {
	Index    *int   `json:"index" min:"0" alias:"ref" help:"the element's number, from a reply"`
	Selector string `json:"selector" alias:"s" help:"a visible name, CSS, XPath, text= or role="`
}

func (a targetParams) target() locator.Target {
	if a.Index != nil {
		return locator.Target{Ref: a.Index}
	}
	// As the command line writes a number, and a snapshot.
	if digits, marked := strings.CutPrefix(a.Selector, "@"); marked {
		if number, err := strconv.Atoi(digits); err == nil {
			return locator.Target{Ref: &number}
		}
	}
	return locator.Target{Selector: strings.TrimSpace(a.Selector)}
}

// name is the target as --json shows it.
func (a targetParams) name() string {
	if a.Index != nil {
		return "@" + strconv.Itoa(*a.Index)
	}
	return a.Selector
}

func (a targetParams) require() error {
	if a.target().IsZero() {
		return errors.New("give a target: index, the element's number, or selector")
	}
	return nil
}

// timeoutParams is the parameter of every command that waits for a target.
type timeoutParams struct {
	Timeout *int `json:"timeout" is:"unlisted" min:"0" max:"600000" help:"how many milliseconds to wait for the target"`
}

func (p timeoutParams) Wait() time.Duration { return millis(p.Timeout, 0) }

func millis(given *int, otherwise time.Duration) time.Duration {
	if given == nil {
		return otherwise
	}
	return time.Duration(*given) * time.Millisecond
}

// requiredTarget is a target that must be given.
type requiredTarget struct {
	targetParams
	timeoutParams
}

func (t requiredTarget) Validate() error { return t.require() }

// actionResult is the result of an action: words for a reader, and members for --json.
type actionResult struct {
	members command.Object
	outcome session.Outcome
	text    string
}

func (a actionResult) Text() string { return a.text }

func (a actionResult) MarshalJSON() ([]byte, error) {
	members := slices.Clone(a.members)
	if rejection := reply.Rejection(a.outcome.Result); rejection != "" {
		members = append(members, command.Member{Name: "refused", Value: rejection})
	}
	return append(members, command.Member{Name: "reply", Value: a.text}).MarshalJSON()
}

// Outcome implements [session.Acted].
func (a actionResult) Outcome() session.Outcome { return a.outcome }

// with adds names and values, in turn.
func (a actionResult) with(pairs ...any) actionResult {
	a.members = append(a.members, command.Members(pairs...)...)
	return a
}

func act(ctx context.Context, call *command.Call, wait timeoutParams, steps action.Func) (actionResult, error) {
	turn := session.Of(call)
	return worded(turn.Act(ctx, turn.Timeout(wait.Timeout), steps))
}

func worded(outcome session.Outcome, err error) (actionResult, error) {
	text, err := reply.Outcome(outcome, err)
	return actionResult{outcome: outcome, text: text}, err
}
