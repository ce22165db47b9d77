package chrome_test

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/deckhand/deckhand/internal/app"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/testkit"
)

type scenario struct {
	name string
	run  func(agent)
}

var onEveryBrowser = []scenario{
	{"tabs", tabs}, {"reading", reading}, {"acting", acting}, {"computer", computer}, {"pictures", pictures}, {"scripts", scripts},
	{"network", network}, {"credentials", credentials}, {"files", transfers}, {"recordings", recordings},
	{"flows", flows}, {"userscripts", userscripts},
}

// play runs scenarios one after the other, since they share the active tab.
func play(t *testing.T, user *testkit.User, chrome *testkit.Chrome, scenarios []scenario) (called *sync.Map) {
	called = &sync.Map{}
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			a := agent{Agent: user.In(t).Agent("--tools", "chrome"), t: t, user: user.In(t), browser: "launched", called: called}
			if chrome != nil {
				a.chrome, a.browser = chrome.In(t), "extension"
			}
			s.run(a)
		})
	}
	return called
}

func newUser(t *testing.T) *testkit.User {
	return testkit.NewUser(t, "DECKHAND_ACTION_TIMEOUT=1s", "DECKHAND_ALLOW_PRIVATE_MEDIA=true")
}

func TestEveryToolThroughTheExtension(t *testing.T) {
	t.Parallel()
	user := newUser(t)
	scenarios := append(slices.Clone(onEveryBrowser),
		scenario{"windows", windows}, scenario{"sharing", sharing}, scenario{"library", historyAndBookmarks},
		scenario{"selection", selection}, scenario{"markers", markers})
	ran := 0
	for i, s := range scenarios {
		scenarios[i].run = func(a agent) { ran++; s.run(a) }
	}
	called := play(t, user, user.Chrome(), scenarios)
	wired, err := app.New(store.Home(t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	tools := 0
	for _, cmd := range wired.Registry().All() {
		if cmd.Toolset != "chrome" && cmd.AlsoIn != "chrome" {
			continue
		}
		tools++
		if _, was := called.Load(cmd.Tool); !was && ran == len(scenarios) && !t.Failed() {
			t.Errorf("%s was never called", cmd.Tool)
		}
	}
	if want := 27 + 11 + 1 + 15; tools != want {
		t.Errorf("there are %d tools, not %d", tools, want)
	}
}

func tabs(a agent) {
	site := testkit.Pages(a.t, map[string]string{
		"a.html": `<title>Alder</title><a href="b.html" target="_blank">Open</a><script>report('a')</script>`,
		"b.html": `<title>Birch</title><p>Silver birch bark peels in strips`, "c.html": `<title>Cedar</title>`,
	})
	first := a.do("chrome_navigate", args{"url": site.URL + "/a.html"}).is("url", site.URL+"/a.html").
		has("message", `link "Open" [ref=ref_`).number("tabId")
	second := a.do("chrome_navigate", args{"url": site.URL + "/b.html", "background": true}).number("tabId")
	equal(a.t, a.eval("document.title"), "Alder")
	a.do("chrome_get_web_content", args{"tabId": second}).is("title", "Birch")
	equal(a.t, a.eval("document.title"), "Alder")
	a.do("search_tabs_content", args{"query": "birch bark"}).is("matchedTabs.0.tabId", second)
	a.do("chrome_search_tabs", args{"query": "birch bark"}).is("matchedTabs.0.tabId", second)
	a.do("chrome_navigate", args{"url": site.URL + "/b.html"}).is("tabId", second).has("message", "already")
	a.do("get_windows_and_tabs", nil).has("windows", "Alder", "Birch")
	a.do("chrome_tabs_query", args{"active": true, "url": site.URL}).is("count", 1, "tabs.0.id", second, "tabs.0.status", "complete")
	a.do("chrome_switch_tab", args{"tabId": first}).is("url", site.URL+"/a.html")
	a.do("chrome_switch_tab", args{"url": "*://127.0.0.1/b.html"}).is("tabId", second)
	a.fails("AMBIGUOUS", "chrome_switch_tab", args{"url": site.URL})

	a.do("chrome_tabs_update", args{"tabId": first, "url": site.URL + "/b.html", "active": true})
	a.do("chrome_manage_tabs", args{"action": "open", "tabId": first, "url": site.URL + "/c.html"})
	a.do("chrome_navigate", args{"url": "back"}).is("url", site.URL+"/b.html")
	a.do("chrome_go_back_or_forward", args{"isForward": true}).is("url", site.URL+"/c.html")
	tooFar := a.fails("NOT_FOUND", "chrome_go_back_or_forward", args{"direction": "back", "steps": 3})
	testkit.Contains(a.t, tooFar, "went back 2 pages; but")
	before := len(site.Reports())
	a.do("chrome_reload", nil).is("url", site.URL+"/a.html")
	testkit.Eventually(a.t, "the page has loaded again", func() bool { return len(site.Reports()) > before })

	popup := a.do("chrome_click_element", args{"selector": "a"}).number("newTabId")
	a.do("chrome_tabs_close", args{"tabIds": []int{popup, 999}}).is("closedCount", 1, "invalidTabIds", "[999]")
	third := a.do("chrome_create_tab", args{"url": site.URL + "/c.html"}).number("tabId")
	a.do("chrome_tabs_create", args{"url": site.URL + "/c.html", "active": false})
	a.do("chrome_close_tabs", nil).is("closedTabIds.0", third)
	a.do("chrome_get_tabs", args{"url": site.URL}).is("count", 3)
	a.do("chrome_close_tabs", args{"url": site.URL}).is("closedCount", 3)
	a.fails("NOT_FOUND", "chrome_close_tabs", args{"url": site.URL})
	a.fails("NOT_FOUND", "chrome_read_page", args{"tabId": first})
	a.fails("SECURITY_DENY", "chrome_navigate", args{"url": "file://" + a.user.Write("page.html", "mine")})
	a.fails("NETWORK", "chrome_navigate", args{"url": "http://nowhere.invalid/"})
}

func reading(a agent) {
	site := testkit.Pages(a.t, map[string]string{
		"index.html": `<html lang="en"><title>Kettles</title><meta name="author" content="Shop staff">
<h1>Kettles</h1><input id="q" type="search" placeholder="Find">
			<button disabled>Buy</button><iframe src="{{OTHER}}/frame.html"></iframe>
<p style="margin-top:3000px"><a href="/far">Far away</a>`,
		"frame.html": `<button onclick="report('framed')">Inside</button>`,
	})
	a.do("chrome_get_web_content", args{"url": site.URL}).
		is("title", "Kettles", "article.byline", "Shop staff", "article.lang", "en").has("textContent", "Far away")
	a.do("chrome_get_web_content", args{"selector": "p", "htmlContent": true}).has("htmlContent", `href="/far"`)
	a.do("chrome_get_web_content", args{"selectors": []string{"h1", "a"}, "format": "text"}).is("textContent", "Kettles\n\nFar away")
	page := a.do("chrome_read_page", nil).
		has("pageContent", `- heading "Kettles"`, `id="q" type="search"`, "disabled", `  - button "Inside" [ref=`).
		has("tips", "1 more line").is("refMapCount", 3)
	testkit.Lacks(a.t, page.at("pageContent"), "Far away")
	testkit.Lacks(a.t, a.do("chrome_read_page", args{"filter": "interactive"}).at("pageContent"), "heading")
	a.do("chrome_read_page", args{"refId": a.ref(`"Buy"`)}).is("refMapCount", 1)

	a.do("chrome_get_interactive_elements", args{"types": []string{"link", "input"}}).
		is("count", 2, "elements.0.selector", "#q", "elements.1.text", "Far away")
	a.do("chrome_get_interactive_elements", args{"selector": "button", "textQuery": "buy"}).is("count", 1, "elements.0.disabled", true)
	inside := a.do("chrome_get_interactive_elements", args{"textQuery": "inside"}).is("elements.0.frameId", 1)
	x, y := inside.number("elements.0.coordinates.x"), inside.number("elements.0.coordinates.y")
	a.do("chrome_click_element", args{"coordinates": args{"x": x, "y": y}})
	a.do("chrome_click_element", args{"selector": "button", "frameId": 1}).is("elementInfo.text", "Inside")
	site.Expect("framed", "framed")
	message := a.fails("SELECTOR_NOT_FOUND", "chrome_click_element", args{"selector": "#none"})
	if !strings.Contains(message, "chrome_read_page") {
		a.t.Errorf("the message names no tool of this toolset: %s", message)
	}
}
