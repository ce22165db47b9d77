package policy

import (
	"cmp"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
)

var errOwnAddress = &errcode.Error{Code: errcode.SecurityDeny, Message: "that is deckhand's own address, which its browser may not open"}

// Listeners are the addresses on which deckhand itself serves. The zero value is ready to use.
type Listeners struct {
	mu        sync.Mutex
	addresses []string
}

// Add takes a host and port, and returns the URL pattern of the requests that may be for it.
func (l *Listeners) Add(address string) (pattern string, err error) {
	_, port, err := net.SplitHostPort(address)
	if err != nil {
		return "", err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.addresses = append(l.addresses, address)
	return portPatternOf(port), nil
}

func portPatternOf(port string) string { return "*:" + port + "/*" }

func (l *Listeners) list() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.addresses)
}

func (l *Listeners) serve(host, port string) bool {
	return slices.ContainsFunc(l.list(), func(listener string) bool {
		ownHost, ownPort, _ := net.SplitHostPort(listener) // checked by Add
		// A listener on every interface has more names than we can know.
		isEverywhere := ownHost == "" || net.ParseIP(ownHost).IsUnspecified()
		return port == ownPort && (isEverywhere || host == ownHost || urlmatch.IsLoopback(host))
	})
}

// Rules say which addresses one session may reach.
type Rules struct {
	// AllowedDomains is empty if all are allowed.
	AllowedDomains []string
	Own            *Listeners
}

// Check says why an address must not be reached, or returns nil.
func (r Rules) Check(address string) error {
	scheme, rest, _ := strings.Cut(address, "://")
	defaultPort, isNetwork := map[string]string{"http": "80", "ws": "80", "https": "443", "wss": "443"}[strings.ToLower(scheme)]
	if !isNetwork {
		return nil
	}
	parsed, err := url.Parse("http://" + authority(rest))
	if err != nil {
		parsed = &url.URL{}
	}
	isUI := strings.HasPrefix(rest[len(authority(rest)):], urlmatch.UIPath)
	if isUI || r.Own.serve(parsed.Hostname(), cmp.Or(parsed.Port(), defaultPort)) {
		return errOwnAddress
	}
	return checkHost(r.AllowedDomains, parsed.Hostname())
}

// Patterns match every request that Check could refuse. Only those are intercepted, since each costs a round trip.
func (r Rules) Patterns() (patterns []string) {
	if len(r.AllowedDomains) > 0 {
		return []string{"*"}
	}
	for _, listener := range r.Own.list() {
		_, port, _ := net.SplitHostPort(listener) // checked by Add
		if port == "80" || port == "443" {
			return []string{"*"} // a URL leaves out its default port
		}
		patterns = append(patterns, portPatternOf(port))
	}
	return patterns
}

func checkHost(allowed []string, host string) error {
	if len(allowed) == 0 || urlmatch.Covers(allowed, host) {
		return nil
	}
	return errcode.Errorf(errcode.SecurityDeny,
		"%s is outside this session's allowed domains, which are %s", textfmt.Quote(host), strings.Join(allowed, ", "))
}
