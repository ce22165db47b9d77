package chrome_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/driver/browser/relay"
	"github.com/deckhand/deckhand/internal/testkit"
)

const shop = `<title>Shop</title><button id="cart" onclick="report('cart')">🛒</button><table>
	<tr><td>Alder<td id="p1234">10<tr><td>Birch<td>20<tr><td>Cedar<td>30</table><p id="a">One</p><h2 id="b">Two</h2>`

func markers(a agent) {
	site := testkit.Pages(a.t, map[string]string{
		"shop/list.html": shop + `<iframe src="{{OTHER}}/pay.html" style="border:0"></iframe>`, "other.html": shop,
		"pay.html": `<button id="cart" style="position:fixed;inset:0;width:100%" onclick="report('frame')">Pay</button>`,
	})
	view := a.chrome.Open(site.URL + "/shop/list.html")
	// picking runs a command while the person uses its picker.
	picking := func(use func(), words ...string) testkit.Outcome {
		outcome := make(chan testkit.Outcome)
		go func() { outcome <- a.user.Try(append([]string{"marker"}, words...)...) }()
		view.AwaitPicker()
		use()
		return <-outcome
	}
	testkit.Contains(a.t, picking(func() {
		view.ClickOn("#cart", 0)
		view.AwaitText("1 selected")
		view.Press("Enter", 0)
		view.AwaitText("name is one line")
		view.Type("Basket")
		view.Press("Enter", 0)
	}, "add").Out, `"Basket"`, `"#cart"`)
	testkit.Contains(a.t, picking(func() {
		view.PointAt("#p1234")
		view.Press(" ", 0)
		view.AwaitText("3 selected")
		view.Press("Enter", 0)
	}, "add", "Prices", "--list", "--xpath").Out, "tr/td[2]", "matches 3 elements")
	testkit.Contains(a.t, picking(func() {
		view.ClickOn("#a", 0)
		view.ClickOn("#b", testkit.Shift)
		view.AwaitText("2 selected")
		view.Press("Enter", 0)
	}, "add", "Notes", "--match", "host").Out, `"#a, #b" (a list)`)
	testkit.Contains(a.t, picking(func() { view.ClickOn("#cart", 0) }, "pick", "--json").Out, `"css=#cart"`, `"role"`)
	testkit.Contains(a.t, picking(func() { view.Press("Escape", 0) }, "pick").Err, "closed the picker")
	testkit.Contains(a.t, picking(func() {
		a.chrome.Find("/pay.html").AwaitPicker()
		a.chrome.Find("/pay.html").ClickOn("#cart", 0)
		view.AwaitText("1 selected")
		view.Press("Enter", 0)
	}, "add", "Pay now").Out, `"#cart"`)
	equal(a.t, fmt.Sprint(site.Reports()), "[]")
	testkit.Contains(a.t, a.user.Run("marker", "check"), `"Prices" matches 3 elements`, `"Basket" matches 1 element`)
	testkit.Contains(a.t, a.user.Try("marker", "add", "#cart", "#cart").Err, "plain words")

	a.do("chrome_read_page", nil).has("pageContent", `marker="Basket"`, `"Birch | 20" marker="Prices"`).
		has("markedElements", `"selector":"#cart"`)
	// A person's command runs in a tab that the agent has, and leaves it its refs.
	ref := a.ref(`"🛒"`)
	a.user.Run("marker", "add", "Heading", "#b")
	a.do("chrome_read_page", args{"refId": ref})
	a.do("chrome_click_element", args{"selector": "Basket"})
	a.do("chrome_click_element", args{"selector": "Pay now"})
	a.do("chrome_get_web_content", args{"selector": "Prices >> nth=2"}).is("textContent", "30")

	// They hold in a launched browser too, on the pages that they are for.
	testkit.Contains(a.t, a.user.Run("goto", site.URL+"/shop/list.html"), `button "🛒" hint="cart" marker="Basket" [`)
	a.user.Run("click", "Basket")
	site.Expect("cart", "frame", "cart")
	if shown := a.user.Run("goto", site.URL+"/other.html"); strings.Contains(shown, "Basket") ||
		!strings.Contains(shown, `marker="Notes"`) {
		a.t.Errorf("the wrong markers show:\n%s", shown)
	}
	a.user.Run("marker", "update", "Basket", "--match", "host", "--selector", "#gone")
	testkit.Contains(a.t, a.user.Try("click", "Basket").Err, `the marker "Basket" stands for`)
	a.user.Run("marker", "remove", "Basket")
	testkit.Lacks(a.t, a.user.Run("marker", "list"), "Basket")
}

func TestUserscriptsRunInTabsThatNoAgentDrives(t *testing.T) {
	t.Parallel()
	user, site := newUser(t), testkit.Page(t, `<meta http-equiv="Content-Security-Policy" content="default-src 'self'"><h1>Title</h1>`)
	chrome := user.Chrome()
	user.Write("shout.user.js", "// ==UserScript==\r\n// @match "+site.URL+"/*\r\n// @run-at document-end\r\n// ==/UserScript==\r\n"+
		"document.querySelector('h1').append('!'); window.__userscript_onCommand = (action, payload) => action + payload.n")
	testkit.Contains(t, user.Run("userscript", "create", "shout.user.js"), "Allow user scripts")
	settings := chrome.Open("chrome://extensions")
	const allow = `chrome.developerPrivate.updateExtensionConfiguration({extensionId: new URL(%q).host, userScriptsAccess: true})`
	settings.Eval(fmt.Sprintf(allow, relay.Origin))
	chrome.Worker().Await(`chrome.userScripts?.getScripts().then(() => true, () => false)`) // its process learns of the switch later
	created := user.Run("userscript", "create", "--script", "h1 { color: rgb(1, 2, 3) }", "--match", site.URL+"/*", "--name", "Ink")
	testkit.Lacks(t, created, "Allow user scripts")
	user.Run("daemon", "stop")

	const heading = `(h => h.innerText + ' ' + getComputedStyle(h).color)(document.querySelector('h1'))`
	equal(t, chrome.Open(site.Other).Eval(heading), "Title rgb(0, 0, 0)")
	view := chrome.Open(site.URL)
	equal(t, view.Eval(heading), "Title! rgb(1, 2, 3)")
	equal(t, user.Run("userscript", "send", "shout", "add", `{"n":1}`), `"add1"`)
	// In a tab that is driven too, it still runs once.
	user.Run("chrome", "reload")
	equal(t, view.Eval(heading), "Title! rgb(1, 2, 3)")
	user.Run("userscript", "disable", "shout")
	equal(t, chrome.Open(site.URL).Eval(heading), "Title rgb(1, 2, 3)")
	user.Run("userscript", "off")
	equal(t, chrome.Open(site.URL).Eval(heading), "Title rgb(0, 0, 0)")
}
