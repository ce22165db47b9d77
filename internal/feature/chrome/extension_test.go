package chrome_test

import (
	"fmt"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func (a agent) another(flags ...string) agent {
	a.Agent = a.user.Agent(append([]string{"--tools", "chrome"}, flags...)...)
	return a
}

func sharing(a agent) {
	site := testkit.Pages(a.t, map[string]string{
		"index.html":   `<title>Shared</title><button>Go</button>`,
		"own.html":     `<title>Own</title>`,
		"private.html": `<title>Private</title>`,
	})
	b := a.another()
	a.chrome.Open(site.URL)
	ref := a.ref(`"Go"`)
	shared := b.do("chrome_read_page", nil).is("title", "Shared").number("tabId")
	testkit.Contains(a.t, a.fails("STALE_REF", "chrome_click_element", args{"ref": ref}), "another session has used")
	a.do("chrome_network_capture_start", nil)
	b.fails("BUSY", "chrome_close_tabs", args{"tabIds": []int{shared}})
	a.do("chrome_network_capture_stop", nil)

	// Each goes on in its own tab, whichever is in front, until it asks for the other's.
	b.do("chrome_navigate", args{"url": site.URL + "/own.html"})
	a.do("chrome_read_page", nil).is("title", "Shared").has("notes", "another session's")
	b.do("chrome_switch_tab", args{"tabId": shared})
	equal(a.t, b.eval("document.title"), "Shared")

	a.user.Agent("--cdp", "extension").Open(site.URL + "/private.html")
	testkit.Lacks(a.t, a.do("get_windows_and_tabs", nil).text, "Private")
	a.do("chrome_close_tabs", args{"url": site.URL}).is("closedCount", 2)
	a.fails("UNSUPPORTED", "chrome_navigate", args{"url": "data:text/html,no"})
	a.do("chrome_tabs_query", args{"url": "about:blank"}).is("count", 1) // the browser's first
}

func windows(a agent) {
	site := testkit.Pages(a.t, map[string]string{
		"own.html":   `<title>Own</title><button onclick="report('own')">Own</button>`,
		"other.html": `<title>Other</title>`,
	})
	a.chrome.Open(site.URL + "/own.html")
	ref := a.ref(`button "Own"`)
	// The person moves on, and the ref still leads to its own tab.
	a.chrome.Open(site.URL + "/other.html")
	equal(a.t, a.eval("document.title"), "Other")
	a.do("chrome_click_element", args{"ref": ref})
	site.Expect("own")
	other := a.do("chrome_tabs_query", args{"active": true, "currentWindow": true}).is("tabs.0.title", "Other")

	opened := a.do("chrome_navigate", args{"url": site.URL + "/own.html", "width": 700, "height": 500}).
		is("tabs.0.url", site.URL+"/own.html")
	window, tab := opened.number("windowId"), other.number("tabs.0.id")
	a.do("get_windows_and_tabs", nil).is("windowCount", 2)
	a.do("chrome_tabs_move", args{"tabId": tab, "windowId": window, "index": 0}).is("windowId", window, "index", 0)
	a.do("chrome_tabs_update", args{"tabId": tab, "pinned": true}).is("pinned", true)
	a.do("chrome_create_tab", args{"url": site.URL + "/other.html", "windowId": window, "index": 1}).is("windowId", window)
	a.do("chrome_close_tabs", args{"windowId": window}).is("closedCount", 3)

	kept := a.do("chrome_create_tab", args{"url": site.URL + "/other.html?kept"}).number("tabId")
	second := a.another()
	second.do("chrome_tabs_query", args{"url": site.URL + "/other.html?kept"}).is("tabs.0.id", kept)
	if err := a.Close(); err != nil {
		a.t.Fatal(err)
	}
	second.do("chrome_read_page", args{"tabId": kept})
	isolated := agent{a.user.Agent("--tools", "chrome", "--isolated"), a.t, a.user, nil, "launched", a.called}
	isolated.do("get_windows_and_tabs", nil).is("tabCount", 0)
	// The person's Chrome cannot be confined, so this agent gets a launched browser, and none of their tabs or history.
	confined := a.another("--allowed-domains", "shop.test")
	confined.browser = "launched"
	confined.do("get_windows_and_tabs", nil).is("tabCount", 0)
	confined.fails("UNSUPPORTED", "chrome_history", nil)
}

func historyAndBookmarks(a agent) {
	site := testkit.Page(a.t, `<title>Quince jam</title>`)
	a.chrome.Open(site.URL + "/?token=abcdef")
	testkit.Eventually(a.t, "the visit is in the history", func() bool {
		return a.do("chrome_history", args{"text": "quince"}).at("totalCount") == "1"
	})
	a.do("chrome_history", args{"text": "quince", "startTime": "2 weeks ago"}).
		is("items.0.url", site.URL+"/?token=***", "items.0.visitCount", 1, "query", "quince")
	a.do("chrome_history", args{"text": "quince", "excludeCurrentTabs": true}).is("totalCount", 0)
	a.do("chrome_history", args{"text": "quince", "startTime": "2020-01-01", "endTime": "yesterday"}).is("totalCount", 0)
	a.fails("INVALID_ARGUMENT", "chrome_history", args{"startTime": "a while back"})

	a.fails("NOT_FOUND", "chrome_bookmark_add", args{"parentId": "Food/Jam"})
	id := a.do("chrome_bookmark_add", args{"parentId": "Food/Jam", "createFolder": true}).
		is("folderCreated", true, "bookmark.title", "Quince jam").has("bookmark.folderPath", "/Food/Jam").at("bookmark.id")
	a.do("chrome_bookmark_add", args{"url": "https://bread.test/", "title": "Rye", "parentId": "Food"}).is("folderCreated", false)
	a.fails("INVALID_ARGUMENT", "chrome_bookmark_add", args{"url": "javascript:void 0"})
	a.do("chrome_bookmark_search", args{"folderPath": "Food"}).is("totalResults", 2)
	a.do("chrome_bookmark_search", args{"query": "JAM quince"}).is("totalResults", 1, "bookmarks.0.id", id)
	a.do("chrome_bookmark_delete", args{"bookmarkId": id})
	a.fails("NOT_FOUND", "chrome_bookmark_delete", args{"url": "https://bread.test", "title": "Wheat"})
	a.do("chrome_bookmark_delete", args{"url": "https://bread.test"}).is("deletedBookmarks.0.title", "Rye")
	a.do("chrome_bookmark_search", nil).is("totalResults", 0)
}

func selection(a agent) {
	site := testkit.Page(a.t, `<button id="pay" onclick="report('paid')">Pay</button>`)
	view := a.chrome.Open(site.URL)
	ask := args{"requests": []args{{"name": "Pay button", "id": "pay"}, {"name": "Coupon field"}}}
	answers := make(chan reply)
	go func() {
		defer close(answers)
		answers <- a.do("chrome_request_element_selection", ask)
	}()
	view.AwaitPicker()
	view.Eval(`window.first = document.querySelector('[popover]')`)
	view.ClickOn("#pay", 0)
	view.Await(`!first.isConnected`)
	view.AwaitPicker()
	view.Press("Escape", 0)
	answer := (<-answers).
		is("success", false, "cancelled", true, "missingRequestIds", `["req_2"]`,
			"results.0.element.selector", "#pay", "results.1.element", "null")
	equal(a.t, fmt.Sprint(site.Reports()), "[]")
	a.do("chrome_click_element", args{"ref": answer.at("results.0.element.ref")})
	site.Expect("paid")
	ask["timeoutMs"] = 50
	a.do("chrome_request_element_selection", ask).is("success", false, "timedOut", true)
	equal(a.t, view.Eval(`document.querySelector('[popover]')`), "null")
}

func TestTheExtensionComesAndGoes(t *testing.T) {
	t.Parallel()
	user := newUser(t)
	chrome, client := user.Chrome(), user.Agent("--tools", "chrome")
	testkit.Contains(t, client.Call("get_windows_and_tabs", nil), `"browser":"extension"`)
	chrome.Quit()
	testkit.Contains(t, client.Call("get_windows_and_tabs", nil), `"browser":"launched"`)
	chrome.Start()
	testkit.Contains(t, client.Call("get_windows_and_tabs", nil), `"browser":"extension"`)
	testkit.Contains(t, user.Run("chrome", "get-windows-and-tabs"), `"browser":"extension"`)
}
