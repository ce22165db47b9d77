package session

import (
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/session/secret"
)

// commandReuse keeps the requests of one page load from each asking a password manager.
const commandReuse = 10 * time.Second

// credentials are a session's headers and HTTP logins. They implement [network.Credentials].
type credentials struct {
	session *Session
	headers []config.Header

	mu sync.Mutex
	// typed are the logins that a person gave in a take-over, by origin.
	typed map[string]*url.Userinfo
	// watched are the login domains that the open pages know.
	watched []string

	resolving sync.Mutex
	resolved  map[string]resolvedSecret
}

type resolvedSecret struct {
	value string
	at    time.Time
}

func newCredentials(s *Session) *credentials {
	c := &credentials{session: s, typed: map[string]*url.Userinfo{}, resolved: map[string]resolvedSecret{}}
	for _, text := range s.Settings().Header {
		header, _ := config.ParseHeader(text) // checked when it was loaded
		c.headers = append(c.headers, header)
	}
	c.watched = c.LoginDomains()
	return c
}

// check finds a header whose secret is missing, or is for another domain.
func (c *credentials) check() error {
	for _, header := range c.headers {
		if _, name := secret.Split(header.Value); name != "" {
			if _, err := c.secretFor(name, header.Domain); err != nil {
				return fmt.Errorf("the header %s: %w", header.Name, err)
			}
		}
	}
	return nil
}

func (c *credentials) secretFor(name, host string) (secret.Secret, error) {
	stored, err := c.session.manager.Secrets.Get(name)
	if err == nil && !urlmatch.Covers(stored.Domains, host) {
		err = errcode.Errorf(errcode.SecurityDeny,
			"the secret %q is only for %s, and not for %s", name, strings.Join(stored.Domains, ", "), host)
	}
	return stored, err
}

func (c *credentials) resolve(ctx context.Context, name, address string) (secret.Secret, error) {
	stored, err := c.secretFor(name, urlmatch.Host(address))
	if err != nil {
		return stored, err
	}
	c.resolving.Lock()
	defer c.resolving.Unlock()
	if last := c.resolved[name]; stored.Command != nil && time.Since(last.at) < commandReuse {
		stored.Value = last.value
		return stored, nil
	}
	stored, err = c.session.manager.Secrets.Resolve(ctx, name)
	if err == nil {
		c.resolved[name] = resolvedSecret{stored.Value, time.Now()}
	}
	return stored, err
}

func (c *credentials) HeaderDomains() (domains []string) {
	for _, header := range c.headers {
		domains = append(domains, header.Domain)
	}
	return domains
}

func (c *credentials) Headers(ctx context.Context, address string) (headers []network.Header, _ error) {
	for _, header := range c.headers {
		if !urlmatch.CoversURL([]string{header.Domain}, address) {
			continue
		}
		value, name := secret.Split(header.Value)
		if name != "" {
			stored, err := c.resolve(ctx, name, address)
			if err == nil && strings.ContainsAny(stored.Value, "\r\n\x00") {
				err = errcode.Invalid("the secret %q has more than one line", name)
			}
			if err != nil {
				c.session.announce("a request to %s was not sent, for lack of its header %s: %s",
					header.Domain, header.Name, c.session.manager.Describe(err))
				return nil, err
			}
			value += stored.Value
		}
		headers = append(headers, network.Header{Name: header.Name, Value: value})
	}
	return headers, nil
}

// storedLogins gives the secret's name for each domain. A plugin gets none, since it may use only the secrets that it was granted.
func (c *credentials) storedLogins() map[string]string {
	if c.session.client.DomainsFromGrant {
		return nil
	}
	return c.session.manager.Secrets.Logins()
}

// secretAt names the secret of the narrowest domain that covers an address, or is "".
func (c *credentials) secretAt(address string) string {
	logins, best := c.storedLogins(), ""
	for domain := range logins {
		if len(domain) > len(best) && urlmatch.CoversURL([]string{domain}, address) {
			best = domain
		}
	}
	return logins[best]
}

func (c *credentials) LoginDomains() []string {
	domains := slices.Collect(maps.Keys(c.storedLogins()))
	c.mu.Lock()
	defer c.mu.Unlock()
	for origin := range c.typed {
		domains = append(domains, urlmatch.Host(origin))
	}
	slices.Sort(domains)
	return domains
}

func (c *credentials) Login(ctx context.Context, address string) (user, password string, found bool) {
	c.mu.Lock()
	typed := c.typed[urlmatch.Origin(address)]
	c.mu.Unlock()
	if password, found := typed.Password(); found {
		return typed.Username(), password, true
	}
	name := c.secretAt(address)
	if name == "" {
		return "", "", false
	}
	stored, err := c.resolve(ctx, name, address)
	if err != nil {
		c.session.announce("%s", c.session.manager.Describe(err))
	}
	return stored.Username, stored.Value, err == nil
}

func (c *credentials) Explain(address string) error {
	host, cause := urlmatch.Host(address), "asks for a user name and password"
	if name := c.secretAt(address); name != "" {
		cause = fmt.Sprintf("did not let the secret %q in", name)
	}
	return errcode.Suggest(errcode.AskForLogin, errcode.Errorf(errcode.AuthRequired, "%s %s (HTTP 401). A person can store a login with "+
		"`deckhand secret set NAME --domain %[1]s --username USER`, or type it in Live", host, cause))
}

// watchLogins has the open pages follow a login that has been stored or typed since the last call.
func (c *credentials) watchLogins(ctx context.Context) {
	now := c.LoginDomains()
	c.mu.Lock()
	changed := !slices.Equal(now, c.watched)
	c.watched = now
	c.mu.Unlock()
	if !changed {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	for _, open := range c.session.Pages() {
		_ = open.Network.Reroute(ctx) // one that hangs has been told all the same
	}
}

// IsChallenged reports whether a tab shows an HTTP authentication challenge that has not been met.
func IsChallenged(tab *driver.Tab) bool {
	return tab.MainDocument().State().Failure == network.Unanswered
}

// AnswerChallenge loads a challenged tab again with a person's login, which its origin gets until the session closes.
func (s *Session) AnswerChallenge(ctx context.Context, tab *driver.Tab, user, password string) error {
	if !IsChallenged(tab) {
		return errcode.Errorf(errcode.NotFound, "the tab's page is not asking for HTTP authentication")
	}
	s.redactor.AddPassword(password)
	s.redactor.Add(base64.RawStdEncoding.EncodeToString([]byte(user + ":" + password)))
	s.credentials.mu.Lock()
	s.credentials.typed[urlmatch.Origin(tab.URL())] = url.UserPassword(user, password)
	s.credentials.mu.Unlock()
	s.credentials.watchLogins(ctx)
	err := tab.Remote.Navigate(ctx, tab.URL())
	if err != nil && strings.Contains(err.Error(), network.Unanswered) {
		return errcode.Errorf(errcode.AuthRequired, "the site refused that user name or password")
	}
	return err
}
