package reply

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/snapshot"
)

const maxListedRequests = 3

// Action says what an action did, what else happened, and what changed.
func Action(reader Reader, result action.Result) string {
	events, changes := eventsOf(result), ""
	if result.Diff != nil {
		changes = diff(reader, result.Diff)
	}
	isQuiet := changes == "" && events == nil && result.Popups == nil && result.Downloads == 0
	switch {
	case result.DiffErr != nil:
		events = append(events, "what changed is not known: "+Error(result.DiffErr))
	case isQuiet && result.ExpectsChange && !result.DiffSkipped:
		events = slices.Concat(acceptedWrite(result), sentMessage(result), repaint(result.Repaint))
	case result.ExpectsChange && (result.Delivery.Unanswered || result.Delivery.Working):
		events = append(events, sentMessage(result)...)
	}
	return strings.TrimPrefix(strings.Join(append(steps(result.Steps), events...), "; ")+changes, "\n")
}

// Failure begins an action's failure with what was done before it. err may be nil.
func Failure(result action.Result, err error) error {
	done := steps(result.Steps)
	if err == nil || done == nil || errors.Is(err, page.ErrTabClosed) {
		return err
	}
	return fmt.Errorf("%s; but %w", strings.Join(done, "; "), err)
}

// Rejection names a write that the site turned down, or a page that it would not give. It is "" if there is none.
func Rejection(result action.Result) string {
	rejection := result.Rejection()
	switch {
	case rejection == nil:
		return ""
	case rejection.Method == "":
		return fmt.Sprintf("%s answered with HTTP %d", textfmt.Shorten(rejection.URL, 200), rejection.Status)
	}
	return fmt.Sprintf("%s answered with HTTP %d", requestLabel(rejection.Method, rejection.URL, result.Origin), rejection.Status)
}

// repaint words what changed although no line did.
func repaint(r action.Repaint) (phrases []string) {
	if r.Selection != nil {
		selected := "the selection is now " + textfmt.Quote(*r.Selection)
		phrases = append(phrases, either(*r.Selection == "", "nothing is selected now", selected))
	}
	if r.Focus != "" {
		phrases = append(phrases, "the focus is on "+r.Focus)
	}
	if r.Box != nil {
		phrases = append(phrases, "only the picture changed, at "+box(*r.Box)+either(r.Place == "", "", " in "+r.Place))
	}
	if phrases == nil {
		return []string{"nothing visible changed"}
	}
	return phrases
}

func box(b page.Box) string { return fmt.Sprintf("%g,%g %gx%g", b.X, b.Y, b.Width, b.Height) }

// eventsOf words what happened beside the changes to the page.
func eventsOf(result action.Result) (events []string) {
	if result.PopupRefusal != "" {
		events = append(events, "the page opened a tab, which was closed: "+result.PopupRefusal)
	}
	for _, request := range result.Requests {
		event := requestProblem(request, result.Origin)
		if event != "" && len(events) < maxListedRequests && !slices.Contains(events, event) {
			events = append(events, event)
		}
	}
	events = append(events, prompts(result.Prompts)...)
	if state := tabState(result); state != "" {
		events = append(events, state)
	}
	return events
}

func tabState(result action.Result) string {
	switch navigation := result.Navigation; {
	case result.TabClosed:
		return "the tab closed"
	case result.Dialog != nil:
		return Error(result.Dialog.Err())
	case navigation != nil && navigation.Pending:
		return "still waiting for " + textfmt.Shorten(navigation.URL, 200)
	case navigation != nil && navigation.Err != nil:
		return Error(navigation.Err)
	case navigation != nil && result.DiffSkipped:
		return "now at " + header(&snapshot.Snapshot{URL: textfmt.Shorten(navigation.URL, 80), Status: result.Status})
	case result.ChooserOpened:
		return "a file chooser opened" + advise(errcode.GiveFiles)
	}
	return ""
}

func requestProblem(request action.Request, origin string) string {
	switch label := requestLabel(request.Method, request.URL, origin); {
	case request.InOtherFrame:
	case request.Status >= 400:
		return fmt.Sprintf("%s %d", label, request.Status)
	case request.Status == 0 && request.Failure != "":
		return fmt.Sprintf("%s failed (%s)", label, request.Failure)
	case request.Status == 0 && !request.Ended:
		return label + " is still unanswered"
	}
	return ""
}

// acceptedWrite names the first write that the site answered, which is the only sign of an action that shows nothing.
func acceptedWrite(result action.Result) []string {
	for _, request := range result.Requests {
		if request.Method != http.MethodGet && request.Status != 0 && strings.HasPrefix(request.URL, request.Origin+"/") {
			return []string{fmt.Sprintf("%s %d", requestLabel(request.Method, request.URL, result.Origin), request.Status)}
		}
	}
	return nil
}

// sentMessage tells of a WebSocket message, so that input which showed nothing is not taken for lost and sent again.
func sentMessage(result action.Result) []string {
	switch delivery := result.Delivery; {
	case delivery.Unanswered:
		return []string{"the page sent a WebSocket message, which is unanswered so far"}
	case delivery.Working:
		return []string{"the page sent a WebSocket message, and the server is still working on it"}
	case delivery.Sent:
		return []string{"the page sent a WebSocket message"}
	}
	return nil
}

// requestLabel leaves out the page's own host, and the query, which may hold a token.
func requestLabel(method, address, origin string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return method
	}
	if parsed.Scheme+"://"+parsed.Host == origin {
		parsed.Host = ""
	}
	return method + " " + textfmt.Shorten(parsed.Host+parsed.EscapedPath(), 80)
}
