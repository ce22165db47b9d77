package userscript

import (
	"regexp"
	"strings"

	"golang.org/x/net/idna"

	"github.com/deckhand/deckhand/internal/base/errcode"
)

const everywhere = "*://*/*"

// Pattern compiles one of Chrome's match patterns, such as *://*.shop.test/cart*. The expression
// means the same in JavaScript, and is for an address without its fragment.
func Pattern(text string) (*regexp.Regexp, error) {
	malformed := errcode.Invalid("%.200q is not a match pattern for http or https pages; write one such as https://*.shop.test/*", text)
	if text == "<all_urls>" {
		text = everywhere
	}
	scheme, rest, _ := strings.Cut(text, "://")
	authority, path, hasPath := strings.Cut(rest, "/")
	host, port := strings.ToLower(authority), "*"
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		host, port = host[:colon], host[colon+1:]
	}
	schemes := map[string]string{"*": "https?", "http*": "https?", "http": "http", "https": "https"}[scheme]
	name, below := strings.CutPrefix(host, "*.")
	if ascii, err := idna.ToASCII(name); err == nil {
		name = ascii
	}
	if schemes == "" || !hasPath || name == "" || host != "*" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789.-_[]:") != "" ||
		port != "*" && (port == "" || strings.Trim(port, "0123456789") != "") {
		return nil, malformed
	}
	hosts, ports := regexp.QuoteMeta(name), ":"+port
	if host == "*" {
		hosts = `[^/]+`
	} else if below {
		hosts = `([^/]+\.)?` + hosts
	}
	if port == "*" {
		ports = `(:\d+)?`
	} else if scheme+port == "http80" || scheme+port == "https443" {
		ports = ""
	}
	compiled, err := regexp.Compile("^" + schemes + "://" + hosts + ports + "/" + wildcards(path) + "$")
	if err != nil {
		return nil, malformed
	}
	return compiled, nil
}

func wildcards(text string) string { return strings.ReplaceAll(regexp.QuoteMeta(text), `\*`, ".*") }

// rule compiles an @include or @exclude: a match pattern, a /regular expression/, or an address with wildcards.
func rule(text string) (*regexp.Regexp, error) {
	if compiled, err := Pattern(text); err == nil {
		return compiled, nil
	}
	source := "^" + wildcards(text) + "$"
	if len(text) > 2 && text[0] == '/' && text[len(text)-1] == '/' {
		source = text[1 : len(text)-1]
	}
	compiled, err := regexp.Compile(source)
	if err != nil || strings.Contains(strings.ReplaceAll(source, "(?:", ""), "(?") {
		return nil, errcode.Invalid("%.200q is not a regular expression that deckhand reads; "+
			"it takes no look-around, back-references or flags", text)
	}
	return compiled, nil
}

// siteOf is a pattern that Chrome is sure to take, and that covers at least what a pattern or a rule does.
func siteOf(text string) string {
	plain := regexp.MustCompile(`^(?:https?|\*)://((?:\*\.)?(?:[a-z0-9-]+\.)*[a-z][a-z0-9-]*)(?::\d+)?/`)
	if found := plain.FindStringSubmatch(text); found != nil {
		return "*://" + found[1] + "/*"
	}
	return everywhere
}
