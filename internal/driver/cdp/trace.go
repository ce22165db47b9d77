package cdp

import (
	"bytes"
	"context"
	"log/slog"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/deckhand/deckhand/internal/base/redact"
)

// Any string in a message may be a password, a cookie or a page's private text, and nothing marks which.
// So the trace masks every string except those of the fields named here.
var shownStrings = []string{
	"id", "guid", "type", "subtype", "className", "method", "mimeType", "resourceType", "requestStage", "errorText", "errorReason",
	"blockedReason", "reason", "disposition", "navigationType", "state", "mode", "button", "behavior", "format", "product",
	"worldName", "objectGroup", "serialization",
}

// maskedFields are masked whole, with their numbers and the names of their members.
var maskedFields = []string{
	"value", "args", "headers", "requestHeaders", "responseHeaders", "cookies", "associatedCookies", "preview", "deepSerializedValue",
	"windowsVirtualKeyCode", "nativeVirtualKeyCode", "latitude", "longitude",
}

const (
	maxSummary = 500
	// A longer string is masked, not cut: the log could not recognize half of a stored secret.
	maxShownString = 200
	// shortID is how much of a 32-digit id tells it from the others.
	shortID = 8
)

// CallMethod is a function for Runtime.callFunctionOn that calls the object's method named by the first argument.
// The trace shows that name.
const CallMethod = "function(name,...args){return this[name](...args)}"

func (c *Conn) isTracing() bool { return c.logger.Enabled(context.Background(), slog.LevelDebug) }

// trace logs a message. Its kind is "send", "result", "error" or "event".
func (c *Conn) trace(kind string, id int64, sessionID, method, summary string) {
	attrs := make([]slog.Attr, 0, 4)
	if id != 0 {
		attrs = append(attrs, slog.Int64("id", id))
	}
	attrs = append(attrs, slog.String("target", sessionID[:min(len(sessionID), shortID)]), slog.String("method", method))
	c.logger.LogAttrs(context.Background(), slog.LevelDebug, "cdp "+kind, append(attrs, slog.String("data", summary))...)
}

// summarize returns a message's parameters or result, masked and shortened, as JSON without quotes.
func summarize(method string, raw Raw) string {
	if len(raw) == 0 {
		return ""
	}
	s := summary{method: method, in: jsontext.NewDecoder(bytes.NewBuffer(raw), decodeOptions)}
	if method == "Runtime.callFunctionOn" && bytes.Contains(raw, []byte(`"functionDeclaration":"`+CallMethod+`"`)) {
		var call struct{ Arguments []struct{ Value Raw } }
		if Decode(raw, &call) == nil && len(call.Arguments) > 0 {
			s.out.Write(bytes.Trim(call.Arguments[0].Value, `"`))
		}
	}
	if !s.value("") {
		s.out.WriteString("…")
	}
	return s.out.String()
}

type summary struct {
	method string
	in     *jsontext.Decoder
	out    strings.Builder
}

// value writes the next JSON value, which belongs to field. It reports whether there is room for more.
func (s *summary) value(field string) bool {
	kind := s.in.PeekKind()
	if s.out.Len() > maxSummary {
		return false
	}
	if slices.Contains(maskedFields, field) || kind == '"' && !s.shows(field) {
		s.out.WriteString(redact.Mask)
		return s.in.SkipValue() == nil
	}
	token, err := s.in.ReadToken()
	switch {
	case err != nil:
		return false
	case kind == '"':
		s.out.WriteString(shorten(field, token.String()))
		return true
	}
	s.out.WriteString(token.String())
	return kind != '{' && kind != '[' || s.members(field, kind == '{')
}

// members writes the rest of an object or array.
func (s *summary) members(field string, isObject bool) bool {
	for first := true; s.in.PeekKind() != '}' && s.in.PeekKind() != ']'; first = false {
		if !first {
			s.out.WriteByte(',')
		}
		if isObject {
			name, err := s.in.ReadToken()
			if err != nil {
				return false
			}
			field = name.String()
			s.out.WriteString(field + ":")
		}
		if !s.value(field) {
			return false
		}
	}
	end, err := s.in.ReadToken()
	if err != nil {
		return false
	}
	s.out.WriteString(end.String())
	return true
}

func (s *summary) shows(field string) bool {
	return slices.Contains(shownStrings, field) || strings.HasSuffix(field, "Id") || field == "url" ||
		field == "name" && s.method == "Page.lifecycleEvent"
}

func shorten(field, text string) string {
	switch {
	case field == "url":
		text = withoutCredentials(text)
	case len(text) == 32 && (field == "id" || strings.HasSuffix(field, "Id")):
		text = text[:shortID]
	}
	if len(text) > maxShownString {
		return redact.Mask
	}
	return text
}

// withoutCredentials keeps a web address up to its path, and only the scheme of others: a data: URL holds a whole page.
func withoutCredentials(address string) string {
	if address == "" || address == "about:blank" {
		return address
	}
	parsed, err := url.Parse(address)
	switch {
	case err != nil:
		return redact.Mask
	case parsed.Host == "":
		return parsed.Scheme + ":" + redact.Mask
	}
	path, _, _ := strings.Cut(parsed.EscapedPath(), ";") // as in ;jsessionid=
	if parsed.RawQuery != "" {
		path += "?" + redact.Mask
	}
	return parsed.Scheme + "://" + parsed.Host + path
}
