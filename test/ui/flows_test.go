package ui_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestAFailedRunShowsItsPageAndResumes(t *testing.T) {
	t.Parallel()
	user, site := testkit.NewUser(t), shop(t)
	writeFlow(user, "order", `version: 1
description: Order an item, and check out.
steps:
  - goto: `+site.URL+`
  - fill: {selector: Item, value: Rope, submit: true}
  - wait: {url: "*#go"}
  - click: Checkout
    timeout: 100ms
  - click: Gift wrap
`)
	ui := user.Chrome().UI()
	ui.Click("Flows")
	ui.Click("Run order")
	ui.Click("Start the run")
	ui.Await(`document.querySelector('[aria-current=step]')?.innerText.includes('wait') &&
document.querySelector('.picture img').naturalWidth > 0`)
	ui.Sees(`fill "Item"`)
	ui.Inspect("run-now")
	user.Run("live", "go", "default", site.URL+"/#go")
	ui.Sees("Failed", `step 4 (line 7, click "Checkout") failed`)
	ui.Await(`document.querySelector('figure img').naturalWidth > 0`)
	ui.Inspect("run-failed")
	ui.Click("Resume")
	ui.Click("Skip it")
	ui.Click("Go on")
	ui.Sees("Succeeded", "Skipped")
	site.Expect("ordered Rope", "wrapped up")
	ui.Click("All runs")
	ui.Sees("Succeeded")
	ui.Inspect("runs")
}

func TestImportPublishTriggerAndExport(t *testing.T) {
	t.Parallel()
	user, site := testkit.NewUser(t), shop(t)
	chrome := user.Chrome()
	ui := chrome.UI()
	file := user.Write("Gift Wrap.json", "\ufeff"+`{"title": "Wrap a gift", "steps": [
{"type": "navigate", "url": "`+site.URL+`"},
{"type": "click", "selectors": [["aria/Gift wrap"]], "offsetX": 1, "offsetY": 1}]}`)
	ui.Click("Flows")
	ui.Click("Import")
	ui.Upload("File", file)
	ui.Click("Import")
	ui.Click("Publish gift-wrap")
	ui.Sees("with these grants")
	ui.Click("Publish")
	ui.Sees("Published")
	ui.Inspect("flows")
	user.Agent("--tools", "flows").Call("flow_gift_wrap", nil)
	ui.Dismiss()

	ui.Click("Export gift-wrap")
	ui.Choose("Format", "py")
	ui.Click("Download")
	testkit.Eventually(t, "the script has been saved", func() bool {
		script, _ := os.ReadFile(filepath.Join(chrome.Downloads, "gift-wrap.py"))
		return strings.Contains(string(script), "playwright")
	})

	ui.Click("Triggers")
	ui.Click("Add a trigger")
	ui.Fill("Name", "hourly")
	ui.Fill("Value", "soon")
	ui.Click("Add")
	ui.Await(`document.querySelector('dialog [role=alert]') !== null`)
	ui.Inspect("trigger-dialog")
	ui.Fill("Value", "1h")
	ui.Click("Add")
	ui.Sees("At an interval: 1h")
	ui.Inspect("triggers")
	ui.Click("Run now")
	ui.Sees("Succeeded", "trigger hourly")
	site.Expect("wrapped up", "wrapped up")
}
