package ui_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestTakeOverAndHandBack(t *testing.T) {
	for name, open := range map[string]func(*testkit.Chrome) testkit.UI{"tab": (*testkit.Chrome).UI, "panel": (*testkit.Chrome).SidePanel} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			user, site := testkit.NewUser(t), shop(t)
			ui := open(user.Chrome())
			ui.Sees("Nothing is open")
			agent := user.Agent()
			agent.Open(site.URL + "/?ask")
			agent.Run("fill Item Rope --submit")
			agent.Fails("SELECTOR_NOT_FOUND", "browser_click", testkit.Args{"selector": "Checkout", "timeout": 1})
			ui.Sees("Agent (work)", "Harbour <b>Supplies", "SELECTOR_NOT_FOUND")

			ui.Click("Pause")
			ui.Sees("Paused")
			agent.Fails("BUSY", "browser_snapshot", nil)
			ui.Click("Resume")
			ui.Sees("Idle")
			ui.Click("Take over")
			ui.Sees("You have control")
			testkit.Contains(t, agent.Fails("BUSY", "browser_click", testkit.Args{"selector": "Order"}),
				"a person has paused this session", "did not run")
			ui.ClickAt(inPicture(t, ui, itemField))
			for _, key := range []string{"Control+a", "k", "x", "Backspace"} {
				ui.Press(key)
			}
			ui.Do(protocol.InputIMESetComposition{Text: "shuihu", SelectionStart: 6, SelectionEnd: 6})
			ui.Do(protocol.InputInsertText{Text: "水壶"})
			ui.Press("Enter")
			ui.ClickAt(inPicture(t, ui, giftButton))
			ui.Sees("Wrap it?")
			ui.Click("OK")
			site.Expect("ordered Rope", "ordered k水壶", "wrapped true")
			if name == "tab" {
				ui.Inspect("live")
			}

			over := inPicture(t, ui, giftButton)
			ui.Do(protocol.InputDispatchMouseEvent{Type: "mouseWheel", X: over.X, Y: over.Y, DeltaX: new(0.0), DeltaY: new(120.0)})
			ui.Click("Hand back")
			ui.Sees("Idle")
			testkit.Contains(t, agent.Call("browser_snapshot", nil), "a person has used this session's tabs", "Ordered k水壶")
			testkit.Eventually(t, "the page has scrolled", func() bool {
				return agent.Call("browser_evaluate", testkit.Args{"script": "scrollY > 0"}) == "true"
			})
			audit, _ := os.ReadFile(filepath.Join(user.Home, "audit.jsonl"))
			testkit.Contains(t, string(audit), `"live pause"`, `"live resume"`)
			testkit.Lacks(t, string(audit), "live input", "水壶")

			user.Run("daemon", "stop")
			ui.Sees("deckhand has stopped")
			if name == "panel" {
				ui.Click("Try again")
				ui.Sees("Nothing is open")
			}
		})
	}
}

func TestAPauseStopsAChainBetweenItsSteps(t *testing.T) {
	t.Parallel()
	user, site := testkit.NewUser(t), shop(t)
	user.Run("goto", site.URL)
	ended := make(chan testkit.Outcome)
	go func() { ended <- user.Try("fill Item Rope --submit && wait --url '*#go' && click 'Gift wrap'") }()
	reported(t, site, 1)
	user.Run("live", "pause")
	user.Run("live", "go", "default", site.URL+"/#go")
	testkit.Contains(t, (<-ended).Err, "a person has paused this session")
	testkit.Contains(t, user.Run("live", "list"), "default: 1 tab, paused")
	user.Run("live", "resume")
	user.Run("click", "Order")
	site.Expect("ordered Rope", "ordered Rope")
}

func TestSignInThroughAnotherSitesPopup(t *testing.T) {
	t.Parallel()
	user, site := testkit.NewUser(t), testkit.Pages(t, map[string]string{
		"index.html": `<title>Welcome</title>`,
		"shop.html":  `<title>Shop</title><a href="/login.html" target="_blank" style="` + everywhere + `">Sign in</a>`,
		"login.html": `<title>Sign in</title><button style="` + everywhere + `" ` +
			`onclick="document.cookie = 'who=ann; max-age=600'; report('signed in')">Go</button>`,
	})
	ui := user.Chrome().UI()
	ui.Fill("Address to open", site.URL)
	ui.Press("Enter")
	ui.Sees("Welcome", "Idle")
	ui.Click("Take over")
	ui.Sees("You have control")
	ui.Await(`document.querySelector('.picture img').naturalWidth > 0`)
	before := ui.Eval(`document.querySelector('.picture img').src`)
	ui.Fill("Address", site.Other+"/shop.html")
	ui.Press("Enter")
	ui.Sees("Shop")
	testkit.Eventually(t, "the picture has followed to the other site", func() bool {
		return ui.Eval(`document.querySelector('.picture img').src`) != before
	})
	ui.ClickAt(inPicture(t, ui, orderButton))
	ui.Await(`document.querySelector('.strip [aria-pressed=true]').innerText === 'Sign in'`)
	ui.ClickAt(inPicture(t, ui, orderButton))
	site.Expect("signed in")
	ui.Click("Hand back")
	ui.Sees("Idle")

	agent := user.Agent()
	agent.Open(site.Other)
	testkit.Contains(t, agent.Call("browser_evaluate", testkit.Args{"script": "document.cookie"}), "who=ann")
}

func TestListsAndFilesWhileTakenOver(t *testing.T) {
	t.Parallel()
	user, site := testkit.NewUser(t), testkit.Pages(t, map[string]string{
		"index.html": `<iframe src="form.html" style="position:fixed;inset:0;width:100%;height:100%;border:0"></iframe>`,
		"form.html": `<style>select,input{position:fixed;left:80px;width:300px;height:40px}</style>
			<select style="top:150px" onchange="report(value + event.isTrusted)"><option>Rope<option disabled>Sail<option>&lt;b>Tar</select>
			<input style="top:220px" type="file" onchange="files[0].text().then(text => report(files[0].name + ' ' + text))">`,
	})
	user.Run("goto", site.URL)
	ui := user.Chrome().UI()
	ui.Click("Take over")
	for _, answer := range []string{"Cancel", "Choose"} {
		ui.ClickAt(inPicture(t, ui, itemField))
		ui.Choose("Option", "<b>Tar")
		ui.Click(answer)
		ui.ClickAt(inPicture(t, ui, orderButton))
		ui.Upload("File", user.Write("护照.txt", "Ann"))
		ui.Click(answer)
	}
	site.Expect("<b>Tartrue", "护照.txt Ann")
	ui.ClickAt(inPicture(t, ui, itemField))
	ui.Sees("The page offers a list")
	ui.Inspect("live-list")
}

func TestWatchABackgroundTabOfThePersonsBrowser(t *testing.T) {
	t.Parallel()
	user, site := testkit.NewUser(t), shop(t)
	panel := user.Chrome().SidePanel()
	user.Agent("--cdp", "extension").Open(site.URL)
	panel.Sees("Your browser")
	panel.Click("Take over")
	panel.ClickAt(inPicture(t, panel, giftButton))
	site.Expect("wrapped up")
}
