//go:build slow

package extension_test

import (
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/driver/browser/relay"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestSeveralProfilesAreChosenByName(t *testing.T) {
	t.Parallel()
	d, shop := newDesk(t), testkit.NewShop(t)
	early := d.Agent()
	early.Run("goto " + shop.URL + " && fill Name ann --submit")
	first := strings.Fields(d.Run("extension", "list"))[0]
	testkit.Contains(t, d.Try("extension", "rename", first, "a b").Err, "up to 40 letters")
	d.Run("extension", "rename", first, "home")

	second := d.Chrome()
	popup := second.Open(relay.Origin + "popup.html")
	popup.Await(`document.querySelector('#profile-name')?.value.startsWith('profile-')`)
	popup.Eval(`Object.assign(document.querySelector('#profile-name'), {value: 'work'}).form.requestSubmit()`)
	popup.Await(`document.querySelector('summary').textContent === 'Name: work'`)
	popup.Close()
	second.Open(shop.URL)
	testkit.Contains(t, d.Run("extension", "list"), "extension:home  ", "extension:work  ", `showing "Sign in"`)
	testkit.Contains(t, d.Try("extension", "rename", "work", "Home").Err, "another browser profile")

	visit := testkit.Args{"url": shop.URL}
	testkit.Contains(t, d.Agent().Fails("AMBIGUOUS", "browser_navigate", visit), "extension:home, extension:work")
	testkit.Contains(t, d.Agent("--cdp", "extension:play").Fails("NOT_FOUND", "browser_navigate", visit), "extension:home, extension:work")
	testkit.Contains(t, d.Try("--cdp", "", "chrome", "get-windows-and-tabs").Err, "extension:home, extension:work")
	testkit.Contains(t, early.Open(shop.URL), "Hello ann")
	testkit.Contains(t, d.Agent("--cdp", "extension:home").Open(shop.URL), "Hello ann")
	d.Agent("--cdp", "extension:work").Run("goto " + shop.URL + " && fill Name bob --submit")

	// A menu item runs in the browser in which it was chosen.
	d.Write("buy.yaml", "version: 1\nsteps: [{goto: '"+shop.URL+"'}, {fill: {selector: Item, value: kettle}}, {click: Buy}]")
	d.Run("flow", "import", "buy.yaml")
	d.Run("trigger", "add", "buy", "buy", "--menu", "Buy")
	second.Worker().Await(`chrome.contextMenus.update('trigger:buy', {}).then(() => true, () => false)`)
	second.Worker().Eval(`chrome.tabs.query({active: true})
		.then(([tab]) => chrome.contextMenus.onClicked.dispatch({menuItemId: 'trigger:buy'}, tab))`)
	testkit.Eventually(t, "the flow has bought", func() bool { return shop.Orders("bob") == "[kettle]" })

	second.Quit()
	testkit.Contains(t, d.Agent().Open(shop.URL), "Hello ann")
	second.Start()
	testkit.Contains(t, d.Run("doctor", "--cdp", "extension:work"), "an upload and a download came through whole")
}
