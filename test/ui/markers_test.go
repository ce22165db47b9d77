package ui_test

import (
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestPicking(t *testing.T) {
	t.Parallel()
	play(t, testkit.NewUser(t),
		scene{"in an agent's session", markInAnAgentsSession},
		scene{"in another tab", markInAnotherTab},
		scene{"in a frame", markInAFrame},
		scene{"names and selectors", markersAreChecked},
	)
}

func (d desk) beginMarking(name string) {
	d.Helper()
	d.visit("managers/markers")
	d.ui.Click("Mark an element")
	d.ui.Fill("Name", name)
	d.ui.Click("Pick it")
}

func (d desk) clickInPicture(at testkit.Point) {
	d.Helper()
	d.ui.ClickAt(inPicture(d.T, d.ui, at))
}

func markInAnAgentsSession(d desk) {
	site, agent := shop(d.T), d.user.Agent()
	agent.Open(site.URL)
	d.beginMarking("Wrapper")
	d.ui.Choose("Where", "Agent (work) #1")
	d.clickInPicture(giftButton)
	d.ui.Click("Check on the page")
	d.ui.Sees("1 on the page")
	d.ui.Click("Search")
	d.ui.Fill("What the page is about", "harbour")
	d.ui.Press("Enter")
	d.ui.Sees("Harbour <b>Supplies")
	agent.Call("browser_click", testkit.Args{"selector": "Wrapper"})
	site.Expect("wrapped up")
}

func markInAnotherTab(d desk) {
	page := func(name string) string {
		return `<title>` + name + `</title><button id="` + name + `" style="` + everywhere + `" onclick="report(id)">Go</button>`
	}
	site := testkit.Pages(d, map[string]string{"first.html": page("first"), "second.html": page("second")})
	d.user.Run("goto " + site.URL + "/first.html && new-tab " + site.URL + "/second.html")
	d.beginMarking("Other")
	inPicture(d.T, d.ui, orderButton)
	d.ui.Click("css=.strip button")
	d.ui.Await(`document.querySelector('.bar input').value.endsWith('first.html')`)
	d.clickInPicture(orderButton)
	d.ui.Sees("/first.html · #first")
	d.user.Run("click", "Go")
	site.Expect("second")
}

func markInAFrame(d desk) {
	site := testkit.Pages(d, map[string]string{
		"index.html": `<button id="buy" onclick="report('outer')">Buy</button>
			<iframe src="inner.html" style="position:fixed;top:100px;left:0;width:600px;height:300px"></iframe>`,
		"inner.html": `<button id="buy" style="` + everywhere + `" onclick="report('inner')">Buy</button>`,
	})
	d.user.Run("goto", site.URL)
	d.beginMarking("Framed")
	d.clickInPicture(orderButton)
	d.ui.Sees("in the frame /inner.html")
	d.user.Run("click", "Framed")
	site.Expect("inner")
}

func markersAreChecked(d desk) {
	site := shop(d.T)
	d.user.Run("goto", site.URL)
	d.user.Run("marker", "add", "Field", "#item")
	d.beginMarking(strings.Repeat("long", 16))
	d.ui.Sees("at most 60 characters")
	d.ui.Fill("Name", "Field")
	d.ui.Click("Pick it")
	d.clickInPicture(giftButton)
	d.ui.Sees("Replace the marker Field?")
	d.ui.Click("Cancel")
	d.ui.Fill("Name", "Gift")
	d.ui.Click("Save")
	d.ui.Place("Edit Gift")
	testkit.Contains(d, d.user.Run("marker", "list", site.URL), `"#item"`, `"Gift"`)

	const counts = `document.querySelectorAll('.list .badge.good').length`
	d.ui.Click("Check on the page")
	d.ui.Await(counts + ` === 2`)
	d.ui.Click("Edit Gift")
	d.ui.Fill("CSS or XPath", "div[[[")
	d.ui.Click("Save")
	d.ui.Sees("is neither CSS nor XPath")
	d.ui.Fill("CSS or XPath", "aside:visible")
	d.ui.Click("Save")
	d.ui.Await(counts + ` === 1`)
	testkit.Contains(d, d.user.Try("marker", "update", "Gift", "--selector", "div[[[").Err, "malformed")
	testkit.Contains(d, d.user.Try("marker", "add", "Field", "h1").Err, "already", "--overwrite")
}

func TestPickingFollowsTheTabBesideThePanel(t *testing.T) {
	t.Parallel()
	user, first, second := testkit.NewUser(t), shop(t), shop(t)
	chrome := user.Chrome()
	d := desk{T: t, user: user, ui: chrome.SidePanel()}
	chrome.Open(first.URL)
	d.beginMarking("Wrapper")
	d.ui.Sees("Click the element in the page.")
	other := testkit.UI{View: chrome.Open(second.URL)}
	other.Await(`document.querySelector('html > [popover]') !== null`)
	other.Click("Gift wrap")
	d.ui.Sees(second.URL)
	other.Click("Order")
	second.Expect("ordered ")
}
