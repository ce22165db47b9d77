package config

import (
	"cmp"
	"net/url"
	"os"
	"strings"

	"golang.org/x/net/http/httpproxy"

	"github.com/deckhand/deckhand/internal/base/urlmatch"
)

// ProxyEnv holds the usual proxy variables of one process.
type ProxyEnv struct {
	HTTP   string `json:"http,omitempty"`
	HTTPS  string `json:"https,omitempty"`
	All    string `json:"all,omitempty"`
	Bypass string `json:"bypass,omitempty"`
}

// readProxyEnv returns the zero value if the variables name no proxy.
func readProxyEnv(getenv func(string) string) ProxyEnv {
	read := func(name string) string { return cmp.Or(getenv(name), getenv(strings.ToUpper(name))) }
	env := ProxyEnv{HTTP: read("http_proxy"), HTTPS: read("https_proxy"), All: read("all_proxy")}
	if env != (ProxyEnv{}) {
		env.Bypass = read("no_proxy")
	}
	return env
}

// proxyEnv falls back on this process's variables, since agent programs strip a client's environment.
func (s *Settings) proxyEnv() ProxyEnv { return cmp.Or(s.ProxyEnv, readProxyEnv(os.Getenv)) }

// ProxyVariables are those for a browser. It reads the lower-case names first, so these hide any that it inherits.
func (s *Settings) ProxyVariables() []string {
	env := s.proxyEnv()
	if env == (ProxyEnv{}) {
		return nil
	}
	return []string{"http_proxy=" + env.HTTP, "https_proxy=" + env.HTTPS, "all_proxy=" + env.All, "no_proxy=" + env.Bypass}
}

// ProxyFor returns the proxy for a request that deckhand itself makes, or nil. The setting goes before the variables.
func (s *Settings) ProxyFor(address *url.URL) (*url.URL, error) {
	if s.Proxy == "" {
		env := s.proxyEnv()
		chooser := httpproxy.Config{HTTPProxy: cmp.Or(env.HTTP, env.All), HTTPSProxy: cmp.Or(env.HTTPS, env.All), NoProxy: env.Bypass}
		return chooser.ProxyFunc()(address)
	}
	if urlmatch.Covers(s.ProxyBypass, address.Hostname()) {
		return nil, nil
	}
	return url.Parse(s.Proxy)
}
