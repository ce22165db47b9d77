// Package urlmatch matches hosts against the domains that a user named.
package urlmatch

import (
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/idna"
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

// SameSite reports whether two addresses are on one host, or on hosts below one parent, as a site and its API are.
func SameSite(a, b string) bool {
	first, second := Host(a), Host(b)
	if _, parent, _ := strings.Cut(second, "."); strings.Contains(parent, ".") && net.ParseIP(second) == nil {
		second = parent
	}
	return Covers([]string{second}, first)
}
