//go:build slow

// Package peers_test runs the official conformance suite and TypeScript clients against deckhand.
// That is both generations of the client over stdio, Streamable HTTP and SSE, and the suite's 12 scenarios that need no
// fixture tools. The suite cannot send a token, so a proxy adds it.
// scripts/install-slow-tools installs them; then run `go test -tags slow ./test/peers`.
package peers_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

func node(t *testing.T, env []string, args ...string) string {
	t.Helper()
	var errs strings.Builder
	cmd := exec.Command("../../.tools/node/bin/node", args...)
	cmd.Env, cmd.Stderr = env, &errs
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("node %q (has scripts/install-slow-tools run?): %v\n%s\n%s", args, err, output, &errs)
	}
	return string(output)
}

// The suite's other scenarios need tools, prompts and resources of its own making.
func TestConformance(t *testing.T) {
	user := testkit.NewUser(t)
	server := user.Serve()
	target, _ := url.Parse(server.URL)
	// The suite cannot send a token. This adds one, and passes on all else, Host and Origin too.
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport, proxy.FlushInterval = server, -1
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// net/http closes a request's body at the reply's first flush, and a proxy still reading it cuts the reply.
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		proxy.ServeHTTP(w, r)
	}))
	defer front.Close()

	const both = "tools-list resources-list prompts-list server-sse-multiple-streams dns-rebinding-protection "
	for revision, scenarios := range map[string]string{
		testkit.WithSessions: both + "server-initialize server-session-lifecycle ping logging-set-level",
		testkit.Stateless:    both + "caching http-header-validation sep-2164-resource-not-found",
	} {
		for scenario := range strings.FieldsSeq(scenarios) {
			t.Run(revision+"/"+scenario, func(t *testing.T) {
				output := node(t, user.Env, "node_modules/.bin/conformance", "server",
					"--url", front.URL+"/mcp", "--spec-version", revision, "--scenario", scenario)
				// A scenario that does not apply also exits with 0.
				summary := regexp.MustCompile(`Passed: [1-9]\d*/\d+, 0 failed.*`).FindString(output)
				t.Log(summary)
				if summary == "" {
					t.Errorf("no check passed:\n%s", output)
				}
			})
		}
	}
}

func TestTypeScriptClientsListAndCallTools(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><button onclick="this.after('Ding dong')">Ring</button>`)
	}))
	defer site.Close()
	user := testkit.NewUser(t, "DECKHAND_TOKEN=for-the-typescript-clients")
	server := user.Serve()
	for _, generation := range []string{"v1", "v2"} {
		for way, target := range map[string]string{"stdio": testkit.Binary(), "http": server.URL, "sse": server.URL} {
			t.Run(generation+"/"+way, func(t *testing.T) {
				var saw struct {
					Tools            []string
					Stateless        bool
					Clicked, Refused string
				}
				if err := json.Unmarshal([]byte(node(t, user.Env, "client.js", generation, way, target, site.URL)), &saw); err != nil {
					t.Fatal(err)
				}
				testkit.Contains(t, saw.Clicked, "Ding dong")
				testkit.Contains(t, saw.Refused, "INVALID_ARGUMENT")
				if !slices.Contains(saw.Tools, "browser_snapshot") || saw.Stateless != (generation == "v2" && way == "http") {
					t.Errorf("the client saw %+v", saw)
				}
			})
		}
	}
}
