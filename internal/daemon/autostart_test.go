package daemon

import (
	"cmp"
	"encoding/xml"
	"os"
	"runtime"
	"strings"
	"testing"
)

func TestALoginItemQuotesItsPathsAndIsRemovedWhole(t *testing.T) {
	for system, want := range map[string]string{
		"linux":   `ExecStart="/opt/R&D 100%%/deckhand" daemon start`,
		"darwin":  `<string>/opt/R&amp;D 100%/deckhand</string><string>daemon</string><string>start</string>`,
		"windows": `"/opt/R&D 100%%/deckhand" daemon start`,
	} {
		if system == "linux" && runtime.GOOS == "windows" {
			continue // it needs a symbolic link, which takes a privilege there
		}
		dir := t.TempDir()
		item := loginItemFor(system, dir, dir, "/opt/R&D 100%/deckhand", "/home/ann/.deckhand", "/bin")
		for range 2 {
			if err := item.install(); err != nil {
				t.Fatal(system, err)
			}
		}
		text, err := os.ReadFile(cmp.Or(item.link, item.path))
		if err != nil || !strings.Contains(string(text), want) || !strings.Contains(string(text), "/home/ann/.deckhand") {
			t.Errorf("%s has %s, %v", system, text, err)
		}
		if system == "darwin" && xml.Unmarshal(text, new(any)) != nil {
			t.Errorf("the property list is not XML: %s", text)
		}
		for _, want := range []bool{true, false} {
			if wasThere, err := item.remove(); wasThere != want || err != nil {
				t.Errorf("%s: removing gave %v, %v", system, wasThere, err)
			}
		}
	}
}
