// Package urlmatch matches hosts against the domains that a user named.
package urlmatch

import (
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

// Parse reduces "Shop.test", "*.shop.test" or "https://shop.test:8443/" to "shop.test".
func Parse(text string) (string, error) {
	host := strings.TrimSpace(text)
	if net.ParseIP(host) != nil {
		return host, nil
	}
	if _, rest, found := strings.Cut(host, "://"); found {
		host = rest
	}
	host = strings.TrimPrefix(strings.TrimPrefix(host, "*"), ".")
	if parsed, err := url.Parse("http://" + host); err == nil {
		host = strings.TrimSuffix(parsed.Hostname(), ".")
		if net.ParseIP(host) != nil {
			return host, nil
		}
		if ascii, err := idna.Lookup.ToASCII(host); err == nil && ascii != "" {
			return ascii, nil
		}
	}
	return "", fmt.Errorf("%q is not a domain such as shop.example", text)
}

// Covers reports whether host is one of the domains, or below one.
func Covers(domains []string, host string) bool {
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		host = ascii
	}
	return slices.ContainsFunc(domains, func(domain string) bool {
		return host == domain || net.ParseIP(host) == nil && net.ParseIP(domain) == nil && strings.HasSuffix(host, "."+domain)
	})
}

// CoversURL is Covers for the host of an address.
func CoversURL(domains []string, address string) bool {
	return Covers(domains, Host(address))
}

// Host is the host of an address or origin, or "" if it has none.
func Host(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	// Browsers leave characters in paths that url.Parse refuses.
	if end := strings.IndexAny(rest, `/?#\`); end >= 0 {
		rest = rest[:end]
	}
	parsed, err := url.Parse("http://" + rest)
	if err != nil {
		return ""
	}
	return parsed.Hostname()
}

// IsLoopback reports whether a host is this machine by its very name.
func IsLoopback(host string) bool {
	ip := net.ParseIP(host)
	return ip.IsLoopback() || ip.IsUnspecified() || Covers([]string{"localhost"}, host)
}

// SameSite reports whether two addresses have one registrable domain, as a site and its API do.
func SameSite(a, b string) bool { return site(Host(a)) == site(Host(b)) }

// site is a host's registrable domain by the public suffix list, or the host itself where it has none.
func site(host string) string {
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	if net.ParseIP(host) != nil {
		return host
	}
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		host = ascii
	}
	if strings.HasSuffix(host, ".localhost") {
		return "localhost" // a development server and its api.localhost
	}
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return domain
	}
	return host
}

// Unescape decodes the percent escapes and plus signs of an address, or returns it as it is if they are malformed.
func Unescape(address string) string {
	if plain, err := url.QueryUnescape(address); err == nil {
		return plain
	}
	return address
}
