//go:build wine && linux

// Package wine_test runs the Windows build under Wine. `make test-windows` installs that, and runs these.
package wine_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/feature/ssh/sshtest"
	"github.com/deckhand/deckhand/internal/testkit"
)

const userHome = `C:\users\用户 Ann`

func TestWindows(t *testing.T) {
	p := newPrefix(t)
	goTest := func(t *testing.T, args ...string) {
		flags := []string{"test", "-exec", p.loader, "-count=1", "-vet=off", "-ldflags=-s -w", "-timeout=5m"}
		t.Log(p.run(t, "go", append(flags, args...)...))
	}
	t.Run("units", func(t *testing.T) {
		// The tests of web run JavaScript in Node, which the prefix lacks.
		isWeb := func(name string) bool { return strings.HasSuffix(name, "/web") }
		goTest(t, slices.DeleteFunc(strings.Fields(p.run(t, "scripts/unit-packages")), isWeb)...)
	})
	t.Run("systems", func(t *testing.T) { goTest(t, "-v", "-tags=slow", "./test/systems") })
	// These need a Linux program beside deckhand.
	t.Run("attaching", func(t *testing.T) { testAttaching(t, p.user(t)) })
	t.Run("ssh", func(t *testing.T) { testSSH(t, p, p.user(t)) })
}

// user returns what runs deckhand in a new home.
func (p *prefix) user(t *testing.T) func(args ...string) string {
	as := *p
	as.env = slices.Concat(p.env, []string{"DECKHAND_HOME=" + userHome + `\.deckhand`})
	deckhand := func(args ...string) string {
		t.Helper()
		return as.run(t, p.loader, append([]string{program}, args...)...)
	}
	sshtest.Must(t, os.MkdirAll(p.local(userHome+`\.deckhand`), 0o700))
	t.Cleanup(func() {
		deckhand("daemon", "stop")
		os.RemoveAll(p.local(userHome))
	})
	return deckhand
}

func testAttaching(t *testing.T, deckhand func(...string) string) {
	chromium, err := browser.Find(os.Getenv("DECKHAND_BROWSER"), "", false)
	sshtest.Must(t, err)
	data := testkit.ShortTempDir(t)
	args := []string{
		"--headless", "--remote-debugging-pipe", "--remote-debugging-port=0", "--user-data-dir=" + data, "--disable-background-networking",
		"--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "about:blank",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	cmd := exec.Command(chromium, args...)
	_, kill, err := browser.StartOnPipes(cmd, nil)
	sshtest.Must(t, err)
	defer func() {
		kill()
		_ = cmd.Wait()
	}()
	var announced []string
	testkit.Eventually(t, "the browser listens", func() bool {
		content, _ := os.ReadFile(filepath.Join(data, "DevToolsActivePort"))
		announced = strings.Fields(string(content))
		return len(announced) == 2
	})
	testkit.Contains(t, deckhand("--cdp", announced[0], "goto "+testkit.NewShop(t).URL+" && fill Name ann --submit"), "Hello ann")
}

func testSSH(t *testing.T, p *prefix, deckhand func(...string) string) {
	server := sshtest.Start(t)
	onZ := strings.NewReplacer("'/", "'Z:/")
	config := "ssh_hosts: [" + onZ.Replace(server.Entry("web", "")) + "]\n" +
		"security: [{allowlist_exact: [echo], path_allow: ['" + server.Dir + "']}]"
	sshtest.Must(t, os.WriteFile(p.local(userHome+`\.deckhand\config.yaml`), []byte(config), 0o600))
	testkit.Contains(t, deckhand("ssh", "exec", "web", "--", "echo", "你好 there"), "你好 there")
	deckhand("ssh", "get", "web", server.Write("report.txt", "whole"), userHome+`\报告 1.txt`)
	if saved, err := os.ReadFile(p.local(userHome + `\报告 1.txt`)); string(saved) != "whole" {
		t.Errorf("got %q, %v", saved, err)
	}
}
