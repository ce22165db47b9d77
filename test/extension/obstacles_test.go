//go:build slow

package extension_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/deckhand/deckhand/internal/cdp"
	"github.com/deckhand/deckhand/internal/relay"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestAnotherExtensionsFrameIsNamed(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.Write("vault/menu.html", "Saved passwords")
	d.Write("vault/offer.js", `addEventListener('click', () => document.body.append(Object.assign(document.createElement('iframe'), {src: chrome.runtime.getURL('menu.html')})))`)
	manifest := d.Write("vault/manifest.json", `{"manifest_version": 3, "name": "vault", "version": "1",
		"content_scripts": [{"matches": ["http://*/*"], "js": ["offer.js"]}], "web_accessible_resources": [{"matches": ["http://*/*"], "resources": ["menu.html"]}]}`)
	d.chrome.Call("Extensions.loadUnpacked", cdp.Params{"path": filepath.Dir(manifest)}, nil)
	site, agent := testkit.Page(t, `<title>Sign in</title><input aria-label="Password">`), d.Agent()
	agent.Open(site.URL)
	_, reply := agent.Try("browser_run", args{"script": "click Password && wait --text Never --timeout 5000"})
	testkit.Contains(t, reply, "another extension, such as a password manager")
	testkit.Contains(t, agent.Open(site.URL), "Password")
}

func TestAnUploadNamesTheSwitchThatItNeeds(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.awaitNewHost(func(relay.Record) {
		d.chrome.Open("chrome://extensions").Eval(`chrome.developerPrivate.updateExtensionConfiguration({extensionId: '` + relay.ExtensionID + `', fileAccess: false})`)
	})
	agent := d.Agent()
	agent.Open(testkit.Page(t, `<input type="file" aria-label="Photo">`).URL)
	testkit.Contains(t, agent.Fails("SECURITY_DENY", "browser_upload", args{"selector": "Photo", "files": []string{d.Write("photo.txt", "x")}}), "Allow access to file URLs")
}

func TestInstallingRestartsAnExtensionWhoseFilesHaveChanged(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	if err := os.WriteFile(filepath.Join(d.Home, "extension", "pages.css"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	d.awaitNewHost(func(relay.Record) { testkit.Contains(t, d.Run("extension", "install"), "told to restart") })
	d.Agent().Open("about:blank")
}
