package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/process"
	"github.com/deckhand/deckhand/internal/driver/cdp"
)

const (
	launchTimeout = 25 * time.Second
	exitTimeout   = 2 * time.Second
	dataPattern   = "deckhand-browser-%d-"
)

// LaunchOptions say which browser to start, and how.
type LaunchOptions struct {
	Program   string // found by itself if empty
	Args      []string
	Headed    bool
	NoSandbox bool
	// NoDirectUDP makes WebRTC use TCP through the context's proxy. It can only be set for a whole browser.
	NoDirectUDP bool
	// Display holds the variables that a window needs.
	Display []string
}

// Launch starts a browser on a pipe. It exits when the pipe closes, so it cannot outlive us.
func Launch(ctx context.Context, options LaunchOptions, logger *slog.Logger) (Browser, error) {
	program, err := Find(options.Program)
	if err != nil {
		return nil, err
	}
	hasDisplay := slices.ContainsFunc(options.Display, func(v string) bool { return strings.Contains(v, "DISPLAY=") })
	if options.Headed && runtime.GOOS == "linux" && !hasDisplay {
		return nil, errcode.Errorf(errcode.Unsupported, "there is no display for a window; set DISPLAY, or leave out --headed")
	}
	go sweep()
	dataDir, err := os.MkdirTemp("", fmt.Sprintf(dataPattern, os.Getpid()))
	if err != nil {
		return nil, fmt.Errorf("the browser needs a temporary folder: %w", err)
	}
	if !options.Headed {
		if err := blockAppLinks(dataDir); err != nil {
			_ = os.RemoveAll(dataDir)
			return nil, fmt.Errorf("cannot write the browser's preferences: %w", err)
		}
	}
	var output tail
	cmd := exec.Command(program, flags(options, dataDir)...)
	cmd.Env, cmd.Stderr, cmd.WaitDelay = environment(options), &output, exitTimeout
	conn, kill, err := StartOnPipes(cmd, logger)
	if err != nil {
		_ = os.RemoveAll(dataDir)
		return nil, errcode.Errorf(errcode.BrowserCrashed,
			"cannot start the browser %q: %v; set DECKHAND_BROWSER to another", program, errors.Unwrap(err))
	}
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		<-conn.Root().Done()
		// Its profile is thrown away, so a browser has nothing to finish.
		kill()
		_ = cmd.Wait()
		removeData(dataDir)
		sweep() // at the start, a browser that had lost its deckhand may still have been writing
	}()
	ctx, cancel := context.WithTimeout(ctx, launchTimeout)
	defer cancel()
	launched, err := newChrome(ctx, conn, true, func() { conn.Close(); <-exited })
	if err != nil {
		launched.Close()
		return nil, launchFailure(program, err, output.String())
	}
	return launched, nil
}

// environment gives the browser a UTF-8 locale. On Linux it converts file names with the C library's, so with none, or with
// one that is not installed, it can neither read nor write a name outside ASCII.
func environment(options LaunchOptions) []string {
	env := append(process.CleanEnv(os.Environ()), options.Display...)
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return env
	}
	// The browser takes its language from the first of these, so LANGUAGE keeps it as it was.
	language := cmp.Or(os.Getenv("LANGUAGE"), os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"), "C")
	return append(env, "LANGUAGE="+language, "LC_ALL=C.UTF-8")
}

func launchFailure(program string, err error, output string) error {
	what, remedy := "exited at once", "check that it is Chrome, Chromium or Edge 120 or later, or set DECKHAND_BROWSER to one"
	switch {
	case errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, context.DeadlineExceeded):
		what = "did not answer in time"
	case strings.Contains(output, "sandbox"):
		remedy = "where the system offers it no sandbox, as in most containers, set DECKHAND_NO_SANDBOX=true"
	}
	if output != "" {
		what += fmt.Sprintf(", saying %q", output)
	}
	return errcode.Errorf(errcode.BrowserCrashed, "the browser %q %s; %s", program, what, remedy)
}

