package flow

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/session"
)

var responseForm = regexp.MustCompile(`^(POST|PUT|PATCH|DELETE) /\S* [45]\d\d$`)

// ambientWrites are those that the pages sent with no press, as a heartbeat or an autosave is. They fall in any step by chance,
// and so prove neither its success nor its failure.
type ambientWrites struct {
	shapes map[string]bool
	// refused lists those that the site turned down, in the form of allow_responses.
	refused []string
}

func shapeOf(write session.Write) string { return write.Method + " " + pathShape(write.Path) }

func responseOf(write session.Write) string { return fmt.Sprint(shapeOf(write), " ", write.Status) }

func ambientWritesOf(entries []session.HistoryEntry) ambientWrites {
	ambient := ambientWrites{shapes: map[string]bool{}}
	for _, entry := range entries {
		writes := entry.Ambient
		var given struct{ Submit any }
		_ = FromJSON(entry.Args, &given) // the command has read them already
		if !canWrite(entry.Command, &Step{Args: map[string]any{"submit": given.Submit}}) {
			writes = slices.Concat(writes, entry.Writes)
		}
		for _, write := range writes {
			ambient.shapes[shapeOf(write)] = true
			if response := responseOf(write); responseForm.MatchString(response) && !slices.Contains(ambient.refused, response) {
				ambient.refused = append(ambient.refused, response)
			}
		}
	}
	return ambient
}

// explains reports whether the only HTTP errors of an entry were those of ambient writes.
func (a ambientWrites) explains(entry session.HistoryEntry) bool {
	refused := slices.DeleteFunc(slices.Clone(entry.Writes), func(write session.Write) bool { return write.Status < 400 })
	return !entry.Loaded && len(refused) > 0 &&
		!slices.ContainsFunc(refused, func(write session.Write) bool { return !allowsResponse(a.refused, write) })
}

// allowsRejection reports whether allow_responses covers all that the site turned down in an action.
func (f *Flow) allowsRejection(result action.Result) bool {
	if result.Rejection() == nil {
		return false
	}
	result.Requests = slices.DeleteFunc(slices.Clone(result.Requests), func(request action.Request) bool {
		address, err := url.Parse(request.URL)
		if err != nil {
			return false
		}
		write := session.Write{Method: request.Method, Path: session.EndpointOf(address), Status: request.Status}
		return allowsResponse(f.AllowResponses, write)
	})
	return result.Rejection() == nil
}

// allowsResponse takes a list in the form of allow_responses.
func allowsResponse(allowed []string, write session.Write) bool {
	return slices.ContainsFunc(allowed, func(response string) bool {
		request, hasStatus := strings.CutSuffix(response, fmt.Sprint(" ", write.Status))
		return hasStatus && requestMatcher(request)(write)
	})
}
