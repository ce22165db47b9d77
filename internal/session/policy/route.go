package policy

import (
	"context"
	"net/url"
	"strings"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/browser/proxy"
)

// deadEnd never resolves, so whatever is sent to this proxy fails.
const deadEnd = "http://refused.invalid:80"

// A Network is what a session asks of its browser context's connections.
type Network struct {
	Settings *config.Settings
	// UserContext is set for a session that works in a person's own tabs, which cannot be given a proxy.
	UserContext bool
	// BestEffort holds the allowed domains only as far as the browser lets them be held, and refuses no browser.
	BestEffort bool
	// Via returns what connects from an SSH host.
	Via func(host string) (proxy.DialFunc, error)
}

// IsStrict reports whether the allowed domains must hold for every kind of connection.
func (n Network) IsStrict() bool { return len(n.Settings.AllowedDomains) > 0 && !n.BestEffort }

// Route returns the options for the context. If it needs a local proxy, that is started, and the caller must close it.
func (n Network) Route() (browser.ContextOptions, *proxy.Server, error) {
	settings := n.Settings
	options := browser.ContextOptions{Downloads: settings.Downloads, Proxy: settings.Proxy, ProxyBypass: bypassRules(settings.ProxyBypass)}
	route, err := n.proxyRoute()
	if err != nil {
		return options, nil, err
	}
	forwards := route.Upstream != nil || route.Dial != nil
	browserCanForward := route.Dial == nil && (route.Upstream == nil || route.Upstream.User == nil)
	switch {
	case n.UserContext && n.IsStrict():
		return options, nil, errcode.Errorf(errcode.Unsupported,
			"allowed_domains cannot confine a person's own tabs, whose WebRTC, WebSockets and workers are out of deckhand's reach; "+
				"leave out --cdp for a browser that it can confine")
	case n.UserContext && forwards:
		return options, nil,
			errcode.Invalid("a person's own tabs cannot be given a proxy; add --isolated or --profile, which open tabs of their own")
	case n.UserContext, browserCanForward && len(settings.AllowedDomains) == 0:
		return options, nil, nil
	case settings.Grid != "" && forwards:
		return options, nil, errcode.Errorf(errcode.Unsupported,
			"a browser on a Grid cannot use via, a proxy with a password, or a proxy together with allowed_domains; "+
				"leave that out, or --grid")
	}
	options.ProxyBypass = []string{"<-loopback>"}
	if !forwards {
		// What is allowed goes straight out. The proxy refuses the rest, WebSockets, workers and WebRTC's TCP included.
		options.ProxyBypass = append(options.ProxyBypass, bypassRules(settings.AllowedDomains)...)
		if settings.Grid != "" || settings.CDP != "" {
			options.Proxy = deadEnd // such a browser may be on another machine, where our loopback is out of reach
			return options, nil, nil
		}
	}
	server, err := proxy.Start(route)
	if err != nil {
		return options, nil, err
	}
	options.Proxy = server.Address
	return options, server, nil
}

func (n Network) proxyRoute() (route proxy.Route, err error) {
	settings := n.Settings
	route = proxy.Route{Bypass: settings.ProxyBypass, Refuse: func(host string) error { return checkHost(settings.AllowedDomains, host) }}
	if settings.Proxy != "" {
		route.Upstream, err = url.Parse(settings.Proxy)
		if err != nil {
			return route, errcode.Invalid("the proxy setting is not a URL")
		}
	}
	if settings.Via != "" {
		route.Dial, err = n.Via(settings.Via)
	}
	return route, err
}

// CheckWebRTC refuses an attached browser whose WebRTC would go round the allowed domains. One that we launch has the right policy.
func (n Network) CheckWebRTC(ctx context.Context, opened browser.Context) error {
	if n.Settings.CDP == "" || !n.IsStrict() {
		return nil
	}
	direct, err := browser.HasDirectUDP(ctx, opened)
	if err == nil && direct {
		return errcode.Errorf(errcode.Unsupported, "allowed_domains cannot confine this browser's WebRTC; "+
			"start it with --webrtc-ip-handling-policy=disable_non_proxied_udp, or leave out --cdp")
	}
	return err
}

func bypassRules(domains []string) (rules []string) {
	for _, domain := range domains {
		name := strings.TrimLeft(domain, "*.")
		if strings.Contains(name, ":") {
			rules = append(rules, "["+name+"]")
		} else {
			rules = append(rules, name, "*."+name)
		}
	}
	return rules
}
