package devtools

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/content"
	"github.com/deckhand/deckhand/internal/reply/paging"
	"github.com/deckhand/deckhand/internal/session"
)

type fetchParams struct {
	URL     string            `json:"url" is:"required" help:"absolute, or relative to the page"`
	Method  string            `json:"method" alias:"X" help:"GET by default, or POST if there is a body"`
	Headers map[string]string `json:"headers" is:"private" help:"a JSON object"`
	Body    *string           `json:"body" is:"private" help:"text to send"`
	paging.Params
}

func fetch(ctx context.Context, call *command.Call, p fetchParams) (command.Told, error) {
	turn, method := session.Of(call), "GET"
	if p.Body != nil {
		method = "POST"
	}
	method = strings.ToUpper(cmp.Or(p.Method, method))
	base, _ := url.Parse(turn.Page.URL())
	address, err := cmp.Or(base, &url.URL{}).Parse(p.URL)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return command.Told{}, errcode.Invalid("%s is no http or https address, nor one relative to such a page",
			textfmt.Quote(textfmt.Shorten(p.URL, 200)))
	}
	for name, value := range p.Headers {
		if strings.ContainsAny(name+value, "\r\n\x00") {
			return command.Told{}, errcode.Invalid("the header %s holds a line break", textfmt.Quote(name))
		}
	}
	traffic, err := turn.Traffic()
	if err == nil {
		err = traffic.Check(address.String())
	}
	if err != nil {
		return command.Told{}, err
	}
	got, err := turn.Page.Content.Fetch(ctx, content.Request{URL: address.String(), Method: method, Headers: p.Headers}, p.Body)
	switch {
	case err != nil:
		return command.Told{}, err
	case got.Problem != "" && method != "GET" && method != "HEAD":
		return command.Told{}, errcode.Errorf(errcode.OutcomeUnknown,
			"no answer could be read (%s), but the server may have got the request; another origin must allow it by CORS", got.Problem)
	case got.Problem != "":
		return command.Told{}, errcode.Errorf(errcode.Network,
			"no answer could be read (%s); another origin must allow it by CORS", got.Problem)
	}
	part, note, err := p.Cut(call, got.Body)
	if got.Cut {
		note += "\n… the answer was cut at 10 MB"
	}
	shown := paging.Printable(part) + note
	if got.Binary {
		shown = "(not text; --json has it in base64)"
	}
	return command.Tell(strings.TrimSpace(fmt.Sprintf("HTTP %d %s\n%s", got.Status, paging.Printable(got.Headers["content-type"]), shown)),
		"status", got.Status, "url", got.URL, "headers", redact.Headers(got.Headers, redact.Credentials),
		"body", part, "base64", got.Binary), err
}
