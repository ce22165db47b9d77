//go:build linux

package session_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/testkit"
)

func kill(t *testing.T, pids ...int) {
	t.Helper()
	if len(pids) == 0 {
		t.Fatal("there is no such process")
	}
	for _, pid := range pids {
		_ = syscall.Kill(pid, syscall.SIGKILL) // it may have ended with another
	}
}

func TestKilledDaemon(t *testing.T) {
	t.Parallel()
	site, user := loginSite(t), testkit.NewUser(t)
	agent := user.Agent()
	agent.Open(site.URL)
	agent.Call("browser_click", args{"selector": "Sign in"})
	daemon := user.DaemonPID()
	if len(user.BrowserProcesses(daemon, "")) < 3 {
		t.Fatal("the browser's processes were not found")
	}
	kill(t, daemon)
	testkit.Eventually(t, "the browser has exited", func() bool { return len(user.BrowserProcesses(daemon, "")) == 0 })
	testkit.Contains(t, agent.Open(site.URL), "cookie yes", "item yes")
}

func TestOneLaunchAndNoSharedTabs(t *testing.T) {
	t.Parallel()
	site, user := testkit.Page(t, `<a href="/?popup" target=_blank>More</a>`), testkit.NewUser(t)
	agents := []*testkit.Agent{user.Agent(), user.Agent(), user.Agent("--isolated")}
	var all sync.WaitGroup
	for i, agent := range agents {
		all.Go(func() {
			_, _ = agent.CallTool(t.Context(), &sdk.CallToolParams{
				Name: "browser_run", Arguments: args{"script": fmt.Sprintf("goto %s/?agent%d && click More", site.URL, i)},
			})
		})
	}
	all.Wait()
	for i, agent := range agents {
		want := fmt.Sprintf("%s/?agent%d\n", site.URL, i)
		tabs := agent.Call("browser_tab_list", nil)
		if strings.Count(tabs, "\n") != 1 || !strings.Contains(tabs, want) || !strings.HasSuffix(tabs, "?popup (current)") {
			t.Errorf("agent %d has the tabs:\n%s", i, tabs)
		}
	}
	if launched := user.BrowserProcesses(user.DaemonPID(), "main"); len(launched) != 2 {
		t.Errorf("%d browsers were launched, and not one for the profile and one for isolated sessions", len(launched))
	}
	testkit.Contains(t, user.Run("tabs"), "no tab is open")
	_ = agents[0].Close()
	testkit.Eventually(t, "its session has ended", func() bool { return strings.Count(user.Run("session", "list"), "an agent's own") == 2 })
}

// hangingCall starts a call that lasts until the test ends it, and returns when the page is running it.
func hangingCall(ctx context.Context, site *testkit.Site, agent *testkit.Agent, path string) <-chan string {
	arrived, answered := make(chan struct{}), make(chan string, 1)
	site.HandleFunc(path, func(_ http.ResponseWriter, r *http.Request) {
		close(arrived)
		<-r.Context().Done()
	})
	go func() {
		result, err := agent.CallTool(ctx, &sdk.CallToolParams{
			Name: "browser_evaluate", Arguments: args{"script": "fetch('" + path + "').catch(() => new Promise(() => {}))"},
		})
		if err != nil {
			answered <- err.Error()
		} else {
			answered <- result.Content[0].(*sdk.TextContent).Text
		}
	}()
	<-arrived
	return answered
}

func TestCrashes(t *testing.T) {
	t.Parallel()
	site, user := loginSite(t), testkit.NewUser(t)
	agent := user.Agent()
	agent.Run("goto " + site.URL + " && click 'Sign in'")
	for mark, news := range map[string]string{"--type=renderer": "had crashed", "main": "starts afresh"} {
		answered := hangingCall(t.Context(), site, agent, "/until-"+strings.Trim(mark, "-"))
		kill(t, user.BrowserProcesses(user.DaemonPID(), mark)...)
		testkit.Contains(t, <-answered, "BROWSER_CRASHED")
		testkit.Contains(t, agent.Open(site.URL), news, "cookie yes")
	}
}

