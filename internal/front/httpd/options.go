package httpd

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
)

const (
	defaultHost      = "127.0.0.1"
	defaultPort      = "3000"
	defaultRateLimit = 3000

	tokenVariable  = "DECKHAND_TOKEN"
	remoteVariable = "ALLOW_REMOTE"
	remoteConsent  = "yes-i-understand-the-risk"
	// Below this, a token that other machines can try could be guessed.
	minRemoteTokenLength = 16

	tokenFile    = "token.json"
	tokenVersion = 1
)

// Flags are the parameters of `deckhand serve`.
type Flags struct {
	Host      string `json:"host" help:"the address to listen on (127.0.0.1)"`
	Port      *int   `json:"port" min:"0" max:"65535" help:"the port to listen on (3000); 0 takes a free one"`
	PublicURL string `json:"public_url" help:"the URL by which clients reach the server through a proxy or a host name"`
	RateLimit *int   `json:"rate_limit" min:"0" help:"requests a minute from each address (3000); 0 is no limit"`
}

// Configured is what the `server` section of the settings says. Flags and variables win over it.
type Configured struct{ Address, Token, PublicURL string }

// Options are how a server listens, and whom it admits.
type Options struct {
	Host, Port string
	Public     *url.URL // nil unless given
	Token      string   // empty until one is given or stored
	RateLimit  int
}

// Resolve checks and joins the sources of the options.
func Resolve(flags Flags, getenv func(string) string, configured Configured) (options Options, err error) {
	options = Options{Host: defaultHost, Port: defaultPort, RateLimit: *cmp.Or(flags.RateLimit, new(defaultRateLimit))}
	if configured.Address != "" {
		options.Host, options.Port, err = net.SplitHostPort(configured.Address)
		if err != nil {
			return options, errcode.Invalid("server.bind_addr: expected host:port, got %q", configured.Address)
		}
	}
	options.Host = cmp.Or(strings.Trim(flags.Host, "[]"), options.Host, "0.0.0.0")
	if _, err := netip.ParseAddr(options.Host); err != nil && strings.ContainsAny(options.Host, ":/ ") {
		return options, errcode.Invalid("--host: expected a name or an IP address, got %q; the port goes in --port", options.Host)
	}
	if flags.Port != nil {
		options.Port = strconv.Itoa(*flags.Port)
	}
	options.Public, err = parsePublic(cmp.Or(flags.PublicURL, configured.PublicURL))
	if err != nil {
		return options, err
	}
	// Trimmed, because a .env file saved on Windows leaves a carriage return in each value.
	options.Token = cmp.Or(strings.TrimSpace(getenv(tokenVariable)), strings.TrimSpace(configured.Token))
	switch {
	case isLoopback(options.Host):
	case strings.TrimSpace(getenv(remoteVariable)) != remoteConsent:
		return options, errcode.Errorf(errcode.SecurityDeny,
			"%s is not a loopback address: whoever gets the token would have your browser and its logins, and HTTP is not encrypted. "+
				"To go ahead, set %s=%s",
			options.Host, remoteVariable, remoteConsent)
	case options.Token != "" && len(options.Token) < minRemoteTokenLength:
		return options, errcode.Invalid("a server that other machines can reach needs a token of at least %d characters; "+
			"give none to have one made", minRemoteTokenLength)
	}
	return options, nil
}

func parsePublic(text string) (*url.URL, error) {
	if text == "" {
		return nil, nil
	}
	public, err := url.Parse(strings.TrimRight(text, "/"))
	if err != nil || public.Scheme != "http" && public.Scheme != "https" || public.Hostname() == "" || public.User != nil ||
		public.RawQuery != "" {
		return nil, errcode.Invalid("the public URL must look like https://deckhand.example, with no password or query")
	}
	return public, nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// StoredToken returns the home's token, and makes one if there is none.
func StoredToken(home store.Home) (token string, made bool, err error) {
	stored := struct {
		Version int    `json:"version"`
		Token   string `json:"token"`
	}{Version: tokenVersion}
	err = home.Locked(tokenFile, func() error {
		found, err := store.ReadJSON(home.Path(tokenFile), tokenVersion, &stored)
		if err == nil && found && stored.Token == "" {
			err = errors.New(tokenFile + " holds no token")
		}
		if err != nil {
			return fmt.Errorf("%w; delete it from deckhand's home to have a new token made", err)
		}
		if found {
			return nil
		}
		stored.Token, made = rand.Text(), true
		return store.WriteJSON(home.Path(tokenFile), stored)
	})
	return stored.Token, made, err
}
