package ui_test

import (
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

const handWritten = `# Orders from the harbour shop.
version: 1
variables:
    zip:  01234    # not a number
steps:
    # Always start afresh.
    - goto: shop.test
    - fill: [Item, Rope] # the usual
    - if: { text: Sold out }
      then:
        - back
    # Only now.
    - click: Order
`

const edited = `# Orders from the harbour shop.
version: 1
variables:
    zip:  01234    # not a number
steps:
    # Always start afresh.
    - goto: shop.test
      on_error: click_1
    - if: { text: Sold out }
      then:
        - back
      else:
          - fill:
                # the usual
                selector: Item
                value: "007"
    # Only now.
    - click: Order
      id: click_1
      if: {visible: Order}`

func node(key, part string) string { return "css=[data-id='" + key + "'] " + part }

func TestTheBuilderKeepsAHandWrittenFile(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	writeFlow(user, "order", handWritten)
	ui := user.Chrome().UI()
	ui.Click("Flows")
	ui.Click("order")
	ui.Click(node("steps.1", ".step"))
	ui.Fill("value", "007")
	ui.Click("Show the whole flow")
	ui.Drag(ui.Place(node("steps.1", ".step")), ui.Place("Add a step at 3.else.1"))
	ui.Click(node("steps.0", ".step"))
	ui.Drag(ui.Place(node("steps.0", ".grip.bad")), ui.Place(node("steps.2", ".step")))
	ui.Click(node("steps.2", ".step"))
	ui.Choose("Run only if", "visible")
	ui.Fill("Run only if: An element is visible", "Order")
	ui.Sees("on error", "otherwise")
	ui.Click("Show the whole flow")
	ui.Inspect("builder")

	ui.Click("Show the whole flow")
	ui.Click(node("steps.1", ".step"))
	ui.Press("Delete")
	ui.Await(`!document.querySelector('.canvas').innerText.includes('Sold out')`)
	ui.Press("Control+z")
	ui.Click("Live")
	ui.Sees("Leave without saving?")
	ui.Click("Cancel")
	ui.Press("Control+s")
	ui.Sees("Saved order.")
	if got := flowText(user, "order"); got != edited {
		t.Errorf("the file is now:\n%s\nwant:\n%s", got, edited)
	}

	writeFlow(user, "order", handWritten)
	ui.Click("Undo")
	ui.Click("Save")
	ui.Sees("has been changed elsewhere")
	testkit.Lacks(t, flowText(user, "order"), "007")
}

func TestANewFlowWithALoop(t *testing.T) {
	t.Parallel()
	user, site := testkit.NewUser(t), shop(t)
	ui := user.Chrome().UI()
	ui.Click("Flows")
	ui.Click("New")
	ui.Fill("Name of a new variable", "items")
	ui.Press("Enter")
	ui.Choose("Type", "list")
	ui.Fill("items", "[Rope, Tar]")
	ui.Inspect("builder-new")
	ui.Click("css=[data-step=goto]")
	ui.Await(`document.querySelector('.step.faulty') !== null`)
	ui.Fill("url", site.URL)
	ui.Click("css=[data-step=for_each]")
	ui.Fill("Or a list", "${items}")
	ui.Click("Add a step at 2.1")
	ui.Fill("Find a step", "fill")
	ui.Press("Enter")
	ui.Fill("selector", "Item")
	ui.Fill("value", "${item}")
	ui.Click("More parameters")
	ui.Choose("submit", "true")
	ui.Await(`!document.querySelector('.mistake')`)
	ui.Inspect("builder-loop")
	ui.Click("Save")
	ui.Fill("Name", "stock")
	ui.Press("Enter")
	ui.Sees("Saved stock.")
	user.Run("flow", "run", "stock")
	site.Expect("ordered Rope", "ordered Tar")
}
