package page

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/cdp"
)

func (a *Action) submit(ctx context.Context, f field) error {
	button := element{doc: f.doc}
	if err := f.call(ctx, &button.id, "submitter"); err != nil {
		return fmt.Errorf("the form was not submitted: %w", err)
	}
	requestsBefore := locked(a.page, func() int { return len(a.observed.requests) })
	var seen *report
	var err error
	switch {
	case button.id != 0:
		var ready prepared
		if ready, seen, err = a.clickQuietly(ctx, Target{found: button}, ClickOptions{}); err == nil {
			a.say("clicked %s", ready.Title)
		}
	case f.Kind == "line" || f.Kind == "format":
		var sent []*cdp.Pending
		if _, err = a.ready(ctx, Target{found: f.element}, need{Focus: "end"}); err == nil {
			sent = a.page.hit(ctx, "Enter")
			if seen, err = a.send(ctx, "Enter", sent...); err == nil {
				a.say("pressed Enter")
			}
		}
	default:
		return notActionable(f.Title, "is in no form with one submit button; click the one that sends it")
	}
	if refusal := seen.refusal(); refusal != "" {
		return errcode.Errorf(errcode.NotActionable, "%s", refusal)
	}
	var complaints []string
	if a.submits = true; err == nil && !a.page.IsLoading() && !a.wasAccepted(requestsBefore) && f.call(ctx, &complaints, "complaints") == nil && len(complaints) > 0 {
		return errcode.Errorf(errcode.NotActionable, "the page did not accept the form: %s", strings.Join(complaints, ", "))
	}
	return err
}

// wasAccepted reports whether a server has taken a write since that many requests were made.
func (a *Action) wasAccepted(since int) bool {
	return locked(a.page, func() bool {
		return slices.ContainsFunc(a.observed.requests[since:], func(r *request) bool { return r.method != "GET" && r.status < 400 && r.failure == "" })
	})
}

// refusal words a submit that the browser's own validation stopped.
func (r *report) refusal() string {
	if r == nil || len(r.Invalid) == 0 {
		return ""
	}
	var reasons []string
	for _, field := range r.Invalid {
		reasons = append(reasons, field.Title+" "+field.Reason)
	}
	return "the form was not submitted: " + strings.Join(reasons, ", ")
}

func (a *Action) sayRefusal(seen *report) {
	if refusal := seen.refusal(); refusal != "" {
		a.say("%s", refusal)
		a.unsubmitted = refusal
	}
}
