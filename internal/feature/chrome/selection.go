package chrome

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/marker"
)

const maxSelections = 50

type wantedElement struct {
	Name        string `json:"name" is:"required"`
	ID          string `json:"id"`
	Description string `json:"description"`
}

type selectionParams struct {
	Requests  []wantedElement `json:"requests" is:"required" help:"what to ask for, each with a name"`
	TimeoutMs *int            `json:"timeoutMs" min:"1" max:"600000" help:"for all of them; 180000 by default"`
	tabSelector
}

func (p selectionParams) Wait() time.Duration { return millis(p.TimeoutMs, 3*time.Minute) }

func (p selectionParams) Validate() error {
	if len(p.Requests) == 0 || len(p.Requests) > maxSelections {
		return fmt.Errorf("give 1 to %d requests", maxSelections)
	}
	return nil
}

func (j *job) requestSelection(ctx context.Context, p selectionParams) (result, error) {
	if !j.turn.IsWatched() {
		return result{}, marker.ErrNoWindow
	}
	if err := j.enter(ctx, p.tabSelector); err != nil {
		return result{}, err
	}
	if err := j.activate(ctx, &j.tab); err != nil {
		return result{}, err
	}
	limited, cancel := context.WithTimeout(ctx, p.Wait())
	defer cancel()
	var results []command.Object
	var missing []string
	var stopped error
	for i, wanted := range p.Requests {
		var picked marker.Picked
		if stopped == nil {
			prompt := fmt.Sprintf("An agent asks you to pick (%d of %d): %s. %s", i+1, len(p.Requests), wanted.Name, wanted.Description)
			prompt = strings.TrimSuffix(prompt, " ")
			waiting := "waiting for the user to pick " + wanted.Name
			j.call.Report(command.Progress{Done: float64(i), Total: float64(len(p.Requests)), Message: waiting})
			picked, stopped = marker.Pick(limited, j.page, marker.Request{Prompt: textfmt.Shorten(prompt, 500), Instant: true})
		}
		id := cmp.Or(wanted.ID, fmt.Sprintf("req_%d", i+1))
		var found any
		if f := picked.First; stopped == nil {
			found = command.Members("ref", refOf(f.Ref), "selector", picked.Selector, "selectorType", picked.SelectorType,
				"rect", rectOf(f.Box), "center", rounded(f.Box.Centre()), "text", f.Text,
				"tagName", strings.ToUpper(f.Tag), "frameId", f.Frame)
		} else {
			missing = append(missing, id)
		}
		results = append(results, command.Members("id", id, "name", wanted.Name, "element", found))
	}
	done := plain("success", stopped == nil, "sessionId", rand.Text(), "timeoutMs", p.Wait().Milliseconds(), "results", results)
	switch {
	case stopped == nil:
		return done, nil
	case errors.Is(stopped, marker.ErrDeclined):
		return done.with("cancelled", true, "missingRequestIds", missing), nil
	case limited.Err() != nil && ctx.Err() == nil:
		return done.with("timedOut", true, "missingRequestIds", missing), nil
	}
	return result{}, stopped
}
