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
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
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
	// others are the hosts of the user's browsers that were running before.
	others []relay.Record
}

// Chrome installs the extension as a user would, and returns once it can be reached. The browser
// quits when the test ends. Its agents are those with --cdp extension.
func (u *User) Chrome(flags ...string) *Chrome {
	u.T.Helper()
	root := filepath.Dir(u.Home)
	c := &Chrome{T: u.T, user: u, dataDir: filepath.Join(root, "chrome"), Downloads: filepath.Join(root, "Downloads"), flags: flags}
	c.others = relay.Records(store.Home(u.Home))
	if c.others != nil {
		c.dataDir += fmt.Sprint("-", len(c.others))
	}
	u.Run("extension", "install", "--user-data-dir", c.dataDir)
	preferences := cdp.Params{
		"download":   cdp.Params{"default_directory": c.Downloads},
		"extensions": cdp.Params{"ui": cdp.Params{"developer_mode": true}},
	}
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

func (c *Chrome) isOthers(host relay.Record) bool { return slices.Contains(c.others, host) }

func (c *Chrome) check(err error) {
	c.T.Helper()
	if err != nil {
		c.T.Fatal(err)
	}
}

// Start starts the browser again after Quit, with the profile that it had.
func (c *Chrome) Start() {
	c.T.Helper()
	program, err := browser.Find(os.Getenv("DECKHAND_BROWSER"), "", false)
	c.check(err)
	args := []string{
		"--remote-debugging-pipe", "--enable-unsafe-extension-debugging", "--user-data-dir=" + c.dataDir,
		"--no-first-run", "--no-default-browser-check",
		"--disable-background-networking", "--disable-component-update", "--password-store=basic", "--use-mock-keychain", "--disable-gpu",
		"--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup", "--window-size=1280,860",
		"--host-resolver-rules=" + resolverRules,
	}
	if !slices.ContainsFunc(c.user.Env, func(variable string) bool { return strings.HasPrefix(variable, "DISPLAY=") }) {
		args = append(args, "--headless",
			"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4")
	}
	if os.Geteuid() == 0 || os.Getenv("DECKHAND_NO_SANDBOX") != "" {
		args = append(args, "--no-sandbox")
	}
	cmd := exec.Command(program, slices.Concat(args, c.flags, []string{"about:blank"})...)
	cmd.Env = c.user.Env
	conn, kill, err := browser.StartOnPipes(cmd, nil)
	c.check(err)
	c.Root, c.quit = conn.Root(), sync.OnceFunc(func() {
		hosts := slices.DeleteFunc(relay.Records(store.Home(c.user.Home)), c.isOthers)
		defer time.AfterFunc(10*time.Second, kill).Stop()
		protocol.BrowserClose{}.Send(conn.Root())
		_ = cmd.Wait()
		kill()
		conn.Close()
		for _, host := range hosts {
			Eventually(c.T, "the host has exited", func() bool {
				return !process.IsAlive(host.PID) || !slices.Contains(relay.Records(store.Home(c.user.Home)), host)
			})
		}
	})
	c.Do(protocol.ExtensionsLoadUnpacked{Path: extension.Folder(store.Home(c.user.Home))})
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
		running := browser.RunningExtensions(context.Background(), store.Home(c.user.Home))
		return slices.ContainsFunc(running, func(r browser.RunningExtension) bool { return r.Name != "" && !c.isOthers(r.Host) })
	})
}

// timeLimited is a session whose commands fail after a minute, so that a hung browser fails its test and not the whole run.
type timeLimited struct{ session *cdp.Session }

func (s timeLimited) Call(ctx context.Context, method string, params, result any) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	return s.session.Call(ctx, method, params, result)
}

// Do gives the browser's own endpoint a command whose result does not matter, and waits until it is done.
func (c *Chrome) Do(command protocol.Command) {
	c.T.Helper()
	c.check(timeLimited{c.Root}.Call(context.Background(), command.CommandName(), command, nil))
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
	made, err := protocol.TargetCreateTarget{URL: address}.Call(context.Background(), timeLimited{c.Root})
	c.check(err)
	view := c.attach(made.TargetID)
	view.Await(`location.href !== 'about:blank' && document.readyState === 'complete'`)
	return view
}

// Find waits for the tab or worker whose address ends so.
func (c *Chrome) Find(ending string) *View {
	c.T.Helper()
	var id string
	Eventually(c.T, ending+" is open", func() bool {
		answer, err := protocol.TargetGetTargets{}.Call(context.Background(), timeLimited{c.Root})
		c.check(err)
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
	attached, err := protocol.TargetAttachToTarget{TargetID: id, Flatten: true}.Call(context.Background(), timeLimited{c.Root})
	c.check(err)
	return &View{Session: c.Root.Child(attached.SessionID), TargetID: id, chrome: c}
}

func (v *View) evaluate(expression string) (value string, err error) {
	answer, err := protocol.RuntimeEvaluate{
		Expression: "(async () => String(await (" + expression + ")))()", AwaitPromise: true, UserGesture: true,
	}.Call(context.Background(), timeLimited{v.Session})
	if err != nil {
		return "", err
	}
	if answer.ExceptionDetails != nil {
		return "", fmt.Errorf("%s threw %s%s", expression, answer.Result.Description, answer.Result.Value)
	}
	err = cdp.Decode(answer.Result.Value, &value)
	return value, err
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
	v.chrome.Do(protocol.TargetCloseTarget{TargetID: v.TargetID})
}
