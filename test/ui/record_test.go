package ui_test

import (
	"testing"

	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestRecordEditAndRunInATab(t *testing.T) {
	t.Parallel()
	user, site := testkit.NewUser(t), shop(t)
	ui := user.Chrome().UI()
	ui.Click("Flows")
	ui.Sees("No flows yet")
	ui.Inspect("flows-empty")
	ui.Click("Record")
	ui.Fill("Start at", site.URL)
	ui.Click("Start recording")
	ui.ClickAt(inPicture(t, ui, itemField))
	ui.Do(protocol.InputInsertText{Text: "Kettle"})
	ui.ClickAt(inPicture(t, ui, orderButton))
	ui.Sees("Recording: 2 steps")
	ui.Inspect("recording")
	ui.Fill("Name", "order")
	ui.Fill("Values that may vary", "item=Kettle")
	ui.Click("Stop and save")

	ui.Drag(ui.Place("css=[data-step=click]"), ui.Place("Add a step at 4"))
	ui.Click("Pick on the page")
	pick(t, ui, giftButton)
	ui.Sees("button “Gift wrap”")
	ui.Click("Run")
	ui.Fill("item", "Teapot")
	ui.Inspect("run-dialog")
	ui.Click("Start the run")
	ui.Sees("Succeeded", `click button "Gift wrap"`)
	site.Expect("ordered Kettle", "ordered Teapot", "wrapped up")
}

// pick waits for the picker, since a click before it would be the page's.
func pick(t *testing.T, ui testkit.UI, at testkit.Point) {
	t.Helper()
	ui.Sees("Click the element in the page.")
	inPicture(t, ui, at)
	ui.Inspect("picking")
	ui.ClickAt(inPicture(t, ui, at))
}

func TestRecordEditAndRunInTheSidePanel(t *testing.T) {
	t.Parallel()
	user, site := testkit.NewUser(t), shop(t)
	chrome := user.Chrome()
	panel := chrome.SidePanel()
	panel.Eval(`addEventListener('securitypolicyviolation', event => { globalThis.violated = event.violatedDirective })`)
	tab := testkit.UI{View: chrome.Open(site.URL)}
	panel.Click("Flows")
	panel.Click("Record")
	panel.Click("Start recording")
	panel.Sees("Do the job in the page")
	tab.Fill("Item", "Kettle")
	tab.Click("Order")
	panel.Sees("Recording: 2 steps")
	panel.Fill("Name", "order")
	panel.Click("Stop and save")

	panel.Click("css=[data-id='steps.1'] .step")
	panel.Fill("value", "Anchor")
	panel.Click("css=.inspector [aria-label=Close]")
	panel.Click("Add a step at 4")
	panel.Click("css=dialog [data-step=click]")
	panel.Click("Pick on the page")
	panel.Sees("Click the element in the page.")
	tab.Click("Gift wrap")
	panel.Sees("button “Gift wrap”")
	panel.Click("Run")
	panel.Click("Start the run")
	panel.Sees("Succeeded")
	site.Expect("ordered Kettle", "ordered Anchor", "wrapped up")
	tab.Sees("Ordered Anchor")
	testkit.Contains(t, user.Run("live", "list"), "no session has a tab")
	if violated := panel.Eval(`globalThis.violated`); violated != "undefined" {
		t.Errorf("the panel broke its policy's %s", violated)
	}
}
