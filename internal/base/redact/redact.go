// Package redact keeps secrets out of replies and logs.
package redact

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"html"
	"log/slog"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/deckhand/deckhand/internal/base/textfmt"
)

// Mask stands in for what was removed.
const Mask = "***"

// A Redactor masks the values that it was told of. The zero value is ready to use.
type Redactor struct {
	mu       sync.RWMutex
	forms    map[string]string // each with what is shown in its place
	replacer *strings.Replacer
}

// Add masks values from now on, also as they look in URLs, JSON, HTML and base64.
func (r *Redactor) Add(values ...string) {
	for _, value := range values {
		if !r.knows(value) {
			r.add(Mask, formsOf(value)...)
		}
	}
}

// AddLogin masks the password of an address such as http://ann:password@host, but only where it stands so: it may be a common word.
func (r *Redactor) AddLogin(address string) {
	if login := patterns().userinfo.FindStringSubmatch(address); login != nil {
		password := login[0][len(login[1]) : len(login[0])-1]
		r.add(":"+Mask+"@", ":"+password+"@", url.UserPassword("", password).String()+"@")
	}
}

func formsOf(value string) []string {
	quoted, _ := textfmt.JSON(value)
	return []string{
		value, url.QueryEscape(value), url.PathEscape(value), html.EscapeString(value),
		string(quoted[1 : len(quoted)-1]), base64.RawStdEncoding.EncodeToString([]byte(value)),
		strings.Join(strings.Fields(value), " "),
		// As a browser writes text, an attribute and a part of a URL.
		strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(value),
		strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;").Replace(value),
		strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*").Replace(url.QueryEscape(value)),
		strings.NewReplacer("%2A", "*", "~", "%7E").Replace(url.QueryEscape(value)),
	}
}

func (r *Redactor) knows(value string) bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.forms[value] != ""
}

func (r *Redactor) add(shown string, forms ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.forms == nil {
		r.forms = map[string]string{}
	}
	before := len(r.forms)
	for _, form := range forms {
		if form != "" {
			r.forms[form] = shown
		}
	}
	if len(r.forms) == before {
		return
	}
	var pairs []string
	longestFirst := func(a, b string) int { return cmp.Compare(len(b), len(a)) }
	for _, form := range slices.SortedFunc(maps.Keys(r.forms), longestFirst) {
		pairs = append(pairs, form, r.forms[form])
	}
	r.replacer = strings.NewReplacer(pairs...)
}

// Text masks the known values in text.
func (r *Redactor) Text(text string) string {
	r.mu.RLock()
	defer r.mu.RUnlock()
	if r.replacer == nil {
		return text
	}
	return r.replacer.Replace(text)
}

// JSON masks the known values inside the strings of a JSON text, and leaves its structure alone.
func (r *Redactor) JSON(data []byte) []byte {
	// Inside a string, a value that was already escaped is escaped again.
	if !r.knowsAny() || r.Text(string(data)) == string(data) && !bytes.Contains(data, []byte{'\\'}) {
		return data
	}
	return patterns().jsonString.ReplaceAllFunc(data, func(literal []byte) []byte {
		var text string
		_ = json.Unmarshal(literal, &text) // the pattern matches only string literals
		if r.Text(text) == text {
			return literal
		}
		masked, _ := textfmt.JSON(r.Text(text))
		return masked
	})
}

func (r *Redactor) knowsAny() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.forms) > 0
}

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
	if decoder.UseNumber(); !json.Valid([]byte(text)) || decoder.Decode(&value) != nil {
		return Content(text)
	}
	masked, err := textfmt.JSON(new(Redactor).Value("", value))
	if err != nil || !strings.Contains(string(masked), Mask) {
		return text
	}
	return string(masked)
}
