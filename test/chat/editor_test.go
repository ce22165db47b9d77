package chat_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/testkit"
)

const strict = `<!doctype html><html lang="en">
<meta http-equiv="Content-Security-Policy" content="default-src 'self'; require-trusted-types-for 'script'">
<title>Kettles</title><link rel="stylesheet" href="shop.css"><script src="shop.js" defer></script>
<main><h1 class="title big">Kettle</h1><p>Boils <b>fast</b> and quietly</p><button>Order</button><div id="card"></div></main>
<form><input type="hidden" name="style"><input type="hidden" name="children"><a href="#"><span>Book</span></a></form>`

func strictSite(t testing.TB) *testkit.Site {
	return testkit.Pages(t, map[string]string{
		"index.html": strict,
		"shop.css": `body { margin: 32px; font-family: sans-serif; background: white } .title { width: 240px }
b { color: green !important } button { padding: 8px 16px }`,
		"shop.js": `document.querySelector('button').onclick = () => document.title = 'Ordered';
			addEventListener('load', () => document.getElementById('card').attachShadow({mode: 'open'})
.appendChild(document.createElement('em')).textContent = 'In stock')`,
	})
}

func TestAgentEdits(t *testing.T) {
	t.Parallel()
	user, site := testkit.NewUser(t), strictSite(t)
	agent := user.Agent("--tools", "browser,edit", "--session", "default")
	agent.Open(site.URL)
	value := func(script string) string { return agent.Call("browser_evaluate", testkit.Args{"script": script}) }
	const state = `[Object.getOwnPropertyNames(window).length, document.querySelector('main').outerHTML].join()`
	before := value(state)

	got := agent.Call("edit_set", testkit.Args{
		"selector": "h1", "text": "<i>Sale</i>", "classes": "sale", "styles": []string{"color: crimson"}, "dx": 10, "width": 300,
	})
	testkit.Contains(t, got, `"h1.title.big"`, `text "Kettle" -> "<i>Sale</i>"`, `classes "title big" -> "sale"`,
		`color "rgb(0, 0, 0)" -> "crimson"`, `translate "none" -> "10px 0px"`, `width "240px" -> "300px"`, "it is 300x")
	testkit.Contains(t, agent.Fails("INVALID_ARGUMENT", "edit_set", testkit.Args{"selector": "p", "text": "x"}),
		`1 "Boils", 2 "and quietly"`)
	loud := testkit.Args{"selector": "b", "text": "x", "styles": []string{"color: loud"}}
	testkit.Contains(t, agent.Fails("INVALID_ARGUMENT", "edit_set", loud), "no value for color")
	agent.Call("edit_set", testkit.Args{"selector": "p", "text": "and safely", "piece": 2})
	testkit.Contains(t, agent.Call("edit_set", testkit.Args{"selector": "b", "styles": []string{"color: blue"}}), `"blue !important"`)
	agent.Call("edit_set", testkit.Args{"selector": "In stock", "text": "Sold out"})

	for range 4 {
		got = agent.Call("edit_undo", nil)
	}
	if after := value(state); got != "nothing is changed" || after != before {
		t.Errorf("after undoing all, the editor says %q, and the page went from\n%s\nto\n%s", got, before, after)
	}
	agent.Fails("NOT_FOUND", "edit_undo", nil)
	for range 4 {
		agent.Call("edit_redo", nil)
	}
	const appearance = `[document.querySelector('main').innerText, card.shadowRoot.textContent, document.querySelector('h1').className,
getComputedStyle(document.querySelector('b')).color].join()`
	edited := value(appearance)
	testkit.Contains(t, edited, "<i>Sale</i>", "Boils fast and safely", "Sold out,sale,rgb(0, 0, 255)")

	agent.Call("edit_set", testkit.Args{"selector": "css=form", "styles": []string{"padding: 3px"}})
	testkit.Contains(t, agent.Call("edit_set", testkit.Args{"selector": "role=link", "text": "Reserve"}),
		`form > a > span"`, `"Book" -> "Reserve"`)

	// Keeping again replaces the script. Styles hold in their order, and each is told as the page first had it.
	agent.Call("edit_set", testkit.Args{"selector": "h1", "text": "Draft", "styles": []string{"bottom: 5px; inset: 1px !important"}})
	agent.Call("edit_keep", testkit.Args{"name": "Sale"})
	got = agent.Call("edit_set", testkit.Args{"selector": "h1", "text": "<i>Sale</i>", "styles": []string{"top: 2px", "bottom: 3px"}})
	testkit.Contains(t, got, "inset \"auto\" -> \"1px\"\n  top \"auto\" -> \"2px\"\n  bottom \"auto\" -> \"3px\"")
	testkit.Contains(t, agent.Fails("INVALID_ARGUMENT", "edit_set", testkit.Args{"selector": "h1", "styles": []string{"red"}}),
		"property: value")
	testkit.Contains(t, agent.Call("edit_keep", testkit.Args{"name": "Sale"}), "once a person has approved")
	testkit.Contains(t, agent.Run("refresh"), `"Kettle"`)
	agent.Fails("NOT_FOUND", "edit_keep", nil)
	user.Run("userscript", "approve", "Sale")
	agent.Open(site.URL + "?again")
	testkit.Eventually(t, "the userscript has given "+edited, func() bool { return value(appearance) == edited })
	testkit.Contains(t, value(`document.body.innerHTML`), "inset: 2px 1px 3px", "padding: 3px", "Reserve")
	testkit.Contains(t, agent.Fails("NOT_ACTIONABLE", "edit_set", testkit.Args{"selector": "h1", "text": "Kettle"}), "replaced that text")
	testkit.Contains(t, agent.Call("edit_changes", nil), "nothing is changed")

	// An agent can click the overlay, but that approves nothing.
	user.Run("edit", "open")
	agent.Call("edit_set", testkit.Args{"selector": "css=main button", "text": "Buy"})
	agent.Run(`click "Keep as userscript" && wait --text "only a person can do this"`)
	if scripts := user.Run("userscript", "list"); strings.Count(scripts, "us_") != 1 {
		t.Errorf("the userscripts are:\n%s", scripts)
	}
	user.Agent().Fails("SECURITY_DENY", "edit_set", testkit.Args{"selector": "h1", "text": "x"})
}

