package devtools

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/version"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/network"
)

const maxBodyBytes = 50 << 20

// harOf writes HAR 1.2. The time of a request is not broken down, so all of it counts as waiting.
func harOf(ctx context.Context, exchanges []network.Request, withBodies bool) command.Object {
	entries, room := make([]command.Object, len(exchanges)), maxBodyBytes
	for i, x := range exchanges {
		content := command.Members("size", x.Size, "mimeType", cmp.Or(x.MimeType, "x-unknown"))
		if withBodies && room > 0 {
			body, err := x.Body(ctx)
			room -= len(body)
			switch {
			case err != nil:
				content = append(content, command.Members("comment", err.Error())...)
			case utf8.Valid(body):
				content = append(content, command.Members("text", string(body))...)
			default:
				content = append(content, command.Members("text", body, "encoding", "base64")...)
			}
		}
		address, protocol, took := redact.Credentials(x.URL), cmp.Or(x.Protocol, "http/1.1"), float64(x.Duration.Microseconds())/1000
		request := command.Members("method", x.Method, "url", address, "httpVersion", protocol, "cookies", []any{},
			"headers", pairs(redact.Headers(x.RequestHeaders, redact.Credentials)), "queryString", pairs(queryOf(address)),
			"headersSize", -1, "bodySize", len(x.RequestBody))
		if x.RequestBody != "" {
			mimeType := header(x.RequestHeaders, "Content-Type", "content-type")
			postData := command.Members("mimeType", mimeType, "text", redact.Body(x.RequestBody))
			request = append(request, command.Members("postData", postData)...)
		}
		response := command.Members("status", x.Status, "statusText", x.StatusText, "httpVersion", protocol, "cookies", []any{},
			"headers", pairs(redact.Headers(x.Headers, redact.Credentials)), "content", content,
			"redirectURL", redact.Credentials(header(x.Headers, "Location", "location")),
			"headersSize", -1, "bodySize", -1, "_error", x.Failure)
		entries[i] = command.Members("startedDateTime", x.Began.UTC().Format(time.RFC3339Nano), "time", took,
			"request", request, "response", response, "cache", command.Object{},
			"timings", command.Members("send", 0, "wait", took, "receive", 0), "_resourceType", x.Type)
	}
	return command.Members("log", command.Members("version", "1.2",
		"creator", command.Members("name", "deckhand", "version", version.Number), "entries", entries))
}

func header(headers map[string]string, overHTTP1, overHTTP2 string) string {
	return cmp.Or(headers[overHTTP1], headers[overHTTP2])
}

func queryOf(address string) map[string]string {
	query := map[string]string{}
	if parsed, err := url.Parse(address); err == nil {
		for name, values := range parsed.Query() {
			query[name] = values[0]
		}
	}
	return query
}

func pairs(values map[string]string) []command.Object {
	list := []command.Object{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		list = append(list, command.Members("name", name, "value", values[name]))
	}
	return list
}
