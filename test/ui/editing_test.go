package ui_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestEditingFlows(t *testing.T) {
	t.Parallel()
	play(t, testkit.NewUser(t),
		scene{"a target has fields, and Run waits for every field", targetsAndFields},
		scene{"a half-built flow is saved", halfBuilt},
		scene{"a failure in a sub-flow's branch", failureInASubflow},
		scene{"a broken flow can be withdrawn", brokenAndPublished},
		scene{"a search that finds no flow", noFlowMatches},
		scene{"an import names its checkbox, and no flag", partialImport},
	)
}

func targetsAndFields(d desk) {
	site := testkit.Page(d, `<button id="oak" onclick="report(id)">Oak</button><button onclick="report('elm')">Elm</button>`)
	writeFlow(d.user, "fell", "version: 1\nvariables: {tree: Elm}\nsteps:\n  - goto: "+site.URL+
		"\n  - click: {target: {role: button, name: Oak, id: oak, css: '#oak'}}\n  - set: {felled: Oak}\n")
	d.visit("flows/edit/fell")
	d.ui.Click(node("steps.1", ".step"))
	d.ui.Fill("Its name or text", "${tree}")
	d.ui.Inspect("builder-target")
	d.ui.Click(node("steps.2", ".step"))
	d.ui.Fill("Values", "{felled: ${tree}}")
	for _, control := range []string{"Run", "Save", node("steps.0", ".step")} {
		d.ui.Click(control)
		d.ui.Sees("Mend the field", "a variable needs quotes")
		d.ui.Dismiss()
	}
	testkit.Lacks(d, flowText(d.user, "fell"), "${tree}")
	d.ui.Fill("Values", `{felled: "${tree}"}`)
	d.ui.Click("Run")
	d.ui.Click("Start the run")
	d.ui.Sees("Succeeded")
	site.Expect("elm")
	testkit.Contains(d, flowText(d.user, "fell"), `felled: "${tree}"`)
}

func halfBuilt(d desk) {
	d.visit("flows/edit")
	d.ui.Click("css=[data-step=goto]")
	d.ui.Click("Save")
	d.ui.Fill("Name", "fell")
	d.ui.Press("Enter")
	d.ui.Sees(`there is a flow "fell" already; choose another name`)
	testkit.Lacks(d, d.ui.Text(), "overwrite")
	d.ui.Fill("Name", "begun")
	d.ui.Press("Enter")
	d.ui.Sees("Saved begun. It cannot run")
	testkit.Contains(d, flowText(d.user, "begun"), "goto")
}

func failureInASubflow(d desk) {
	writeFlow(d.user, "inner", `version: 1
steps:
  - goto: `+shop(d.T).URL+`
  - if: {text: Sold out}
    then: [back]
    else:
      - click: Checkout
        timeout: 100ms
`)
	writeFlow(d.user, "outer", "version: 1\nsteps:\n  - flow: inner\n")
	d.run("outer")
	d.ui.Sees("step 1.2.else.1 (line 7 of inner")
	testkit.Lacks(d, d.ui.Text(), "snapshot")
	d.ui.Click("Edit")
	d.ui.Await(`document.querySelector('h1').innerText === 'inner' &&
		document.querySelector('.step[aria-pressed=true]').innerText.startsWith('2.else.1')`)
}

func brokenAndPublished(d desk) {
	writeFlow(d.user, "part", "version: 1\nsteps: [back]\n")
	writeFlow(d.user, "whole", "version: 1\nsteps:\n  - flow: part\n")
	d.user.Run("flow", "publish", "whole")
	d.visit("flows")
	d.ui.Click("Delete part")
	d.ui.Click("Delete")
	d.ui.Sees("part is used by the published tool flow_whole")
	d.ui.Place("Delete all the same")
	testkit.Lacks(d, d.ui.Text(), "force")
	d.ui.Click("Cancel")
	if err := os.Remove(filepath.Join(d.user.Home, "flows", "part.yaml")); err != nil {
		d.Fatal(err)
	}
	d.ui.Reload()
	d.ui.Sees(`there is no flow "part"`, "Changed since published")
	d.ui.Inspect("flows-broken")
	d.ui.Click("Withdraw whole")
	d.lacks("Changed since published")
	testkit.Lacks(d, d.user.Run("flow", "list"), "published")
}

func noFlowMatches(d desk) {
	for i := range 8 {
		writeFlow(d.user, fmt.Sprint("spare", i), "version: 1\nsteps: [back]\n")
	}
	d.visit("flows")
	d.ui.Fill("Find a flow", "zebra")
	d.ui.Sees("No flow matches “zebra”")
}

func partialImport(d desk) {
	d.visit("flows")
	d.ui.Click("Import")
	d.ui.Upload("File", d.user.Write("odd.json", `{"schemaVersion": 3, "id": "f", "entryNodeId": "a", "edges": [{"from": "a", "to": "b"}],
		"nodes": [{"id": "a", "kind": "navigate", "config": {"url": "shop.test"}}, {"id": "b", "kind": "triggerEvent", "config": {}}]}`))
	d.ui.Click("Import")
	d.ui.Sees("to go on, tick “Leave out what cannot be carried over”")
	testkit.Lacks(d, d.ui.Text(), "partial")
	d.ui.Click("Leave out what cannot be carried over")
	d.ui.Click("Import")
	d.ui.Sees("Imported odd.", "left out:")
}