// StartOnPipes starts a browser that was given --remote-debugging-pipe, and returns what kills it with its children.
func StartOnPipes(cmd *exec.Cmd, logger *slog.Logger) (conn *cdp.Conn, kill func(), err error) {
	theirIn, ourOut, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer theirIn.Close()
	ourIn, theirOut, err := os.Pipe()
	if err != nil {
		return nil, nil, errors.Join(err, ourOut.Close())
	}
	defer theirOut.Close()
	transport := cdp.Pipe(ourIn, ourOut)
	kill, err = process.StartTree(cmd, theirIn, theirOut, "--remote-debugging-io-pipes")
	if err != nil {
		_ = transport.Close()
		return nil, nil, err
	}
	return cdp.NewConn(transport, logger), kill, nil
}

func flags(options LaunchOptions, dataDir string) []string {
	args := []string{
		"--remote-debugging-pipe", "--user-data-dir=" + dataDir, "--no-first-run", "--no-default-browser-check", "--no-startup-window",
		// No connection that the user did not ask for.
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-breakpad", "--no-pings",
		"--disable-default-apps", "--disable-component-extensions-with-background-pages", "--disable-field-trial-config",
		"--password-store=basic", "--use-mock-keychain", "--disable-search-engine-choice-screen",
		// A tab that nobody looks at must still run, and take input at once.
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
		"--disable-hang-monitor", "--disable-ipc-flooding-protection", "--allow-pre-commit-input", "--disable-back-forward-cache",
	}
	// The first three are hidden pages that each window loads. RenderDocument builds a new widget for each page.
	disabled := "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,RenderDocument,PaintHolding,Translate,MediaRouter," +
		"OptimizationHints,AutofillServerCommunication,NetworkTimeServiceQuerying,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable"
	// A screenshot then waits for one frame, not for two.
	enabled := "CDPScreenshotNewSurface"
	if !options.Headed {
		args = append(args, "--headless", "--disable-gpu", "--hide-scrollbars", "--mute-audio", "--window-size=1280,807",
			"--deny-permission-prompts",
			// With no mouse, pages would take the browser for a phone and never show what needs a hover.
			"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4")
	}
	if options.NoSandbox || os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	if !slices.ContainsFunc(options.Args, func(arg string) bool { return strings.HasPrefix(arg, "--load-extension") }) {
		args = append(args, "--disable-extensions")
	}
	for _, arg := range options.Args {
		// The browser reads only the last of a repeated flag.
		if more, is := strings.CutPrefix(arg, "--disable-features="); is {
			disabled += "," + more
		} else if more, is := strings.CutPrefix(arg, "--enable-features="); is {
			enabled += "," + more
		} else {
			args = append(args, arg)
		}
	}
	if options.NoDirectUDP {
		// Chrome reads the first, and the headless shell the second.
		args = append(args,
			"--webrtc-ip-handling-policy=disable_non_proxied_udp", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp")
	}
	return append(args, "--enable-features="+enabled, "--disable-features="+disabled)
}

// sweep removes the folders of browsers whose deckhand was killed.
func sweep() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		var pid int
		if _, err := fmt.Sscanf(entry.Name(), dataPattern, &pid); err == nil && pid > 0 && !process.IsAlive(pid) {
			removeData(filepath.Join(os.TempDir(), entry.Name()))
		}
	}
}

// removeData also removes the folder for a socket, which a browser that is killed leaves beside its data.
func removeData(dataDir string) {
	if socket, err := os.Readlink(filepath.Join(dataDir, "SingletonSocket")); err == nil && filepath.Base(socket) == "SingletonSocket" {
		for _, path := range []string{socket, filepath.Join(filepath.Dir(socket), "SingletonCookie"), filepath.Dir(socket)} {
			_ = os.Remove(path)
		}
	}
	_ = os.RemoveAll(dataDir)
}

// tail keeps the end of what a browser wrote.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(data []byte) (int, error) {
	const kept = 500
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, data...)
	t.text = t.text[max(len(t.text)-kept, 0):]
	return len(data), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.ToValidUTF8(strings.TrimSpace(string(t.text)), "")
}
