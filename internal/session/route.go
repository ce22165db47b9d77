package session

import (
	"context"
	"net/url"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/browser/proxy"
)

// route decides how the context reaches the network, and starts a gate if it needs one.
func (m *Manager) route(p *place, s *Session) (options browser.ContextOptions, err error) {
	settings := s.Settings()
	options = browser.ContextOptions{Downloads: settings.Downloads, Proxy: settings.Proxy, ProxyBypass: bypassRules(settings.ProxyBypass)}
	route := proxy.Route{Bypass: settings.ProxyBypass, Refuse: func(host string) error { return confine(settings.AllowedDomains, host) }}
	if settings.Proxy != "" {
		if route.Upstream, err = url.Parse(settings.Proxy); err != nil {
			return options, errcode.Invalid("the proxy setting is not a URL")
		}
	}
	if settings.Via != "" {
		if route.Dial, err = m.Via(&s.client, settings.Via); err != nil {
			return options, err
		}
	}
	forwards := route.Upstream != nil || route.Dial != nil
	switch {
	case s.IsPersons() && s.mustConfine():
		return options, errcode.Errorf(errcode.Unsupported,
			"allowed_domains cannot confine a person's own tabs, whose WebRTC, WebSockets and workers are out of deckhand's reach; "+
				"leave out --cdp for a browser that it can confine")
	case s.IsPersons() && forwards:
		return options, errcode.Invalid("a person's own tabs cannot be given a proxy; add --isolated or --profile, which open tabs of their own")
	case route.Dial != nil, route.Upstream != nil && route.Upstream.User != nil:
	case len(settings.AllowedDomains) == 0, s.IsPersons():
		return options, nil
	case settings.CDP != "" && !forwards:
		return routeOnGrid(settings, options, forwards)
	}
	if settings.Grid != "" {
		return routeOnGrid(settings, options, forwards)
	}
	if p.gate, err = proxy.Start(route); err != nil {
		return options, err
	}
	p.undo = append(p.undo, p.gate.Close)
	options.Proxy, options.ProxyBypass = p.gate.Address, []string{"<-loopback>"}
	if !forwards {
		// What is allowed goes straight out. The gate refuses the rest, sockets and workers included.
		options.ProxyBypass = append(options.ProxyBypass, bypassRules(settings.AllowedDomains)...)
	}
	return options, nil
}

func bypassRules(domains []string) (rules []string) {
	for _, name := range domains {
		if name = strings.TrimLeft(name, "*."); strings.Contains(name, ":") {
			rules = append(rules, "["+name+"]")
		} else {
			rules = append(rules, name, "*."+name)
		}
	}
	return rules
}

// mustConfine reports whether the allowed domains must hold for every kind of connection.
func (s *Session) mustConfine() bool {
	return len(s.Settings().AllowedDomains) > 0 && !s.client.DomainsFromGrant
}

// checkWebRTC refuses an attached browser whose WebRTC would go round the allowed domains.
func checkWebRTC(ctx context.Context, attached browser.Context) error {
	direct, err := browser.HasDirectUDP(ctx, attached)
	if err == nil && direct {
		return errcode.Errorf(errcode.Unsupported, "allowed_domains cannot confine this browser's WebRTC; "+
			"start it with --webrtc-ip-handling-policy=disable_non_proxied_udp, or leave out --cdp")
	}
	return err
}
