package cft

import "testing"

func TestEachSystemsBuild(t *testing.T) {
	for _, c := range []struct {
		system, processor string
		kind              Kind
		want              string
	}{
		{"darwin", "arm64", Chrome, "chrome-mac-arm64/Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing"},
		{"darwin", "amd64", HeadlessShell, "chrome-headless-shell-mac-x64/chrome-headless-shell"},
		{"windows", "arm64", Chrome, "chrome-win64/chrome.exe"},
		{"linux", "amd64", Chrome, "chrome-linux64/chrome"},
	} {
		if platform, err := PlatformOf(c.system, c.processor); err != nil || c.kind.ProgramIn(platform) != c.want {
			t.Errorf("%+v: got %s, %v", c, c.kind.ProgramIn(platform), err)
		}
	}
	if _, err := PlatformOf("freebsd", "amd64"); err == nil {
		t.Error("there is no such build")
	}
}
