package devtools

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/reply/paging"
	"github.com/deckhand/deckhand/internal/session"
)

type filter struct {
	URL    string `json:"url" hint:"part, or pattern with *" help:"a part of the address, or with *, a pattern for all of it"`
	Method string `json:"method" help:"such as POST"`
	Type   string `json:"type" hint:"xhr, document, script, ..." help:"document, script, image and so on; xhr takes fetch too"`
	Status string `json:"status" hint:"404, 5xx or failed" help:"a status such as 404, a class such as 5xx, or failed"`
}

func (f filter) Validate() error {
	if f.Status != "" && f.Status != "failed" &&
		(len(f.Status) != 3 || strings.Trim(strings.TrimRight(f.Status, "xX"), "0123456789") != "") {
		return errors.New("status is a number such as 404, a class such as 5xx, or failed")
	}
	return nil
}

func (f filter) admits(x network.Request) bool {
	kind := func(name string) string { return strings.Replace(strings.ToLower(name), "fetch", "xhr", 1) }
	failed := x.Failure != "" && x.Status == 0 || x.Status >= 400
	hasStatus := f.Status == "failed" && failed || strings.HasPrefix(fmt.Sprint(x.Status), strings.TrimRight(f.Status, "xX"))
	hasMethod := f.Method == "" || strings.EqualFold(f.Method, x.Method)
	hasType := f.Type == "" || kind(f.Type) == kind(x.Type)
	return urlmatch.Matches(f.URL, x.URL) && hasMethod && hasType && hasStatus
}

func (f filter) apply(call *command.Call) (exchanges []network.Request, dropped int, err error) {
	traffic, err := session.Of(call).Traffic()
	if err != nil {
		return nil, 0, err
	}
	exchanges, dropped = traffic.Requests()
	redactor := call.Redactor.ForRequests()
	for i, x := range exchanges {
		exchanges[i] = WithoutSecrets(redactor, x)
	}
	// The filter sees only what is shown, or it would confirm guesses at a password.
	return slices.DeleteFunc(exchanges, func(x network.Request) bool { return !f.admits(x) }), dropped, nil
}

// WithoutSecrets returns a copy of an exchange with the known values masked in its address, its headers and the body that was sent.
func WithoutSecrets(redactor *redact.Redactor, x network.Request) network.Request {
	maskHeaders := func(headers map[string]string) map[string]string {
		safe := make(map[string]string, len(headers))
		for name, value := range headers {
			safe[name] = redactor.Address(value)
		}
		return safe
	}
	safe := x
	safe.URL, safe.RequestBody = redactor.Address(x.URL), redactor.Text(x.RequestBody)
	safe.RequestHeaders, safe.Headers = maskHeaders(x.RequestHeaders), maskHeaders(x.Headers)
	return safe
}

type listParams struct {
	filter
	Limit int  `json:"limit" min:"1" max:"2000" help:"how many of the newest to show; 50 by default"`
	Clear bool `json:"clear" help:"forget all the requests afterwards"`
}

type detailParams struct {
	ID int `json:"id" is:"required" help:"the request's number in the list"`
	paging.Params
}

type harParams struct {
	destination
	filter
	Bodies bool `json:"bodies" help:"include the response bodies that the browser still holds"`
}

func requests(home store.Home) []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "requests", Aliases: []string{"network"}, Tool: "browser_requests", Args: "[url]",
			Summary: "List the session's requests.", Details: "The newest 4 MB of them are kept.",
			Examples: []string{"requests --type xhr", "requests '*/api/*' --status failed"},
		}, listRequests),
		command.Define(command.Spec{
			Name: "request", Tool: "browser_request", Args: "id",
			Summary: "Show one request with its headers and bodies.", Details: "Cookies, tokens and passwords in the request are masked.",
			Examples: []string{"request 12"},
		}, showRequest),
		command.Define(command.Spec{
			Name: "har", Tool: "browser_har", Args: "[output]", Effect: command.Write,
			Summary: "Save the requests as a HAR file.", Details: "Cookies, tokens and passwords in the requests are masked.",
			Examples: []string{"har session.har --bodies"},
		}, func(ctx context.Context, call *command.Call, p harParams) (command.Told, error) {
			exchanges, _, err := p.apply(call)
			if err != nil {
				return command.Told{}, err
			}
			archive, err := textfmt.JSON(harOf(ctx, exchanges, p.Bodies))
			if err != nil {
				return command.Told{}, err
			}
			saved, err := p.save(home, call, "requests.har", call.Redactor.JSON(archive))
			saved.Words += ", " + textfmt.Count(len(exchanges), "request")
			return saved.With("entries", len(exchanges)), err
		}),
		command.Define(command.Spec{
			Name: "fetch", Tool: "browser_fetch", Args: "url", Effect: command.Write, Replay: command.SendsRequest,
			Summary: "Send a request from the page, with its cookies.", Details: "The page's rules for other origins (CORS) apply.",
			Examples: []string{"fetch /api/me", `fetch /api/notes --body '{"text":"hi"}' --headers '{"Content-Type":"application/json"}'`},
		}, fetch),
	}
}

