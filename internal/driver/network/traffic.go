package network

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// Traffic is the requests of a session's pages: the table of them, and the rules that decide on them before they leave.
// Set its fields before the first page is attached.
type Traffic struct {
	Table
	// Refuse says why an address must not be reached. It is asked about those that fit the Suspects patterns.
	Refuse   func(address string) error
	Suspects []string
	// Visit is called, and awaited, before a document loads from one of the origins that Awaited lists.
	Visit   func(ctx context.Context, address string)
	Awaited func() []string
	// ProxyUser and ProxyPassword answer the proxy, and never a site.
	ProxyUser, ProxyPassword string
	// ProxyRefusal says why the proxy did not reach an address, if it knows.
	ProxyRefusal func(address string) error

	// Credentials may be nil.
	Credentials Credentials
	// KeepsAnswers has the bodies of JSON responses read as they come.
	KeepsAnswers bool

	answers answers

	// gate is nil until OpenGate.
	gate atomic.Pointer[gate]

	rulesMu sync.Mutex
	rules   rules
	// answered are the latest requests whose challenge has had an answer.
	answered []string
}

// rules are those that can change. A page that is open follows a change after [Monitor.Reroute].
type rules struct {
	suspects []string
	// logins are the patterns of the requests whose HTTP authentication is cancelled.
	logins  []string
	routes  []Route
	divert  func(Paused)
	watcher *ResponseWatcher
}

// A Route blocks the requests that fit a pattern, or answers them itself.
type Route struct {
	Pattern     string `json:"pattern"`
	Block       bool   `json:"block,omitempty"`
	Status      int    `json:"status,omitempty"`
	ContentType string `json:"contentType,omitempty"`
	Body        string `json:"-"`
}

func (t *Traffic) currentRules() rules {
	t.rulesMu.Lock()
	defer t.rulesMu.Unlock()
	return t.rules
}

func (t *Traffic) changeRules(change func(*rules)) {
	t.rulesMu.Lock()
	defer t.rulesMu.Unlock()
	change(&t.rules)
}

// Check says why an address must not be opened, or returns nil.
func (t *Traffic) Check(address string) error {
	if t.Refuse == nil {
		return nil
	}
	return t.Refuse(address)
}

// Routes lists the routes, of which the last that fits a request wins.
func (t *Traffic) Routes() []Route { return slices.Clone(t.currentRules().routes) }

// SetRoutes replaces the routes.
func (t *Traffic) SetRoutes(routes []Route) { t.changeRules(func(r *rules) { r.routes = routes }) }

// Suspect adds a pattern to those that Refuse is asked about.
func (t *Traffic) Suspect(pattern string) {
	t.changeRules(func(r *rules) { r.suspects = append(r.suspects, pattern) })
}

// Divert hands every request that may leave to take, which must not wait. nil ends that.
func (t *Traffic) Divert(take func(Paused)) { t.changeRules(func(r *rules) { r.divert = take }) }

// LoadError says why the browser shows its error page for an address.
func (t *Traffic) LoadError(address string, state page.DocumentState) error {
	if err := t.Check(address); err != nil {
		return err
	}
	if t.ProxyRefusal != nil {
		if err := t.ProxyRefusal(address); err != nil {
			return err
		}
	}
	if state.Failure == Unanswered && t.Credentials != nil {
		return t.Credentials.Explain(address)
	}
	reason := state.Failure
	switch hint := netErrorHint(reason); {
	case state.Status >= 400:
		reason = fmt.Sprintf("HTTP %d, with no page", state.Status)
	case hint != "":
		reason += "; " + hint
	case reason == "":
		reason = "the browser shows its error page"
	}
	return errcode.Errorf(errcode.Network, "%s did not load: %s", textfmt.Shorten(redact.Credentials(address), 200), reason)
}

func netErrorHint(netError string) string {
	if strings.HasPrefix(netError, "net::ERR_CERT_") {
		return "its certificate is not trusted. A person can trust it, or its authority, with --trust-certificate FILE in a new session"
	}
	return map[string]string{
		"net::ERR_NAME_NOT_RESOLVED":        "check the host's name",
		"net::ERR_CONNECTION_REFUSED":       "nothing listens at that port",
		"net::ERR_SSL_PROTOCOL_ERROR":       "the server may speak only http://",
		"net::ERR_BLOCKED_BY_CLIENT":        "a rule of this session blocks it",
		"net::ERR_PROXY_CONNECTION_FAILED":  "check the proxy setting",
		"net::ERR_INTERNET_DISCONNECTED":    "the browser is offline",
		"net::ERR_INVALID_AUTH_CREDENTIALS": "it asks for HTTP authentication",
	}[netError]
}
