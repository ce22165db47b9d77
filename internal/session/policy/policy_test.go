package policy_test

import (
	"slices"
	"testing"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/session/policy"
)

func TestRules(t *testing.T) {
	rules := policy.Rules{AllowedDomains: []string{"shop.test", "localhost"}, Own: &policy.Listeners{}}
	if _, err := rules.Own.Add("127.0.0.1:8080"); err != nil {
		t.Fatal(err)
	}
	for address, allowed := range map[string]bool{
		"https://www.shop.test/a": true, "wss://shop.test": true, "about:blank": true, "http://localhost:3000": true,
		"https://evilshop.test": false, "http://shop.test@evil.test": false, `http://evil.test\@shop.test`: false,
		"http://localhost:8080": false, "https://shop.test/deckhand-ui/": false,
	} {
		if err := rules.Check(address); (err == nil) != allowed {
			t.Errorf("%s: %v", address, err)
		}
	}
	if patterns := (policy.Rules{Own: rules.Own}).Patterns(); !slices.Equal(patterns, []string{"*:8080/*"}) {
		t.Errorf("an unconfined session intercepts %q", patterns)
	}
}

func TestRoutesOfAConfinedSession(t *testing.T) {
	attached := &config.Settings{CDP: "9222", AllowedDomains: []string{"shop.test"}}
	options, server, err := policy.Network{Settings: attached}.Route()
	if err != nil || server != nil || options.Proxy == "" || !slices.Contains(options.ProxyBypass, "*.shop.test") {
		t.Errorf("a context in an attached browser got %+v, %v", options, err)
	}
	if _, _, err := (policy.Network{Settings: attached, UserContext: true}).Route(); errcode.Of(err) != errcode.Unsupported {
		t.Errorf("a person's own tabs got %v", err)
	}
	if _, _, err := (policy.Network{Settings: attached, UserContext: true, BestEffort: true}).Route(); err != nil {
		t.Errorf("a plugin in a person's own tabs got %v", err)
	}
}