func lineOf(x network.Request) string {
	outcome := fmt.Sprint(x.Status)
	if x.Status == 0 {
		outcome = cmp.Or(x.Failure, "pending")
	}
	line := fmt.Sprintf("%d %s %s %s %s", x.Number, x.Method, textfmt.Shorten(redact.Credentials(x.URL), 200), outcome,
		strings.ToLower(x.Type))
	if x.Ended {
		line += fmt.Sprintf(" %dB %dms", x.Size, x.Duration.Milliseconds())
	}
	return line
}

func membersOf(x network.Request) command.Object {
	return command.Members("id", x.Number, "method", x.Method, "url", redact.Credentials(x.URL), "type", strings.ToLower(x.Type),
		"status", x.Status, "failure", x.Failure, "size", x.Size, "duration", x.Duration.Milliseconds())
}

func listRequests(_ context.Context, call *command.Call, p listParams) (command.Told, error) {
	exchanges, dropped, err := p.apply(call)
	exchanges, text := newest(exchanges, p.Limit, dropped, "request", lineOf)
	list := make([]command.Object, len(exchanges))
	for i, x := range exchanges {
		list[i] = membersOf(x)
	}
	if traffic, err := session.Of(call).Traffic(); err == nil && p.Clear {
		traffic.ClearLog()
	}
	return command.Tell(paging.Cap(call, text), "requests", list), err
}

func headerLines(mark string, headers map[string]string) (lines string) {
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		if !strings.HasPrefix(name, ":") {
			lines += fmt.Sprintf("\n%s %s: %s", mark, name,
				paging.Printable(strings.ReplaceAll(textfmt.Shorten(headers[name], 500), "\n", ", ")))
		}
	}
	return lines
}

func showRequest(ctx context.Context, call *command.Call, p detailParams) (command.Told, error) {
	exchanges, _, err := filter{}.apply(call)
	if err != nil {
		return command.Told{}, err
	}
	at := slices.IndexFunc(exchanges, func(x network.Request) bool { return x.Number == p.ID })
	if at < 0 {
		return command.Told{}, errcode.Errorf(errcode.NotFound, "there is no request %d; %s lists them", p.ID, command.Mention("requests"))
	}
	x := exchanges[at]
	sent := redact.Body(x.RequestBody)
	sentHeaders, gotHeaders := redact.Headers(x.RequestHeaders, redact.Credentials), redact.Headers(x.Headers, redact.Credentials)
	text := lineOf(x) + headerLines(">", sentHeaders)
	if sent != "" {
		text += "\n> " + textfmt.Quote(textfmt.Shorten(sent, 4000))
	}
	told := command.Told{Words: text + headerLines("<", gotHeaders), Members: membersOf(x)}.
		With("requestHeaders", sentHeaders, "requestBody", sent, "responseHeaders", gotHeaders)
	switch body, err := x.Body(ctx); {
	case err != nil:
		told.Words += "\n(" + err.Error() + ")"
	case !utf8.Valid(body):
		told.Words += fmt.Sprintf("\n(%d bytes that are not text)", len(body))
		told = told.With("bodyBase64", base64.StdEncoding.EncodeToString(body))
	default:
		part, note, err := p.Cut(call, string(body))
		told.Words += "\n\n" + paging.Printable(part) + note
		return told.With("body", part), err
	}
	return told, nil
}
