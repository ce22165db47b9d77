package plugins_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

const (
	sessionCookie = "c00kie-0123456789abcdef"
	pageToken     = "t0ken4thepage"
	storedToken   = "st0red-token-0123456789"
	memberWord    = "made-up-word-7"
)

// searchPage asks for its results with the script that is given.
const searchPage = `<meta name="csrf-token" content="` + pageToken + `"><title>Shop</title>
	<input type="search" aria-label="Search"><ul></ul>
<script>fetch('/api/settings').then(r => r.json());
document.querySelector('input').onchange = async ({ target: { value: q } }) => {
  const { items } = await (await %s).json();
  document.querySelector('ul').innerHTML =
  	items.map(i => '<li><a href="/item.html?n=' + i.id + '">' + i.title + '</a> $' + i.price).join('');
}</script>`

// A memberShop shows its goods only to a member, through JSON and as HTML.
type memberShop struct {
	*testkit.Site
	requests, orders atomic.Int32
	isRedesigned     atomic.Bool
}

func newMemberShop(t *testing.T) *memberShop {
	s := &memberShop{Site: testkit.Pages(t, map[string]string{
		"index.html": `<form action="/login" method="post"><input name="user" aria-label="User">
			<input name="password" type="password" aria-label="Password"></form>`,
		"search.html": fmt.Sprintf(searchPage, `fetch('/api/items?q=' + encodeURIComponent(q) + '&_=' + Date.now(),
			{ headers: { 'X-CSRF-Token': document.querySelector('[name=csrf-token]').content } })`),
		"bearer.html": `<script>localStorage.auth = JSON.stringify({ user: { jwt: '` + storedToken + `' } })</script>` +
			fmt.Sprintf(searchPage,
				`fetch('/api/search', { method: 'POST', body: JSON.stringify({ filter: { q } }),
			headers: { 'Content-Type': 'application/json', Authorization: 'Bearer ' + JSON.parse(localStorage.auth).user.jwt } })`),
		"signed.html": fmt.Sprintf(searchPage, `fetch('/api/items?q=' + encodeURIComponent(q) + '&signature=' + 'signed' + q.length)`),
		"item.html": `<h1></h1><input aria-label="Note"><button>Order</button><output></output><script>
			fetch('/api/items/' + location.search.slice(3)).then(r => r.json())
				.then(i => document.querySelector('h1').append(i.title, ': ', i.about));
			document.querySelector('button').onclick = async () =>
				document.querySelector('output').append((await (await fetch('/api/orders',
			  { method: 'POST', body: new URLSearchParams({ note: document.querySelector('input').value }) })).json()).message)</script>`,
		"cookie.html": `<script>document.cookie = 'XSRF-TOKEN=` + pageToken + `'</script>` + fmt.Sprintf(searchPage,
			`fetch('/api/items?q=' + encodeURIComponent(q), { headers: { 'X-CSRF-Token': document.cookie.split('=')[1] } })`),
		"plain.html": `<script>localStorage.device = '` + storedToken + `'; const analytics = { cookie_domain: '127.0.0.1' }</script>` +
			fmt.Sprintf(searchPage, `fetch('/api/items?q=' + q + '&d=' + localStorage.device,
			{ headers: { 'X-CSRF-Token': document.querySelector('[name=csrf-token]').content } })`),
		"form.html": `<form action="/found"><input name="term" aria-label="Search"></form>`,
		"filter.html": `<input placeholder="Filter"
			oninput="for (const row of document.querySelectorAll('tbody tr')) row.hidden = !row.innerText.includes(value)">
			<table><thead><tr><th>Name<th>Price<tbody><tr><td>Steel kettle<td>9<tr><td>Glass kettle<td>12<tr><td>Clay teapot<td>5</table>`,
	})}
	s.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: sessionCookie, HttpOnly: true})
		http.Redirect(w, r, "/search.html", http.StatusSeeOther)
	})
	s.serve("/api/settings", func(*http.Request) any { return map[string]any{"theme": "dark", "flags": []string{"new-cart"}} })
	s.serve("/api/items/{id}", func(r *http.Request) any {
		return map[string]any{"title": "Item " + r.PathValue("id"), "about": "Boils a litre in no time"}
	})
	s.serve("POST /api/orders", func(*http.Request) any {
		s.orders.Add(1)
		return map[string]any{"message": "Your order has been placed"}
	})
	s.serve("/api/items", func(r *http.Request) any {
		if q := r.FormValue("q"); r.Header.Get("X-CSRF-Token") == pageToken || r.FormValue("signature") == fmt.Sprint("signed", len(q)) {
			return s.found(q)
		}
		return nil
	})
	s.serve("POST /api/search", func(r *http.Request) any {
		var body struct{ Filter struct{ Q string } }
		if json.NewDecoder(r.Body).Decode(&body) == nil && r.Header.Get("Authorization") == "Bearer "+storedToken {
			return s.found(body.Filter.Q)
		}
		return nil
	})
	s.HandleFunc("/found", func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		fmt.Fprintf(w, `<!doctype html><meta name="csrf" content=%q><p class="hit">Steel %s<p class="hit">Glass %[2]s`,
			pageToken, r.FormValue("term"))
	})
	return s
}

