package browser

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/driver/cdp"
)

func TestTheBrowserThatEachSystemChooses(t *testing.T) {
	const (
		macChrome = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
		macEdge   = "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge"
		winEdge   = `D:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe`
		shell     = "/home/chrome-headless-shell"
		links     = `{"LSHandlers": [{"LSHandlerURLScheme": "mailto", "LSHandlerRoleAll": "com.microsoft.edgemac"},
			{"LSHandlerURLScheme": "https", "LSHandlerRoleAll": "com.google.chrome"}]}`
	)
	for name, c := range map[string]struct {
		system, handlers      string
		installed, downloaded []string
		headed                bool
		want                  string
	}{
		"Edge without its variable":  {system: "windows", installed: []string{winEdge}, want: winEdge},
		"Safari opens the links":     {system: "darwin", installed: []string{macChrome, macEdge}, want: macChrome},
		"Chrome opens the links":     {system: "darwin", handlers: links, installed: []string{macChrome, macEdge}, want: macEdge},
		"only the default browser":   {system: "darwin", handlers: links, installed: []string{macChrome}, want: macChrome},
		"a download goes first":      {system: "darwin", installed: []string{macChrome, shell}, downloaded: []string{shell}, want: shell},
		"a shell has no window":      {"darwin", "", []string{macChrome, shell}, []string{shell}, true, macChrome},
		"a download that has gone":   {system: "linux", installed: []string{"chromium"}, downloaded: []string{shell}, want: "chromium"},
		"anything before a snap":     {system: "linux", installed: []string{"chromium-browser", "microsoft-edge"}, want: "microsoft-edge"},
		"a snap before nothing":      {system: "linux", installed: []string{"chromium-browser"}, want: "chromium-browser"},
		"nothing, and the way to it": {system: "linux"},
	} {
		got, err := machine{
			system: c.system,
			getenv: func(name string) string { return map[string]string{"SystemDrive": "D:"}[name] },
			lookPath: func(program string) (string, error) {
				if slices.Contains(c.installed, program) {
					return program, nil
				}
				return "", fs.ErrNotExist
			},
			isSnap:       func(program string) bool { return program == "chromium-browser" },
			linkHandlers: func() []byte { return []byte(c.handlers) },
		}.choose(c.downloaded, c.headed)
		if got != c.want || got == "" && !strings.Contains(err.Error(), "deckhand browser install") {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestWhatASnapIsAndSees(t *testing.T) {
	script := filepath.Join(t.TempDir(), "chromium-browser")
	for text, want := range map[string]string{`exec /snap/bin/chromium "$@"`: "chromium", `exec /usr/lib/chromium/chromium "$@"`: ""} {
		if err := os.WriteFile(script, []byte("#!/bin/sh\n"+text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := snapName(script); got != want {
			t.Errorf("%s: got %q", text, got)
		}
	}
	confined := &snap{snapName("/snap/bin/chromium"), "/home/ann"}
	for path, want := range map[string]bool{
		"/home/ann/a.txt": true, "/home/ann/work/.hidden": true, "/home/ann/snap/chromium/common/a": true,
		"/home/ann/.deckhand/downloads": false, "/tmp/a": false, "/home/anna/a": false, "/home/ann/snap/firefox/a": false,
	} {
		if confined.sees(path) != want {
			t.Errorf("%s: want %t", path, want)
		}
	}
}

func TestALaunchFailureNamesItsCause(t *testing.T) {
	trace := strings.Repeat("#7 0x55d0c0ffee00 <unknown>\n", 100)
	for _, c := range []struct {
		err       error
		output    string
		hasPolicy bool
		want      string
	}{
		{cdp.ErrClosed, "[1:FATAL:zygote_host_impl_linux.cc] No usable sandbox! ... namespaces with AppArmor, see\n" + trace, false,
			"AppArmor profile"},
		{cdp.ErrClosed, "[1:FATAL:zygote_host_impl_linux.cc] No usable sandbox!\n" + trace, true, "DECKHAND_NO_SANDBOX"},
		{cdp.ErrClosed, "chrome: error while loading shared libraries: libnss3.so", false, `libnss3.so"; install the package`},
		{cdp.ErrClosed, "[1:ERROR:ozone_platform_x11.cc] Missing X server or $DISPLAY", false, "correct DISPLAY"},
		{context.Canceled, "\nDevTools remote debugging is disallowed by the system admin.\n", false, "RemoteDebuggingAllowed"},
		{context.DeadlineExceeded, "", true, "RemoteDebuggingAllowed"},
		{context.DeadlineExceeded, "", false, "did not answer in time"},
		{cdp.ErrClosed, "", true, `"chrome" exited at once; check that it is Chrome`},
	} {
		got := launchFailure("chrome", c.err, c.output, func(string) bool { return c.hasPolicy }).Error()
		if !strings.Contains(got, c.want) || strings.Contains(got, "0x55d0") {
			t.Errorf("want %q in: %s", c.want, got)
		}
	}
}

func TestALaunchOutlastsElevationAndLeavesNoClone(t *testing.T) {
	line := strings.Join(flags(LaunchOptions{Args: []string{"--disable-features=Mine"}}, "data"), " ")
	for _, want := range []string{"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch", ",MacAppCodeSignClone,Mine"} {
		if !strings.Contains(line, want) {
			t.Errorf("no %s in %s", want, line)
		}
	}
	if exitGrace("darwin", "") == 0 || exitGrace("linux", "") != 0 || exitGrace("linux", "profile") == 0 {
		t.Error("only a browser with something to finish is given time to exit")
	}
}

func TestAutoTellsOfAFolderThatItMayNotRead(t *testing.T) {
	read := func(path string) ([]byte, error) {
		failures := map[string]error{"closed": fs.ErrPermission, "absent": fs.ErrNotExist}
		if err := failures[filepath.Dir(path)]; err != nil {
			return nil, &fs.PathError{Op: "open", Path: path, Err: err}
		}
		return []byte("4000\n/devtools/browser/a"), nil
	}
	addresses, unreadable := announcedAddresses("darwin", []string{"closed", "open"}, read)
	if addresses[0].String() != "ws://127.0.0.1:4000/devtools/browser/a" || unreadable == nil ||
		!strings.Contains(unreadable.Error(), "permission denied); give the program that runs deckhand Full Disk Access") {
		t.Errorf("got %v, %v", addresses, unreadable)
	}
	if _, unreadable := announcedAddresses("darwin", []string{"absent"}, read); unreadable != nil {
		t.Error(unreadable)
	}
}
