package urlmatch

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strings"
)

// WebSocket stands in a request's method for a WebSocket's connection.
const WebSocket = "WEBSOCKET"

var methodPattern = regexp.MustCompile(`^([A-Z-]+|\*)$`)

// A RequestPattern is written "POST shop.example/search". Without a method, a port or a path, it fits any.
type RequestPattern struct{ method, domain, port, path string }

// ParseRequestPattern reads one. Its domain includes the subdomains, and * in its path stands for any text.
func ParseRequestPattern(text string) (pattern RequestPattern, err error) {
	malformed := fmt.Errorf("%.200q is not a pattern such as 'POST shop.example/search'", text)
	words := strings.Fields(text)
	if len(words) == 2 {
		pattern.method, words = strings.ToUpper(words[0]), words[1:]
	}
	if len(words) != 1 || !methodPattern.MatchString(cmp.Or(pattern.method, "*")) || strings.ContainsAny(words[0], "?#") {
		return pattern, malformed
	}
	address := words[0]
	if !strings.Contains(address, "://") {
		address = "//" + address
	}
	parts := Split(address)
	pattern.port, pattern.path = parts.Port, parts.Path
	pattern.domain, err = Parse(parts.Host)
	// A method alone is a mistake, and no host.
	if err != nil || pattern.method == "" && regexp.MustCompile(`^[A-Z]+$`).MatchString(words[0]) {
		return pattern, malformed
	}
	return pattern, nil
}

// Fits ignores the address's scheme and query.
func (p RequestPattern) Fits(method, address string) bool {
	parts := Split(address)
	isPath := p.path == "" || p.path == parts.Path || strings.Contains(p.path, "*") && Matches(p.path, parts.Path)
	return (p.method == "" || p.method == "*" || p.method == method) && Covers([]string{p.domain}, parts.Host) &&
		(p.port == "" || p.port == parts.Port) && isPath
}

// Parts are those of an address. Port is "" if it names none.
type Parts struct{ Host, Port, Path, Query string }

// Split takes an address apart. Unlike url.Parse, it accepts whatever browsers leave in a path.
func Split(address string) (parts Parts) {
	address, _, _ = strings.Cut(address, "#")
	address, parts.Query, _ = strings.Cut(address, "?")
	_, rest, _ := strings.Cut(address, "//")
	if at := strings.IndexAny(rest, `/\`); at >= 0 {
		rest, parts.Path = rest[:at], rest[at:]
	}
	if parsed, err := url.Parse("http://" + rest); err == nil {
		parts.Host, parts.Port = parsed.Hostname(), parsed.Port()
	}
	return parts
}

// Authority is the host, with the port if there is one.
func (p Parts) Authority() string {
	if p.Port == "" {
		return p.Host
	}
	return net.JoinHostPort(p.Host, p.Port)
}

// Origin is an address's scheme, host and port. It is "" if the address cannot be parsed.
func Origin(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}

// Site is a web address's registrable domain, with its port unless that is the web's own. It is "" for any other address.
func Site(address string) string {
	scheme, _, _ := strings.Cut(strings.ToLower(address), ":")
	parts := Split(address)
	if scheme != "http" && scheme != "https" && scheme != "ws" && scheme != "wss" {
		return ""
	}
	if parts.Port == "80" || parts.Port == "443" {
		parts.Port = ""
	}
	// A host that only the browser can read must not pass for no site.
	parts.Host = cmp.Or(site(parts.Host), address)
	return parts.Authority()
}
