package browser

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/deckhand/deckhand/internal/base/errcode"
)

// Find returns the program to launch: the one that the user named, or else the first one installed.
func Find(named string) (string, error) {
	if named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", errcode.Errorf(errcode.NotFound,
				"the browser %q is not a program that can be run; correct DECKHAND_BROWSER or the browser setting", named)
		}
		return path, nil
	}
	for _, candidate := range candidates() {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", errcode.Errorf(errcode.NotFound,
		"no browser is installed; install Chrome, Chromium or Edge (on Debian: apt install chromium), or set DECKHAND_BROWSER to one")
}

// candidates holds native programs only: under WSL, a Windows browser could not use our pipes.
func candidates() []string {
	var paths []string
	switch runtime.GOOS {
	case "darwin":
		for _, dir := range []string{"/Applications", filepath.Join(os.Getenv("HOME"), "Applications")} {
			for _, name := range []string{"Google Chrome", "Chromium", "Microsoft Edge"} {
				paths = append(paths, filepath.Join(dir, name+".app", "Contents", "MacOS", name))
			}
		}
	case "windows":
		for _, program := range []string{
			`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`,
		} {
			for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				if dir := os.Getenv(variable); dir != "" {
					paths = append(paths, filepath.Join(dir, program))
				}
			}
		}
	default:
		paths = []string{
			"google-chrome-stable", "google-chrome", "chromium", "chromium-browser", "microsoft-edge-stable", "microsoft-edge",
			"/opt/google/chrome/chrome", "/usr/bin/chromium", "chromium-headless-shell", "chrome-headless-shell",
		}
	}
	return paths
}

// userDataDirs are where a person's own browsers keep their profiles.
func userDataDirs() []string {
	base, _ := os.UserConfigDir()
	names := []string{"google-chrome", "chromium", "microsoft-edge"}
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
