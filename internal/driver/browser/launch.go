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
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/process"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

const (
	launchTimeout = 25 * time.Second
	exitTimeout   = 2 * time.Second
	dataPattern   = "deckhand-browser-%d-"
)

// LaunchOptions say which browser to start, and how.
type LaunchOptions struct {
	Program string // found by itself if empty
	// Home may hold a browser that was downloaded.
	Home      store.Home
	Args      []string
	Headed    bool
	NoSandbox bool
	// NoDirectUDP makes WebRTC use TCP through the context's proxy. It can only be set for a whole browser.
	NoDirectUDP bool
	// Intercepts marks a browser that will pause every request. It is killed if we die, since at the end of its pipe it would
	// release what is paused, and let its pages send their last beacons.
	Intercepts bool
	// Display holds the variables that a window needs, and ProxyEnv those that name a proxy.
	Display, ProxyEnv []string
	Trust             Trust
	// Folder is "" for a temporary one. Route is the proxy of its own context.
	Folder Folder
	Route  ContextOptions
}

// HasDisplay reports whether a window can be opened with a client's display variables.
func HasDisplay(variables []string) bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" ||
		slices.ContainsFunc(variables, func(v string) bool { return strings.Contains(v, "DISPLAY=") })
}

// Launched is a browser that we started.
type Launched struct {
	*chrome
	exited chan struct{}
	// exitErr is set before exited is closed.
	exitErr error
}

// Shutdown asks the browser to write its folder and exit, and reports whether it did.
func (b *Launched) Shutdown() bool {
	wasRunning := b.root.Err() == nil
	protocol.BrowserClose{}.Send(b.root)
	select {
	case <-b.exited:
	case <-time.After(shutdownTimeout):
	}
	b.Close()
	return wasRunning && b.exitErr == nil
}

// OwnContext is the one whose cookies and storage are in the browser's folder.
func (b *Launched) OwnContext(options ContextOptions) Context { return b.addContext("", options) }

// Launch starts a browser on a pipe. It exits when the pipe closes, so it cannot outlive us.
func Launch(ctx context.Context, options LaunchOptions, logger *slog.Logger) (*Launched, error) {
	program, err := Find(options.Program, options.Home, options.Headed)
	if err != nil {
		return nil, err
	}
	if options.Headed && !HasDisplay(options.Display) {
		return nil, errcode.Errorf(errcode.Unsupported,
			"there is no display for a window; set DISPLAY, for an agent in deckhand's entry among its MCP servers, or leave out --headed")
	}
	confined := snapOf(program)
	if err := options.Folder.checkVisible(confined); err != nil {
		return nil, err
	}
	tempDir, err := makeTempDir(confined)
	if err != nil {
		return nil, fmt.Errorf("the browser needs a temporary folder: %w", err)
	}
	folder := cmp.Or(options.Folder, Folder(tempDir))
	lock, err := folder.take(ctx, options)
	if err != nil {
		_ = os.RemoveAll(tempDir)
		return nil, err
	}
	go sweep(filepath.Dir(tempDir))
	ctx, cancel := context.WithTimeout(ctx, launchTimeout)
	defer cancel()
	output := startupOutput{onRefusal: cancel}
	args := flags(options, string(folder))
	// Responses may echo a secret, so a folder that is kept gets no HTTP cache, or loses it at the exit. The headless shell
	// would give this one to all its contexts, and each but the first would wait for it without end.
	if options.Folder != "" && !IsHeadlessShell(program) {
		args = append(args, "--disk-cache-dir="+filepath.Join(tempDir, "cache"))
	}
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Stderr, cmd.WaitDelay = environment(options), &output, exitTimeout
	process.Inherit(cmd, lock)
	conn, kill, err := startOnPipes(cmd, logger, options.Intercepts)
	if err != nil {
		_, _ = lock.Close(), os.RemoveAll(tempDir)
		return nil, errcode.Errorf(errcode.BrowserCrashed,
			"cannot start the browser %s: %v; set DECKHAND_BROWSER to another", textfmt.QuotePath(program), errors.Unwrap(err))
	}
	launched := &Launched{exited: make(chan struct{})}
	go func() {
		defer close(launched.exited)
		<-conn.Root().Done()
		overdue := time.AfterFunc(exitGrace(runtime.GOOS, options.Folder), kill)
		launched.exitErr = cmd.Wait()
		overdue.Stop()
		kill()
		folder.clean()
		folder.trimCaches()
		_ = lock.Close()
		removeData(tempDir)
		sweep(filepath.Dir(tempDir)) // at the start, a browser that had lost its deckhand may still have been writing
	}()
	launched.chrome, err = newChrome(ctx, conn, true, func() { conn.Close(); <-launched.exited })
	if err != nil {
		kill()
		launched.Close()
		return nil, launchFailure(program, err, output.String(), hasManagedPolicy)
	}
	if confined != nil {
		launched.disk = snapDisk{confined, tempDir}
	}
	return launched, nil
}

