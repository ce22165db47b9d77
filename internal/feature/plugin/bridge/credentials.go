package bridge

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/feature/plugin/manifest"
)

const (
	// Masking a shorter value, such as a cookie's "en", would take letters out of every message.
	minPasswordLength   = 4
	minTokenLength      = 8
	maxCredentialLength = 8 << 10
	maxCredentials      = 1000
)

// Credentials are the passwords, tokens and cookies that have passed through one call. They are kept out of
// its console, tips and failure. Its data stays as it is, since a command may exist to return one.
type Credentials struct {
	mu       sync.Mutex
	seen     map[string]bool
	fresh    []string
	redactor redact.Redactor
}

func (c *Credentials) add(minLength int, value string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	hasFittingLength := len(value) >= minLength && len(value) <= maxCredentialLength
	if !hasFittingLength || c.seen[value] || len(c.seen) >= maxCredentials || secretIn(value) != "" {
		return
	}
	if c.seen == nil {
		c.seen = map[string]bool{}
	}
	c.seen[value], c.fresh = true, append(c.fresh, value)
}

func (c *Credentials) addHeaders(headers map[string]string) {
	for name, value := range headers {
		c.addHeader(name, value)
	}
}

// addHeader takes the token out of "Bearer token", and the values out of "a=1; b=2".
func (c *Credentials) addHeader(name, value string) {
	name = strings.ToLower(name)
	switch {
	case name == "set-cookie":
		value, _, _ = strings.Cut(value, ";")
		fallthrough
	case name == "cookie":
		for pair := range strings.SplitSeq(value, ";") {
			_, token, _ := strings.Cut(pair, "=")
			c.add(minTokenLength, token)
		}
	case redact.IsSensitive(name):
		c.add(minTokenLength, value[strings.LastIndexByte(value, ' ')+1:])
	}
}

// addJSON adds the strings that are stored under a credential's name, at any depth.
func (c *Credentials) addJSON(name string, data []byte) {
	var value any
	if json.Unmarshal(data, &value) == nil {
		c.addValue(name, value)
	}
}

func (c *Credentials) addValue(name string, value any) {
	switch value := value.(type) {
	case string:
		if manifest.IsCredential(name) {
			c.add(minPasswordLength, value)
		}
	case []any:
		for _, item := range value {
			c.addValue(name, item)
		}
	case map[string]any:
		for key, item := range value {
			if key == "value" { // as in {"token": {"value": ...}}
				key = name
			}
			c.addValue(key, item)
		}
	}
}

// Mask hides them in text.
func (c *Credentials) Mask(text string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.redactor.Add(c.fresh...)
	c.fresh = nil
	return c.redactor.Text(text)
}

var jsonMember = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"([\w-]+)": ?"(?:[^"\\]|\\.)*"`) })

// Scrub is Mask, and also hides what only looks like a credential, in an address, a header or JSON.
func (c *Credentials) Scrub(text string) string {
	return jsonMember().ReplaceAllStringFunc(redact.Credentials(c.Mask(text)), func(member string) string {
		if name, _, _ := strings.Cut(member[1:], `"`); manifest.IsCredential(name) {
			return `"` + name + `":"` + redact.Mask + `"`
		}
		return member
	})
}
