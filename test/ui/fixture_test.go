package ui_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

// Where the shop's controls are, for a person who sees only its picture.
var (
	itemField   = testkit.Point{X: 200, Y: 170}
	orderButton = testkit.Point{X: 140, Y: 240}
	giftButton  = testkit.Point{X: 300, Y: 240}
)

// shop reports each order, and has a title that would be markup if the UI let it.
func shop(t *testing.T) *testkit.Site {
	return testkit.Page(t, `<title>Harbour &lt;b>Supplies</title>
		<style>body{font:18px sans-serif;margin:0;height:3000px}h1{margin:0;padding:24px 80px;background:#123;color:#fff}
		input,button,p{position:absolute;left:80px;font:inherit;box-sizing:border-box;height:40px}button{top:220px;width:140px}</style>
		<h1>Harbour Supplies</h1><p style="top:100px">What do you need?</p>
		<form onsubmit="report('ordered ' + item.value); said.textContent = 'Ordered ' + item.value; return false">
		<input id="item" aria-label="Item" style="top:150px;width:300px"><button>Order</button></form>
		<button style="left:240px" onclick="report('wrapped ' + (location.search ? confirm('Wrap it?') : 'up'))">Gift wrap</button>
<p id="said" style="top:280px"></p>`)
}

// inPicture is where the UI shows a point of the page.
func inPicture(t *testing.T, ui testkit.UI, at testkit.Point) (shown testkit.Point) {
	t.Helper()
	ui.Await(`document.querySelector('.picture.interactive img')?.naturalWidth > 0`)
	ui.Place("css=.picture img")
	text := ui.Eval(fmt.Sprintf(`(image => {
		const box = image.getBoundingClientRect(), scale = box.width / image.dataset.width;
		return JSON.stringify({X: box.x + %g * scale, Y: box.y + %g * scale});
	})(document.querySelector('.picture img'))`, at.X, at.Y))
	if err := json.Unmarshal([]byte(text), &shown); err != nil {
		t.Fatal(err)
	}
	return shown
}

func writeFlow(user *testkit.User, name, text string) {
	user.Write(filepath.Join("..", ".deckhand", "flows", name+".yaml"), text)
}

func flowText(user *testkit.User, name string) string { return user.Run("flow", "show", name) }

func reported(t *testing.T, site *testkit.Site, count int) {
	t.Helper()
	testkit.Eventually(t, fmt.Sprintf("the page has made %d reports", count), func() bool { return len(site.Reports()) >= count })
}

// A desk is a person with the application open in a tab.
type desk struct {
	*testing.T
	user   *testkit.User
	chrome *testkit.Chrome
	ui     testkit.UI
}

// A scene is a test that can share its daemon and its browsers with others.
type scene struct {
	name string
	play func(desk)
}

// play runs scenes one after another, each in a new tab.
func play(t *testing.T, user *testkit.User, scenes ...scene) {
	t.Helper()
	chrome := user.Chrome()
	for _, one := range scenes {
		t.Run(one.name, func(t *testing.T) {
			d := desk{T: t, user: user.In(t), chrome: chrome.In(t)}
			d.ui = d.chrome.UI()
			defer d.ui.Close()
			one.play(d)
		})
	}
}

// visit follows an address of the application, such as flows/runs.
func (d desk) visit(address string) { d.ui.Eval(fmt.Sprintf("location.hash = %q", "#/"+address)) }

// lacks waits until the page no longer shows a text.
func (d desk) lacks(text string) {
	d.Helper()
	d.ui.Await(fmt.Sprintf("!document.body.innerText.includes(%q)", text))
}

// settled returns once no button waits for deckhand.
func (d desk) settled() {
	d.Helper()
	d.ui.Await(`!document.querySelector('[aria-busy=true]')`)
}

// run starts a flow from its list.
func (d desk) run(flow string) {
	d.Helper()
	d.visit("flows")
	d.ui.Click("Run " + flow)
	d.ui.Click("Start the run")
}

const everywhere = `position:fixed;inset:0;width:100%;height:100%`
