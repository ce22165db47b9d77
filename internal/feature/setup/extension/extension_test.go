package extension_test

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/base/version"
	"github.com/deckhand/deckhand/internal/driver/browser/relay"
	"github.com/deckhand/deckhand/internal/feature/setup/extension"
	"github.com/deckhand/deckhand/internal/feature/setup/install"
	"github.com/deckhand/deckhand/web"
)

func TestEachBrowserIsRegisteredWhereItLooks(t *testing.T) {
	const file, key = "/dev.deckhand.relay.json", `\NativeMessagingHosts\dev.deckhand.relay`
	const hosts, support = "/NativeMessagingHosts" + file, "/u/Library/Application Support/"
	// For each browser, the user's place and then the system's.
	for system, wanted := range map[string][]string{
		"linux": {
			"/u/.config/google-chrome" + hosts, "/etc/opt/chrome/native-messaging-hosts" + file,
			"/u/.config/chromium" + hosts, "/etc/chromium/native-messaging-hosts" + file,
			"/u/.config/microsoft-edge" + hosts, "/etc/opt/edge/native-messaging-hosts" + file,
		},
		"darwin": {
			support + "Google/Chrome" + hosts, "/Library/Google/Chrome" + hosts,
			support + "Chromium" + hosts, "/Library/Application Support/Chromium" + hosts,
			support + "Microsoft Edge" + hosts, "/Library/Microsoft/Edge" + hosts,
		},
		"windows": {
			`HKCU\Software\Google\Chrome` + key, `HKLM\Software\Google\Chrome` + key,
			`HKCU\Software\Chromium` + key, `HKLM\Software\Chromium` + key,
			`HKCU\Software\Microsoft\Edge` + key, `HKLM\Software\Microsoft\Edge` + key,
		},
	} {
		machine := install.Machine{OS: system, UserHome: "/u", Getenv: func(string) string { return "" }}
		var got []string
		for _, b := range extension.Browsers() {
			for _, forAll := range []bool{false, true} {
				r := b.Registration(machine, forAll, "")
				got = append(got, cmp.Or(r.Key, filepath.ToSlash(r.Manifest)))
			}
		}
		if !slices.Equal(got, wanted) {
			t.Errorf("on %s:\n%s", system, strings.Join(got, "\n"))
		}
	}
}

func read[T any](t *testing.T, name string) (value T) {
	if text, err := fs.ReadFile(web.Extension(), name); err != nil || json.Unmarshal(text, &value) != nil {
		t.Fatal(name, "cannot be read:", err)
	}
	return value
}

func TestTheManifestAgreesWithTheProgram(t *testing.T) {
	manifest := read[struct {
		Key     []byte
		Version string
	}](t, "manifest.json")
	digest, id := sha256.Sum256(manifest.Key), ""
	for _, b := range digest[:16] {
		id += string([]byte{'a' + b>>4, 'a' + b&15})
	}
	if id != relay.ExtensionID || manifest.Version != version.Number {
		t.Errorf("the manifest has the id %s and the version %s", id, manifest.Version)
	}
}

func TestEveryMessageIsTranslated(t *testing.T) {
	names := func(locale string) []string {
		return slices.Sorted(maps.Keys(read[map[string]any](t, "_locales/"+locale+"/messages.json")))
	}
	if english, chinese := names("en"), names("zh_CN"); !slices.Equal(english, chinese) {
		t.Errorf("English has %v\nChinese has %v", english, chinese)
	}
}
