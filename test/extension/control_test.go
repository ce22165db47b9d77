package extension_test

import (
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/browser/relay"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestThePersonsControls(t *testing.T) {
	inTurn(t, stopAllAgents, keepASiteOffLimits, refuseAllowedDomains, offerOnlyListedFunctions, fireFlowsFromTheBrowser, openTheSidePanel)
}

func (d desk) popup() *testkit.View {
	popup := d.chrome.Open(relay.Origin + "popup.html")
	popup.Await(`!document.getElementById('order').hidden`)
	return popup
}

func shows(text string) string { return "document.body.innerText.includes(`" + text + "`)" }

func forbid(popup *testkit.View, typed string) {
	popup.Eval(`(document.getElementById('site').value = '` + typed + `', document.forms[0].requestSubmit())`)
}

func (d desk) extension(t *testing.T) browser.Extension {
	connected, err := browser.Connect(t.Context(), store.Home(d.Home), "", nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(connected.Close)
	return connected
}

func stopAllAgents(t *testing.T, d desk) {
	site := testkit.Page(t, `<title><b>Orders</b></title><button onclick="report('clicked')">Go</button>`)
	popup, agent := d.popup(), d.Agent()
	agent.Open(site.URL)
	popup.Await(shows("Agent in work") + "&&" + shows("<b>Orders</b>"))

	waiting := make(chan string)
	go func() {
		_, reply := agent.Try("browser_run", args{"script": `eval "report('waiting')" && wait --text Never --timeout 20000`})
		waiting <- reply
	}()
	site.Expect("waiting")
	popup.Eval(`document.getElementById('order').click()`)
	testkit.Contains(t, <-waiting, "SECURITY_DENY", "has stopped all agents")
	agent.Fails("SECURITY_DENY", "browser_click", args{"selector": "Go"})
	d.Agent().Fails("SECURITY_DENY", "browser_navigate", args{"url": site.URL})
	if err := d.extension(t).API(t.Context(), "tabs.query", nil, args{}); errcode.Of(err) != errcode.SecurityDeny {
		t.Errorf("a function was called while all agents were stopped: %v", err)
	}

	popup.Await(shows("Resume"))
	popup.Eval(`document.getElementById('order').click()`)
	popup.Await(shows("Ready"))
	agent.Run("goto " + site.URL + " && click Go")
	site.Expect("waiting", "clicked")
}

func keepASiteOffLimits(t *testing.T, d desk) {
	bank := testkit.Page(t, `<title>Balance</title>`)
	var reached atomic.Int64
	bank.HandleFunc("/pay", func(http.ResponseWriter, *http.Request) { reached.Add(1) })
	pay := bank.Named("my.bank.test") + "/pay"
	shop := testkit.Page(t, `<a href="`+pay+`">Pay</a> <iframe src="`+pay+`"></iframe>`+newTabLinks(pay))
	d.chrome.Open(bank.Named("my.bank.test"))
	early, extension := d.Agent(), d.extension(t)
	testkit.Contains(t, early.Call("browser_snapshot", nil), "Balance")
	var open []struct{ ID int }
	if err := extension.API(t.Context(), "tabs.query", &open, args{"title": "Balance"}); err != nil || len(open) != 1 {
		t.Fatal(open, err)
	}

	popup := d.popup()
	forbid(popup, "not a site")
	popup.Await(shows("Write a site such as"))
	forbid(popup, "https://www.Bank.test/login")
	popup.Await(`document.querySelector('.sites span')?.textContent === 'bank.test'`)

	testkit.Contains(t, early.Fails("SECURITY_DENY", "browser_snapshot", nil), "off limits")
	agent := d.Agent()
	testkit.Lacks(t, agent.Call("browser_tab_list", nil), "Balance")
	testkit.Contains(t, agent.Fails("SECURITY_DENY", "browser_navigate", args{"url": pay}), "my.bank.test off limits")
	agent.Fails("SECURITY_DENY", "browser_navigate", args{"url": shop.URL + "/redirect?to=" + pay})
	agent.Open(shop.URL)
	_, reply := agent.Try("browser_click", args{"selector": "Pay"})
	testkit.Contains(t, reply, "off limits")
	followNewTabLinks(t, agent, shop.URL, "off limits")
	if reached.Load() != 0 {
		t.Error("a request reached the site")
	}
	d.chrome.Open(bank.Named("my.bank.test")).Await(`document.title === 'Balance'`) // the person's new tab is not kept out

	for method, argument := range map[string]any{"tabs.query": args{}, "history.search": args{"text": ""}} {
		var listed any
		err := extension.API(t.Context(), method, &listed, argument)
		text, _ := textfmt.JSON(listed)
		if err != nil || strings.Contains(string(text), `"Balance"`) || !strings.Contains(string(text), "Orders") {
			t.Errorf("%s gave %s, %v", method, text, err)
		}
	}
	for method, argument := range map[string]any{"tabs.get": open[0].ID, "tabs.remove": open[0].ID, "windows.create": args{"url": pay}} {
		if err := extension.API(t.Context(), method, nil, argument); errcode.Of(err) != errcode.SecurityDeny {
			t.Errorf("%s was not refused: %v", method, err)
		}
	}
	persons, _ := extension.UserContext(t.Context())
	if _, err := persons.Attach(t.Context(), strconv.Itoa(open[0].ID), nil); errcode.Of(err) != errcode.SecurityDeny {
		t.Errorf("attaching was not refused: %v", err)
	}

	popup.Eval(`document.querySelector('.sites button').click()`)
	popup.Await(`document.querySelector('.sites').hidden`)
	testkit.Contains(t, agent.Open(bank.Named("my.bank.test")), "Balance")
}

func newTabLinks(to string) string {
	return `<a href="` + to + `" target="_blank">Straight</a> <a href="/redirect?to=` + to + `" target="_blank">Round</a>`
}

func followNewTabLinks(t *testing.T, agent *testkit.Agent, from, refusal string) {
	for _, link := range []string{"Straight", "Round"} {
		agent.Open(from)
		testkit.Contains(t, agent.Run("click "+link), refusal)
	}
}

func refuseAllowedDomains(t *testing.T, d desk) {
	shop := testkit.Page(t, "Shop").Named("shop.test")
	testkit.Contains(t, d.Agent("--allowed-domains", "shop.test").Fails("UNSUPPORTED", "browser_navigate", args{"url": shop}), "own tabs")
}

func openTheSidePanel(_ *testing.T, d desk) {
	d.popup().Eval(`document.getElementById('panel').click()`)
	d.chrome.Worker().Await(`chrome.runtime.getContexts({contextTypes: ['SIDE_PANEL']}).then(panels => panels.length === 1)`)
}

func offerOnlyListedFunctions(t *testing.T, d desk) {
	extension := d.extension(t)
	for method, wanted := range map[string]errcode.Code{
		"storage.local.clear": errcode.Unsupported, "constructor": errcode.Unsupported,
		"tabs.get": errcode.NotFound, "tabs.query": errcode.InvalidArgument,
	} {
		if err := extension.API(t.Context(), method, nil, 1); errcode.Of(err) != wanted {
			t.Errorf("%s gave %v, and not %s", method, err, wanted)
		}
	}
}

func fireFlowsFromTheBrowser(t *testing.T, d desk) {
	site := testkit.Page(t, `<button onclick="report('menu')">One</button><button onclick="report('key')">Two</button>`)
	d.Write("press.yaml", "version: 1\nvariables: {which: One}\nsteps:\n- click: {selector: '${which}'}\n")
	d.Run("flow", "import", "press.yaml")
	d.Run("trigger", "add", "one", "press", "--menu", "Press one")
	d.Run("trigger", "add", "two", "press", "--shortcut", "2", "--var", "which=Two")
	testkit.Contains(t, d.Try("trigger", "add", "again", "press", "--shortcut", "2").Err, `"two" has shortcut 2`)
	testkit.Contains(t, d.Try("trigger", "add", "many", "press", "--shortcut", "4").Err, "from 1 to 3")
	d.Run("daemon", "stop")

	popup, worker := d.popup(), d.chrome.Worker()
	d.chrome.Open(site.URL)
	hasItem := `chrome.contextMenus.update('trigger:one', {}).then(() => true, () => false)`
	worker.Await(hasItem)
	// No protocol command reaches the browser's own menu or keys, so the test raises their events.
	raise := func(event, first string) {
		worker.Eval(`chrome.tabs.query({active: true, lastFocusedWindow: true})` +
			`.then(([tab]) => chrome.` + event + `.dispatch(` + first + `, tab))`)
	}
	raise("contextMenus.onClicked", `{menuItemId: 'trigger:one'}`)
	popup.Await(shows("The flow of one succeeded"))
	raise("commands.onCommand", `'flow-2'`)
	popup.Await(shows("The flow of two succeeded"))
	site.Expect("menu", "key")
	raise("commands.onCommand", `'flow-3'`)
	popup.Await(shows("No flow has this shortcut"))

	d.Run("config", "set", "writes", "deny")
	raise("contextMenus.onClicked", `{menuItemId: 'trigger:one'}`)
	popup.Await(shows("writes is deny"))
	d.Run("config", "unset", "writes")

	d.Run("trigger", "remove", "one")
	worker.Await(hasItem + `.then(has => !has)`)
}