// serve refuses a request without the cookie, or for which answer returns nil.
func (s *memberShop) serve(pattern string, answer func(*http.Request) any) {
	s.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		body := answer(r)
		if body == nil || !strings.Contains(r.Header.Get("Cookie"), "sid="+sessionCookie) {
			w.WriteHeader(http.StatusUnauthorized)
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(body)
	})
}

func (s *memberShop) found(query string) any {
	var items []any
	for i, material := range []string{"Steel ", "Glass "} {
		if s.isRedesigned.Load() {
			items = append(items, map[string]any{"id": 41 + i, "name": material + query, "price": "9"})
		} else {
			items = append(items, map[string]any{"id": 41 + i, "title": material + query, "price": 9.5})
		}
	}
	return map[string]any{"items": items, "total": 2, "refresh_token": "fresh-0123456789"}
}

func signedIn(t *testing.T) (*testkit.User, *memberShop) {
	t.Parallel()
	user, shop := testkit.NewUser(t), newMemberShop(t)
	user.Run("goto " + shop.URL + " && fill User ann Password " + memberWord +
		" && eval 'document.forms[0].submit()' && wait --url search.html")
	return user, shop
}

func lacksCredentials(t *testing.T, user *testkit.User, name string) (source string) {
	t.Helper()
	for _, file := range []string{"recording.har", "helpers.ts", "index.ts"} {
		content, err := os.ReadFile(filepath.Join(user.WorkDir, name, file))
		if err != nil {
			t.Fatal(err)
		}
		source = string(content)
		testkit.Lacks(t, source, sessionCookie, pageToken, storedToken, memberWord, "fresh-0123456789")
	}
	return source
}

