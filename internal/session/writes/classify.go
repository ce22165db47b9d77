package writes

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/driver/network"
)

var (
	// Any other endpoint would ignore a body that only looks like a query, and act all the same.
	graphQLPath = regexp.MustCompile(`(?i)(^|[/._-])(graphql|gql)([/._-]|$)`)
	// graphQLToken matches a comment, a block string, a string, a name or a bracket. A quote that begins no string matches alone.
	graphQLToken = regexp.MustCompile(`#[^\r\n]*|"""(?s:\\"""|.)*?"""|"(?:\\.|[^"\\\r\n])*"|\w+|["{}()]`)
	graphQLValue = regexp.MustCompile(`"(?:\\.|[^"\\])*"|\b\d+\b`)
)

// classify takes every read for a visit, which matters only if its site has no approval.
func classify(request network.Outgoing) write {
	w := write{kind: Request, method: strings.ToUpper(request.Method), address: request.URL, site: urlmatch.Site(request.URL)}
	// Many frameworks take the method from such a header.
	override := cmp.Or(request.Header("X-HTTP-Method-Override"), request.Header("X-HTTP-Method"), request.Header("X-Method-Override"))
	switch {
	case w.method == urlmatch.WebSocket && strings.HasPrefix(request.URL, "ws"):
		w.kind = Socket
	case override != "" && !isSafe(strings.ToUpper(override)):
		// A server that ignores the header acts on the real method, so neither may pass for the other.
		w.method = strings.Join(slices.Compact([]string{w.method, strings.ToUpper(override)}), " as ")
		w.operation = operationOf(request)
	case isSafe(w.method) || w.method == http.MethodPost && isGraphQLQuery(request):
		w.kind = Visit
	default:
		w.operation = operationOf(request)
	}
	return w
}

// operationOf is a form's _method, or what names a GraphQL mutation, without its values.
func operationOf(request network.Outgoing) (operation string) {
	isGraphQL := isGraphQLAddress(urlmatch.Split(request.URL))
	if !isGraphQL && !strings.Contains(request.PostData, "_method") {
		return ""
	}
	for _, field := range bodyFields(request) {
		if field.Name == "_method" || isGraphQL && !strings.Contains(field.Name, "variables") {
			operation += " " + graphQLValue.ReplaceAllString(field.Value, "")
		}
	}
	return operation
}

func isGraphQLAddress(parts urlmatch.Parts) bool {
	return graphQLPath.MatchString(parts.Path) || graphQLPath.MatchString(parts.Host)
}

func isSafe(method string) bool {
	return slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, method)
}

type graphQLOperation struct {
	Query         string         `json:"query"`
	OperationName jsontext.Value `json:"operationName"`
	Variables     jsontext.Value `json:"variables"`
	Extensions    jsontext.Value `json:"extensions"`
}

// isGraphQLQuery is false for anything that a server could read in another way, such as a body with a member twice.
func isGraphQLQuery(request network.Outgoing) bool {
	parts := urlmatch.Split(request.URL)
	parameters, err := url.ParseQuery(parts.Query)
	if err != nil || parameters.Has("query") || !isGraphQLAddress(parts) {
		return false
	}
	contentType, body := strings.ToLower(request.Header("Content-Type")), strings.TrimSpace(request.PostData)
	switch {
	case strings.Contains(contentType, "form"):
		return false
	case strings.HasPrefix(contentType, "application/graphql") && !strings.Contains(contentType, "json"):
		return onlyQueries(body)
	case !strings.HasPrefix(body, "["):
		body = "[" + body + "]"
	}
	var batch []graphQLOperation
	if json.Unmarshal([]byte(body), &batch, json.RejectUnknownMembers(true)) != nil || len(batch) == 0 {
		return false
	}
	return !slices.ContainsFunc(batch, func(operation graphQLOperation) bool { return !onlyQueries(operation.Query) })
}

// onlyQueries reports whether each definition of a GraphQL document is a query or a fragment.
func onlyQueries(document string) bool {
	depth, definitions, isBetween := 0, 0, true
	for _, token := range graphQLToken.FindAllString(document, -1) {
		switch {
		case token[0] == '#':
			continue
		case token == `"`, depth < 0, isBetween && token != "{" && token != "query" && token != "fragment":
			return false
		}
		switch token {
		case "{", "(":
			depth++
		case "}", ")":
			depth--
		}
		isBetween = depth == 0 && token == "}"
		if isBetween {
			definitions++
		}
	}
	return isBetween && definitions > 0
}
