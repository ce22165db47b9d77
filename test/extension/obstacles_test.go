//go:build slow

package extension_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/driver/browser/relay"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestAnotherExtensionsFrameIsNamed(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.Write("vault/menu.html", "Saved passwords")
	d.Write("vault/offer.js", `addEventListener('click', () => document.body.append(
Object.assign(document.createElement('iframe'), {src: chrome.runtime.getURL('menu.html')})))`)
	manifest := d.Write("vault/manifest.json", `{"manifest_version": 3, "name": "vault", "version": "1",
		"content_scripts": [{"matches": ["http://*/*"], "js": ["offer.js"]}],
"web_accessible_resources": [{"matches": ["http://*/*"], "resources": ["menu.html"]}]}`)
	d.chrome.Do(protocol.ExtensionsLoadUnpacked{Path: filepath.Dir(manifest)})
	site, agent := testkit.Page(t, `<title>Sign in</title><input aria-label="Password">`), d.Agent()
	agent.Open(site.URL)
	_, reply := agent.Try("browser_run", args{"script": "click Password && wait --text Never --timeout 5000"})
	testkit.Contains(t, reply, "another extension, such as a password manager")
	testkit.Contains(t, agent.Open(site.URL), "Password")
}

func TestUploadsNeedNoAccessToFiles(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.awaitNewHost(func(relay.Record) {
		d.chrome.Open("chrome://extensions").Eval(
			`chrome.developerPrivate.updateExtensionConfiguration({extensionId: '` + relay.ExtensionID + `', fileAccess: false})`)
	})
	site := testkit.Page(t, `<script>const got = ([file]) =>
file.text().then(text => report([file.name, file.type, text.length, text.at(-1)]))</script>
		<input type="file" aria-label="Photo" onchange="got(this.files)">
		<button onclick="Object.assign(document.createElement('input'),
{type: 'file', onchange: event => got(event.target.files)}).click()">Choose</button>
		<p id="zone" ondragover="event.preventDefault()"
ondrop="event.preventDefault(); got(event.dataTransfer.files)">Drop here</p>
<p id="inert">Nothing</p>`)
	agent, files := d.Agent(), []string{d.Write("long.json", strings.Repeat("x", 5<<20)+"!")}
	agent.Open(site.URL)
	var wanted []string
	for _, target := range []string{"Photo", "Choose", "#zone"} {
		agent.Call("browser_upload", args{"selector": target, "files": files})
		wanted = append(wanted, "long.json,application/json,5242881,!")
		site.Expect(wanted...)
	}
	agent.Fails("NOT_ACTIONABLE", "browser_upload", args{"selector": "#inert", "files": files})
}

func TestATabThatAsksThePersonIsNotSaidToHaveClosed(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	site := testkit.Page(t, `<button onclick="onbeforeunload = event => event.preventDefault()">Edit</button>`)
	d.chrome.Open(site.URL).ClickOn("button", 0)
	testkit.Contains(t, d.Agent("--tools", "chrome").Fails("OUTCOME_UNKNOWN", "chrome_close_tabs", nil), "asking the person")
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
