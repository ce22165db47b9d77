//go:build slow && linux

// Package container_test runs the binary under the confinement of deploy/docker-compose.yml, as far
// as that can be had without Docker. scripts/install-slow-tools installs bubblewrap for it.
package container_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

func TestItServesWithOnlyItsHomeAndTempWritable(t *testing.T) {
	dockerfile, err := os.ReadFile("../../Dockerfile")
	if err != nil {
		t.Fatal(err)
	}
	user, shop := testkit.NewUser(t), testkit.NewShop(t)
	home := filepath.Dir(user.Home)
	imageEnv := strings.Fields(string(regexp.MustCompile(`(?m)^ENV HOME=\S+ (.*)$`).FindSubmatch(dockerfile)[1]))
	confined := func(args ...string) *exec.Cmd {
		cmd := exec.Command("bwrap", append([]string{
			"--unshare-user", "--uid", "1001", "--gid", "1001", "--cap-drop", "ALL", "--disable-userns", "--die-with-parent",
			"--ro-bind", "/", "/", "--dev", "/dev", "--tmpfs", "/tmp", "--bind", home, home,
			"--ro-bind", testkit.Binary(), testkit.Binary(), "--chdir", home,
		}, args...)...)
		cmd.Env = slices.Concat(imageEnv, user.Env)
		return cmd
	}
	const script = "id -u; grep -E 'CapEff|NoNewPrivs' /proc/self/status; test -w /var/tmp || echo read-only"
	limits, _ := confined("sh", "-c", script).CombinedOutput()
	testkit.Contains(t, string(limits), "1001\n", "CapEff:\t0000000000000000", "NoNewPrivs:\t1", "read-only")

	server := user.Start(confined(testkit.Binary(), "serve", "--port", "0", "--profile", "shared"))
	testkit.Contains(t, server.Expect(200, "GET /health", "").Body, `"browser":"answering"`)
	agent := server.Agent(testkit.WithSessions)
	agent.Call("browser_navigate", testkit.Args{"url": shop.URL})
	agent.Call("browser_form_input_fill", testkit.Args{"selector": "Name", "value": "ann", "submit": true})
	if result, text := agent.Try("browser_screenshot", nil); len(result.Content) != 2 {
		t.Errorf("no screenshot: %s", text)
	}
	user.Run("daemon", "stop") // bubblewrap passes on no signal
	<-server.Ended
	testkit.Contains(t, user.Run("goto", shop.URL, "--session", "shared"), "Hello ann")
}
