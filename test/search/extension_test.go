package search_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// watchForDisturbance notes whatever a person or their page could notice.
const watchForDisturbance = `(window.noticed = [],
	['focus', 'blur', 'visibilitychange', 'scroll', 'resize'].forEach(name => addEventListener(name, () => noticed.push(name), true)),
	document.hidden)`

func TestAPersonsTabsAreSearchedUndisturbed(t *testing.T) {
	t.Parallel()
	site, user := library(t), testkit.NewUser(t, withTinyModel(t, "DECKHAND_SEARCH_MEMORY=true", "DECKHAND_CDP=extension")...)
	chrome := user.Chrome()
	violin := chrome.Open(site.Named("music.test") + "/violin.html")
	chrome.Open(site.Named("bank.test") + "/kettle.html")
	chrome.Open(site.URL + "/glacier.html")
	violin.Await(watchForDisturbance)
	worker := chrome.Worker()
	worker.Eval(`(self.attached = 0,
		chrome.debugger.attach = (attach => (...args) => (attached++, attach(...args)))(chrome.debugger.attach))`)

	user.Run("tabs")
	testkit.Eventually(t, "the tabs are indexed unasked", func() bool { return strings.Count(remembered(user), `"scales"`) == 3 })
	user.Run("session", "close")
	agent := user.Agent("--tools", "browser,search")
	found := ask(agent, "fiddle")
	expectTitles(t, found, "Tuning")
	testkit.Contains(t, found.MatchedTabs[0].MatchedSnippets[0], "rosin Pegs slip in winter.")
	want := worker.Eval(`chrome.tabs.query({title: 'Tuning'}).then(([tab]) => tab.id)`)
	if got := strconv.Itoa(*found.MatchedTabs[0].TabID); got != want {
		t.Errorf("tabId is %s, and the browser's id is %s", got, want)
	}
	const activeTitle = `chrome.tabs.query({active: true}).then(([tab]) => tab.title)`
	if got := violin.Eval("noticed") + worker.Eval("attached") + worker.Eval(activeTitle); got != "0高原考察" {
		t.Errorf("events, debuggers and the tab in front are %q", got)
	}
	testkit.Contains(t, agent.Call("browser_switch_tab", testkit.Args{"index": *found.MatchedTabs[0].Index}), "tuned in fifths")
	expectTitles(t, ask(agent, "fiddle"), "Tuning")
	expectTitles(t, ask(user.Agent("--tools", "search"), "fiddle")) // the tab is the first agent's now

	worker.Eval(`chrome.tabs.query({title: 'Descaling'}).then(([tab]) => chrome.tabs.remove(tab.id))`)
	if closed := ask(agent, "boiler"); len(closed.MatchedTabs) != 1 || !closed.MatchedTabs[0].Closed {
		t.Errorf("the closed tab is given as %+v", closed)
	}
	expectTitles(t, ask(user.Agent("--tools", "search", "--cdp="), "boiler")) // a launched browser's profile has its own memory

	worker.Eval(`chrome.storage.local.set({policy: {version: 1, stopped: false, offLimits: ['bank.test']}})`)
	chrome.Quit()
	chrome.Start()
	chrome.Open(site.Named("www.bank.test") + "/inner.html")
	user.Run("search", "forget", "--site", "music.test")
	testkit.Contains(t, user.Run("search", "boiler"), "nothing matches in 0 tabs and 1 remembered page")
	testkit.Lacks(t, remembered(user), "Pegs")
}

func TestAnAttachedBrowsersTabsAreSearchedWithoutTakingThem(t *testing.T) {
	t.Parallel()
	site, user := library(t), testkit.NewUser(t)
	chrome := user.Chrome("--remote-debugging-port=0")
	violin := chrome.Open(site.URL + "/violin.html")
	chrome.Open(site.URL + "/kettle.html")
	violin.Await(watchForDisturbance)
	active, err := os.ReadFile(filepath.Join(filepath.Dir(user.Home), "chrome", "DevToolsActivePort"))
	if err != nil {
		t.Fatal(err)
	}
	port := "--cdp=" + strings.Fields(string(active))[0]
	first, second := user.Agent("--tools", "browser,search", port), user.Agent("--tools", "search", port)
	found := ask(first, "fifths")
	expectTitles(t, found, "Tuning")
	expectTitles(t, ask(second, "fifths"), "Tuning")
	if noticed := violin.Eval("noticed"); noticed != "" {
		t.Errorf("the page noticed %s", noticed)
	}
	first.Run(fmt.Sprint("switch-tab ", *found.MatchedTabs[0].Index))
	expectTitles(t, ask(second, "fifths"))
}
