package flow

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/session"
)

var (
	requestForm  = regexp.MustCompile(`^(POST|PUT|PATCH|DELETE) /`)
	toggleStates = []string{"expanded", "collapsed", "pressed", "unpressed"}
)

// unmetEffects waits for the request and the download that the last command must have set off.
func (r *runner) unmetEffects(ctx context.Context, s *scope, c *Condition, timeout time.Duration) (string, error) {
	const interval = 25 * time.Millisecond
	if c.Request == "" && !c.Download {
		return "", nil
	}
	request, err := s.values.Expand(c.Request)
	if err != nil {
		return "", err
	}
	for end := time.Now().Add(timeout); ; {
		effects := r.Effects(r.sent)
		why := unmetRequest(Text(request), effects.Writes)
		if why == "" && c.Download && effects.Downloads == 0 {
			why = "no download began"
		}
		if why == "" || !time.Now().Before(end) {
			return why, nil
		}
		if err := clock.Sleep(ctx, interval); err != nil {
			return "", err
		}
	}
}

// requestMatcher tests whether a write fits a method and a path, such as "POST /orders/*".
func requestMatcher(request string) func(session.Write) bool {
	method, path, _ := strings.Cut(request, " ")
	pattern := regexp.MustCompile(PathPattern(strings.ToValidUTF8(path, "")))
	return func(write session.Write) bool { return write.Method == method && pattern.MatchString(write.Path) }
}

func unmetRequest(request string, writes []session.Write) string {
	if request == "" {
		return ""
	}
	fits, why := requestMatcher(request), "the page sent no "+request
	for _, write := range writes {
		anyRoute := write
		anyRoute.Path, _, _ = strings.Cut(write.Path, "?")
		switch {
		case !fits(write) && !fits(anyRoute):
		case write.Succeeded():
			return ""
		case write.Status != 0:
			why = fmt.Sprintf("%s was answered with HTTP %d", request, write.Status)
		case write.Failure != "":
			why = fmt.Sprintf("%s failed with %s", request, write.Failure)
		default:
			why = request + " has had no answer"
		}
	}
	return why
}

var (
	errorWords = regexp.MustCompile(`(?i)\b(errors?|failed|failure|unable to|could ?n[o'’]t|can ?not|can['’]t|went wrong|denied|` +
		`forbidden|unauthori[sz]ed|not (be |been )?(saved|sent|allowed|permitted|valid)|invalid|incorrect|is wrong|timed out|` +
		`already (taken|exists|in use)|try again|is required)\b|错误|失败|无法|无效|不正确|不能为空|已存在`)
	harmless = regexp.MustCompile(`(?i)\b(0|no|zero|without|any) (errors?|failed|failures?)\b|\b(errors?|failed):? 0\b|` +
		`(can ?not|can['’]t) be (undone|reversed|recovered|changed later)|, (invalid|failed|error),|无法(撤销|恢复)`)
)

// firstError is the first notice that reads as an error, leaving aside the given values, which a page may echo.
func firstError(notices, values []string) string {
	for _, notice := range notices {
		own := notice
		for _, value := range values {
			if errorWords.MatchString(value) {
				own = strings.ReplaceAll(own, value, "")
			}
		}
		if errorWords.MatchString(harmless.ReplaceAllString(own, "")) {
			return notice
		}
	}
	return ""
}

// refuseErrorMessage fails a step that brought an error message, unless the flow is ready for one.
func (r *runner) refuseErrorMessage(s *scope, step *Step, outcome session.Outcome) error {
	if step.AllowErrors || step.Save != "" || outcome.Notices == nil {
		return nil
	}
	// A choice that asked the site nothing only shows itself, whatever its words are.
	if step.Command == selectCommand && outcome.Requests == nil && !outcome.Delivery.Sent && outcome.Navigation == nil {
		return nil
	}
	values := slices.Clone(r.typed)
	for _, variable := range s.flow.Variables {
		values = append(values, Text(s.values[variable.Name]))
	}
	message := firstError(outcome.Notices, values)
	if message == "" || s.expects(step.Expect, message) {
		return nil
	}
	return errcode.Errorf(errcode.CheckFailed, "it was done, and the page says %s; a step that may go on after that needs allow_errors",
		textfmt.Quote(textfmt.Shorten(message, 300)))
}

// expects reports whether a condition asks for a message.
func (s *scope) expects(c *Condition, message string) bool {
	if c == nil {
		return false
	}
	for _, written := range []any{c.Text, c.Message} {
		text, _ := s.values.Expand(written) // the check itself reports a missing value
		if errorWords.MatchString(Text(text)) && strings.Contains(strings.ToLower(message), strings.ToLower(Text(text))) {
			return true
		}
	}
	return slices.ContainsFunc(slices.Concat(c.All, c.Any), func(part *Condition) bool { return s.expects(part, message) })
}

// hasState reports whether a click's toggle stands as the step wants it.
func (r *runner) hasState(ctx context.Context, s *scope, step *Step) (bool, error) {
	tab := r.Tab()
	if step.State == "" || tab == nil {
		return false, nil
	}
	args, err := s.arguments(r.Registry.Named(step.Command), r.argsOf(step), r.Exact)
	if err != nil {
		return false, err
	}
	timeout := locator.Timeout{Limit: cmp.Or(step.Timeout, r.CheckTimeout/2)}
	state, err := tab.Finder.ToggleState(ctx, locator.Target{Selector: Text(args["selector"])}, timeout)
	return state == step.State, err
}
