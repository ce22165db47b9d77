package chrome

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"

	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// A shorter password would mask ordinary words.
const minPasswordLength = 6

// A masker hides the credentials that it knows, and what looks like one. That keeps them out of a
// conversation by accident; a script that means to can encode them.
type masker struct{ redact.Redactor }

// maskerFor knows the cookies that a page can read, and what its password fields hold.
func maskerFor(ctx context.Context, p *driver.Tab) *masker {
	var held struct {
		Cookies   string
		Passwords []string
	}
	// A page with an open dialog cannot be probed, but what looks like a credential is still masked.
	_ = p.Probe(ctx, page.Isolated, `function(shortest) {
		const passwords = [...document.querySelectorAll('input[type=password]')]
			.map(field => field.value).filter(value => value.length >= shortest);
		try { return {passwords, cookies: document.cookie} } catch { return {passwords} }
	}`, &held, minPasswordLength)
	m := &masker{}
	m.AddCookies(held.Cookies)
	m.Add(held.Passwords...)
	return m
}

func (m *masker) mask(text string) string { return redact.Body(m.Text(text)) }

// value is mask for what a script returned, which is nil for undefined.
func (m *masker) value(returned json.RawMessage) any {
	return asJSON(redact.Body(string(m.JSON([]byte(cmp.Or(string(returned), "null"))))))
}

// maskUnquoted masks the addresses in a message. What the page says is quoted, and stays as it is.
func maskUnquoted(message string) string {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[^"]+`).ReplaceAllStringFunc(message, func(part string) string {
		if part[0] == '"' {
			return part
		}
		return redact.Credentials(part)
	})
}

// maskLinks masks the addresses that Markdown links to.
func maskLinks(markdown string) string {
	return regexp.MustCompile(`\]\([^\s)]+`).ReplaceAllStringFunc(markdown, redact.Credentials)
}

// headers leaves out those of except.
func (m *masker) headers(headers, except map[string]string) map[string]string {
	safe := redact.Headers(headers, m.mask)
	for name := range except {
		delete(safe, name)
	}
	return safe
}
