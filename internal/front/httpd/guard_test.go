package httpd_test

import (
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

const noToken = "Authorization: "

func TestEveryRouteButHealthNeedsTheToken(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	for _, route := range []string{
		"POST /mcp", "GET /sse", "GET /mcp/sse", "POST /messages", "POST /mcp/message", "GET /api/openapi.json",
		"POST /api/commands/whoami", "GET /api/shop/orders/1", "GET /nowhere", "GET /health/../api/openapi.json",
	} {
		for _, header := range []string{
			noToken, "Authorization: Bearer wrong", "Authorization: Basic " + l.Token, "Authorization: Bearer " + l.Token + "x",
		} {
			testkit.Contains(t, l.Expect(401, route, "", header).Header.Get("WWW-Authenticate"), "Bearer")
		}
	}
	l.Expect(200, "GET /health", "", noToken)
	l.Expect(200, "POST /api/commands/whoami", "", "Authorization: bearer "+l.Token)
	testkit.Contains(t, l.read("audit.jsonl"), `"result":"AUTH_REQUIRED"`, `"path":"/mcp"`)
	testkit.Lacks(t, l.read("audit.jsonl")+l.read("deckhand.log"), l.Token)
}

func TestForeignHostsAndOriginsAreRefused(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	for _, route := range []string{"GET /health", "POST /mcp", "GET /sse", "OPTIONS /mcp", "POST /api/commands/whoami"} {
		for _, header := range []string{
			"Host: evil.test", "Host: localhost.evil.test", "Host: 127.0.0.1.evil.test", "Host: 192.0.2.1",
			"Origin: http://evil.test", "Origin: null", "Origin: http://127.0.0.1:1",
		} {
			if response := l.Expect(403, route, "", header); response.JSON["error"] != "SECURITY_DENY" {
				t.Errorf("%s with %s: %s", route, header, response.Body)
			}
		}
	}
	for _, header := range []string{"Host: localhost:8080", "Host: [::1]:3000", "Origin: " + l.URL} {
		for name := range l.Expect(200, "POST /api/commands/whoami", "", header).Header {
			testkit.Lacks(t, name, "Access-Control")
		}
	}
}

func TestThePublicURLIsAcceptedAndAdvertised(t *testing.T) {
	t.Parallel()
	l := newLab(t, "--public-url", "https://hands.test/deck/")
	document := l.Expect(200, "GET /api/openapi.json", "", "Host: hands.test", "Origin: https://hands.test")
	testkit.Contains(t, document.Body, `"servers":[{"url":"https://hands.test/deck"}]`)
	l.Expect(403, "GET /health", "", "Host: hands.test", "Origin: https://other.test")
}

func TestAnOversizedBodyIsRefused(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	const limit = 4 << 20
	for _, route := range []string{"POST /mcp", "POST /messages", "POST /api/commands/whoami"} {
		l.Expect(413, route, strings.Repeat(" ", limit+1))
		l.Expect(413, route, strings.Repeat(" ", limit+1), "Transfer-Encoding: chunked")
	}
	l.Expect(200, "POST /api/commands/whoami", strings.Repeat(" ", limit))
}

func TestStrangersCannotUseUpTheRateLimit(t *testing.T) {
	t.Parallel()
	l := newLab(t, "--rate-limit", "1")
	l.Expect(401, "POST /mcp", "", noToken)
	l.Expect(429, "POST /mcp", "", noToken)
	l.Expect(429, "GET /health", "", noToken)
	l.Expect(200, "POST /api/commands/whoami", "")
	if refusal := l.Expect(429, "POST /api/commands/whoami", ""); refusal.Header.Get("Retry-After") == "" ||
		refusal.JSON["error"] != "RATE_LIMITED" {
		t.Errorf("refusal = %+v", refusal)
	}
	if audited := strings.Count(l.read("audit.jsonl"), "RATE_LIMITED"); audited != 2 {
		t.Errorf("%d refusals were audited, want the first of each sender", audited)
	}
}
