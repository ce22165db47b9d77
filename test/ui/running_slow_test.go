//go:build slow

package ui_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestRunningFlows(t *testing.T) {
	t.Parallel()
	play(t, testkit.NewUser(t),
		scene{"a recorded sign-in gets its secret", storeASecret},
		scene{"Run again has the last values", runAgain},
		scene{"Stop, and a step that asks for a person", stopAndAsk},
		scene{"a step is mended", mendAStep},
		scene{"rows", runRows},
		scene{"a trigger runs in its own session, and has a history", triggerHistory},
	)
}

func storeASecret(d desk) {
	site := testkit.Page(d, `<form onsubmit="report(word.value); return false"><input id="word" type="password" aria-label="Password">`)
	d.user.Run("goto " + site.URL + " && fill Password made-up-word --submit")
	d.user.Run("flow", "save", "sign-in")
	d.run("sign-in")
	d.ui.Sees("The secret 127.0.0.1-password is not stored yet.", "store it under Managers, Secrets")
	d.ui.Click("Store it")
	d.ui.Fill("Value", "another-word")
	d.ui.Inspect("secret-dialog")
	d.ui.Click("Store")
	d.lacks("127.0.0.1-password")
	d.ui.Click("Start the run")
	d.ui.Sees("Succeeded")
	site.Expect("made-up-word", "another-word")

	d.visit("managers/secrets")
	d.ui.Click("Store a secret")
	d.ui.Fill("Name", "code")
	d.ui.Fill("Sites", "shop.test, bank.test")
	d.ui.Choose("Kind", "totp")
	d.ui.Fill("Value", "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ")
	d.ui.Click("Store")
	d.ui.Sees("One-time codes", "shop.test, bank.test")
	d.ui.Inspect("secrets")
	d.ui.Click("Delete code")
	d.ui.Click("Delete")
	d.lacks("One-time codes")
	audit, _ := os.ReadFile(filepath.Join(d.user.Home, "audit.jsonl"))
	testkit.Lacks(d, string(audit)+d.ui.Text(), "another-word", "GEZDGNBV")
}

func orderFlow(site *testkit.Site) string {
	return "version: 1\nvariables: {item: Rope}\noutputs: {got: \"${item}\"}\nsteps:\n  - goto: " + site.URL +
		"\n  - fill: {selector: Item, value: \"${item}\", submit: true}\n"
}

func runAgain(d desk) {
	site := shop(d.T)
	writeFlow(d.user, "again", orderFlow(site))
	d.user.Run("flow", "run", "again", "--var", "item=Anchor")
	d.visit("flows/runs")
	d.ui.Click("again")
	d.ui.Click("Run again")
	d.ui.Click("Start the run")
	site.Expect("ordered Anchor", "ordered Anchor")
}

func stopAndAsk(d desk) {
	site := shop(d.T)
	writeFlow(d.user, "slow", "version: 1\nsteps:\n  - goto: "+site.URL+"\n  - ask-person: Wrap it, please\n"+
		"  - wait: {text: Never}\n    timeout: 5m\n")
	d.run("slow")
	d.ui.Sees("Wrap it, please")
	d.clickInPicture(giftButton)
	site.Expect("wrapped up")
	d.ui.Click("Done, hand back")
	d.ui.Await(`document.querySelector('[aria-current=step]')?.innerText.includes('wait')`)
	d.ui.Click("Stop")
	d.ui.Sees("Stopped")
	d.ui.Place("Resume")
	testkit.Lacks(d, d.ui.Text(), "Failed", "cancel")
}

func mendAStep(d desk) {
	site := shop(d.T)
	step := func(name string) string {
		return "  - click: {target: {role: button, name: " + name + "}}\n    timeout: 1s\n"
	}
	writeFlow(d.user, "mended", "version: 1\nsteps:\n  - goto: "+site.URL+"\n"+step("Purchase")+step("Ribbon"))
	d.run("mended")
	d.ui.Click("Mend the step")
	d.ui.Inspect("mending")
	d.ui.Eval(`[...document.querySelectorAll('dialog label')].find(label => label.innerText.startsWith('button "Order"')).click()`)
	d.ui.Click("Go on")
	d.ui.Sees("changed the flow mended", `step 3 (line`)
	d.ui.Click("Mend the step")
	d.ui.Click("Pick on the page")
	d.clickInPicture(giftButton)
	d.ui.Sees("The one that I picked")
	d.ui.Click("Go on")
	d.ui.Sees("Succeeded")
	site.Expect("ordered ", "wrapped up")
	testkit.Contains(d, flowText(d.user, "mended"), "name: Order", "name: Gift wrap")
}

func runRows(d desk) {
	site := shop(d.T)
	writeFlow(d.user, "stock", strings.Replace(orderFlow(site), "  - fill", `  - if: {value: "${item}", equals: Sail}
    then: [{click: Absent, timeout: 100ms}]
  - if: {value: "${item}", equals: Tar}
    then: [{wait: {url: "*#go"}, timeout: 5m}]
  - fill`, 1))
	d.visit("flows")
	d.ui.Click("Run stock")
	d.ui.Click("Run it for each row of a file")
	d.ui.Upload("File of rows", d.user.Write("stock.csv", "item\nOar\nSail\nTar\n"))
	d.ui.Inspect("rows-dialog")
	d.ui.Click("Start the run")
	d.ui.Sees("1 of 3 rows succeeded", "1 did not", `nothing matches "Absent"`, "Running")
	d.ui.Inspect("rows-now")
	d.user.Run("live", "go", "default", site.URL+"/#go")
	d.ui.Sees("2 of 3 rows succeeded")
	d.ui.Click("Download the results")
	d.ui.Inspect("rows")
	testkit.Eventually(d, "the results have been saved", func() bool {
		results, _ := os.ReadFile(filepath.Join(d.chrome.Downloads, "stock-results.csv"))
		return strings.Contains(string(results), "Tar,succeeded,,Tar")
	})

	writeFlow(d.user, "stock", orderFlow(site))
	d.ui.Click("Resume")
	d.ui.Click("Go on")
	d.ui.Sees("3 of 3 rows succeeded")
	site.Expect("ordered Oar", "ordered Tar", "ordered Sail")
}

func triggerHistory(d desk) {
	site := testkit.Page(d, `<script>report(innerWidth)</script>`)
	writeFlow(d.user, "measure", "version: 1\nsteps:\n  - goto: "+site.URL+"\n")
	d.user.Run("--viewport", "700x500", "trigger", "add", "daily", "measure", "--every", "24h")
	writeFlow(d.user, "measure", "version: 1\nsteps:\n  - goto: "+site.URL+"\n  - refresh\n")
	d.visit("flows/triggers")
	d.ui.Sees("Runs an old copy of its flow")
	d.ui.Click("Run now")
	d.ui.Sees("Succeeded", "session trigger-daily")
	site.Expect("700")
	d.visit("flows/triggers")
	d.ui.Sees("Last run")
	d.ui.Inspect("trigger-outcome")
	d.ui.Click("Renew")
	d.lacks("old copy")
	d.ui.Click("History")
	d.ui.Await(`[...document.querySelectorAll('.list a')].map(a => a.innerText).join() === 'measure'`)

	d.user.Run("trigger", "add", "by-menu", "measure", "--menu", "Measure")
	d.visit("flows/triggers")
	d.ui.Sees("in your browser’s tab")
	d.ui.Click("Run now")
	d.ui.Sees("Succeeded", "session panel", "trigger by-menu")
}