func TestPluginFromJSON(t *testing.T) {
	user, shop := signedIn(t)
	user.Run("fill Search kettle --submit")
	user.Run("click", "Steel kettle")
	user.Run("fill Note 'ring twice' && click Order")
	testkit.Contains(t, user.Run("create", "shop", "--from-session"),
		"deckhand shop search kettle    from GET /api/items", "deckhand shop items 41", "from POST /api/orders; it may write")
	source := lacksCredentials(t, user, "shop")
	testkit.Lacks(t, source, "settings", "login")

	before := shop.requests.Load()
	testkit.Contains(t, user.Run("plugin", "test", "shop"), "ok    shop search kettle", "2 examples passed", "not run", "orders")
	if shop.requests.Load() != before {
		t.Error("the offline test reached the site")
	}
	testkit.Contains(t, user.Run("plugin", "test", "shop", "--live"), "2 examples passed against the site")
	if err := os.CopyFS(filepath.Join(user.WorkDir, "other"), os.DirFS(filepath.Join(user.WorkDir, "shop"))); err != nil {
		t.Fatal(err)
	}
	before = shop.requests.Load()
	fails(user, line("plugin", "test", "other", "--live"), "SECURITY_DENY", "left for shop", "--yes")
	fails(user, line("--cdp", "extension", "plugin", "test", "other", "--record"), "SECURITY_DENY", "your own browser")
	if shop.requests.Load() != before {
		t.Error("a plugin that nobody approved reached the site")
	}
	user.Run("plugin", "test", "other", "--live", "--yes")
	fails(user, line("shop", "search", "pot"), "shop") // it is not installed yet
	user.Run("plugin", "install", "./shop", "--yes")
	got := user.Agent("--tools", "shop").Call("shop_search", testkit.Args{"query": "pot & 'pan'"})
	testkit.Contains(t, got, `"title":"Glass pot & 'pan'"`, `"price":9.5`, `"total":2`)

	shop.isRedesigned.Store(true)
	fails(user, line("shop", "search", "pot"), "PLATFORM_ERROR", "items[].title is missing")
	live := user.Try("plugin", "test", "shop", "--live")
	testkit.Contains(t, live.Out+live.Err, "FAIL  shop search kettle",
		"items[].title is missing", "items[].price changed type from number to string")
	user.Run("plugin", "test", "shop")

	user.Write("shop/index.ts", strings.NewReplacer("title: z.string() }", "name: z.string() }",
		"price: z.number()", "price: z.string()").Replace(source))
	stale := user.Try("plugin", "test", "shop")
	if live.Code != 1 || stale.Code != 1 {
		t.Errorf("the tests that found differences exited with %d and %d", live.Code, stale.Code)
	}
	testkit.Contains(t, user.Run("plugin", "test", "shop", "--record"), "wrote")
	user.Run("plugin", "test", "shop")
	lacksCredentials(t, user, "shop")
	if shop.orders.Load() != 1 {
		t.Errorf("the order was sent %d times", shop.orders.Load())
	}
}

func TestHandWrittenPluginIsTested(t *testing.T) {
	t.Parallel()
	user, site := testkit.NewUser(t), testkit.Pages(t, map[string]string{"a.json": `{"names": ["Ann", "Bo"]}`})
	fails(user, line("create", "shop", "--from-session"), "NOT_FOUND", "no page open")
	write := func(body string) {
		user.Write("shop/index.ts", pluginOf("shop", fmt.Sprintf("url: %q", site.URL),
			`site.command('names', { description: 'List.', effect: 'read', handler: async () => `+body+` });`))
	}
	write(`(await fetch(site.url + '/a.json')).json()`)
	fails(user, line("plugin", "test", "shop"), "NOT_FOUND", "--record")
	user.Run("plugin", "test", "./shop", "--record")
	user.Run("plugin", "test", "shop", "--live") // the first run has left no profile to ask about
	login := user.Write("login.json", `[{"name":"a","value":"b","domain":"127.0.0.1","path":"/"}]`)
	user.Run("profile", "import", "shop.plugin-test", login) // the account of --profile test
	user.Run("plugin", "test", "shop")
	testkit.Contains(t, user.Run("profile", "list"), "shop.plugin-test")
	user.Run("plugin", "test", "shop")
	for body, wanted := range map[string]string{
		`({ names: ['Ann', 'Cy'] })`:                 `names[1] is "Cy"; the recording has "Bo"`,
		`({ names: [] })`:                            "names is empty; the recording has 2 items",
		`(await fetch(site.url + '/b.json')).json()`: "/b.json is not in the recording",
	} {
		write(body)
		outcome := user.Try("plugin", "test", "shop")
		testkit.Contains(t, outcome.Out+outcome.Err, wanted, "CHECK_FAILED")
	}
}

func TestAHeaderOfTheSettingsStaysOutOfAPlugin(t *testing.T) {
	user, shop := signedIn(t)
	user.Run("config", "set", "header", "127.0.0.1=X-Shop: made-up")
	user.Run("close")
	user.Run("goto " + shop.URL + "/search.html && fill Search kettle --submit")
	user.Run("create", "shop", "--from-session")
	testkit.Lacks(t, lacksCredentials(t, user, "shop"), "made-up")
}
