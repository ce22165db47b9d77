package plugins_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

const shopPage = `<title>Shop</title><h1>Menu</h1>
<ul><li>Tea <b>3</b></li><li data-testid=coffee>Coffee <b>4</b></li><li hidden>Secret</li></ul>
<div id=host><template shadowrootmode=open><i>in the shadow</i></template></div>
<form action=/done.html><label>Name <input id=name name=name placeholder=Who required></label><input id=code maxlength=3>
<input type=checkbox name=gift><select name=size><option value=s>Small<option value=l>Large</select><button>Order</button></form>
<button id=off disabled>Off</button><button id=delete onclick="textContent=confirm('Really?')">Delete</button>
<button id=load onclick="load()">Load</button><button id=window onclick="window.open('/popup.html')">Sign in</button>
<a id=blank target=_blank href=/done.html>More</a>
<script>window.own = 7
async function load() {
  const {n} = await (await fetch('/delay?ms=50&body={"n":5}')).json()
  setTimeout(() => document.body.insertAdjacentHTML('beforeend', '<p id=loaded>' + n), 300)
}</script>`

func TestPageAPI(t *testing.T) {
	t.Parallel()
	site := testkit.Pages(t, map[string]string{
		"index.html": shopPage, "done.html": "Thanks", "framed.html": `<iframe name=menu width=600 height=500 src="{{OTHER}}/"></iframe>`,
		"popup.html": `<button onclick="opener.document.title = 'allowed'; window.close()">Allow</button>`,
	})
	site.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s %s", r.Method, r.Header.Get("X-Shop"), body)
	})
	source, err := os.ReadFile("testdata/steps.ts")
	if err != nil {
		t.Fatal(err)
	}
	user := testkit.NewUser(t)
	user.Run("plugin", "install", user.Write("steps.ts", strings.ReplaceAll(string(source), "{{URL}}", site.URL)), "--yes")
	for name := range strings.FieldsSeq("finding scripts forms frames tabs routes waiting dialogs cookies globals") {
		t.Run(name, func(t *testing.T) {
			if got := user.In(t).Run("steps", name); !strings.HasPrefix(got, `"fine"`) {
				t.Error(got)
			}
		})
	}
}

func TestAStepThatNothingAwaitsStillCounts(t *testing.T) {
	t.Parallel()
	site := testkit.Page(t, `<button onclick="report('bought')">Buy</button>`+
		`<a id=pay onclick="fetch('/status?code=402', {method: 'POST'})">Pay</a>`)
	user := testkit.NewUser(t)
	install(user, "shop", `url: "`+site.URL+`"`,
		`site.command('buy', { parameters: z.object({ what: z.string() }), handler({ what }, { page }) {
		page.click(what, { timeout: 100 });
		return ok('bought');
	} });`)
	user.Run("shop", "buy", "button")
	site.Expect("bought")
	testkit.Contains(t, user.Run("shop", "buy", "#pay"), "tip: POST /status answered with HTTP 402")
	fails(user, line("shop", "buy", "#gone"), "SELECTOR_NOT_FOUND", "nothing awaited this")
}
