package network

import (
	"net/url"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// IsAppLink reports whether the browser would hand an address to another app, as it does with tel: and mailto:.
func IsAppLink(address string) bool {
	prefix, _, hasScheme := strings.Cut(address, ":")
	parsed, err := url.Parse(prefix + ":")
	return hasScheme && err == nil && parsed.Scheme != "" && !slices.Contains(strings.Fields(browser.WebSchemes), parsed.Scheme)
}

// AppRedirect returns the link to another app to which a paused response redirects, or "".
func AppRedirect(e protocol.FetchRequestPaused) string {
	for _, header := range e.ResponseHeaders {
		if e.ResponseStatusCode/100 == 3 && strings.EqualFold(header.Name, "Location") && IsAppLink(header.Value) {
			return header.Value
		}
	}
	return ""
}
