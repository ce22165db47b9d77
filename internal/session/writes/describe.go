package writes

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/driver/network"
)

// What a question shows, in characters.
const (
	maxValue  = 1000
	maxScript = 10000
	maxName   = 200
	maxFields = 100
)

func everyAnswer() []Answer { return []Answer{Yes, ForKind, ForSite, No} }

func describeRequest(w write, request network.Outgoing, hasUnreadParts bool, redactor *redact.Redactor) Question {
	parts := urlmatch.Split(w.address)
	path := cmp.Or(parts.Path, "/") + strings.TrimSuffix("?"+parts.Query, "?")
	q := Question{
		Kind: w.kind, Site: w.site, Host: redactor.Text(parts.Authority()), Method: spellOut(textfmt.Shorten(w.method, maxName)),
		Path: cut(spellOut(redact.Credentials(redactor.Text(path))), 2*maxValue), Answers: everyAnswer(),
	}
	if w.kind == Visit {
		q.Answers = []Answer{Yes, No}
	}
	q.show(bodyFields(request), maxValue, maskerOf(redactor.ForRequests()))
	if hasUnreadParts {
		q.Omitted = strings.TrimPrefix(q.Omitted+", and the content of files or streams", ", and ")
	}
	return q
}

// maskerOf masks the secrets that are known, and whatever looks like a credential.
func maskerOf(redactor *redact.Redactor) func(name, value string) string {
	return func(name, value string) string {
		lastPart := strings.Trim(name[strings.LastIndexAny(name, ".[")+1:], "_]")
		if value != "" && (redact.IsSensitive(name) || redact.IsSensitive(lastPart)) {
			return redact.Mask
		}
		return redact.Content(redactor.Text(value))
	}
}

// show sets the question's fields, and says what it leaves out.
func (q *Question) show(fields []Field, limit int, mask func(name, value string) string) {
	q.Fields = []Field{}
	for _, field := range fields[:min(len(fields), maxFields)] {
		name := textfmt.Shorten(spellOut(mask("", field.Name)), maxName)
		q.Fields = append(q.Fields, Field{name, cut(spellOut(mask(field.Name, field.Value)), limit)})
	}
	if further := len(fields) - maxFields; further > 0 {
		q.Omitted = textfmt.Count(further, "further field")
	}
}

func cut(text string, limit int) string {
	if length := utf8.RuneCountInString(text); length > limit {
		return fmt.Sprintf("%s (and %d more characters)", textfmt.Shorten(text, limit), length-limit)
	}
	return text
}

// spellOut writes each character that a person would not see as its code point.
func spellOut(text string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		isBlank := unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector) || r == '\u2800'
		switch {
		case r == '\n' || r == '\t' || unicode.IsPrint(r) && !isBlank:
			out.WriteRune(r)
		case r > 0xffff:
			fmt.Fprintf(&out, `\u{%x}`, r)
		default:
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return out.String()
}

// bodyFields keeps the order, and every field of a name that comes twice.
func bodyFields(request network.Outgoing) (fields []Field) {
	body := request.PostData
	mediaType, parameters, _ := mime.ParseMediaType(request.Header("Content-Type")) // without one, the body speaks for itself
	switch {
	case body == "":
		return nil
	case mediaType == "multipart/form-data":
		fields = multipartFields(body, parameters["boundary"])
	case jsontext.Value(body).IsValid(jsontext.AllowDuplicateNames(true)):
		fields = jsonFields([]byte(body))
	case mediaType == "application/x-www-form-urlencoded":
		for pair := range strings.SplitSeq(body, "&") {
			name, value, _ := strings.Cut(pair, "=")
			fields = append(fields, Field{urlmatch.Unescape(name), urlmatch.Unescape(value)})
		}
	}
	if fields == nil {
		return []Field{{"body", asText(body)}}
	}
	return fields
}

func asText(content string) string {
	if !utf8.ValidString(content) {
		return "(" + textfmt.Count(len(content), "byte") + " that are not text)"
	}
	return content
}

// multipartFields returns nil for a body that cannot be read to its end.
func multipartFields(body, boundary string) (fields []Field) {
	for reader := multipart.NewReader(strings.NewReader(body), boundary); ; {
		part, err := reader.NextRawPart()
		if err == io.EOF { // a body that ends early gives a wrapped one
			return fields
		}
		if err != nil {
			return nil
		}
		content, _ := io.ReadAll(part) // the next part meets the same failure
		value := asText(string(content))
		if part.FileName() != "" {
			value = "the file " + textfmt.Quote(part.FileName())
		}
		fields = append(fields, Field{part.FormName(), value})
	}
}

// jsonFields names each value by its path, as in items.0.price.
func jsonFields(valid []byte) (fields []Field) {
	decoder := jsontext.NewDecoder(bytes.NewReader(valid), jsontext.AllowDuplicateNames(true))
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return fields
		}
		parent, length := decoder.StackIndex(decoder.StackDepth())
		value, isName := token.String(), parent == '{' && length%2 == 1
		switch kind := token.Kind(); {
		case kind == '[' && decoder.PeekKind() == ']':
			value = "[]"
		case kind == '{' || kind == '}' || kind == '[' || kind == ']' || isName:
			continue
		}
		path := strings.ReplaceAll(strings.TrimPrefix(string(decoder.StackPointer()), "/"), "/", ".")
		fields = append(fields, Field{cmp.Or(path, "body"), value})
	}
}
