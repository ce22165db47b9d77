package rest

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/base/textfmt"
)

// MaxBodyBytes bounds a request.
const MaxBodyBytes = 4 << 20

// argumentsOf joins the body, the query string and the path's wildcards into one object.
// It ignores the Content-Type, since `curl -d` calls JSON a form.
func argumentsOf(r *http.Request, wildcards []string) (json.RawMessage, error) {
	args, err := bodyOf(r)
	if err != nil {
		return nil, err
	}
	inURL, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, errcode.Invalid("the query string is malformed: %v", err)
	}
	for _, name := range wildcards {
		inURL.Add(name, r.PathValue(name))
	}
	for name, values := range inURL {
		switch _, given := args[name]; {
		case given:
			return nil, errcode.Invalid("Invalid parameters: %s is given both in the URL and in the body", name)
		case len(values) == 1:
			args[name] = values[0]
		default:
			args[name] = values
		}
	}
	return textfmt.JSON(args)
}

func bodyOf(r *http.Request) (map[string]any, error) {
	text, err := textfile.ReadAll(r.Body, MaxBodyBytes)
	if err != nil {
		return nil, errcode.Invalid("cannot read the body: %v", err)
	}
	var members map[string]json.RawMessage
	if strings.TrimSpace(text) != "" {
		err = json.Unmarshal([]byte(text), &members)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, errcode.Invalid("the body is not JSON: %v, at byte %d", syntax, syntax.Offset)
	} else if err != nil {
		return nil, errcode.Invalid("the body must be a JSON object of the command's parameters")
	}
	args := map[string]any{}
	for name, value := range members {
		args[name] = value
	}
	return args, nil
}

// wildcards lists the names between braces in a route's path.
func wildcards(path string) []string {
	var names []string
	for segment := range strings.SplitSeq(path, "/") {
		if strings.HasPrefix(segment, "{") {
			names = append(names, strings.Trim(segment, "{}"))
		}
	}
	return names
}