// An overlay is a page with the editor open, under a person's hands.
type overlay struct {
	testkit.UI
	t testing.TB
}

const host = `document.querySelector(':popover-open')`

// overlayOn waits for the editor, and opens its closed shadow root to the test and to axe-core.
func overlayOn(t testing.TB, tab *testkit.View) overlay {
	t.Helper()
	tab.Await(`!!` + host)
	found, err := protocol.RuntimeEvaluate{Expression: host}.Call(t.Context(), tab)
	if err != nil {
		t.Fatal(err)
	}
	described, err := protocol.DOMDescribeNode{ObjectID: found.Result.ObjectID, Pierce: true}.Call(t.Context(), tab)
	if err != nil {
		t.Fatal(err)
	}
	root, err := protocol.DOMResolveNode{BackendNodeID: described.Node.ShadowRoots[0].BackendNodeID}.Call(t.Context(), tab)
	if err != nil {
		t.Fatal(err)
	}
	const expose = `function() { Object.defineProperty(this.host, 'shadowRoot', {value: this}) }`
	tab.Do(protocol.RuntimeCallFunctionOn{ObjectID: root.Object.ObjectID, FunctionDeclaration: expose})
	return overlay{testkit.UI{View: tab}, t}
}

func (o overlay) middle(element string) (at testkit.Point) {
	o.t.Helper()
	found := o.Eval(`(async e => { e.scrollIntoView({block: 'nearest'});
await new Promise(requestAnimationFrame);
const r = e.getBoundingClientRect();
return [r.x + r.width / 2, r.y + r.height / 2].join(' ') })(` + element + `)`)
	if _, err := fmt.Sscan(found, &at.X, &at.Y); err != nil {
		o.t.Fatal(err)
	}
	return at
}

func (o overlay) inPage(selector string) testkit.Point {
	return o.middle(fmt.Sprintf(`document.querySelector(%q)`, selector))
}

func (o overlay) press(name string) {
	o.t.Helper()
	const control = `[...%s.shadowRoot.querySelectorAll('button, input, textarea')]
		.find(e => (e.ariaLabel ?? (e.labels[0] ?? e).textContent) === %q)`
	o.ClickAt(o.middle(fmt.Sprintf(control, host, name)))
}

func (o overlay) fill(name, text string) {
	o.t.Helper()
	o.press(name)
	o.Eval(host + `.shadowRoot.activeElement.select()`)
	o.Type(text)
}

