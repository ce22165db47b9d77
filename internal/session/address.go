package session

import (
	"cmp"
	"context"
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
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/network"
)

// A scheme is not followed by a port's digits, as the host in localhost:3000 is.
var (
	schemePattern = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*):`)
	portPattern   = regexp.MustCompile(`^[^/:]+:\d+([/?#]|$)`)
)

// Address completes what a caller typed, and refuses what the caller may not open.
func Address(client *command.Client, given string) (string, error) {
	address := strings.TrimSpace(given)
	malformed := errcode.Invalid("%s is not a web address; write one such as https://example.com/page", textfmt.Quote(textfmt.Shorten(redact.Credentials(given), 200)))
	scheme := ""
	if found := schemePattern.FindStringSubmatch(address); found != nil && !portPattern.MatchString(address) {
		scheme = strings.ToLower(found[1])
	}
	switch {
	case scheme == "":
		// This machine and bare addresses rarely have a certificate.
		if scheme = "https"; isLocal(urlmatch.Host("http://" + authority(address))) {
			scheme = "http"
		}
		address = scheme + "://" + address
	case scheme == "http" || scheme == "https":
	case scheme == "javascript":
		return "", errcode.Invalid("a javascript: address is a script; run it with %s", command.Mention("eval"))
	case scheme == "data", address == "about:blank":
		return address, nil
	case !slices.Contains([]string{"file", "chrome", "edge", "about", "view-source", "blob", "devtools", "chrome-extension", "filesystem"}, scheme):
		return "", malformed
	case client.Person:
		return address, nil
	default:
		return "", errcode.Errorf(errcode.SecurityDeny, "agents may open http and https addresses, but not %s: ones", scheme)
	}
	// Browsers forgive much in a path that url.Parse does not, so only the host is checked.
	rest, hasSlashes := strings.CutPrefix(address[len(scheme):], "://")
	if parsed, err := url.Parse("http://" + authority(rest)); !hasSlashes || err != nil || strings.Trim(parsed.Hostname(), ".") == "" || strings.ContainsAny(parsed.Hostname(), `!"$&'()*+,;<=>`) {
		return "", malformed
	}
	return address, nil
}

func authority(address string) string {
	if end := strings.IndexAny(address, `/?#\`); end >= 0 {
		return address[:end]
	}
	return address
}

func isLocal(host string) bool { return urlmatch.IsLoopback(host) || net.ParseIP(host) != nil }

func confine(allowed []string, host string) error {
	if len(allowed) == 0 || urlmatch.Covers(allowed, host) {
		return nil
	}
	return errcode.Errorf(errcode.SecurityDeny, "%s is outside this session's allowed domains, which are %s", textfmt.Quote(host), strings.Join(allowed, ", "))
}

var errOwnAddress = &errcode.Error{Code: errcode.SecurityDeny, Message: "that is deckhand's own address, which its browser may not open"}

// refusal says why the session must not reach an address.
func (s *Session) refusal(address string) error {
	scheme, rest, _ := strings.Cut(address, "://")
	if !slices.Contains([]string{"http", "https", "ws", "wss"}, strings.ToLower(scheme)) {
		return nil
	}
	parsed, err := url.Parse("http://" + authority(rest))
	if err != nil {
		parsed = &url.URL{}
	}
	if strings.HasPrefix(rest[len(authority(rest)):], urlmatch.UIPath) {
		return errOwnAddress
	}
	for _, listener := range s.manager.ownAddresses() {
		host, port, _ := net.SplitHostPort(listener)
		// A listener on every interface has more names than we can know.
		isOurs := urlmatch.IsLoopback(parsed.Hostname()) || parsed.Hostname() == host || host == "" || net.ParseIP(host).IsUnspecified()
		if isOurs && cmp.Or(parsed.Port(), map[bool]string{true: "443", false: "80"}[strings.HasSuffix(scheme, "s")]) == port {
			return errOwnAddress
		}
	}
	return confine(s.Settings().AllowedDomains, parsed.Hostname())
}

func (s *Session) newTraffic(shared *place) *network.Traffic {
	own, settings := s.manager.ownAddresses(), s.Settings()
	traffic := &network.Traffic{Refuse: func(address string) error { return s.refusal(address) }}
	if persons, is := shared.browser.Browser.(*browser.Relayed); is {
		traffic.Refuse = func(address string) error { return cmp.Or(persons.Refusal(address), s.refusal(address)) }
	}
	for _, listener := range own {
		_, port, _ := net.SplitHostPort(listener)
		traffic.Suspects = append(traffic.Suspects, "*:"+port+"/*")
	}
	if len(settings.AllowedDomains) > 0 || slices.ContainsFunc(traffic.Suspects, func(pattern string) bool { return pattern == "*:80/*" || pattern == "*:443/*" }) {
		traffic.Suspects = []string{"*"}
	}
	if gate := shared.gate; gate != nil {
		traffic.ProxyUser, traffic.ProxyPassword = gate.User, gate.Password
		traffic.ProxyRefusal = func(address string) error {
			err := gate.Failure(address)
			if errcode.Of(err) == errcode.Internal {
				return errcode.Errorf(errcode.Network, "%s did not load: %v", textfmt.Shorten(address, 200), err)
			}
			return err
		}
	}
	if shared.keeper != nil {
		traffic.Awaited = shared.keeper.Awaited
		traffic.Visit = func(ctx context.Context, address string) {
			if err := shared.restore(ctx, address); err != nil {
				s.mu.Lock()
				defer s.mu.Unlock()
				s.announce("warning: what %s had stored was not restored: %v", urlmatch.Host(address), err)
			}
		}
	}
	return traffic
}