// makeTempDir makes a folder that the browser can use. confined may be nil.
func makeTempDir(confined *snap) (string, error) {
	root := os.TempDir()
	if confined != nil {
		root = confined.tempRoot()
		if err := os.MkdirAll(root, 0o700); err != nil {
			return "", err
		}
	}
	return os.MkdirTemp(root, fmt.Sprintf(dataPattern, os.Getpid()))
}

// exitGrace is how long a browser whose pipe has closed may take to exit by itself.
func exitGrace(system string, folder Folder) time.Duration {
	switch {
	case folder != "":
		return shutdownTimeout
	case system == "darwin":
		return exitTimeout // it cleans up outside its folder
	}
	return 0
}

// environment gives the browser a UTF-8 locale. On Linux it converts file names with the C library's, so with none, or with
// one that is not installed, it can neither read nor write a name outside ASCII.
func environment(options LaunchOptions) []string {
	env := slices.Concat(process.CleanEnv(os.Environ()), options.Display, options.ProxyEnv)
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return env
	}
	// The browser takes its language from the first of these, so LANGUAGE keeps it as it was.
	language := cmp.Or(os.Getenv("LANGUAGE"), os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"), "C")
	return append(env, "LANGUAGE="+language, "LC_ALL=C.UTF-8")
}

// StartOnPipes starts a browser that was given --remote-debugging-pipe, and returns what kills it with its children.
func StartOnPipes(cmd *exec.Cmd, logger *slog.Logger) (conn *cdp.Conn, kill func(), err error) {
	return startOnPipes(cmd, logger, false)
}

func startOnPipes(cmd *exec.Cmd, logger *slog.Logger, killedWithUs bool) (conn *cdp.Conn, kill func(), err error) {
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
	conn = cdp.NewConn(transport, logger)
	if !killedWithUs {
		return conn, kill, nil
	}
	release, err := process.KillWithUs(cmd, ourOut)
	if err != nil {
		kill()
		conn.Close()
		return nil, nil, errors.Join(err, cmd.Wait())
	}
	go func() {
		<-conn.Root().Done()
		release()
	}()
	return conn, kill, nil
}

// sweep removes the folders of browsers whose deckhand was killed.
func sweep(root string) {
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		var pid int
		if _, err := fmt.Sscanf(entry.Name(), dataPattern, &pid); err == nil && pid > 0 && !process.IsAlive(pid) {
			removeData(filepath.Join(root, entry.Name()))
		}
	}
}

func removeData(dataDir string) {
	removeSocket(dataDir)
	_ = os.RemoveAll(dataDir)
}

// removeSocket removes the folder for a socket, which a browser that is killed leaves outside its data.
func removeSocket(dataDir string) {
	if socket, err := os.Readlink(filepath.Join(dataDir, "SingletonSocket")); err == nil && filepath.Base(socket) == "SingletonSocket" {
		for _, path := range []string{socket, filepath.Join(filepath.Dir(socket), "SingletonCookie"), filepath.Dir(socket)} {
			_ = os.Remove(path)
		}
	}
}
