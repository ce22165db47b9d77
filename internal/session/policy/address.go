// Package policy decides which addresses a session may reach, and by which route.
package policy

import (
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/command"
)

// A scheme is not followed by a port's digits, as the host in localhost:3000 is.
var (
	schemePattern = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*):`)
	portPattern   = regexp.MustCompile(`^[^/:]+:\d+([/?#]|$)`)
)

// Address completes what a caller typed, and refuses what the caller may not open.
func Address(client *command.Client, given string) (string, error) {
	address := strings.TrimSpace(given)
	shown := textfmt.Quote(textfmt.Shorten(redact.Credentials(given), 200))
	malformed := errcode.Invalid("%s is not a web address; write one such as https://example.com/page", shown)
	scheme := ""
	if found := schemePattern.FindStringSubmatch(address); found != nil && !portPattern.MatchString(address) {
		scheme = strings.ToLower(found[1])
	}
	switch {
	case scheme == "":
		// This machine and bare addresses rarely have a certificate.
		scheme = "https"
		if isLocal(urlmatch.Host("http://" + authority(address))) {
			scheme = "http"
		}
		address = scheme + "://" + address
	case scheme == "http" || scheme == "https":
	case scheme == "javascript":
		return "", errcode.Suggest(errcode.RunAsScript, errcode.Invalid("a javascript: address is a script"))
	case scheme == "data", address == "about:blank":
		return address, nil
	case !isBrowserScheme(scheme):
		return "", malformed
	case client.Person:
		return address, nil
	default:
		return "", errcode.Errorf(errcode.SecurityDeny, "agents may open http and https addresses, but not %s: ones", scheme)
	}
	// Browsers forgive much in a path that url.Parse does not, so only the host is checked.
	rest, hasSlashes := strings.CutPrefix(address[len(scheme):], "://")
	parsed, err := url.Parse("http://" + authority(rest))
	if !hasSlashes || err != nil || strings.Trim(parsed.Hostname(), ".") == "" || strings.ContainsAny(parsed.Hostname(), `!"$&'()*+,;<=>`) {
		return "", malformed
	}
	return address, nil
}

func isBrowserScheme(scheme string) bool {
	return slices.Contains(strings.Fields("file chrome edge about view-source blob devtools chrome-extension filesystem"), scheme)
}

func authority(address string) string {
	if end := strings.IndexAny(address, `/?#\`); end >= 0 {
		return address[:end]
	}
	return address
}

func isLocal(host string) bool { return urlmatch.IsLoopback(host) || net.ParseIP(host) != nil }
