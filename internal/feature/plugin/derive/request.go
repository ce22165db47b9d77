package derive

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/driver/network"
)

// fromAnswer makes a command that sends a finding's request, or that has the page send it if only the page can.
// It returns nil if neither is possible.
func (s Session) fromAnswer(found *finding, jobs []job) *draft {
	answer := found.best
	d := &draft{params: params{inputs: found.inputs}, result: found.shape.schema(), addresses: []string{s.Site, answer.URL}}
	tokens := &tokens{Session: s, answer: answer}
	call := s.call(answer, &d.params, tokens)
	d.body = []string{"const response = await " + call + ";"}
	if tokens.isLost {
		at := slices.IndexFunc(jobs, func(j job) bool { return j.spans(answer.Began) })
		j := job{start: answer.Page.URL, began: answer.Page.Began, ended: answer.Began.Add(time.Second)}
		if at >= 0 {
			j = jobs[at]
		}
		if j.start == "" {
			return nil
		}
		d = s.throughPage(j, found)
	}
	d.body = append(d.body, "return ok(await answerOf(response, "+resultName+"));")
	d.Writes = d.Writes || !isQuery(answer, found.shape.hasList(), d.params.isSearch())
	if answer.Method != http.MethodGet && !d.Writes {
		d.queries = append(d.queries, QueryKey(answer.Method, answer.URL))
	}
	subject := subjectOf(answer, d.params)
	d.From = strings.TrimSpace(answer.Method + " " + s.relative(endpointOf(answer.URL)) + " " + operationOf(answer))
	switch host := urlmatch.Host(s.Site); {
	case d.Writes:
		d.Name, d.description = subject, fmt.Sprintf("Send %s to %s.", d.From, host)
	case d.params.typed() > 0:
		d.Name, d.description = "search", fmt.Sprintf("Search %s.", host)
	default:
		d.Name, d.description = subject, fmt.Sprintf("Read what %s answers to %s.", host, d.From)
	}
	return d
}

// throughPage repeats a job's steps, and takes the answer that the page gets.
func (s Session) throughPage(j job, found *finding) *draft {
	answer := found.best
	d := &draft{params: params{inputs: j.typed()}, result: found.shape.schema()}
	steps := s.steps(j, d)
	test := "response.url().includes(" + d.params.path(s.relative(endpointOf(answer.URL))) + ")"
	if operation := operationOf(answer); operation != "" {
		test += "\n  && sent(response).includes(" + quote(operation) + ")"
	}
	for _, known := range d.params.list {
		if strings.Contains(urlmatch.Unescape(answer.URL)+urlmatch.Unescape(answer.RequestBody), known.value) {
			test += "\n  && sent(response).includes(" + known.name + ")"
		}
	}
	d.body = slices.Concat([]string{
		"// The request holds a value that the page computes, so the page sends it.",
		"const [response] = await Promise.all([",
		indent("page.waitForResponse(response => " + test + "),"),
		"  (async () => {", indent(indent(strings.Join(steps, "\n"))), "  })(),", "]);",
	})
	d.addresses = append(d.addresses, answer.URL)
	return d
}

// call is the source of the page.request call that repeats a request. With no tokens, it only finds the parameters.
func (s Session) call(answer network.Answer, p *params, t *tokens) string {
	w := writer{p, t}
	address := p.path(s.relative(endpointOf(answer.URL)))
	var options, headers []string
	if query := queryOf(answer.URL); query != "" {
		options = append(options, "params: "+w.pairs(pairsOf(query)))
	}
	body, kind := w.body(answer)
	if body != "" {
		options = append(options, body)
	}
	for _, name := range slices.Sorted(maps.Keys(answer.RequestHeaders)) {
		lower, value := strings.ToLower(name), answer.RequestHeaders[name]
		isFromPage := !isAddedByBrowser(lower) && !slices.Contains(s.AddedHeaders, lower)
		if isFromPage && value != "*/*" && (lower != "content-type" || kind == "" || !strings.HasPrefix(value, kind)) {
			headers = append(headers, member(name, w.header(name, value)))
		}
	}
	if headers != nil {
		options = append(options, "headers: "+enclose("{", headers, "}"))
	}
	if options != nil {
		address += ", " + enclose("{", options, "}")
	}
	return fmt.Sprintf("page.request.%s(%s)", strings.ToLower(answer.Method), address)
}

// isAddedByBrowser also covers the headers of tracing, which differ with each request and which no site demands.
func isAddedByBrowser(header string) bool {
	return regexp.MustCompile(`^(:|sec-|accept-|if-|x-b3-|x-datadog-|(host|connection|content-length|cookie|origin|referer|user-agent|` +
		`priority|cache-control|pragma|dnt|traceparent|tracestate|baggage|sentry-trace|x-request-id|x-client-data)$)`).MatchString(header)
}

// A writer turns a request's values into source.
type writer struct {
	*params
	tokens *tokens
}

func (w writer) text(key, text string) string {
	if _, isInput := w.exactly(text); !isInput {
		if source := w.tokens.source(key, text, false); source != "" {
			return source
		}
	}
	if nested := parseJSON([]byte(text)); nested != nil && len(nested.items) > 0 {
		return "JSON.stringify(" + w.json(key, nested) + ")"
	}
	if millis, err := strconv.ParseInt(text, 10, 64); err == nil && time.Since(time.UnixMilli(millis)).Abs() < 24*time.Hour {
		return "String(Date.now())"
	}
	return w.expression(key, text)
}

