// Package extension sets the extension up on a machine: its files in the home, and the registration by
// which each browser finds this program as the extension's native messaging host.
package extension

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"github.com/deckhand/deckhand/internal/driver/browser/relay"
	"github.com/deckhand/deckhand/internal/feature/setup/install"
)

const (
	hostsFolder  = "NativeMessagingHosts"
	manifestName = relay.HostName + ".json"
)

// A Browser is one that can load the extension.
type Browser struct {
	Name, Title string
	// Page is where it manages its extensions.
	Page string

	linux, linuxSystem, mac, macSystem, windows string
}

// Browsers lists those that are supported.
func Browsers() []Browser {
	return []Browser{
		{"chrome", "Chrome", "chrome://extensions", "google-chrome", "/etc/opt/chrome", "Google/Chrome", "Google/Chrome", "Google/Chrome"},
		{
			"chromium", "Chromium", "chrome://extensions", "chromium", "/etc/chromium", "Chromium", "Application Support/Chromium",
			"Chromium",
		},
		{"edge", "Edge", "edge://extensions", "microsoft-edge", "/etc/opt/edge", "Microsoft Edge", "Microsoft/Edge", "Microsoft/Edge"},
	}
}

// DataDir is where the browser keeps a user's profiles, unless it is told otherwise.
func (b Browser) DataDir(on install.Machine) string {
	switch on.OS {
	case "darwin":
		return filepath.Join(on.UserHome, "Library", "Application Support", b.mac)
	case "windows":
		return filepath.Join(on.Getenv("LOCALAPPDATA"), b.windows, "User Data")
	}
	return filepath.Join(cmp.Or(on.Getenv("XDG_CONFIG_HOME"), filepath.Join(on.UserHome, ".config")), b.linux)
}

// A Registration is where one browser looks for the host.
type Registration struct {
	Browser  string `json:"browser"`
	Manifest string `json:"manifest"`
	// Key is the registry key that names the manifest. Windows looks nowhere else.
	Key    string `json:"key,omitempty"`
	System bool   `json:"system,omitempty"`
}

// Registration is the browser's place for one user, or with system, for all. dataDir may be "".
func (b Browser) Registration(on install.Machine, system bool, dataDir string) Registration {
	r := Registration{Browser: b.Name, System: system}
	var dir string
	switch {
	case on.OS == "windows":
		root, base := "HKCU", on.Getenv("LOCALAPPDATA")
		if system {
			root, base = "HKLM", on.Getenv("ProgramFiles")
		}
		dir = filepath.Join(base, "deckhand", b.Name)
		r.Key = backslashed(path.Join(root, "Software", b.windows, hostsFolder, relay.HostName))
	case system && on.OS == "darwin":
		dir = filepath.Join("/Library", b.macSystem, hostsFolder)
	case system:
		dir = filepath.Join(b.linuxSystem, "native-messaging-hosts")
	default:
		dir = filepath.Join(cmp.Or(dataDir, b.DataDir(on)), hostsFolder)
	}
	r.Manifest = filepath.Join(dir, manifestName)
	return r
}

func backslashed(key string) string { return strings.ReplaceAll(key, "/", `\`) }
