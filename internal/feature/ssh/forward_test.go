//go:build unix

package ssh_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/ssh"
	"github.com/deckhand/deckhand/internal/feature/ssh/sshtest"
	"github.com/deckhand/deckhand/internal/testkit"
)

func newService(t *testing.T, config string) (*ssh.Service, store.Home) {
	home := store.Home(t.TempDir())
	sshtest.Must(t, os.WriteFile(home.Path("config.yaml"), []byte(config), 0o600))
	service := ssh.New(home, &redact.Redactor{}, io.Discard)
	t.Cleanup(service.Close)
	return service, home
}

func TestViaReachesOnlyWhatIsListed(t *testing.T) {
	server := sshtest.Start(t)
	dashboard := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "all green") }))
	defer dashboard.Close()
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the unlisted server was reached") }))
	defer other.Close()
	service, home := newService(t, fmt.Sprintf("ssh_hosts: [%s, %s]",
		server.Entry("web", fmt.Sprintf("forward_allow: ['%s']", dashboard.Listener.Addr())), server.Entry("closed", "")))

	person := &command.Client{Person: true}
	dial, err := service.Via(person, "web")
	sshtest.Must(t, err)
	browser := &http.Client{Transport: &http.Transport{DialContext: dial, DisableKeepAlives: true}}
	get := func(url string) (string, error) {
		response, err := browser.Get(url)
		if err != nil {
			return "", err
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		return string(body), err
	}
	for range 2 {
		if body, err := get(dashboard.URL); body != "all green" {
			t.Fatalf("the dashboard gave %q, %v", body, err)
		}
		server.Cut()
	}
	if server.Connections() != 2 {
		t.Errorf("%d connections, want one for each cut", server.Connections())
	}
	if _, err := get(other.URL); errcode.Of(err) != errcode.SecurityDeny {
		t.Errorf("the unlisted server gave %v", err)
	}
	audit, _ := os.ReadFile(home.Path("audit.jsonl"))
	lines := strings.Split(string(audit), "\n")
	testkit.Contains(t, lines[0], `"tool":"ssh_forward","result":"ok"`, `"host_id":"web"`)
	testkit.Contains(t, lines[2], `"result":"SECURITY_DENY"`, other.Listener.Addr().String())
	testkit.Eventually(t, "the tunnels are closed", func() bool { return !service.Busy() })

	if _, err := service.Via(person, "closed"); errcode.Of(err) != errcode.SecurityDeny {
		t.Errorf("a host without a list gave %v", err)
	}
	if _, err := service.Via(&command.Client{}, "web"); errcode.Of(err) != errcode.SecurityDeny {
		t.Errorf("an agent without the toolset got %v", err)
	}
}

func TestTheServerSectionHasDefaults(t *testing.T) {
	service, _ := newService(t, "server: {auth_token: letmein, public_base_url: 'http://localhost:9'}")
	got, err := service.Server(&command.Client{})
	if err != nil || got.BindAddr != "" || got.MaxConcurrent != 32 || got.AuthToken != "letmein" ||
		got.PublicBaseURL != "http://localhost:9" {
		t.Errorf("Server = %+v, %v", got, err)
	}
}