func (w writer) header(name, value string) string {
	at := strings.LastIndexByte(value, ' ') + 1
	if source := w.tokens.source(name, value[at:], true); source != "" {
		return concatenation(quote(value[:at]), source)
	}
	return quote(value)
}

func (w writer) pairs(pairs [][2]string) string {
	var members, lists, names []string
	for _, pair := range pairs {
		source := w.text(pair[0], pair[1])
		members, names = append(members, member(pair[0], source)), append(names, pair[0])
		lists = append(lists, "["+quote(pair[0])+", "+source+"]")
	}
	if len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names) {
		return "new URLSearchParams(" + enclose("[", lists, "]") + ")"
	}
	return enclose("{", members, "}")
}

func (w writer) json(key string, v *value) string {
	var parts []string
	switch v.kind {
	case "string":
		return w.text(key, v.text)
	case "array":
		for _, item := range v.items {
			parts = append(parts, w.json(key, item))
		}
		return enclose("[", parts, "]")
	case "object":
		for i, item := range v.items {
			parts = append(parts, member(v.keys[i], w.json(v.keys[i], item)))
		}
		return enclose("{", parts, "}")
	}
	if in, is := w.exactly(v.text); is && v.kind == "number" && (!in.isID || isIDName(key)) {
		return "Number(" + w.of(in, key) + ")"
	}
	return v.text
}

// body returns the option that holds it, and the type that page.request gives such a body by itself.
func (w writer) body(answer network.Answer) (option, kind string) {
	var given string
	for name, value := range answer.RequestHeaders {
		if strings.EqualFold(name, "content-type") {
			given = value
		}
	}
	kind, attributes, _ := mime.ParseMediaType(given) // a body of no known type is sent as text
	switch parsed := parseJSON([]byte(answer.RequestBody)); {
	case answer.RequestBody == "":
		return "", ""
	case parsed != nil && parsed.kind != "string":
		return "data: " + w.json("", parsed), "application/json"
	case kind == "application/x-www-form-urlencoded":
		return "form: " + w.pairs(pairsOf(answer.RequestBody)), kind
	case kind == "multipart/form-data":
		return "multipart: " + w.pairs(partsOf(answer.RequestBody, attributes["boundary"])), kind
	}
	return "data: " + w.text("", answer.RequestBody), ""
}

func partsOf(body, boundary string) (pairs [][2]string) {
	for reader := multipart.NewReader(strings.NewReader(body), boundary); ; {
		part, err := reader.NextPart()
		if err != nil {
			return pairs
		}
		content, _ := io.ReadAll(part) // it is in memory
		pairs = append(pairs, [2]string{part.FormName(), string(content)})
	}
}

// graphQLOf returns the document of a GraphQL request, or "".
func graphQLOf(answer network.Answer) string {
	var body struct{ Query string }
	_ = json.Unmarshal([]byte(answer.RequestBody), &body) // most are no such request
	if regexp.MustCompile(`^\s*(\{|(query|mutation|fragment)\b[^{]*\{)`).MatchString(body.Query) {
		return body.Query
	}
	return ""
}

// operationOf is what a request asks for where its address does not say so, or "".
func operationOf(answer network.Answer) (operation string) {
	for _, pair := range slices.Concat(pairsOf(queryOf(answer.URL)), pairsOf(answer.RequestBody)) {
		if isOperationName(pair[0]) {
			return pair[1]
		}
	}
	if body := parseJSON([]byte(answer.RequestBody)); body != nil {
		if at := slices.IndexFunc(body.keys, isOperationName); at >= 0 {
			return body.items[at].text
		}
	}
	return ""
}

// isQuery reports whether a request only reads. A POST must say so by its name or its field's, and answer with a list:
// to take a write for a read would have a test repeat it.
func isQuery(answer network.Answer, hasList, isSearch bool) bool {
	if document := graphQLOf(answer); document != "" {
		return !regexp.MustCompile(`\bmutation\b`).MatchString(document)
	}
	return answer.Method == http.MethodGet ||
		answer.Method == http.MethodPost && hasList && namesQuery(answer.URL, operationOf(answer), isSearch)
}

// namesQuery reports whether a request is named as a read, or is not named as a write and came from a search field.
func namesQuery(address, operation string, isSearch bool) bool {
	words := wordsOf(strings.TrimPrefix(endpointOf(address), urlmatch.Origin(address)) + "/" + operation)
	hasAny := func(wanted string, among []string) bool {
		return slices.ContainsFunc(among, func(word string) bool { return slices.Contains(strings.Fields(wanted), word) })
	}
	return (isSearch || hasAny("search query queries find lookup suggest autocomplete filter get", words)) &&
		!hasAny("add create new save saved set update edit delete remove replace clear subscribe send chat run exec execute sql", words)
}

// subjectOf names a command after the last words of its request.
func subjectOf(answer network.Answer, p params) string {
	path := strings.TrimPrefix(endpointOf(answer.URL), urlmatch.Origin(answer.URL)) + "/" + operationOf(answer)
	for _, segment := range slices.Backward(strings.Split(path, "/")) {
		_, isInput := p.exactly(urlmatch.Unescape(segment))
		name, _, _ := strings.Cut(segment, ".")
		if words := wordsOf(name); len(words) > 0 && !isInput && idsInPath(name) == nil && name != "login" && name != "logout" {
			return fmt.Sprintf("%.20s", strings.Join(words[:min(len(words), 2)], "-"))
		}
	}
	return "read"
}