func TestQueue(t *testing.T) {
	t.Parallel()
	site, user := testkit.Page(t, "<title>Here</title>"), testkit.NewUser(t)
	agent := user.Agent("--session", "shared")
	agent.Open(site.URL)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	answered, replies := hangingCall(ctx, site, agent, "/first"), make(chan string)
	for range 11 {
		go func() { replies <- user.Try("--session", "shared", "title").Out }()
	}
	if first := <-replies; first != "" {
		t.Fatalf("the call that found the queue full printed %q", first)
	}
	testkit.Contains(t, user.Try("--session", "shared", "title").Err, "BUSY")
	testkit.Contains(t, user.Run("--session", "other", "eval", "6*7"), "42")
	cancel()
	<-answered
	for range 10 {
		testkit.Contains(t, <-replies, "Here")
	}
	answered = hangingCall(t.Context(), site, agent, "/second")
	user.Run("--session", "shared", "close-tab")
	testkit.Contains(t, <-answered, "NOT_FOUND", "closed")
}

func TestNoBrowser(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	testkit.Contains(t, user.Agent("--browser", "/nowhere/chrome").Fails("NOT_FOUND", "browser_navigate", args{"url": "a.test"}),
		"/nowhere/chrome", "DECKHAND_BROWSER")
	broken := user.Write("broken", "#!/bin/sh\necho 'libnss3.so is missing' >&2\n")
	if err := os.Chmod(broken, 0o700); err != nil {
		t.Fatal(err)
	}
	agent := user.Agent("--browser", broken)
	testkit.Contains(t, agent.Fails("BROWSER_CRASHED", "browser_navigate", args{"url": "a.test"}), "exited at once",
		"libnss3.so is missing")
	testkit.Contains(t, agent.Call("browser_tab_list", nil), "no tab")
	testkit.Contains(t, user.Try("goto", "a.test", "--headed").Err, "no display")
}

// personsBrowser starts a browser as its user would, with one tab, and returns its port.
func personsBrowser(t *testing.T, dataDir, address string, flags ...string) string {
	t.Helper()
	program, err := browser.Find(os.Getenv("DECKHAND_BROWSER"), "", false)
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(program, "--headless", "--no-sandbox", "--remote-debugging-port=0", "--user-data-dir="+dataDir,
		"--disable-background-networking",
		"--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost")
	cmd.Args = append(append(cmd.Args, flags...), address)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	output, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		kill(t, -cmd.Process.Pid)
		_ = cmd.Wait()
		testkit.Eventually(t, "the browser's folder can be removed", func() bool { return os.RemoveAll(dataDir) == nil })
	})
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if _, rest, found := strings.Cut(lines.Text(), "ws://127.0.0.1:"); found {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return strings.Split(rest, "/")[0]
		}
	}
	t.Fatal("the browser named no port")
	return ""
}

func TestAttaching(t *testing.T) {
	t.Parallel()
	site, user := loginSite(t), testkit.NewUser(t)
	port := personsBrowser(t, filepath.Join(filepath.Dir(user.Home), ".config", "chromium"), site.URL)
	testkit.Eventually(t, "the tab has loaded", func() bool { return strings.Contains(user.Run("--cdp", port, "tabs"), `"Account"`) })
	testkit.Contains(t, user.Run("click", "Sign in"), "cookie yes")
	testkit.Contains(t, user.Run("click", "Help"), "tab 1 opened", "cookie yes")
	testkit.Contains(t, user.Try("get-cookies").Err, "SECURITY_DENY")
	testkit.Contains(t, user.Try("--cdp", "auto", "title").Err, "open with another cdp")
	testkit.Contains(t, user.Run("--session", "launched", "--isolated", "goto", site.URL), "cookie no")
	user.Run("session", "close")
	testkit.Contains(t, user.Run("profile", "list"), "no profile")
	for i, endpoint := range []string{"auto", "http://127.0.0.1:" + port + "/json/version"} {
		name := fmt.Sprint("s", i)
		testkit.Contains(t, user.Run("--session", name, "--cdp", endpoint, "snapshot"), "cookie yes")
		user.Run("session", "close", name)
	}
	testkit.Contains(t, user.Run("--cdp", port, "--isolated", "goto", site.URL), "cookie no")
	testkit.Contains(t, user.Try("--session", "none", "--cdp", site.URL, "title").Err, "NETWORK", "chrome://inspect")
}

