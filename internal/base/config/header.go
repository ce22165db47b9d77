package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/deckhand/deckhand/internal/base/urlmatch"
)

const maxHeader = 16 << 10

// A Header is added to the requests for one domain and its subdomains.
type Header struct{ Domain, Name, Value string }

// ParseHeader reads "DOMAIN=Name: value". The text may hold a token, so an error does not repeat it.
func ParseHeader(text string) (Header, error) {
	domain, line, _ := strings.Cut(text, "=")
	name, value, hasValue := strings.Cut(line, ":")
	domain, err := urlmatch.Parse(strings.TrimSpace(domain))
	header := Header{domain, strings.TrimSpace(name), strings.TrimSpace(value)}
	if err != nil || !hasValue || !httpguts.ValidHeaderFieldName(header.Name) || !httpguts.ValidHeaderFieldValue(header.Value) {
		return Header{}, errors.New("expected DOMAIN=Name: value, such as 'shop.example=X-Token: secret:shop'")
	}
	if len(text) > maxHeader {
		return Header{}, errors.New("a header has at most 16 KB")
	}
	lower := strings.ToLower(header.Name)
	reserved := strings.Fields("host content-length trailer te upgrade cookie cookie2 keep-alive transfer-encoding connection set-cookie")
	if slices.Contains(reserved, lower) || strings.HasPrefix(lower, "proxy-") {
		return Header{}, fmt.Errorf("the browser sets %s itself", header.Name)
	}
	return header, nil
}