func (o overlay) says(text string) {
	o.t.Helper()
	o.Await(fmt.Sprintf(`%s.shadowRoot.textContent.includes(%q)`, host, text))
}

// raise stands in for the browser's own menu and keys, which no protocol command reaches.
func raise(chrome *testkit.Chrome, event, first string) {
	chrome.Worker().Eval(`chrome.tabs.query({active: true}).then(([tab]) => chrome.` + event + `.dispatch(` + first + `, tab))`)
}

func TestEditUndoAndApply(t *testing.T) {
	t.Parallel()
	r, site := playing(t, "claude", "project"), strictSite(t)
	chrome := r.Chrome()
	tab := chrome.Open(site.URL)
	panel := chrome.SidePanel()
	panel.Click("Chat")
	chrome.Worker().Await(`chrome.contextMenus.update('editor', {}).then(() => true, () => false)`)

	// Closed with no edit, it lets go of the tab.
	raise(chrome, "contextMenus.onClicked", `{menuItemId: 'editor'}`)
	overlayOn(t, tab).Press("Escape")
	testkit.Eventually(t, "the tab is free", func() bool { return r.Run("session", "list") == "no session is open" })
	raise(chrome, "commands.onCommand", `'editor'`)
	o := overlayOn(t, tab)

	o.ClickAt(o.inPage("button"))
	o.fill("Colour", "loud")
	o.Press("Enter")
	o.says(`"loud" is no value for color`)
	o.ClickAt(o.inPage("h1"))
	o.fill("Text", "Spring sale")
	o.fill("Classes", "title sale")
	o.fill("Font size", "40")
	corner := o.middle(host + `.shadowRoot.querySelector('.handle.e')`)
	o.Drag(corner, testkit.Point{X: corner.X + 60, Y: corner.Y})
	from := o.inPage("h1")
	o.Drag(from, testkit.Point{X: from.X + 20, Y: from.Y - 10})
	const heading = `(h => [document.title, h.textContent, h.className, h.style.cssText].join())(document.querySelector('h1'))`
	o.Await(heading + ` === 'Kettles,Spring sale,title sale,font-size: 40px; width: 300px; translate: 20px -10px;'`)
	o.Press("Control+z")
	o.press("Undo")
	o.Await(heading + `.endsWith('font-size: 40px;')`)
	o.press("Redo")
	o.Inspect("editor")

	o.fill("Note for the agent", "Keep it tidy")
	o.press("Apply to code")
	o.says("The changes wait")
	panel.Sees("1 element from the visual editor", "Kettle → Spring sale")
	panel.Inspect("chat-offer")
	panel.Fill("Project folder", r.WorkDir)
	panel.Click("Send to the agent")
	panel.Sees("May the agent use Edit?", "+<h1>Spring sale</h1>")
	panel.Inspect("chat-diff")
	testkit.Contains(t, r.said(), "Keep it tidy", `"path":["h1.title.big"]`,
		`{"piece":1,"before":"Kettle","after":"Spring sale"}`, `{"before":"title big","after":"title sale"}`,
		`{"property":"width","before":"240px","after":"300px"}`)
	testkit.Lacks(t, r.said(), `"property":"translate"`, `"tag":"button"`)
	for _, next := range [][2]string{
		{"Approve", "May the agent use Write?"}, {"Approve", "May the agent use Bash?"}, {"Deny", "tokens in"},
	} {
		panel.Click(next[0])
		panel.Sees(next[1])
	}

	// The editor is still heard after a dialog of the page's.
	o.Do(protocol.PageEnable{})
	tab.Eval(`setTimeout(() => alert('Hot'))`)
	testkit.Eventually(t, "the alert is answered", func() bool {
		return protocol.PageHandleJavaScriptDialog{Accept: true}.Call(t.Context(), tab) == nil
	})
	o.press("Keep as userscript")
	o.says("Kept.")
	testkit.Contains(t, r.Run("userscript", "list"), "Edits of 127.0.0.1", "enabled")
	o.press("Apply to code")
	o.says("Sent to the agent")
	o.ClickAt(o.inPage("button"))
	o.Await(`document.title === 'Ordered'`)
	testkit.Contains(t, r.Run("edit", "toggle"), "closed")
	o.Await(`!` + host)
}
