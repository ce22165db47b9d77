// Package extension_test loads the real extension, with the real host, into a real browser.
package extension_test

import (
	"fmt"
	"net/http"
	"os"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/driver/browser/relay"
	"github.com/deckhand/deckhand/internal/testkit"
)

type args = testkit.Args

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

// A desk is a person, with their browser open.
type desk struct {
	*testkit.User
	chrome *testkit.Chrome
}

func newDesk(t testing.TB) desk {
	user := testkit.NewUser(t, "DECKHAND_CDP=extension")
	return desk{user, user.Chrome()}
}

// inTurn runs tests one after another in one browser, since only one tab can be in front.
func inTurn(t *testing.T, tests ...func(*testing.T, desk)) {
	t.Parallel()
	shared := newDesk(t)
	for _, test := range tests {
		name := runtime.FuncForPC(reflect.ValueOf(test).Pointer()).Name()
		t.Run(name[strings.LastIndexByte(name, '.')+1:], func(t *testing.T) { test(t, desk{shared.In(t), shared.chrome.In(t)}) })
	}
}

const addressInFront = `chrome.tabs.query({active: true, lastFocusedWindow: true}).then(([tab]) => tab.url)`

func TestRelay(t *testing.T) {
	inTurn(t, workInTheBackground, takeTheTabInFront, goBackToAKeptPage, closeATabThatWouldAsk,
		useTheOtherToolsets, sendLongMessages, serveSeveralClients, refuseWhatAnExtensionLacks, passTheDoctor)
}

func workInTheBackground(t *testing.T, d desk) {
	site := testkit.Pages(t, map[string]string{
		"mine.html":  `<title>Mine</title>`,
		"index.html": `<button onclick="report('saved')">Save</button> <a href="more.html" target="_blank">More</a>`,
		"more.html":  `<h1>There is more</h1><a href="/download?name=notes.txt&body=hello" target="_blank">Notes</a>`,
	})
	site.HandleFunc("/whoami", func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "cookies: ", r.Header.Get("Cookie")) })
	d.chrome.Open(site.URL + "/mine.html").Eval(`document.cookie = 'login=ann; SameSite=Strict'`)
	agent := d.Agent()

	testkit.Contains(t, agent.Open(site.URL+"/whoami"), "login=ann")
	agent.Open(site.URL)
	agent.Run("click Save")
	site.Expect("saved")
	if shot, _ := agent.Try("browser_screenshot", nil); len(shot.Content[len(shot.Content)-1].(*sdk.ImageContent).Data) < 1000 {
		t.Error("the picture of a tab in the background is empty")
	}
	testkit.Contains(t, agent.Run("click More"), "There is more")
	testkit.Contains(t, agent.Run("click Notes"), `downloaded "notes.txt", 5 bytes`, d.chrome.Downloads)
	worker := d.chrome.Worker()
	worker.Await(addressInFront + `.then(url => url.endsWith('/mine.html'))`)

	_ = agent.Close()
	worker.Await(`chrome.tabs.query({url: '` + site.URL + `/*'}).then(tabs => tabs.map(tab => tab.title).join() === 'Mine')`)
}

func takeTheTabInFront(t *testing.T, d desk) {
	site := testkit.Page(t, `<title>Draft</title><input aria-label="Subject">`)
	persons := d.chrome.Open(site.URL)
	agent := d.Agent()
	agent.Run("fill Subject Hello")
	testkit.Lacks(t, d.Agent().Call("browser_tab_list", nil), "Draft")
	_ = agent.Close()

	other := d.Agent()
	testkit.Eventually(t, "the tab is free again", func() bool { return strings.Contains(other.Call("browser_tab_list", nil), "Draft") })
	testkit.Contains(t, persons.Eval(`document.querySelector('input').value`), "Hello")
}

func goBackToAKeptPage(t *testing.T, d desk) {
	site := testkit.Pages(t, map[string]string{
		"index.html": `<iframe src="frame.html"></iframe>` +
			`<script>onpageshow = event => document.title = event.persisted ? 'Kept' : 'Loaded'</script>`,
		"frame.html": `<button>Inside</button>`,
	})
	d.chrome.Open(site.URL).Go(site.Other + "/frame.html")
	reply := d.Agent().Run("back")
	testkit.Contains(t, reply, "Kept", `button "Inside"`)
	testkit.Lacks(t, reply, "still loading")
}

func closeATabThatWouldAsk(t *testing.T, d desk) {
	site, agent := testkit.Page(t, `<button onclick="onbeforeunload = event => event.preventDefault()">Edit</button>`), d.Agent()
	agent.Run("goto " + site.URL + " && click Edit")
	_ = agent.Close()
	d.chrome.Worker().Await(`chrome.tabs.query({url: '` + site.URL + `/*'}).then(tabs => tabs.length === 0)`)
}

func useTheOtherToolsets(t *testing.T, d desk) {
	site := testkit.Page(t, `<button onclick="fetch('/price').then(r => r.text())
.then(price => { console.log('got', price); this.after(price) })">Ask</button>`)
	agent := d.Agent("--tools", "browser,devtools,flows")
	agent.Open(site.URL)
	agent.Run("mock /price --body 42")
	testkit.Contains(t, agent.Run("click Ask"), `"42"`)
	testkit.Contains(t, agent.Run("console"), "got 42")
	testkit.Contains(t, agent.Run("requests"), "/price")
}

func sendLongMessages(t *testing.T, d desk) {
	agent := d.Agent("--tools", "browser,devtools")
	site := testkit.Page(t, "<h1>Long</h1>")
	agent.Open(site.URL)
	// Three bytes a character, so that pieces end inside one.
	const count = 1 << 20
	script := fmt.Sprintf("(text => text.length + ' ' + /^字*$/.test(text))('%s')", strings.Repeat("字", count))
	testkit.Contains(t, agent.Call("browser_evaluate", args{"script": script}), fmt.Sprint(count, " true"))
}

func serveSeveralClients(t *testing.T, d desk) {
	site := testkit.Page(t, `<input aria-label="Name">`+
		`<button onclick="this.after('Hello, ' + document.querySelector('input').value)">Greet</button>`)
	var all sync.WaitGroup
	for name, agent := range map[string]*testkit.Agent{"Ann": d.Agent(), "Bo": d.Agent(), "Cy": d.Agent("--standalone")} {
		all.Go(func() {
			_, reply := agent.Try("browser_run", args{"script": "goto " + site.URL + " && fill Name " + name + " && click Greet"})
			testkit.Contains(t, reply, "Hello, "+name)
		})
	}
	all.Wait()
}

func refuseWhatAnExtensionLacks(t *testing.T, d desk) {
	testkit.Contains(t, d.Agent("--isolated").Fails("UNSUPPORTED", "browser_navigate", args{"url": "about:blank"}), "leave out --isolated")
	// There, an agent with a shell could undo what the person has set.
	testkit.Contains(t, d.Try("--standalone", "goto", relay.Origin+"popup.html").Err, "UNSUPPORTED", "works on web pages")
}

func passTheDoctor(t *testing.T, d desk) {
	testkit.Contains(t, d.Run("doctor"), "**extension files**, ok", "**extension host**, ok",
		"**extension**, ok: it answers from", "**call**, ok")
}
