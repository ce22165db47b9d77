package browser

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/browser/cft"
)

// A machine is what the choice of a browser depends on.
type machine struct {
	system   string // as runtime.GOOS
	getenv   func(string) string
	lookPath func(string) (string, error)
	isSnap   func(program string) bool
	// linkHandlers gives macOS's table of default applications, as JSON.
	linkHandlers func() []byte
}

func thisMachine() machine {
	return machine{runtime.GOOS, os.Getenv, exec.LookPath, IsSnap, func() []byte {
		table := filepath.Join(os.Getenv("HOME"), "Library/Preferences/com.apple.LaunchServices/com.apple.launchservices.secure.plist")
		converted, _ := exec.Command("/usr/bin/plutil", "-convert", "json", "-o", "-", table).Output() // with none, Safari is the default
		return converted
	}}
}

// Find returns the program to launch: the one that the user named, else one that they had downloaded into the home,
// else the system's. home may be "".
func Find(named string, home store.Home, headed bool) (string, error) {
	if named != "" {
		program, err := exec.LookPath(named)
		if err != nil {
			return "", errcode.Errorf(errcode.NotFound,
				"the browser %s is not a program that can be run; correct DECKHAND_BROWSER or the browser setting",
				textfmt.QuotePath(named))
		}
		return program, nil
	}
	var downloaded []string
	for _, kind := range []cft.Kind{cft.Chrome, cft.HeadlessShell} {
		if build, found := cft.Installed(home, kind); found {
			downloaded = append(downloaded, build.Program)
		}
	}
	return thisMachine().choose(downloaded, headed)
}

func (m machine) choose(downloaded []string, headed bool) (string, error) {
	var found []string
	for _, candidate := range append(downloaded, m.candidates()...) {
		if program, err := m.lookPath(candidate); err == nil && (!headed || !IsHeadlessShell(program)) {
			found = append(found, program)
		}
	}
	if len(found) == 0 {
		return "", errcode.Errorf(errcode.NotFound, "no browser is installed; install Chrome, Chromium or Edge, "+
			"download one with `deckhand browser install`, or set DECKHAND_BROWSER to one")
	}
	if len(found) > 1 && !slices.Contains(downloaded, found[0]) {
		isUnsuitable := m.unsuitable()
		return found[max(slices.IndexFunc(found, func(program string) bool { return !isUnsuitable(program) }), 0)], nil
	}
	return found[0], nil
}

// unsuitable tells the browsers to use only if there is no other. A snap cannot see the home. On macOS a second copy
// of the default browser can be sent the links that the person clicks.
func (m machine) unsuitable() func(program string) bool {
	if m.system != "darwin" {
		return m.isSnap
	}
	var table struct {
		LSHandlers []struct{ LSHandlerURLScheme, LSHandlerRoleAll string }
	}
	_ = json.Unmarshal(m.linkHandlers(), &table) // an unreadable table names no default
	names := map[string]string{
		"com.google.chrome": "Google Chrome", "org.chromium.chromium": "Chromium", "com.microsoft.edgemac": "Microsoft Edge",
	}
	var usual string
	for _, handler := range table.LSHandlers {
		if handler.LSHandlerURLScheme == "https" {
			usual = names[strings.ToLower(handler.LSHandlerRoleAll)]
		}
	}
	return func(program string) bool { return path.Base(program) == usual }
}

// IsHeadlessShell reports whether a program is Chrome's build with no windows.
func IsHeadlessShell(program string) bool {
	name := filepath.Base(program)
	return strings.Contains(name, "headless-shell") || strings.Contains(name, "headless_shell")
}

// candidates holds native programs only: under WSL, a Windows browser could not use our pipes.
func (m machine) candidates() (paths []string) {
	switch m.system {
	case "darwin":
		for _, dir := range []string{"/Applications", path.Join(m.getenv("HOME"), "Applications")} {
			for _, name := range []string{"Google Chrome for Testing", "Google Chrome", "Chromium", "Microsoft Edge"} {
				paths = append(paths, path.Join(dir, name+".app", "Contents", "MacOS", name))
			}
		}
	case "windows":
		// MCP clients pass on only some of these variables.
		drive := cmp.Or(m.getenv("SystemDrive"), "C:")
		dirs := []string{
			cmp.Or(m.getenv("ProgramFiles"), drive+`\Program Files`), cmp.Or(m.getenv("ProgramFiles(x86)"), drive+`\Program Files (x86)`),
			cmp.Or(m.getenv("LocalAppData"), m.getenv("UserProfile")+`\AppData\Local`),
		}
		for _, program := range []string{
			`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`,
		} {
			for _, dir := range dirs {
				paths = append(paths, dir+`\`+program)
			}
		}
	default:
		paths = []string{
			"google-chrome-stable", "google-chrome", "chromium", "chromium-browser", "microsoft-edge-stable", "microsoft-edge",
			"/opt/google/chrome/chrome", "/usr/bin/chromium", "chromium-headless-shell", "chrome-headless-shell", "/snap/bin/chromium",
		}
	}
	return paths
}

// userDataDirs are where a person's own browsers keep their profiles.
func userDataDirs() []string {
	base, _ := os.UserConfigDir()
	names := []string{"google-chrome", "chromium", "microsoft-edge", "../snap/chromium/common/chromium"}
	switch runtime.GOOS {
	case "darwin":
		names = []string{"Google/Chrome", "Chromium", "Microsoft Edge"}
	case "windows":
		base, names = os.Getenv("LocalAppData"), []string{`Google\Chrome\User Data`, `Chromium\User Data`, `Microsoft\Edge\User Data`}
	}
	for i, name := range names {
		names[i] = filepath.Join(base, name)
	}
	return names
}
