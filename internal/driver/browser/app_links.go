package browser

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
)

// WebSchemes lists the schemes that the browser opens itself. Any other belongs to another app.
const WebSchemes = "http https about data blob file filesystem javascript view-source ws wss devtools " +
	"chrome chrome-error chrome-extension chrome-search chrome-untrusted edge brave"

// blockAppLinks writes the preferences of a new profile, so that no link can raise the prompt for another app, or start one.
// Package prompt stops most such links before this does, since here they end on an error page.
func blockAppLinks(dataDir string) error {
	// An administrator's list would take the place of ours, and our exceptions would then weaken it.
	if hasManagedBlocklist() {
		return nil
	}
	var allowed []string
	for scheme := range strings.FieldsSeq(WebSchemes) {
		allowed = append(allowed, scheme+":*")
	}
	preferences, err := json.Marshal(map[string]any{"policy": map[string][]string{"url_blocklist": {"*"}, "url_allowlist": allowed}})
	if err != nil {
		return err
	}
	profile := filepath.Join(dataDir, "Default")
	if err := os.Mkdir(profile, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(profile, "Preferences"), preferences, 0o600)
}
