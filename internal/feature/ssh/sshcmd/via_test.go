//go:build unix

package sshcmd_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestBrowserThroughAHost(t *testing.T) {
	f := newFixture(t)
	page := func(text string) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) })
	}
	plain, secure := httptest.NewServer(page("all green")), httptest.NewTLSServer(page("all secure"))
	unlisted := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("the unlisted server was reached")
	}))
	for _, server := range []*httptest.Server{plain, secure, unlisted} {
		defer server.Close()
	}
	f.configure("ssh_hosts: [%s, %s]",
		f.Entry("web", fmt.Sprintf("forward_allow: ['%s', '%s']", plain.Listener.Addr(), secure.Listener.Addr())), f.Entry("closed", ""))
	for i, variable := range f.user.Env {
		f.user.Env[i] = strings.Replace(variable, "DECKHAND_BROWSER_ARGS=", "DECKHAND_BROWSER_ARGS=--ignore-certificate-errors ", 1)
	}

	testkit.Contains(t, f.user.Run("session", "open", secure.URL, "--name", "inside", "--via", "web"), "all secure")
	agent := f.user.Agent("--session", "inside")
	testkit.Contains(t, agent.Open(plain.URL), "all green")
	testkit.Contains(t, agent.Fails("SECURITY_DENY", "browser_navigate", args{"url": unlisted.URL}), "forward_allow")
	testkit.Contains(t, strings.Join(f.audit(), "\n"), `"tool":"ssh_forward","result":"ok"`)
	if f.Connections() != 1 {
		t.Errorf("the host had %d connections", f.Connections())
	}
	for host, code := range map[string]string{"closed": "SECURITY_DENY", "absent": "INVALID_ARGUMENT"} {
		testkit.Contains(t, f.user.Try("session", "open", plain.URL, "--name", host, "--via", host).Err, code)
	}
	testkit.Lacks(t, f.user.Run("session", "list"), "closed", "absent")
}
