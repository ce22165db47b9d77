package testkit

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/deckhand/deckhand/internal/base/process"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/browser/relay"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/feature/setup/extension"
)

// A Chrome is a person's own browser, with the real extension and the real host. It has none of the flags
// that keep a launched browser's background tabs awake, and it starts with one blank tab, in front.
type Chrome struct {
	T testing.TB
	// Root is the browser's own endpoint, through which a test does what the person would.
	Root *cdp.Session
	// Downloads is where it saves files.
	Downloads string

	user    *User
	dataDir string
	flags   []string
	quit    func()
}

// Chrome installs the extension as a user would, and returns once it can be reached. The browser
// quits when the test ends. Its agents are those with --cdp extension.
func (u *User) Chrome(flags ...string) *Chrome {
	u.T.Helper()
	root := filepath.Dir(u.Home)
	c := &Chrome{T: u.T, user: u, dataDir: filepath.Join(root, "chrome"), Downloads: filepath.Join(root, "Downloads"), flags: flags}
	u.Run("extension", "install", "--user-data-dir", c.dataDir)
	preferences := cdp.Params{"download": cdp.Params{"default_directory": c.Downloads}, "extensions": cdp.Params{"ui": cdp.Params{"developer_mode": true}}}
	c.check(store.WriteJSON(filepath.Join(c.dataDir, "Default", "Preferences"), preferences))
	u.T.Cleanup(c.Quit)
	c.Start()
	// Closed while it asks for its messages, the page would leave the extension's process with none.
	welcome := c.Find(relay.Origin + "welcome.html")
	welcome.Await(`document.querySelector('h1').textContent !== ''`)
	welcome.Close()
	return c
}

// In is the same browser, in a subtest.
func (c *Chrome) In(t testing.TB) *Chrome {
	same := *c
	same.T = t
	return &same
}

func (c *Chrome) check(err error) {
	c.T.Helper()
	if err != nil {
		c.T.Fatal(err)
	}
}

// Start starts the browser again after Quit, with the profile that it had.
func (c *Chrome) Start() {
	c.T.Helper()
	program, err := browser.Find(os.Getenv("DECKHAND_BROWSER"))
	c.check(err)
	args := []string{
		"--remote-debugging-pipe", "--enable-unsafe-extension-debugging", "--user-data-dir=" + c.dataDir, "--no-first-run", "--no-default-browser-check",
		"--disable-background-networking", "--disable-component-update", "--password-store=basic", "--use-mock-keychain", "--disable-gpu",
		"--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup", "--window-size=1280,860", "--host-resolver-rules=" + resolverRules,
	}
	if !slices.ContainsFunc(c.user.Env, func(variable string) bool { return strings.HasPrefix(variable, "DISPLAY=") }) {
		args = append(args, "--headless", "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4")
	}
	if os.Geteuid() == 0 || os.Getenv("DECKHAND_NO_SANDBOX") != "" {
		args = append(args, "--no-sandbox")
	}
	cmd := exec.Command(program, slices.Concat(args, c.flags, []string{"about:blank"})...)
	cmd.Env = c.user.Env
	conn, kill, err := browser.StartOnPipes(cmd, nil)
	c.check(err)
	c.Root, c.quit = conn.Root(), sync.OnceFunc(func() {
		hosts := relay.Records(store.Home(c.user.Home))
		defer time.AfterFunc(10*time.Second, kill).Stop()
		conn.Root().Send("Browser.close", nil)
		_ = cmd.Wait()
		kill()
		conn.Close()
		for _, host := range hosts {
			Eventually(c.T, "the host has exited", func() bool {
				return !process.IsAlive(host.PID) || !slices.Contains(relay.Records(store.Home(c.user.Home)), host)
			})
		}
	})
	c.Call("Extensions.loadUnpacked", cdp.Params{"path": extension.Folder(store.Home(c.user.Home))}, nil)
	c.AwaitExtension()
}

// Quit closes the browser.
func (c *Chrome) Quit() {
	if c.quit != nil {
		c.quit()
	}
}

// AwaitExtension waits until the extension answers through its host.
func (c *Chrome) AwaitExtension() {
	c.T.Helper()
	Eventually(c.T, "the extension has connected", func() bool {
		connected, err := browser.Connect(context.Background(), store.Home(c.user.Home), nil)
		if err == nil {
			connected.Close()
		}
		return err == nil
	})
}

// Call sends a command to the browser's own endpoint.
func (c *Chrome) Call(method string, params cdp.Params, result any) {
	c.T.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	c.check(c.Root.Call(ctx, method, params, result))
}

// A View is a tab or a worker, as the person's hands or their DevTools reach it.
type View struct {
	*cdp.Session
	TargetID string
	chrome   *Chrome
}

// Open opens a tab in front, as the person would, and waits for its page.
func (c *Chrome) Open(address string) *View {
	c.T.Helper()
	var made struct{ TargetID string }
	c.Call("Target.createTarget", cdp.Params{"url": address}, &made)
	view := c.attach(made.TargetID)
	view.Await(`location.href !== 'about:blank' && document.readyState === 'complete'`)
	return view
}

// Find waits for the tab or worker whose address ends so.
func (c *Chrome) Find(ending string) *View {
	c.T.Helper()
	var id string
	Eventually(c.T, ending+" is open", func() bool {
		var answer struct {
			TargetInfos []struct{ TargetID, URL string }
		}
		c.Call("Target.getTargets", nil, &answer)
		for _, target := range answer.TargetInfos {
			if strings.HasSuffix(target.URL, ending) {
				id = target.TargetID
			}
		}
		return id != ""
	})
	return c.attach(id)
}

// Worker is the extension's service worker, where a test can call any chrome.* function that the extension may.
func (c *Chrome) Worker() *View { return c.Find(relay.Origin + "worker/main.js") }

func (c *Chrome) attach(id string) *View {
	c.T.Helper()
	var attached struct{ SessionID string }
	c.Call("Target.attachToTarget", cdp.Params{"targetId": id, "flatten": true}, &attached)
	return &View{Session: c.Root.Child(attached.SessionID), TargetID: id, chrome: c}
}

func (v *View) evaluate(expression string) (value string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	var answer struct {
		Result           struct{ Value string }
		ExceptionDetails cdp.Raw
	}
	params := cdp.Params{"expression": "(async () => String(await (" + expression + ")))()", "awaitPromise": true, "userGesture": true}
	if err = v.Call(ctx, "Runtime.evaluate", params, &answer); err == nil && answer.ExceptionDetails != nil {
		err = fmt.Errorf("%s threw %s", expression, answer.ExceptionDetails)
	}
	return answer.Result.Value, err
}

// Eval returns an expression's value as a string, after awaiting it.
func (v *View) Eval(expression string) string {
	v.chrome.T.Helper()
	value, err := v.evaluate(expression)
	v.chrome.check(err)
	return value
}

// Await waits until an expression is true.
func (v *View) Await(expression string) {
	v.chrome.T.Helper()
	Eventually(v.chrome.T, expression, func() bool {
		value, _ := v.evaluate(expression) // a page that is still on its way throws
		return value == "true"
	})
}

// Close closes a tab.
func (v *View) Close() {
	v.chrome.T.Helper()
	v.chrome.Call("Target.closeTarget", cdp.Params{"targetId": v.TargetID}, nil)
}