func TestNavigatingWhileTheRendererStarts(t *testing.T) {
	t.Parallel()
	site, user := testkit.Page(t, "arrived"), testkit.NewUser(t)
	slow := user.Write("slow-start", "#!/bin/sh\nsleep 2\nexec \"$@\"\n")
	if err := os.Chmod(slow, 0o700); err != nil {
		t.Fatal(err)
	}
	port := personsBrowser(t, t.TempDir(), "about:blank", "--renderer-cmd-prefix="+slow)
	testkit.Contains(t, user.Run("--cdp", port, "--isolated", "goto", site.URL), "arrived")
}

// A hidden tab that nothing keeps drawing has one frame a second, so the script would time out.
func TestATabBehindAnotherDraws(t *testing.T) {
	t.Parallel()
	const animate = `for (let i = 0; i < 90; i++) { document.body.style.padding = i + "px"; await new Promise(requestAnimationFrame) }
		return "drawn"`
	site := testkit.Page(t, `<a href="/" target=_blank>Open</a>`)
	for name, prepare := range map[string]func(*testing.T, *testkit.User){
		"its own pop-up": func(_ *testing.T, user *testkit.User) {
			user.Run("goto " + site.URL + " && click Open && switch-tab 0")
		},
		"another session's": func(_ *testing.T, user *testkit.User) {
			user.Run("goto", site.URL)
			user.Run("--session", "other", "--profile", "default", "goto", site.URL)
		},
		"a person's": func(t *testing.T, user *testkit.User) {
			user.Run("--cdp", personsBrowser(t, t.TempDir(), site.URL), "new-tab", site.URL)
		},
	} {
		t.Run(name, func(t *testing.T) {
			user := testkit.NewUser(t)
			prepare(t, user)
			testkit.Contains(t, user.Run("eval", animate), "drawn")
			testkit.Contains(t, user.Run("screenshot"), "screenshot.png")
		})
	}
}

// A worker serves the page from its cache, so no request tells that the origin is about to load.
func TestKilledBrowserKeepsLoginsAndLogouts(t *testing.T) {
	t.Parallel()
	site := testkit.Pages(t, map[string]string{
		"index.html": `<p id=state></p><script>state.textContent=['found',document.cookie,localStorage.token,localStorage.old].join()
navigator.serviceWorker.register('worker.js');navigator.serviceWorker.ready.then(()=>state.after('ready'))</script>
<button onclick="document.cookie='old=;max-age=0';document.cookie='sid=2';localStorage.token=3;delete localStorage.old">Switch</button>`,
		"worker.js": `oninstall=e=>e.waitUntil(caches.open('a').then(c=>c.add('/')));
onfetch=e=>e.respondWith(caches.match(e.request).then(found=>found??fetch(e.request)))`,
	})
	user := testkit.NewUser(t)
	user.Run("goto " + site.URL + ` && wait --text ready && eval "document.cookie='old=1;max-age=999';localStorage.old=1"`)
	user.Run("session", "close")
	testkit.Contains(t, user.Run("goto", site.URL), "found,old=1,,1")
	daemon := user.DaemonPID()
	processes := append(user.BrowserProcesses(daemon, ""), daemon)
	user.Run("click", "Switch")
	kill(t, processes...)
	testkit.Contains(t, user.Agent().Open(site.URL), `found,sid=2,3,"`)
}
