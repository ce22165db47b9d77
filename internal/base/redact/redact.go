// Package redact keeps secrets out of replies and logs.
package redact

import (
	"encoding/json"
	"log/slog"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/deckhand/deckhand/internal/base/textfmt"
)

// Mask stands in for what was removed.
const Mask = "***"

const sensitiveWords = `passw(?:or)?d|passphrase|pwd|secret|token|cookie|authorization|credential|api[-_]?key|` +
	`access[-_]?key|private[-_]?key|sess(?:ion)?[-_]?id|signature`

type compiled struct{ name, assignment, userinfo, bearer, basic, jsonString *regexp.Regexp }

// Compiled on first use, since most processes are short and log nothing.
var patterns = sync.OnceValue(func() compiled {
	return compiled{
		name:       regexp.MustCompile(`(?i)` + sensitiveWords + `|^(?:key|pass|sid|(?:x-)?(?:auth|auth-key|session|jwt|[cx]srf))$`),
		assignment: regexp.MustCompile(`(?i)((?:(?:` + sensitiveWords + `)[\w-]*|[?&#](?:key|code|auth|sid|session|sig))=)[^&\s"'\\]+`),
		userinfo:   regexp.MustCompile(`(://[^/\s:@"]*:)[^/\s"]+@`),
		bearer:     regexp.MustCompile(`(?i)\b(bearer )[\w.~+/=-]{8,}`),
		basic:      regexp.MustCompile(`(?i)\bbasic [\w.~+/=-]{8,}`),
		jsonString: regexp.MustCompile(`"(?:[^"\\]|\\.)*"`),
	}
})

// IsSensitive reports whether a field or header of that name holds a credential.
func IsSensitive(name string) bool { return patterns().name.MatchString(name) }

// Credentials masks what looks like one in a URL, a form body or a header.
func Credentials(text string) string {
	if !strings.ContainsAny(text, "=@ ") {
		return text
	}
	text = patterns().assignment.ReplaceAllStringFunc(text, func(pair string) string {
		name, value, _ := strings.Cut(pair, "=")
		if name[1:] == "code" && len(value) <= 3 { // a status, a country or a currency
			return pair
		}
		return name + "=" + Mask
	})
	text = patterns().userinfo.ReplaceAllString(text, "${1}"+Mask+"@")
	return patterns().bearer.ReplaceAllString(patterns().basic.ReplaceAllStringFunc(text, maskBasic), "${1}"+Mask)
}

// Value prepares any value for a log: it masks known values, and credentials at any depth.
func (r *Redactor) Value(name string, value any) any {
	if IsSensitive(name) {
		return Mask
	}
	switch typed := value.(type) {
	case nil, bool, int, int64, float64, json.Number:
		return value
	case string:
		return Content(r.Text(typed))
	case error:
		return r.Value(name, typed.Error())
	case map[string]any:
		clean := make(map[string]any, len(typed))
		for key, item := range typed {
			clean[key] = r.Value(key, item)
		}
		return clean
	case []any:
		clean := make([]any, len(typed))
		for i, item := range typed {
			clean[i] = r.Value("", item)
		}
		return clean
	}
	var plain any
	if data, err := json.Marshal(value); err != nil || json.Unmarshal(data, &plain) != nil {
		return Mask
	}
	return r.Value(name, plain)
}

// Attr is a slog ReplaceAttr function.
func (r *Redactor) Attr(groups []string, attr slog.Attr) slog.Attr {
	if slices.ContainsFunc(groups, IsSensitive) {
		return slog.String(attr.Key, Mask)
	}
	if len(groups) == 0 && (attr.Key == slog.TimeKey || attr.Key == slog.LevelKey) {
		return attr
	}
	return slog.Any(attr.Key, r.Value(attr.Key, attr.Value.Any()))
}

// Body masks the credentials in a body, and keeps one that is JSON valid.
func Body(text string) string {
	var value any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if !json.Valid([]byte(text)) || decoder.Decode(&value) != nil {
		return Content(text)
	}
	masked, err := textfmt.JSON(new(Redactor).Value("", value))
	if err != nil || !strings.Contains(string(masked), Mask) {
		return text
	}
	return string(masked)
}

// Headers copies HTTP headers, with the values of sensitive names hidden whole and the others passed through mask.
func Headers(headers map[string]string, mask func(string) string) map[string]string {
	safe := map[string]string{}
	for name, value := range headers {
		safe[name] = mask(value)
		if IsSensitive(name) {
			safe[name] = Mask
		}
	}
	return safe
}
